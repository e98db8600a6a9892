#include <chrono>
#include <functional>
#include <thread>

#include "runtime/kernels.hpp"
#include "transfer/windows.hpp"

namespace yoke::test {
namespace {

// The parameter says whether the scatter kernel is used where it would not be by itself.
class Batches : public ForcedTest, public ::testing::WithParamInterface<bool> {
 protected:
  Batches() { overrides.always_use_kernels = GetParam(); }

  [[nodiscard]] bool scatters() const {
    return !on_fake() && (GetParam() || !device.properties().shares_host_memory);
  }
};

TEST_P(Batches, SmallUploadsInAnyOrderBecomeOneScatter) {
  YOKE_SKIP_IF_CHECKED("merges no uploads");
  constexpr std::size_t count = 200;
  constexpr std::size_t spacing = 67;
  const auto buffer = queue.upload(Octets(count * spacing));
  Octets expected(buffer.size());
  queue.batch([&] {
    for (std::size_t i = 0; i < count; ++i) {
      const Octets part = noise(1 + i % 64, i);
      const std::size_t offset = i * 77 % count * spacing;
      queue.copy(part, buffer.slice(offset, part.size()));
      std::memcpy(&expected[offset], part.data(), part.size());
    }
  });
  EXPECT_EQ(queue.download(buffer), expected);
  EXPECT_EQ(overrides.kernel_count, scatters() ? 1U : 0U);
}

TEST_P(Batches, BuffersMayBeMadeAndDroppedInside) {
  std::vector<Buffer<std::uint8_t>> kept;
  queue.batch([&] {
    for (unsigned i = 0; i < 30; ++i) {
      auto buffer = queue.upload(noise(100, i));
      if (i % 2 == 0) kept.push_back(std::move(buffer));
    }
  });
  for (unsigned i = 0; i < kept.size(); ++i) EXPECT_EQ(queue.download(kept[i]), noise(100, 2 * i)) << i;
}

TEST_P(Batches, AnotherQueueWaitsForTheContentsOfBuffersMadeInside) {
  YOKE_NEEDS_BACKGROUND_WORK();
  const Queue other(device);
  Buffer<int> uploaded;
  Buffer<int> zeroed;
  const auto make = [&] {
    uploaded = queue.upload({1, 2, 3});
    zeroed = queue.zeros<int>(3);
  };
  const Buffer<int> result = other.zeros<int>(6);
  other.sync();
  Stall stall(queue);
  queue.batch(make);
  other.copy(uploaded, result.slice(0, 3));
  other.copy(zeroed, result.slice(3, 3));
  // Were it not held, this gives the other queue time to run ahead.
  const Event copied = other.record();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_FALSE(copied.done());
  stall.end();
  EXPECT_EQ(other.download(result), (std::vector{1, 2, 3, 0, 0, 0}));
}

TEST_P(Batches, RandomCommandsHaveTheEffectsThatTheyWouldHaveOneByOne) {
  constexpr std::size_t size = 600;
  for (unsigned seed = 0; seed < 6; ++seed) {
    std::mt19937 random(seed);
    std::array<std::vector<std::uint32_t>, 2> model{counting<std::uint32_t>(size),
                                                    counting<std::uint32_t>(size)};
    const std::array buffers{queue.upload(model[0]), queue.upload(model[1])};
    queue.batch([&] {
      for (unsigned step = 0; step < 120; ++step) {
        const std::size_t which = random() % 2;
        const std::size_t count = 1 + random() % (seed % 2 == 0 ? 8 : 100);
        const std::size_t offset = random() % (size - count);
        const auto target = buffers[which].slice(offset, count);
        std::uint32_t* const expected = &model[which][offset];
        switch (random() % 40) {
          case 0:
            queue.fill(target, step);
            std::fill_n(expected, count, step);
            break;
          case 1:
            queue.copy(buffers[1 - which].slice(0, count), target);
            std::copy_n(model[1 - which].begin(), count, expected);
            break;
          case 2:
            scale_add(queue, buffers[which], 3, step);
            for (std::uint32_t& value : model[which]) value = value * 3 + step;
            break;
          default:
            std::iota(expected, expected + count, step << 16);
            queue.copy(std::span(expected, count), target);
        }
      }
    });
    ASSERT_EQ(queue.download(buffers[0]), model[0]) << "seed " << seed;
    ASSERT_EQ(queue.download(buffers[1]), model[1]) << "seed " << seed;
  }
  // The checker merges no uploads, so under it the built-in kernels run only where they are forced.
  EXPECT_EQ(overrides.kernel_count > 0, scatters() && (GetParam() || !checker_is_on()));
}

TEST_P(Batches, EveryKindOfSourceIsReadAtTheCall) {
  const Window gaps{{2, 3, 9}, {0, 1, 2}, {2, 2, 5}};
  const Window dense{gaps.extent, {}, gaps.extent};
  const Octets original = noise(300'000, 1);
  const auto large = queue.alloc<std::uint8_t>(original.size());
  const auto packed = queue.alloc<std::uint8_t>(dense.size());
  const auto spread = queue.zeros<std::uint8_t>(gaps.block_size());
  const auto pinned = queue.alloc_host<std::uint8_t>(10);
  queue.batch([&] {
    Octets source = original;
    queue.copy(source, large);
    queue.copy(gaps.of(view(source).slice(0, gaps.block_size())), packed);
    queue.copy(std::span(source).first(gaps.size()), gaps.of(spread));
    queue.copy(std::span(source).first(10), pinned);
    std::fill(source.begin(), source.end(), 0);
  });
  EXPECT_TRUE(queue.download(large) == original);
  EXPECT_EQ(queue.download(packed), after_copy(original, gaps, Octets(dense.size()), dense));
  EXPECT_EQ(queue.download(spread), after_copy(original, dense, Octets(gaps.block_size()), gaps));
  EXPECT_TRUE(std::equal(pinned.begin(), pinned.end(), original.begin()));
}

TEST_P(Batches, BatchesInFlightKeepTheirOwnBytes) {
  YOKE_NEEDS_BACKGROUND_WORK();
  const auto buffer = queue.zeros<std::uint32_t>(50);
  {
    const Stall stall(queue);
    for (std::uint32_t first = 0; first < 50; first += 10) {
      queue.batch([&] {
        for (std::uint32_t i = first + 10; i-- > first;) queue.copy(std::array{i}, buffer.slice(i, 1));
      });
    }
  }
  EXPECT_EQ(queue.download(buffer), counting<std::uint32_t>(50));
}

TEST_P(Batches, MoreBytesThanMayBePinnedStillArrive) {
  YOKE_SKIP_IF(on_oclgrind(), "Oclgrind is too slow for it");
  constexpr std::size_t part = 60'000;
  const Octets source = noise(400 * part, 1);
  const auto buffer = queue.alloc<std::uint8_t>(source.size());
  queue.batch([&] {
    for (std::size_t at = 0; at < source.size(); at += part)
      queue.copy(view(source).slice(at, part), buffer.slice(at, part));
    EXPECT_LE(device.host_pool().statistics().used_bytes, 16U << 20);
  });
  EXPECT_TRUE(queue.download(buffer) == source);
}

INSTANTIATE_TEST_SUITE_P(, Batches, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "ForcedKernels" : "ByDefault"; });

// The parameter is the name of the call that records.
class Recording : public RuntimeTest, public ::testing::WithParamInterface<std::string> {
 protected:
  void record_and_run(const std::function<void()>& block) {
    GetParam() == "batch" ? queue.batch(block) : queue.launch(queue.capture(block));
  }
};

TEST_P(Recording, WhatCannotBeRecordedThrowsAndNothingRuns) {
  const auto buffer = queue.upload({1});
  const Event event = queue.record();
  Graph graph = queue.capture([] {});
  const auto elsewhere = Queue(other_device()).alloc<int>(1);
  std::vector<int> host{0};
  const std::vector<std::pair<std::string, std::function<void()>>> calls{
      {"download", [&] { static_cast<void>(queue.download(buffer)); }},
      {"ordinary host memory", [&] { queue.copy(buffer, host); }},
      {"ordinary host memory", [&] { queue.fill(host, 1); }},
      {"device", [&] { queue.copy(buffer, elsewhere); }},
      {"sync", [&] { queue.sync(); }},
      {"record", [&] { static_cast<void>(queue.record()); }},
      {"wait", [&] { queue.wait(event); }},
      {"time", [&] { queue.time([] {}); }},
      {"on_host", [&] { queue.on_host([] {}); }},
      {"batch", [&] { queue.batch([] {}); }},
      {"capture", [&] { static_cast<void>(queue.capture([] {})); }},
      {"capture", [&] { queue.recapture(graph, [] {}); }},
      {"graph", [&] { queue.launch(graph); }},
  };
  for (const auto& call : calls) {
    const auto block = [&] {
      queue.fill(buffer, 2);
      call.second();
    };
    EXPECT_TRUE(
        throws(ErrorKind::invalid_argument, {call.first, GetParam()}, [&] { record_and_run(block); }));
    EXPECT_EQ(queue.download(buffer), std::vector{1}) << call.first;
  }
}

TEST_P(Recording, GoesOnAfterARefusalThatTheBlockCatches) {
  const auto buffer = queue.upload({1U});
  record_and_run([&] {
    scale_add(queue, buffer, 5, 0);
    EXPECT_THROW(queue.batch([] {}), Error);
    EXPECT_THROW(queue.copy(buffer, buffer), Error);
    scale_add(queue, buffer, 1, 2);
  });
  EXPECT_EQ(queue.download(buffer), std::vector{7U});
}

TEST_P(Recording, LeavesOtherQueuesRunning) {
  const Queue other(device);
  record_and_run([&] { EXPECT_EQ(other.download(other.upload({4})), std::vector{4}); });
}

INSTANTIATE_TEST_SUITE_P(, Recording, ::testing::Values("capture", "batch"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace yoke::test
