// Memory under load. Each loop runs to its count or for a part of a second, and prints how far it came;
// with YOKE_TEST_LONG set, each runs to its count.

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <limits>
#include <thread>
#include <utility>

#include "robustness/workload.hpp"

namespace yoke::test {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_from(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// What the process holds from malloc, the driver's share included.
double heap_kib() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1024;
}

double resident_kib() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1024;
}

class Load : public ::testing::Test {
 protected:
  void SetUp() override {
    const double before = heap_kib();
    const Words probe(std::size_t{1} << 18, 1);
    if (heap_kib() < before + 512) GTEST_SKIP() << "malloc is replaced, so the heap cannot be measured";
  }

  /// Calls `step` up to `count` times, for `share` of the time that a loop may take.
  static std::size_t repeat(std::size_t count, double share, detail::FunctionRef<void(std::size_t)> step) {
    const double seconds = long_run() ? std::numeric_limits<double>::infinity() : share * 0.3;
    const Clock::time_point start = Clock::now();
    std::size_t done = 0;
    while (done < count && (done % 16 != 0 || seconds_from(start) < seconds)) step(done++);
    return done;
  }

  /// The heap with the device idle and the pools empty.
  [[nodiscard]] double settled_heap() const {
    queue.sync();
    device.pool().trim();
    device.host_pool().trim();
    return heap_kib();
  }

  /// Enqueues `step` without a sync, first far ahead of a device that is held up. Gives the number of steps.
  std::size_t expect_bounded(detail::FunctionRef<void()> step) const {
    constexpr std::size_t head_start = 25'000;
    step();
    queue.sync();
    const double heap = heap_kib();
    const double resident = resident_kib();
    const Clock::time_point start = Clock::now();
    // The device goes on when the host has stopped, because it is held back or has had its head start.
    const auto steps = std::make_shared<std::atomic<std::size_t>>(1);
    queue.on_host([steps] {
      for (std::size_t seen = 0; seen != *steps && seen < head_start;) {
        seen = *steps;
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
      }
    });
    double peak = heap;
    const auto watched = [&](std::size_t i) {
      step();
      ++*steps;
      if (i % 1024 == 0) peak = std::max(peak, heap_kib());
    };
    for (std::size_t i = 0; i < head_start; ++i) watched(i);
    const std::size_t count = head_start + repeat(1'000'000 - head_start, 1, watched);
    std::printf("%zu steps in %.1f s: the heap peaked %.0f KiB higher, resident memory grew by %.0f KiB\n",
                count, seconds_from(start), peak - heap, resident_kib() - resident);
    // A queue runs at most 10,240 commands ahead, and a driver holds 1 to 1.5 KiB for each.
    EXPECT_LT(peak - heap, 16 * 1024);
    EXPECT_LT(resident_kib() - resident, 64 * 1024);
    queue.sync();
    return count + 1;
  }

