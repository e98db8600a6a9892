// Threads and queues that copy beside each other.

#include <atomic>
#include <future>
#include <thread>

#include <yoke/cu.hpp>
#include <yoke/interop.hpp>

#include "runtime/transfer/crew.hpp"
#include "transfer/windows.hpp"

namespace yoke::test {
namespace {

using namespace std::chrono_literals;

/// Holds one queue back, and no other, on any driver.
class Hold {
 public:
  explicit Hold(const Queue& queue) {
    queue.on_host([go = go_->get_future(), over = over_] {
      go.wait_for(10s);
      *over = true;
    });
  }

  [[nodiscard]] bool holding() const { return !*over_; }
  void end() { go_.reset(); }

 private:
  std::optional<std::promise<void>> go_{std::in_place};
  std::shared_ptr<std::atomic<bool>> over_ = std::make_shared<std::atomic<bool>>(false);
};

class Sharing : public StagedTest {
 protected:
  void SetUp() override { YOKE_NEEDS_BACKGROUND_WORK(); }

  void use_the_whole_ring() {
    overrides.plan = {
        .piece_bytes = 1 << 20, .max_chunk_pieces = 8, .min_chunk_pieces = 1, .lap_pieces = 32, .helpers = 1};
  }

  static constexpr std::size_t large = 40 << 20;
  const Queue other{device};
};

TEST_F(Sharing, ThreadsTakeTurnsInTheMiddleOfTheirCopies) {
  constexpr unsigned thread_count = 4;
  std::atomic<std::size_t> copies = 0;
  std::vector<std::jthread> threads;
  for (unsigned t = 0; t < thread_count; ++t) {
    threads.emplace_back([&, t] {
      const Queue own(device);
      std::mt19937 random(t);
      for (unsigned i = 0; i < 6; ++i) {
        const Three extent{3 + random() % 5, 100 + random() % 50, 300 + random() % 500};
        const Window host = Window::around(extent, random);
        const Octets source = noise(host.block_size(), t * 100 + i);
        Octets result(host.block_size());
        own.copy(own.upload(host.of(view(source))), host.of(view(result)));
        EXPECT_TRUE(result == after_copy(source, host, Octets(host.block_size()), host));
        copies += 2;
      }
    });
  }
  threads.clear();
  EXPECT_GT(overrides.turn_count, copies);
}

TEST_F(Sharing, ASmallCopyPassesALargeOne) {
  const Octets source = noise(24 << 20, 1);
  const auto buffer = other.alloc<std::uint8_t>(source.size());
  const auto small = queue.alloc<std::uint8_t>(50'000);
  // The threads may miss each other, so it has several tries.
  EXPECT_TRUE(eventually([&] {
    other.sync();
    queue.sync();
    overrides.turn_count = 0;
    std::jthread thread([&] { other.copy(source, buffer); });
    std::this_thread::sleep_for(2ms);
    queue.copy(std::span(source).first(small.size()), small);
    thread.join();
    return overrides.turn_count > 2;
  }));
  other.sync();
  EXPECT_TRUE(contents(buffer) == source);
}

TEST_F(Sharing, ACopyThatWaitsForItsQueueHoldsNeitherTheThreadsNorTheRing) {
  use_the_whole_ring();
  const Octets source = noise(large, 1);
  const auto waiting = other.upload(source);
  const auto passing = queue.alloc<std::uint8_t>(large);
  for (const bool up : {false, true}) {
    Octets host = source;
    other.sync();
    Hold hold(other);
    const std::jthread thread([&] { up ? other.copy(host, waiting) : other.copy(waiting, host); });
    std::this_thread::sleep_for(20ms);
    overrides.staged_count = 0;
    queue.copy(source, passing);
    queue.sync();
    EXPECT_EQ(overrides.staged_count, 1U) << up;
    EXPECT_TRUE(hold.holding());
    hold.end();
  }
  other.sync();
}

TEST_F(Sharing, AnUploadIsLeftInTheRingForABusyQueueAndOthersGoAroundIt) {
  use_the_whole_ring();
  const Octets first = noise(16 << 20, 1);
  const Octets second = noise(large, 2);
  const auto parked = other.alloc<std::uint8_t>(2 * first.size());
  const auto passing = queue.alloc<std::uint8_t>(large);
  queue.copy(second, passing);
  queue.sync();
  overrides.staged_count = 0;

  Hold hold(other);
  other.copy(first, parked.slice(0, first.size()));
  other.copy(first, parked.slice(first.size(), first.size()));
  queue.copy(second, passing);
  EXPECT_TRUE(queue.download(passing) == second);
  EXPECT_EQ(overrides.staged_count, 4U);
  EXPECT_TRUE(hold.holding());
  hold.end();
  other.sync();
  EXPECT_TRUE(contents(parked.slice(0, first.size())) == first);
  EXPECT_TRUE(contents(parked.slice(first.size(), first.size())) == first);
}

TEST_F(Sharing, AProgramMayHoldAQueueUntilACopyOf32MiBHasReturned) {
  use_the_whole_ring();
  const Octets source = noise(32 << 20, 1);
  const auto buffer = queue.alloc<std::uint8_t>(source.size());
  const auto passing = other.zeros<std::uint8_t>(4 << 20);
  queue.copy(noise(source.size(), 2), buffer);
  queue.sync();

  // Other queues' short uploads move on through the ring, and the device may still be reading them.
  for (int round = 0; round < 6; ++round) {
    other.sync();
    Hold hold(queue);
    for (int i = 0; i <= round; ++i) other.copy(std::span(source).first(passing.size()), passing);
    queue.copy(source, buffer);
    ASSERT_TRUE(hold.holding());
    hold.end();
    queue.sync();
  }
  EXPECT_TRUE(contents(buffer) == source);
}

TEST_F(Sharing, ACopyGoesOnByTheDriverIfTheThreadsAreHeldUp) {
  const Octets source = noise(100'000, 1);
  const detail::transfer::Job stuck;
  EXPECT_TRUE(queue.download(queue.upload(source)) == source);
  EXPECT_EQ(overrides.staged_count, 0U);
}

TEST_F(Sharing, ALargeUploadRunsBesideItsQueueInABlockThatNoWorkUses) {
  use_the_whole_ring();
  const Octets first = noise(17 << 20, 1);
  const Octets second = noise(first.size(), 2);
  const auto seen = queue.alloc<std::uint8_t>(first.size());
  auto earlier = queue.upload(first);
  queue.sync();

  Hold hold(queue);
  queue.copy(earlier, seen);
  earlier = {};
  const auto later = queue.upload(second);
  EXPECT_TRUE(hold.holding());
  hold.end();
  EXPECT_TRUE(other.download(later) == second);
  EXPECT_TRUE(contents(seen) == first);
}

TEST_F(Sharing, ALargeUploadLeavesAloneWhatForeignWorkOnItsStreamReads) {
  YOKE_SKIP_IF(!on_cuda(), "it is CUDA's");
  use_the_whole_ring();
  const Octets first = noise(17 << 20, 1);
  const auto seen = queue.alloc<std::uint8_t>(first.size());
  const auto address = [](const View<std::uint8_t>& view) {
    return cu::DevicePtr{reinterpret_cast<std::uintptr_t>(cuda_pointer(view))};
  };
  for (const Queue& maker : {queue, other}) {
    device.pool().trim();
    auto earlier = maker.upload(first);
    maker.sync();
    queue.sync();
    const cu::BoundContext context = cu::BoundContext::borrow(cuda_context(device));
    context.launch_host_func(cuda_stream(queue), [] { std::this_thread::sleep_for(100ms); });
    context.memcpy_dtod_async(address(seen), address(earlier), seen.size(), cuda_stream(queue));
    earlier = {};
    queue.on_host([] {});
    static_cast<void>(queue.upload(noise(first.size(), 2)));
    EXPECT_TRUE(contents(seen) == first);
  }
}

TEST_F(Sharing, ALoopOfLargeUploadsUsesTwoBlocksAtMost) {
  use_the_whole_ring();
  Octets source = noise(17 << 20, 1);
  const auto firsts = queue.alloc<std::uint8_t>(6);
  device.pool().trim();
  const std::size_t before = device.pool().statistics().miss_count;
  for (std::uint8_t i = 0; i < 6; ++i) {
    source[0] = i;
    const auto buffer = queue.upload(source);
    queue.on_host([] { std::this_thread::sleep_for(40ms); });
    queue.copy(buffer.slice(0, 1), firsts.slice(i, 1));
  }
  EXPECT_EQ(contents(firsts), counting<std::uint8_t>(6));
  EXPECT_LE(device.pool().statistics().miss_count - before, 2U);
}

}  // namespace
}  // namespace yoke::test
