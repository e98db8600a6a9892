#include <yoke/owned.hpp>

#include <memory>
#include <thread>
#include <vector>

#include <yoke/cu.hpp>

#include "bindings/recorded_errors.hpp"
#include "drivers/control.hpp"
#include "support/support.hpp"

namespace yoke::test {
namespace {

Owned<int> counted_into(std::vector<int>& destroyed, int handle) {
  return {handle, [&destroyed](int made) { destroyed.push_back(made); }};
}

Owned<int> failing_with(ErrorKind kind) {
  return {1, [kind](int) { throw Error(kind, "cannot destroy"); }};
}

TEST(Owned, DestroysOnceHoweverItIsMoved) {
  std::vector<int> destroyed;
  {
    Owned<int> first = counted_into(destroyed, 7);
    Owned<int> second = std::move(first);
    Owned<int>& same = second;
    second = std::move(same);
    EXPECT_EQ(second.get(), 7);
    EXPECT_TRUE(destroyed.empty());
  }
  EXPECT_EQ(destroyed, std::vector{7});
}

TEST(Owned, DestroysItsOldHandleWhenAssigned) {
  std::vector<int> destroyed;
  Owned<int> owner = counted_into(destroyed, 1);
  owner = counted_into(destroyed, 2);
  EXPECT_EQ(destroyed, std::vector{1});
}

TEST(Owned, OwnsAHandleWhoseValueIsZero) {
  std::vector<int> destroyed;
  Owned<int> owner = counted_into(destroyed, 0);
  EXPECT_TRUE(owner);
  owner.reset();
  EXPECT_FALSE(owner);
  EXPECT_EQ(destroyed, std::vector{0});
}

TEST(Owned, ReleaseGivesUpTheHandleAndWhatTheDestroyerHeld) {
  const auto held = std::make_shared<int>();
  Owned<int> owner(3, [held](int) { ADD_FAILURE() << "a released handle was destroyed"; });
  EXPECT_EQ(owner.release(), 3);
  EXPECT_EQ(held.use_count(), 1);
}

TEST(Owned, ResetThrowsAFailureAndDoesNotTryAgain) {
  const RecordedErrors errors;
  {
    Owned<int> owner = failing_with(ErrorKind::driver);
    EXPECT_TRUE(throws(ErrorKind::driver, {"cannot destroy"}, [&] { owner.reset(); }));
  }
  EXPECT_TRUE(RecordedErrors::messages.empty());
}

TEST(Owned, ADestructorsFailureGoesToTheHook) {
  const RecordedErrors errors;
  { const Owned<int> owner = failing_with(ErrorKind::driver); }
  EXPECT_EQ(RecordedErrors::messages, std::vector<std::string>{"cannot destroy"});
}

TEST(Owned, IsQuietWhenTheDriverIsGone) {
  const RecordedErrors errors;
  { const Owned<int> lost = failing_with(ErrorKind::device_lost); }
  { const Owned<int> at_exit = failing_with(ErrorKind::unavailable); }
  EXPECT_TRUE(RecordedErrors::messages.empty());
}

TEST(CudaOwned, IsDestroyedInItsOwnContextAndLeavesTheThreadsAsItWas) {
  cu::init();
  const Owned<cu::Context> home = cu::ctx_create({}, cu::device_get(0));
  Owned<cu::DevicePtr> first = cu::mem_alloc(64);
  Owned<cu::DevicePtr> second = cu::mem_alloc(64);
  const cu::DevicePtr address = second;
  cu::ctx_pop_current();

  std::thread([&] {
    first.reset();
    EXPECT_EQ(cu::ctx_get_current(), nullptr);
  }).join();

  const Owned<cu::Context> other = cu::ctx_create({}, cu::device_get(0));
  second.reset();
  EXPECT_EQ(cu::ctx_get_current(), other.get());
  EXPECT_THROW(cu::mem_get_address_range(address), Error);
}

TEST(OwnedOnTheFakeDriver, FreesEachKindOfDevicePointerInItsOwnWay) {
  FakeCudaControl* driver = fake_cuda();
  if (driver == nullptr) GTEST_SKIP() << "it counts the fake driver's calls";
  cu::init();
  const Owned<cu::Context> context = cu::ctx_create({}, cu::device_get(0));
  const Owned<cu::Stream> stream = cu::stream_create();
  driver->reset();

  cu::mem_alloc(64).reset();
  EXPECT_EQ(driver->calls("cuMemFree"), 1U);
  cu::mem_alloc_async(64, stream).reset();
  EXPECT_EQ(driver->calls("cuMemFreeAsync"), 1U);
  EXPECT_EQ(driver->calls("cuMemFree"), 1U);
}

TEST(OwnedOnTheFakeDriver, IsStillDestroyedWhenItsContextCannotBeBound) {
  FakeCudaControl* driver = fake_cuda();
  if (driver == nullptr) GTEST_SKIP() << "it injects a fault";
  cu::init();
  const Owned<cu::Context> context = cu::ctx_create({}, cu::device_get(0));
  const auto before = driver->live_handles();
  Owned<cu::Stream> stream = cu::stream_create();
  cu::ctx_pop_current();

  driver->fail_call(1, 0, "cuCtxPushCurrent");
  stream.reset();
  EXPECT_EQ(driver->failed_call(), "cuCtxPushCurrent");
  EXPECT_EQ(driver->live_handles(), before);
}

}  // namespace
}  // namespace yoke::test
