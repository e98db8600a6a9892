#include <optional>
#include <stdexcept>
#include <thread>

#include "cu/cuda_test.hpp"

namespace yoke::test {
namespace {

using BoundContexts = Cuda;

template <class Bound>
concept ChangesTheCurrentContext = requires(const Bound& bound, cu::Context other) {
  bound.ctx_set_current(other);
} || requires(const Bound& bound) { bound.ctx_pop_current(); };
static_assert(!ChangesTheCurrentContext<cu::BoundContext> && !ChangesTheCurrentContext<cu::Executor>);

TEST_F(BoundContexts, BindForACallAndRestoreTheCallersContext) {
  const auto gpu = cu::BoundContext::create(0, cu::CtxFlags::sched_yield);
  EXPECT_EQ(cu::ctx_get_current(), context);
  EXPECT_EQ(gpu.run([] { return cu::ctx_get_current(); }), gpu.handle());
  const auto memory = gpu.mem_alloc(64);
  EXPECT_EQ(cu::pointer_get_attribute<cu::PointerAttribute::context>(memory), gpu.handle());
  EXPECT_EQ(gpu.device(), device);
  EXPECT_TRUE(gpu.flags() & cu::CtxFlags::sched_yield);
}

TEST_F(BoundContexts, RestoreTheContextWhenABlockThrows) {
  const auto gpu = cu::BoundContext::create(0);
  EXPECT_THROW(gpu.run([] { throw std::logic_error("from the block"); }), std::logic_error);
  EXPECT_EQ(cu::ctx_get_current(), context);
}

TEST_F(BoundContexts, LeaveAThreadWithNoContextAsItWas) {
  const auto gpu = cu::BoundContext::borrow(context);
  EXPECT_EQ(gpu.device(), device);
  std::thread([&] {
    const auto memory = gpu.mem_alloc(8);
    gpu.memset_d32(memory, 5, 2);
    Ints values(2);
    gpu.memcpy_dtoh(values, memory);
    EXPECT_EQ(values, Ints(2, 5));
    EXPECT_EQ(cu::ctx_get_current(), nullptr);
  }).join();
}

TEST_F(BoundContexts, GiveBackReferences) {
  int value = 0;
  EXPECT_EQ(&cu::BoundContext::primary(0).run([&]() -> int& { return value; }), &value);
}

TEST_F(BoundContexts, LiveAsLongAsWhatWasMadeThroughThem) {
  std::optional gpu = cu::BoundContext::create(0);
  const cu::Context handle = gpu->handle();
  auto memory = gpu->mem_alloc(8);
  auto event = gpu->run([] { return cu::event_create(); });
  gpu.reset();
  cu::BoundContext::borrow(handle).run([&] {
    cu::memset_d32(memory, 9, 2);
    EXPECT_EQ(download(memory, 2), Ints(2, 9));
  });
  std::thread([&] { memory.reset(); }).join();
  EXPECT_TRUE(cu::event_query(event));
}

TEST_F(BoundContexts, RefuseANullContextAndAMissingDevice) {
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"null"}, [] { cu::BoundContext::borrow(nullptr); }));
  EXPECT_EQ(refusal([] { cu::BoundContext::primary(99); }), cu::Result::invalid_device);
}

TEST_F(BoundContexts, ServeSixteenThreadsAtOnce) {
  const auto gpu = cu::BoundContext::create(0);
  std::vector<std::thread> threads;
  for (int id = 0; id < 16; ++id) {
    threads.emplace_back([gpu, id] {
      for (int round = 0; round < 20; ++round) {
        const auto memory = gpu.mem_alloc(16);
        gpu.memcpy_htod(memory, sequence(4, id + round));
        Ints values(4);
        gpu.memcpy_dtoh(values, memory);
        EXPECT_EQ(values, sequence(4, id + round));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST_F(BoundContexts, NameTheCallThatFailedAndWorkAfterIt) {
  if (fake == nullptr) GTEST_SKIP() << "only the fake driver fails a call on request";
  const auto work = [] {
    const cu::Executor worker(cu::BoundContext::primary(1));
    const auto memory = worker.context().mem_alloc(8);
    worker.memset_d8(memory, 0, 8);
  };
  const auto handles = fake->live_handles();
  for (std::uint64_t nth = 1;; ++nth) {
    std::string message;
    fake->fail_call(nth);
    try {
      work();
    } catch (const Error& error) {
      message = error.what();
    }
    fake->fail_call(0);
    if (fake->failed_call().empty()) break;
    for (const std::string& reported : HookLog::take()) message += reported;
    // An Owned does without the context queries, so not every failure has to surface.
    if (!message.empty()) {
      EXPECT_TRUE(holds(message, {fake->failed_call()}));
    }
    EXPECT_EQ(fake->live_handles(), handles) << "after " << fake->failed_call() << ", call " << nth;
    EXPECT_EQ(cu::ctx_get_current(), context);
  }
}

}  // namespace
}  // namespace yoke::test
