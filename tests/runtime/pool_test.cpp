#include <cstdint>
#include <limits>

#include <yoke/interop.hpp>

#include "runtime/harness/fixture.hpp"

namespace yoke::test {
namespace {

class Pools : public RuntimeTest {
 protected:
  Pools() {
    pool.trim();
    device.host_pool().trim();
  }
  ~Pools() override { pool.set_limit_bytes(limit_bytes_); }

  /// What tells one block from another.
  [[nodiscard]] const void* block_of(const View<int>& view) const {
    return on_cuda() ? static_cast<void*>(cuda_pointer(view)) : opencl_buffer(view).buffer;
  }

  Pool pool = device.pool();

 private:
  std::size_t limit_bytes_ = pool.limit_bytes();
};

TEST_F(Pools, CountWhatIsUsedCachedAndReused) {
  const PoolStatistics before = pool.statistics();
  {
    const Buffer<char> first = queue.alloc<char>(4096);
    EXPECT_EQ(pool.statistics().used_bytes, before.used_bytes + 4096);
  }
  EXPECT_EQ(pool.statistics().used_bytes, before.used_bytes);
  EXPECT_EQ(pool.statistics().cached_bytes, 4096U);
  EXPECT_GE(pool.statistics().peak_used_bytes, before.used_bytes + 4096);

  const Buffer<char> nearly_as_large = queue.alloc<char>(4000);
  EXPECT_EQ(pool.statistics().cached_bytes, 0U);
  EXPECT_EQ(pool.statistics().hit_count, before.hit_count + 1);
  EXPECT_EQ(pool.statistics().miss_count, before.miss_count + 1);
}

TEST_F(Pools, RoundUpByAtMostAnEighth) {
  for (std::size_t bytes = 256; bytes < 3'000'000; bytes = bytes * 9 / 7 + 1) {
    const std::size_t before = pool.statistics().used_bytes;
    const Buffer<char> buffer = queue.alloc<char>(bytes);
    EXPECT_GE(pool.statistics().used_bytes - before, bytes);
    EXPECT_LE(pool.statistics().used_bytes - before, bytes + bytes / 8);
  }
}

TEST_F(Pools, ReuseABusyBlockAtOnceOnItsQueueButNotOnAnother) {
  YOKE_NEEDS_BACKGROUND_WORK();
  const Queue other(device);
  Buffer<int> buffer = queue.zeros<int>(100);
  const void* const busy = block_of(buffer);
  Stall stall(queue);
  queue.fill(buffer, 1);
  buffer = {};

  const Buffer<int> elsewhere = other.alloc<int>(100);
  EXPECT_NE(block_of(elsewhere), busy);
  EXPECT_EQ(block_of(queue.alloc<int>(100)), busy);
  EXPECT_TRUE(stall.holding());
  stall.end();
  queue.sync();
  EXPECT_EQ(block_of(other.alloc<int>(100)), busy);
}

TEST_F(Pools, DoNotReuseABlockThatAnotherQueueKeeps) {
  YOKE_NEEDS_BACKGROUND_WORK();
  const Queue other(device);
  Buffer<int> buffer = queue.alloc<int>(100);
  const void* const kept = block_of(buffer);
  Stall stall(other);
  other.keep(buffer);
  buffer = {};

  const Buffer<int> next = queue.alloc<int>(100);
  EXPECT_NE(block_of(next), kept);
  stall.end();
  other.sync();
  EXPECT_EQ(block_of(queue.alloc<int>(100)), kept);
}

TEST_F(Pools, DoNotReusePinnedMemoryBeforeItsWorkEvenOnTheSameQueue) {
  YOKE_NEEDS_BACKGROUND_WORK();
  const Buffer<int> target = queue.alloc<int>(1);
  HostBuffer<int> source = queue.alloc_host<int>(1);
  source[0] = 1;
  {
    const Stall stall(queue);
    queue.copy(source, target);
    source = {};
    queue.alloc_host<int>(1)[0] = 2;
    EXPECT_TRUE(stall.holding());
  }
  EXPECT_EQ(queue.download(target), std::vector{1});
}

TEST_F(Pools, AFirstUseOnAnotherQueueWaitsForTheBlocksEarlierLife) {
  YOKE_NEEDS_BACKGROUND_WORK();
  const Queue other(device);
  Buffer<int> buffer = queue.zeros<int>(100);
  Stall stall(queue);
  queue.fill(buffer, 1);
  buffer = {};
  buffer = queue.alloc<int>(100);

  other.fill(buffer, 2);
  EXPECT_FALSE(other.record().done());
  EXPECT_TRUE(stall.holding());
  stall.end();
  other.sync();
  EXPECT_EQ(queue.download(buffer), std::vector(100, 2));
}

TEST_F(Pools, KeepTheNewestBlocksWithinTheirLimit) {
  pool.set_limit_bytes(10'000);
  for (const std::size_t bytes : {4096U, 2048U, 5120U, 16384U}) (void)queue.alloc<char>(bytes);
  EXPECT_EQ(pool.statistics().cached_bytes, 2048U + 5120U);
  pool.set_limit_bytes(0);
  EXPECT_EQ(pool.statistics().cached_bytes, 0U);
}

TEST_F(Pools, TrimAndBypassGiveMemoryBackToTheDriver) {
  const auto taken = [&] { return on_fake() ? fake_cuda()->used_bytes(0) : 0; };
  const std::uint64_t before = taken();
  (void)queue.zeros<char>(5000, {.pooled = false});
  queue.sync();
  EXPECT_EQ(pool.statistics().cached_bytes, 0U);
  EXPECT_EQ(taken(), before);

  (void)queue.zeros<char>(5000);
  EXPECT_GT(pool.statistics().cached_bytes, 0U);
  pool.trim();
  EXPECT_EQ(pool.statistics().cached_bytes, 0U);
  EXPECT_EQ(taken(), before);
}

TEST_F(Pools, GiveTheirCacheBackBeforeTheyRunOutOfMemory) {
  YOKE_SKIP_IF(!on_fake(), "only the fake driver's capacity can be set");
  fake_cuda()->set_capacity_bytes(fake_cuda()->used_bytes(0) + 1'000'000);
  (void)queue.zeros<char>(600'000);
  // It fits only without the cached block, and without rounding.
  const Buffer<char> large = queue.alloc<char>(990'000);
  EXPECT_TRUE(throws(ErrorKind::out_of_memory, {"20000 elements", device.id(), "cuMemAlloc"},
                     [&] { (void)queue.alloc<char>(20'000); }));
}

TEST_F(Pools, ReportAnImpossibleSizeAndGoOnWorking) {
  const std::size_t too_many = device.properties().memory_bytes;
  EXPECT_TRUE(throws(ErrorKind::out_of_memory, {std::to_string(too_many) + " elements of 8 bytes"},
                     [&] { (void)queue.alloc<double>(too_many); }));
  EXPECT_TRUE(throws(ErrorKind::out_of_memory, {"pinned"}, [&] {
    (void)queue.alloc_host<double>(std::numeric_limits<std::size_t>::max() / 8 + 2);
  }));
  EXPECT_EQ(queue.download(queue.upload({1})), std::vector{1});
}

TEST_F(Pools, AlignEveryBlockForAnyKernelType) {
  for (const int count : {1, 3, 1000}) {
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(queue.alloc_host<char>(count).data()) % 128, 0U);
    if (!on_cuda()) continue;
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(cuda_pointer(queue.alloc<char>(count))) % 128, 0U);
  }
}

}  // namespace
}  // namespace yoke::test
