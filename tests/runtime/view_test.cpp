#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "runtime/harness/fixture.hpp"

namespace yoke::test {
namespace {

using Views = RuntimeTest;

template <class From, class To>
concept CanCopy = requires(Queue queue, From from, To to) { queue.copy(from, to); };

static_assert(!std::is_copy_constructible_v<Buffer<int>> && !std::is_copy_constructible_v<HostBuffer<int>>);
static_assert(std::is_convertible_v<Buffer<int>&, View<const int>>);
static_assert(!std::is_constructible_v<View<int>, View<const int>>);
static_assert(std::is_same_v<decltype(View<const int>().as<char>()), View<const char>>);
static_assert(CanCopy<std::array<int, 2>, View<int>> && !CanCopy<int*, View<int>>);

TEST_F(Views, HaveNumPysExtentsAndStrides) {
  const View<float> box = queue.alloc<float>(120).view({4U, 5L, short{6}});
  EXPECT_EQ(box.extents(), Extents(4, 5, 6));
  EXPECT_EQ(box.strides(), Extents(30, 6, 1));
  EXPECT_TRUE(box.contiguous());

  const View<float> inner = box.window({1, 1, 2}, {2, 3, 4});
  EXPECT_EQ(inner.size(), 24U);
  EXPECT_EQ(inner.size_bytes(), 96U);
  EXPECT_EQ(inner.strides(), Extents(30, 6, 1));
  EXPECT_FALSE(inner.contiguous());
  EXPECT_TRUE(box.window({1, 1, 0}, {1, 3, 6}).contiguous());
}

TEST_F(Views, ASliceTakesEntriesOfTheFirstDimension) {
  const Buffer<int> numbers = queue.upload(counting<int>(12));
  EXPECT_EQ(queue.download(numbers.slice(3, 6).slice(1, 2)), (std::vector{4, 5}));
  EXPECT_EQ(queue.download(numbers.view({4, 3}).slice(1, 1)), (std::vector{3, 4, 5}));
  EXPECT_EQ(queue.download(numbers.view({3, 2, 2}).slice(2, 1)), (std::vector{8, 9, 10, 11}));
}

TEST_F(Views, AWindowOutsideItsParentIsRefusedWithBothSizes) {
  const View<int> matrix = queue.alloc<int>(12).view({3, 4});
  constexpr std::size_t huge = std::numeric_limits<std::size_t>::max();
  const auto invalid = ErrorKind::invalid_argument;
  EXPECT_TRUE(throws(invalid, {"{1, 2}", "{2, 3}", "{3, 4}"}, [&] { (void)matrix.window({1, 2}, {2, 3}); }));
  EXPECT_TRUE(throws(invalid, {"outside"}, [&] { (void)matrix.window({2, 0}, {huge, 1}); }));
  EXPECT_TRUE(throws(invalid, {"each dimension", "{3, 4}"}, [&] { (void)matrix.window({1}, {2}); }));
  EXPECT_TRUE(throws(invalid, {"slice(2, 2)", "3 rows"}, [&] { (void)matrix.slice(2, 2); }));
  EXPECT_TRUE(throws(invalid, {"outside"}, [&] { (void)matrix.slice(huge, 2); }));
  EXPECT_TRUE(throws(invalid, {"-1", "negative"}, [&] { (void)matrix.window({-1, 0}, {1, 1}); }));
  EXPECT_TRUE(throws(invalid, {"-5", "negative"}, [&] { (void)queue.alloc<int>(-5); }));
}

TEST_F(Views, AShapeMustHaveExactlyTheElementsEvenIfItsProductWraps) {
  const Buffer<int> buffer = queue.alloc<int>(12);
  const auto invalid = ErrorKind::invalid_argument;
  EXPECT_TRUE(throws(invalid, {"{5, 3}", "12 elements"}, [&] { (void)buffer.view({5, 3}); }));
  EXPECT_TRUE(throws(invalid, {"12 elements"}, [&] { (void)buffer.view({(1ULL << 62) + 3, 4}); }));
  EXPECT_TRUE(throws(invalid, {"gaps"}, [&] { (void)buffer.view({3, 4}).window({0, 0}, {2, 2}).view({4}); }));
}

TEST_F(Views, AsReadsTheSameBytesAndChecksSizeAndAlignment) {
  const Buffer<std::uint8_t> bytes = queue.upload(counting<std::uint8_t>(16));
  EXPECT_EQ(queue.download(bytes.slice(4, 4).as<std::uint32_t>()), std::vector<std::uint32_t>{0x07060504});
  EXPECT_EQ(queue.download(bytes.view({2, 8}).window({0, 2}, {2, 2}).as<std::uint16_t>()),
            (std::vector<std::uint16_t>{0x0302, 0x0b0a}));

  const auto invalid = ErrorKind::invalid_argument;
  EXPECT_TRUE(throws(invalid, {"6 elements", "4 bytes"}, [&] { (void)bytes.slice(0, 6).as<float>(); }));
  EXPECT_TRUE(throws(invalid, {"alignment of 4"}, [&] { (void)bytes.slice(2, 4).as<float>(); }));
  EXPECT_TRUE(throws(invalid, {"rows are apart by 5"}, [&] {
    (void)bytes.slice(0, 15).view({3, 5}).window({0, 0}, {3, 4}).as<float>();
  }));
}

TEST_F(Views, KeepTheirAllocationAfterTheBufferIsGone) {
  const View<int> tail = queue.upload(counting<int>(8)).slice(6, 2);
  const Buffer<int> rival = queue.zeros<int>(8);
  EXPECT_EQ(queue.download(tail), (std::vector{6, 7}));
}

TEST_F(Views, AMovedFromObjectSaysSo) {
  Buffer<int> buffer = queue.alloc<int>(4);
  const Buffer<int> heir = std::move(buffer);
  Queue second(device);
  const Queue second_heir = std::move(second);
  Device handle = device;
  const Device handle_heir = std::move(handle);

  const auto invalid = ErrorKind::invalid_argument;
  // NOLINTBEGIN(bugprone-use-after-move)
  EXPECT_TRUE(throws(invalid, {"download", "moved from"}, [&] { (void)queue.download(buffer); }));
  EXPECT_TRUE(throws(invalid, {"copy", "moved from"}, [&] { queue.copy(heir, buffer); }));
  EXPECT_TRUE(throws(invalid, {"fill", "moved from"}, [&] { queue.fill(buffer, 1); }));
  EXPECT_TRUE(throws(invalid, {"slice", "moved from"}, [&] { (void)buffer.slice(0, 0); }));
  EXPECT_TRUE(throws(invalid, {"Queue was moved from"}, [&] { second.sync(); }));
  EXPECT_TRUE(throws(invalid, {"Device was moved from"}, [&] { (void)handle.name(); }));
  // NOLINTEND(bugprone-use-after-move)

  buffer = queue.upload({1, 2});
  EXPECT_EQ(queue.download(buffer), (std::vector{1, 2}));
}

}  // namespace
}  // namespace yoke::test
