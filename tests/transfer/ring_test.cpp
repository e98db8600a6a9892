#include <sys/wait.h>
#include <unistd.h>

#include <yoke/cu.hpp>

#include "runtime/transfer/cores.hpp"
#include "runtime/transfer/crew.hpp"
#include "transfer/windows.hpp"

namespace yoke::test {
namespace {

namespace transfer = detail::transfer;

using Ring = StagedTest;

TEST_F(Ring, MovesEverySizeAroundAPieceAndALap) {
  for (const std::size_t size : {1, 4095, 4096, 4097, 32767, 32768, 32769, 200'001}) {
    const Octets source = noise(size, size);
    const auto buffer = queue.upload(source);
    EXPECT_TRUE(contents(buffer) == source) << size;
    EXPECT_TRUE(queue.download(buffer) == source) << size;
  }
  EXPECT_EQ(overrides.staged_count, 16U);
}

TEST_F(Ring, MovesWindowsWithGapsOnEitherSideAndLeavesTheGapsAlone) {
  std::mt19937 random(1);
  for (unsigned round = 0; round < 60; ++round) {
    overrides.plan->piece_bytes = 1 + random() % 700;
    overrides.plan->stores = round % 2 == 0 ? transfer::Stores::cached : transfer::Stores::streaming;
    overrides.plan->demoted_pieces = round % 3;
    const Three extent{1 + random() % 5, 1 + random() % 12, 1 + random() % 150};
    const Window host = Window::around(extent, random);
    const Window gpu = Window::around(extent, random);
    const Octets source = noise(host.block_size(), round);
    const Octets before = noise(gpu.block_size(), round + 100);
    const auto buffer = queue.upload(before);

    queue.copy(host.of(view(source)), gpu.of(buffer));
    const Octets uploaded = after_copy(source, host, before, gpu);
    ASSERT_EQ(contents(buffer), uploaded) << "round " << round;

    Octets result = noise(host.block_size(), round + 200);
    const Octets downloaded = after_copy(uploaded, gpu, result, host);
    queue.copy(gpu.of(buffer), host.of(view(result)));
    ASSERT_EQ(result, downloaded) << "round " << round;
  }
  EXPECT_EQ(overrides.staged_count, 180U);
}

TEST_F(Ring, HasReadTheSourceWhenAnUploadReturns) {
  std::vector<Buffer<std::uint8_t>> buffers;
  Octets source;
  for (unsigned i = 0; i < 20; ++i) {
    source = noise(10'000, i);
    buffers.push_back(queue.upload(source));
    std::fill(source.begin(), source.end(), 0);
  }
  for (unsigned i = 0; i < 20; ++i) EXPECT_TRUE(contents(buffers[i]) == noise(10'000, i)) << i;
}

TEST_F(Ring, ServesASecondDeviceWithinThePinnedLimit) {
  const Queue other(other_device());
  auto& others = detail::Access::state(other.device())->attached<transfer::Overrides>();
  others.plan = overrides.plan;
  const Octets source = noise(100'000, 1);
  EXPECT_TRUE(queue.download(queue.upload(source)) == source);
  EXPECT_TRUE(other.download(other.upload(source)) == source);
  others.plan.reset();
  EXPECT_GE(others.staged_count, 2U);
  if (on_fake()) {
    device.host_pool().trim();
    EXPECT_LE(fake_cuda()->pinned_bytes(), 41U << 20) << "devices in their primary contexts share one ring";
  }
}

TEST_F(Ring, ReportsEachFailedCallAndWorksAfterwards) {
  YOKE_SKIP_IF(!on_fake(), "only the fake driver fails on request");
  const Octets source = noise(60'000, 1);
  const auto buffer = queue.upload(source);
  for (const char* call : {"cuMemcpyHtoDAsync", "cuMemcpyDtoHAsync", "cuEventCreate", "cuEventRecord"}) {
    for (unsigned nth = 1; nth <= 4; ++nth) {
      fake_cuda()->fail_call(nth, 0, call);
      try {
        queue.copy(source, buffer);
        static_cast<void>(queue.download(buffer));
        ADD_FAILURE() << call << " " << nth << " was not reported";
      } catch (const Error& error) {
        EXPECT_TRUE(holds(error.what(), {call}));
      }
      const Octets next = noise(source.size(), nth);
      queue.copy(next, buffer);
      ASSERT_TRUE(queue.download(buffer) == next);
    }
  }
}

TEST_F(Ring, ThreadsSleepWhenIdle) {
  static_cast<void>(queue.upload(noise(100'000, 1)));
  EXPECT_GE(transfer::crew_census().started, 2U);
  for (int i = 0; i < 5000 && transfer::crew_census().awake > 0; ++i) usleep(1000);
  EXPECT_EQ(transfer::crew_census().awake, 0U);
}

bool crew_runs_each_piece_once(unsigned helpers) {
  std::vector<int> runs(3 * transfer::Job::window);
  const auto count_run = [&](std::size_t piece) { ++runs[piece]; };
  const transfer::Job::Task task = count_run;
  transfer::Job job;
  if (!job || transfer::Job()) return false;
  job.start(task, helpers);
  for (std::size_t end = 512; end <= runs.size(); end += 512) {
    job.release(end);
    job.finish();
  }
  return runs == std::vector<int>(runs.size(), 1);
}

TEST(Crew, RunsEachPieceOnceWithAnyNumberOfThreads) {
  for (const unsigned helpers : {0, 1, 15, 4}) EXPECT_TRUE(crew_runs_each_piece_once(helpers)) << helpers;
}

TEST(Crew, IsFreeInAChildThatWasForkedDuringAJob) {
  ASSERT_TRUE(crew_runs_each_piece_once(2));
  const transfer::Job held;
  const pid_t child = fork();
  if (child == 0) {
    alarm(10);
    _exit(transfer::crew_census().started == 0 && crew_runs_each_piece_once(0) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

using DefaultPaths = ForcedTest;

TEST_F(DefaultPaths, SmallCopiesAndHostDevicesGoStraightToTheDriver) {
  const Octets source = noise(device.properties().shares_host_memory ? 8 << 20 : 100'000, 1);
  EXPECT_TRUE(queue.download(queue.upload(source)) == source);
  EXPECT_EQ(overrides.staged_count, 0U);
}

TEST_F(DefaultPaths, LargeCopiesUseTheRingAtAnyAlignment) {
  YOKE_SKIP_IF(!on_real_gpu() || transfer::usable_cores() < 3, "it takes a GPU and three cores");
  for (const std::size_t size : {5'000'001, 40'000'003, 300'000'007}) {
    const Octets source = noise(size + 1, size);
    const auto buffer = queue.zeros<std::uint8_t>(size + 3);
    Octets result(size + 5);
    queue.copy(std::span(source).last(size), buffer.slice(3, size));
    queue.copy(buffer.slice(3, size), std::span(result).last(size));
    EXPECT_EQ(std::memcmp(&result[5], &source[1], size), 0) << size;
  }
  EXPECT_EQ(overrides.staged_count, 6U);
}

TEST_F(DefaultPaths, NarrowRowsArePackedInBothDirections) {
  YOKE_SKIP_IF(!on_real_gpu() || transfer::usable_cores() < 2, "it takes a GPU and two cores");
  const Window host{{30, 5003, 50}, {1, 2, 3}, {29, 5000, 7}};
  const Window gpu{{31, 5001, 64}, {2, 0, 9}, host.extent};
  const Octets source = noise(host.block_size(), 1);
  const auto buffer = queue.zeros<std::uint8_t>(gpu.block_size());
  Octets result(host.block_size());
  queue.copy(host.of(view(source)), gpu.of(buffer));
  queue.copy(gpu.of(buffer), host.of(view(result)));
  EXPECT_EQ(overrides.staged_count, 2U);
  EXPECT_TRUE(result == after_copy(source, host, Octets(host.block_size()), host));
  EXPECT_TRUE(queue.download(buffer) == after_copy(source, host, Octets(gpu.block_size()), gpu));
}

TEST_F(DefaultPaths, MemoryThatTheUserPinnedIsCopiedDirectly) {
  YOKE_SKIP_IF(!on_real_gpu() || !on_cuda(), "it takes a CUDA GPU");
  Octets source = noise(16 << 20, 1);
  Owned<void*> registration;
  queue.native([&] { registration = cu::mem_host_register(borrowed(source)); });
  const auto buffer = queue.upload(source);
  EXPECT_EQ(overrides.staged_count, 0U);
  EXPECT_TRUE(queue.download(buffer) == source);
}

}  // namespace
}  // namespace yoke::test
