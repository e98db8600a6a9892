#include <atomic>
#include <mutex>
#include <thread>

#include "core/os.hpp"
#include "runtime/kernels.hpp"

namespace yoke::test {
namespace {

using Lifetimes = RuntimeTest;

TEST_F(Lifetimes, DestroyingWithWorkInFlightNeitherWaitsNorLosesIt) {
  YOKE_NEEDS_BACKGROUND_WORK();
  const std::vector<std::string> libraries = os::loaded_libraries();
  const bool sanitized = std::any_of(libraries.begin(), libraries.end(), [](const std::string& file) {
    return file.find("libsanitizer-collection") != std::string::npos;
  });
  const HostBuffer<std::uint32_t> result = queue.alloc_host<std::uint32_t>(64);
  scale_add(queue, queue.zeros<std::uint32_t>(1), 1, 1);
  queue.sync();

  std::optional<Queue> doomed(device);
  Buffer<std::uint32_t> values = doomed->alloc<std::uint32_t>(64, {.pooled = false});
  HostBuffer<std::uint32_t> source = doomed->alloc_host<std::uint32_t>(64, {.pooled = false});
  std::fill(source.begin(), source.end(), 3U);
  Stall stall(*doomed);
  doomed->copy(source, values);
  scale_add(*doomed, values, 2, 1);
  doomed->copy(values, result);
  const Event end = doomed->record();

  source = {};
  EXPECT_TRUE(stall.holding());
  values = {};
  EXPECT_TRUE(stall.holding());
  // compute-sanitizer waits for a stream's work when it is destroyed.
  if (sanitized) stall.end();
  doomed.reset();
  EXPECT_TRUE(sanitized || stall.holding());
  stall.end();
  end.sync();
  EXPECT_EQ(std::vector(result.begin(), result.end()), std::vector(64, 7U));
}

TEST_F(Lifetimes, AStalledQueueDoesNotDelayTheReleaseOfWhatAnotherHasFinished) {
  YOKE_NEEDS_BACKGROUND_WORK();
  YOKE_SKIP_IF(on_cuda(), "CUDA may run the callbacks of all queues on one thread");
  const Queue other(device);
  // Each order of the two queues' addresses.
  for (const auto& [stalled, running] : {std::pair(queue, other), std::pair(other, queue)}) {
    const auto pending = std::make_shared<int>();
    const auto finished = std::make_shared<int>();
    Stall stall(stalled);
    stalled.on_host([pending] {});
    running.on_host([finished] {});
    running.sync();
    EXPECT_EQ(finished.use_count(), 1);
    EXPECT_EQ(pending.use_count(), 2);
    EXPECT_TRUE(stall.holding());
    stall.end();
    stalled.sync();
    EXPECT_EQ(pending.use_count(), 1);
  }
}

TEST_F(Lifetimes, ABufferOutlivesTheQueueThatFilledIt) {
  const Buffer<int> buffer = Queue(device).upload(counting<int>(100));
  EXPECT_EQ(queue.download(buffer), counting<int>(100));
}

TEST_F(Lifetimes, ThreadsShareABufferAndDestroyEachOthersObjects) {
  YOKE_NEEDS_BACKGROUND_WORK();
  const Buffer<std::uint32_t> shared = queue.upload(counting<std::uint32_t>(256));
  scale_add(queue, shared, 1, 0);
  queue.sync();

  struct Leftovers {
    std::optional<Queue> queue;
    View<std::uint32_t> view;
    Event event;
  } leftovers;
  std::mutex mutex;
  std::vector<std::jthread> threads;
  for (std::uint32_t t = 0; t < 4; ++t) {
    threads.emplace_back([&, t] {
      for (int round = 0; round < 25; ++round) {
        const Queue own(device);
        const Buffer<std::uint32_t> copy = own.upload(shared);
        scale_add(own, copy, 1, t);
        EXPECT_EQ(own.download(copy), counting(256, t));
        own.fill(copy, 0);
        Leftovers mine{own, copy, own.record()};
        const std::lock_guard lock(mutex);
        std::swap(mine, leftovers);
      }
    });
  }
}

TEST_F(Lifetimes, CyclesOfEveryObjectLeaveNoHandleBehind) {
  YOKE_SKIP_IF(!on_fake(), "only the fake driver counts handles");
  const auto cycle = [&] {
    const Queue own(device);
    own.copy(own.zeros<int>(10), own.alloc_host<int>(10));
    own.on_host([] {});
    queue.wait(own.record());
  };
  const auto settled = [&] {
    queue.sync();
    device.pool().trim();
    device.host_pool().trim();
    return fake_cuda()->live_handles();
  };
  cycle();
  const auto before = settled();
  for (int i = 0; i < 300; ++i) cycle();
  EXPECT_EQ(settled(), before);
}

TEST_F(Lifetimes, ALostDeviceThrowsFromCallsAndLeavesDestructorsQuiet) {
  YOKE_SKIP_IF(!on_fake(), "a real fault would end the other tests too");
  constexpr int illegal_address = 700;
  {
    const Queue own(device);
    const Buffer<int> buffer = own.zeros<int>(10, {.pooled = false});
    const HostBuffer<int> pinned = own.alloc_host<int>(10, {.pooled = false});
    const Event event = own.record();
    fake_cuda()->set_fault(illegal_address);
    EXPECT_TRUE(throws(ErrorKind::device_lost, {"restart"}, [&] { own.sync(); }));
    EXPECT_TRUE(throws(ErrorKind::device_lost, {"restart"}, [&] { (void)event.done(); }));
  }
  fake_cuda()->set_fault(0);
}

}  // namespace
}  // namespace yoke::test
