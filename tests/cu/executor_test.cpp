#include <atomic>
#include <chrono>
#include <memory>
#include <stdexcept>
#include <thread>

#include "cu/cuda_test.hpp"

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace yoke::test {
namespace {

class Executors : public Cuda {
 protected:
  cu::Executor make(cu::ExecutorOptions options = {}) const {
    return cu::Executor(cu::BoundContext::borrow(context), options);
  }

  static void wait_for(const std::atomic<bool>& flag) {
    while (!flag) std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
};

TEST_F(Executors, RunCallsOnOneThreadThatHoldsTheContext) {
  const auto gpu = cu::BoundContext::create(0);
  const cu::Executor worker(gpu);
  const auto thread = worker.run([] { return std::this_thread::get_id(); });
  EXPECT_NE(thread, std::this_thread::get_id());
  EXPECT_EQ(worker.run([] { return cu::ctx_get_current(); }), gpu.handle());
  const auto memory = worker.mem_alloc(8);
  worker.post([pointer = memory.get()] { cu::memset_d32(pointer, 4, 2); });
  Ints values(2);
  worker.memcpy_dtoh(values, memory);
  EXPECT_EQ(values, Ints(2, 4));
  EXPECT_EQ(worker.device(), device);
  EXPECT_EQ(worker.flags(), gpu.flags());
}

TEST_F(Executors, KeepTheirContextAliveForWhatTheyMade) {
  const auto memory = cu::Executor(cu::BoundContext::create(0)).mem_alloc(8);
  EXPECT_EQ(cu::pointer_get_attribute<cu::PointerAttribute::range_size>(memory), 8U);
}

TEST_F(Executors, PassMoveOnlyValuesAndReferences) {
  const auto worker = make();
  int value = 0;
  worker.post([&value, held = std::make_unique<int>(3)] { value = *held; });
  EXPECT_EQ(*worker.run([&] { return std::make_unique<int>(value); }), 3);
  EXPECT_EQ(&worker.run([&]() -> int& { return value; }), &value);
}

TEST_F(Executors, ThrowTheFirstErrorAndDropPostsUntilThen) {
  const auto worker = make();
  const auto token = std::make_shared<int>(0);
  worker.post([] { static_cast<void>(cu::mem_alloc(0)); });
  worker.post([] { throw std::logic_error("the second error"); });
  worker.post([token] { ++*token; });
  EXPECT_EQ(refusal([&] { worker.sync(); }), cu::Result::invalid_value);
  EXPECT_EQ(*token, 0);
  EXPECT_EQ(token.use_count(), 1);
  worker.post([token] { ++*token; });
  worker.sync();
  EXPECT_EQ(*token, 1);
}

TEST_F(Executors, ThrowAnEarlierErrorInsteadOfRunningACall) {
  const auto worker = make();
  bool ran = false;
  worker.post([] { throw std::logic_error("posted"); });
  EXPECT_THROW(worker.run([&] { ran = true; }), std::logic_error);
  EXPECT_FALSE(ran);
  worker.post([] { throw std::logic_error("posted"); });
  EXPECT_THROW(worker.ctx_synchronize(), std::logic_error);
  EXPECT_THROW(worker.run([] { throw std::range_error("its own"); }), std::range_error);
  EXPECT_NO_THROW(worker.sync());
}

TEST_F(Executors, FinishTheQueueWhenDestroyedAndReportAnUncollectedError) {
  int count = 0;
  {
    const auto worker = make();
    for (int i = 0; i < 10000; ++i) worker.post([&count] { ++count; });
    worker.post([] { throw std::logic_error("nobody asked"); });
  }
  EXPECT_EQ(count, 10000);
  const auto reported = HookLog::take();
  ASSERT_EQ(reported.size(), 1U);
  EXPECT_TRUE(holds(reported[0], {"nobody asked"}));
}

TEST_F(Executors, HoldAPosterBackWhileTheQueueIsFull) {
  const auto worker = make({.capacity = 4});
  std::atomic<bool> open = false;
  std::atomic<int> posted = 0;
  std::thread poster([&] {
    for (; posted < 20; ++posted) worker.post([&] { wait_for(open); });
  });
  while (posted < 4) std::this_thread::yield();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_EQ(posted, 4);
  open = true;
  poster.join();
  worker.sync();
}

TEST_F(Executors, NeverWaitForThemselves) {
  const auto worker = make({.capacity = 2});
  Ints order;
  std::atomic<bool> both_posted = false;
  worker.post([&] {
    wait_for(both_posted);
    for (int i = 2; i < 100; ++i) worker.post([&order, i] { order.push_back(i); });
    worker.run([&] { order.push_back(0); });
    EXPECT_EQ(worker.ctx_get_device(), device);
    EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"own thread"}, [&] { worker.sync(); }));
  });
  worker.post([&] { order.push_back(1); });
  both_posted = true;
  worker.sync();
  EXPECT_EQ(order, sequence(100));
}

