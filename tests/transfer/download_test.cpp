#include <ranges>

#include "transfer/windows.hpp"

namespace yoke::test {
namespace {

using Downloads = RuntimeTest;

static_assert(std::ranges::contiguous_range<HostArray<float>> &&
              !std::is_copy_constructible_v<HostArray<float>>);
static_assert(std::is_same_v<std::ranges::range_reference_t<const HostArray<float>>, const float&>);

TEST_F(Downloads, GiveTheSameAtEverySizeAsAVectorOrAnArray) {
  for (const std::size_t size : {0, 1, 131'072, (8 << 20) - 1, 8 << 20, 70'000'001}) {
    const Octets source = noise(size, size);
    const auto buffer = queue.upload(source);
    EXPECT_TRUE(queue.download(buffer) == source) << size;
    const HostArray<std::uint8_t> array = queue.download_array(buffer);
    ASSERT_EQ(array.size(), size);
    EXPECT_EQ(array.empty(), size == 0);
    EXPECT_TRUE(size == 0 || std::memcmp(array.data(), source.data(), size) == 0) << size;
  }
}

TEST(LargeVectors, HoldEveryElementThoughTheyGrowInSteps) {
  struct Odd {
    std::array<std::uint8_t, 7> bytes{1, 2, 3, 4, 5, 6, 7};
  };
  constexpr std::size_t count = 30'000'001;
  const std::vector<Odd> made = detail::large_vector<Odd>(count);
  EXPECT_EQ(made.size(), count);
  EXPECT_EQ(made.capacity(), count);
  EXPECT_EQ(made[0].bytes, Odd().bytes);
  EXPECT_EQ(std::memcmp(made.data(), made.data() + 1, (count - 1) * sizeof(Odd)), 0);
}

TEST_F(Downloads, AnArrayTakesAWindowAndCanBeUploadedAndMoved) {
  const auto matrix = queue.upload(counting<double>(12));
  HostArray<double> array =
      queue.download_array(View<const double>(matrix).view({3, 4}).window({1, 1}, {2, 2}));
  array[0] = -1;
  const HostArray<double> moved = std::move(array);
  EXPECT_EQ(array.size(), 0U);  // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  EXPECT_EQ(moved.size_bytes(), 32U);
  EXPECT_EQ(queue.download(queue.upload(moved)), (std::vector<double>{-1, 6, 9, 10}));
}

TEST_F(Downloads, ADroppedArrayServesTheNextButALiveOneNever) {
  const auto ones = queue.upload(Octets(1 << 20, 1));
  const auto twos = queue.upload(Octets(900'000, 2));
  const void* const first = queue.download_array(ones).data();
  const auto second = queue.download_array(twos);
  const auto third = queue.download_array(ones);
  EXPECT_EQ(second.data(), first);
  EXPECT_EQ(std::ranges::count(second, 2), 900'000);
  EXPECT_EQ(std::ranges::count(third, 1), 1 << 20);
}

TEST_F(Downloads, AnArrayIsRefusedWhileRecording) {
  const auto buffer = queue.zeros<int>(4);
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"download", "capture"}, [&] {
    static_cast<void>(queue.capture([&] { static_cast<void>(queue.download_array(buffer)); }));
  }));
}

}  // namespace
}  // namespace yoke::test
