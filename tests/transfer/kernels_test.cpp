#include "transfer/windows.hpp"

namespace yoke::test {
namespace {

// The fake driver refuses the kernels, so there these tests are of the way back to the driver's calls.
class BuiltinKernels : public ForcedTest {
 protected:
  BuiltinKernels() { overrides.always_use_kernels = true; }

  template <std::size_t Size>
  void check_fill(const Window& window) {
    std::array<std::uint8_t, Size> value{};
    std::iota(value.begin(), value.end(), std::uint8_t{1});
    Octets expected = noise(window.block_size(), Size);
    const auto buffer = queue.upload(expected);
    queue.fill(window.of(buffer).template as<decltype(value)>(), value);
    for (std::size_t i = 0; i < window.size(); ++i) expected[window.index(i)] = value[i % Size];
    EXPECT_TRUE(queue.download(buffer) == expected) << Size << " bytes, width " << window.extent[2];
  }

  template <std::size_t... Sizes>
  void check_fills(std::size_t grain_in_elements) {
    const auto window = [&](std::size_t size) {
      const std::size_t grain = size * grain_in_elements;
      return Window::around({1 + random() % 3, 1 + random() % 5, (1 + random() % 4) * grain}, random, grain);
    };
    (check_fill<Sizes>(window(Sizes)), ...);
  }

  void check_copy(const Window& from, const Window& to) {
    const Octets source = noise(from.block_size(), 1);
    const Octets before = noise(to.block_size(), 2);
    const auto target = queue.upload(before);
    queue.copy(from.of(queue.upload(source)), to.of(target));
    EXPECT_TRUE(queue.download(target) == after_copy(source, from, before, to)) << "width " << to.extent[2];
  }

  void expect_kernels(std::size_t count) { EXPECT_EQ(overrides.kernel_count, on_fake() ? 0 : count); }

  std::mt19937 random{1};
};

TEST_F(BuiltinKernels, CopyWindowsOfEveryAlignment) {
  for (std::size_t round = 0; round < 40; ++round) {
    const std::size_t grain = std::size_t{1} << round % 5;
    const Three extent{1 + random() % 4, 1 + random() % 9, (1 + random() % 9) * grain};
    check_copy(Window::around(extent, random, grain), Window::around(extent, random, grain));
  }
  expect_kernels(40);
}

TEST_F(BuiltinKernels, FillWindowsWithEachSizeOfElement) {
  for (const std::size_t grain : {1, 1, 2, 3, 4, 16}) check_fills<1, 2, 4, 8, 16>(grain);
  expect_kernels(30);
}

TEST_F(BuiltinKernels, LeaveOddPatternsAndOffsetsToTheDriver) {
  check_fills<3, 12, 32>(1);
  check_fill<4>({{2, 3, 16}, {0, 1, 2}, {2, 2, 8}});
  expect_kernels(0);
}

TEST_F(BuiltinKernels, TakeManyNarrowRowsOnAGpuByThemselves) {
  YOKE_SKIP_IF(!on_real_gpu(), "it takes a GPU");
  overrides.always_use_kernels = false;
  const Three extent{300, 1000, 5};
  check_copy({{301, 1001, 8}, {1, 1, 2}, extent}, {{300, 1003, 6}, {0, 2, 1}, extent});
  check_fill<4>({{1, 600'000, 32}, {0, 0, 4}, {1, 600'000, 12}});
  check_fill<8>({{1, 1, 8'000'008}, {}, {1, 1, 8'000'008}});
  expect_kernels(3);
  check_copy({{1, 9, 4096}, {}, {1, 9, 4000}}, {{1, 9, 4000}, {}, {1, 9, 4000}});
  expect_kernels(3);
}

}  // namespace
}  // namespace yoke::test