  void expect_flat(detail::FunctionRef<void()> cycle) const {
    const auto run = [&](std::size_t count, double share) {
      return repeat(count, share, [&](std::size_t i) {
        cycle();
        if (i % 64 == 63) queue.sync();
      });
    };
    cycle();
    run(2'000, 0.2);
    const double heap = settled_heap();
    const double resident = resident_kib();
    const Clock::time_point start = Clock::now();
    // A leak shows in every quarter, and a driver's new high-water mark in one or two.
    std::size_t count = 0;
    double growth = 0;
    double least_growth = std::numeric_limits<double>::max();
    for (int quarter = 0; quarter < 4; ++quarter) {
      count += run(25'000, 0.2);
      const double before = std::exchange(growth, settled_heap() - heap);
      least_growth = std::min(least_growth, growth - before);
    }
    std::printf("%zu cycles in %.1f s: the heap grew by %.0f KiB, resident memory by %.0f KiB\n", count,
                seconds_from(start), growth, resident_kib() - resident);
    EXPECT_LT(least_growth, 32);
    EXPECT_LT(growth, 2048);
    EXPECT_LT(resident_kib() - resident, 16 * 1024);
  }

  /// `build` makes that many things, and calls its second argument while it holds them all.
  using Build = detail::FunctionRef<void(std::size_t, detail::FunctionRef<void()>)>;

  void expect_linear(std::size_t count, Build build) const {
    struct Cost {
      double seconds;
      double kib;
    };
    const auto measure = [&](std::size_t size) {
      const double before = settled_heap();
      double held = 0;
      const Clock::time_point start = Clock::now();
      build(size, [&] { held = heap_kib(); });
      queue.sync();
      return Cost{seconds_from(start), held - before};
    };
    measure(count / 2);
    const Cost small = measure(count);
    const Cost large = measure(10 * count);
    std::printf("%zu: %.4f s, %.0f KiB; ten times as many: %.1f times the time, %.1f times the memory\n",
                count, small.seconds, small.kib, large.seconds / small.seconds, large.kib / small.kib);
    // A list that doubles may be nearly twice as long as it need be.
    EXPECT_LT(large.kib, 20 * std::max(small.kib, 64.0));
  }

  HookLog hook;
  Device device = select_device();
  Queue queue{device};
  Kernel kernel = compile_adder(device).kernel("add");
  Buffer<std::uint32_t> values = queue.zeros<std::uint32_t>(32);
};

TEST_F(Load, LaunchesWithNoSyncHoldBoundedMemory) {
  const std::size_t count = expect_bounded([&] { launch_add(queue, kernel, values, 1); });
  EXPECT_EQ(queue.download(values), Words(32, static_cast<std::uint32_t>(count)));
}

TEST_F(Load, ReplaysWithNoSyncHoldBoundedMemory) {
  if (!long_run()) GTEST_SKIP() << "set YOKE_TEST_LONG";
  const Graph graph = queue.capture([&] {
    for (int i = 0; i < 4; ++i) launch_add(queue, kernel, values, 1);
  });
  const std::size_t count = expect_bounded([&] { queue.launch(graph); });
  EXPECT_EQ(queue.download(values), Words(32, static_cast<std::uint32_t>(4 * count)));
}

TEST_F(Load, CyclesOfQueuesLeaveMemoryFlat) {
  expect_flat([&] {
    queue.wait([&] {
      const Queue own(device);
      own.fill(values, 1);
      return own.record();
    }());
  });
}

TEST_F(Load, CyclesOfPooledBuffersViewsAndEventsLeaveMemoryFlat) {
  expect_flat([&] {
    const View<int> view = queue.zeros<int>(64).slice(8, 8);
    queue.copy(view, queue.alloc_host<int>(8));
    const Event event = queue.record();
  });
}

TEST_F(Load, CyclesOfUnpooledBuffersLeaveMemoryFlat) {
  expect_flat([&] {
    queue.copy(queue.zeros<int>(8, {.pooled = false}), queue.alloc_host<int>(8, {.pooled = false}));
  });
}

TEST_F(Load, CyclesOfCallbacksLeaveMemoryFlat) {
  expect_flat([&] { queue.on_host([held = Words(64)] {}); });
}

TEST_F(Load, CyclesOfGraphsAndBatchesLeaveMemoryFlat) {
  expect_flat([&] {
    queue.launch(queue.capture([&] { launch_add(queue, kernel, values, 1); }));
    queue.batch([&] { queue.copy(Words(32), values); });
  });
}

TEST_F(Load, CyclesOfProgramsAndKernelsLeaveMemoryFlat) {
  expect_flat([&] { launch_add(queue, compile_adder(device).kernel("add"), values, 1); });
}

TEST_F(Load, TenTimesTheBuffersTakeTenTimesTheMemory) {
  expect_linear(long_run() ? 10'000 : 1'000, [&](std::size_t count, detail::FunctionRef<void()> full) {
    std::vector<Buffer<int>> buffers;
    buffers.reserve(count);
    for (std::size_t i = 0; i < count; ++i) buffers.push_back(queue.zeros<int>(16));
    queue.sync();
    full();
  });
}

TEST_F(Load, TenTimesTheBatchEntriesTakeTenTimesTheMemory) {
  expect_linear(long_run() ? 10'000 : 1'000, [&](std::size_t count, detail::FunctionRef<void()> full) {
    const Buffer<std::uint32_t> target = queue.alloc<std::uint32_t>(count);
    const Words source = words_from(0, count);
    queue.batch([&] {
      for (std::size_t i = count; i-- > 0;) queue.copy(std::span(&source[i], 1), target.slice(i, 1));
      full();
    });
    EXPECT_TRUE(queue.download(target) == source);
  });
}

TEST_F(Load, TenTimesTheLaunchesOfAGraphTakeTenTimesTheMemory) {
  expect_linear(long_run() ? 2'000 : 200, [&](std::size_t count, detail::FunctionRef<void()> full) {
    const Graph graph = queue.capture([&] {
      queue.fill(values, 0);
      for (std::size_t i = 0; i < count; ++i) launch_add(queue, kernel, values, 1);
    });
    full();
    queue.launch(graph);
    EXPECT_EQ(queue.download(values), Words(32, static_cast<std::uint32_t>(count)));
  });
}

TEST_F(Load, TenTimesTheKernelsTakeTenTimesTheMemory) {
  if (!long_run()) GTEST_SKIP() << "it compiles hundreds of kernels; set YOKE_TEST_LONG";
  const bool on_cpu = device.properties().kind == DeviceKind::cpu;
  expect_linear(on_cpu ? 6 : 100, [&](std::size_t count, detail::FunctionRef<void()> full) {
    std::string source = "#include <yoke/kernel.h>\n";
    for (std::size_t i = 0; i < count; ++i) {
      source +=
          "KERNEL void k" + std::to_string(i) + "(GLOBAL uint* x) { *x = " + std::to_string(i) + "; }\n";
    }
    const Program program = compile(device, source);
    std::vector<Kernel> kernels;
    for (const std::string& name : program.kernel_names()) kernels.push_back(program.kernel(name));
    EXPECT_EQ(kernels.size(), count);
    full();
  });
}

}  // namespace
}  // namespace yoke::test