TEST_F(Executors, MayBeDestroyedByTheirOwnCall) {
  auto worker = std::make_unique<cu::Executor>(make());
  std::atomic<bool> posted = false;
  std::atomic<bool> finished = false;
  worker->post([&] {
    wait_for(posted);
    worker.reset();
  });
  worker->post([&] { finished = true; });
  posted = true;
  wait_for(finished);
  EXPECT_EQ(worker, nullptr);
}

TEST_F(Executors, KeepEachOfSixteenThreadsInOrder) {
  for (const std::size_t capacity : {1, 8, 4096}) {
    const auto worker = make({.capacity = capacity});
    const int count = capacity > 8 ? 5000 : 40;
    std::vector<Ints> seen(16);
    std::vector<std::thread> threads;
    for (Ints& own : seen) {
      threads.emplace_back([&] {
        for (int i = 0; i < count; ++i) {
          worker.post([&own, i] { own.push_back(i); });
          if (i % 37 != 0) continue;
          EXPECT_EQ(worker.run([&] { return own.back(); }), i);
        }
        worker.sync();
        EXPECT_EQ(own, sequence(count));
      });
    }
    for (std::thread& thread : threads) thread.join();
  }
}

TEST_F(Executors, WakeForACallAfterSleeping) {
  const auto worker = make();
  for (int i = 0; i < 200; ++i) {
    std::this_thread::sleep_for(std::chrono::microseconds(i % 50));
    ASSERT_EQ(worker.run([i] { return i; }), i);
  }
}

TEST_F(Executors, RunOnALentThreadUntilStopped) {
  const cu::Executor worker(cu::BoundContext::create(0), {.lent_thread = true});
  std::thread client([&, lender = std::this_thread::get_id()] {
    EXPECT_EQ(worker.run([] { return std::this_thread::get_id(); }), lender);
    worker.stop();
  });
  worker.serve();
  client.join();
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"stopped"}, [&] { worker.post([] {}); }));
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"stopped"}, [&] { worker.sync(); }));
}

TEST_F(Executors, GiveALentThreadBackWhenDestroyed) {
  auto worker = std::make_unique<cu::Executor>(make({.lent_thread = true}));
  std::thread lender([served = worker.get()] {
    served->serve();
    EXPECT_EQ(cu::ctx_get_current(), nullptr);
  });
  worker->ctx_synchronize();
  worker.reset();
  lender.join();
}

TEST_F(Executors, FinishTheQueueEvenIfNoThreadWasLent) {
  bool ran = false;
  make({.lent_thread = true}).post([&] { ran = true; });
  EXPECT_TRUE(ran);
}

TEST_F(Executors, RefuseWhatCannotWork) {
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"capacity is 0"}, [&] { make({.capacity = 0}); }));
  auto worker = make();
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"lent_thread"}, [&] { worker.serve(); }));
  const auto other = std::move(worker);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"moved"}, [&] { worker.sync(); }));
  worker = make();
  EXPECT_EQ(worker.run([] { return 1; }), 1);
}

#ifndef _WIN32
TEST_F(Executors, ThrowInAForkedChildInsteadOfHanging) {
  auto worker = std::make_unique<cu::Executor>(make());
  worker->ctx_synchronize();
  const pid_t child = fork();
  if (child == 0) {
    alarm(10);
    const bool refused = throws(ErrorKind::unavailable, {"fork"}, [&] { worker->sync(); }) &&
                         throws(ErrorKind::unavailable, {"fork"}, [&] { worker->post([] {}); });
    worker.reset();
    _exit(refused ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(worker->ctx_get_device(), device);
}
#endif

}  // namespace
}  // namespace yoke::test
