#include "robustness/sweep.hpp"

#include <cstdio>
#include <set>
#include <string>

#include <yoke/cl.hpp>
#include <yoke/cu.hpp>
#include <yoke/interop.hpp>

namespace yoke::test {
namespace {

class FaultPointTotal final : public ::testing::Environment {
 public:
  void TearDown() override {
    if (count != 0) std::printf("%zu points of injected faults in all\n", count);
  }
  std::size_t count = 0;
};

auto* const fault_point_total =
    static_cast<FaultPointTotal*>(::testing::AddGlobalTestEnvironment(new FaultPointTotal));

struct Tally {
  std::size_t thrown = 0;
  std::size_t reported = 0;
  std::size_t absorbed = 0;
  std::set<std::string> functions;
  std::string last_failed;
};

/// A pop that was failed on purpose leaves its context current, and no library can help that.
void clear_context_stack() {
  cu::Context context = nullptr;
  while (fake_cuda() != nullptr && cu::ctx_get_current() != nullptr) {
    if (cu::raw::ctx_pop_current(&context) != cu::Result::success) return;
  }
}

/// False if the workflow ended before its `nth` call.
bool run_point(detail::FunctionRef<void(Stage&)> workflow, std::uint64_t nth, int status, Tally& tally) {
  DriverControl& driver = *driver_control();
  driver.reset();
  const auto handles = driver.live_handles();
  std::optional<Stage> stage(std::in_place);
  std::optional<Error> thrown;

  driver.fail_call(nth, status);
  try {
    workflow(*stage);
  } catch (const Error& error) {
    thrown = error;
  }
  if (thrown || !driver.failed_call().empty()) {
    driver.fail_call(0);
    SCOPED_TRACE("the attempt after " + driver.failed_call() + " failed");
    clear_context_stack();
    EXPECT_NO_THROW(workflow(*stage));
  }
  stage.reset();
  // A thread that relays a wait lets its events go a moment after the queue has run on.
  const bool released = eventually([&] { return driver.live_handles() == handles; });
  driver.fail_call(0);
  clear_context_stack();

  const std::string failed = driver.failed_call();
  SCOPED_TRACE("the failed call is " + failed);
  if (!released) {
    EXPECT_EQ(driver.live_handles(), handles);
  }
  EXPECT_EQ(driver.misuses(), std::vector<std::string>{});
  std::vector<Error> errors = HookLog::take();
  if (thrown) errors.push_back(*thrown);
  for (const Error& error : errors) {
    // The report of a release on that thread may come one point late.
    if (error.call() == tally.last_failed && error.call() == "clReleaseEvent") continue;
    EXPECT_TRUE(!failed.empty() && error.call().starts_with(failed) && holds(error.what(), {failed}))
        << error.what();
  }
  if (failed.empty()) return false;
  ++(thrown ? tally.thrown : errors.empty() ? tally.absorbed : tally.reported);
  tally.functions.insert(failed);
  tally.last_failed = failed;
  return true;
}

}  // namespace

const Device& Stage::device(std::size_t index) {
  if (devices_.at(index)) return *devices_[index];
  const Device listed = select_device();
  if (listed.backend() == Backend::cuda) {
    const auto context =
        std::make_shared<cu::BoundContext>(cu::BoundContext::create(static_cast<int>(index)));
    contexts_[index] = context;
    return devices_[index].emplace(borrow_device(context->handle()));
  }
  const Owned<cl::Context> context = cl::create_context({}, opencl_device(listed));
  return devices_[index].emplace(borrow_device(context, opencl_device(listed)));
}

const Queue& Stage::queue(std::size_t index) {
  if (!queues_.at(index)) queues_[index].emplace(device(index));
  return *queues_[index];
}

void sweep(detail::FunctionRef<void(Stage&)> workflow) {
  const HookLog hook;
  driver_control()->reset();
  const auto handles = driver_control()->live_handles();
  {
    // Fills the caches of the process, so that every point makes the same calls.
    Stage stage;
    workflow(stage);
  }
  ASSERT_TRUE(eventually([&] { return driver_control()->live_handles() == handles; }));
  const int out_of_memory = fake_cuda() != nullptr ? static_cast<int>(cu::Result::out_of_memory)
                                                   : static_cast<int>(cl::Result::out_of_host_memory);
  Tally tally;
  for (const int status : {0, out_of_memory}) {
    for (std::uint64_t nth = 1; !::testing::Test::HasFailure(); ++nth) {
      SCOPED_TRACE("call " + std::to_string(nth) + " fails with status " + std::to_string(status));
      if (!run_point(workflow, nth, status, tally)) break;
    }
  }
  EXPECT_GT(tally.thrown, 0U);
  const std::size_t points = tally.thrown + tally.reported + tally.absorbed;
  std::printf("%zu points in %zu functions: %zu thrown, %zu sent to the hook, %zu worked around\n", points,
              tally.functions.size(), tally.thrown, tally.reported, tally.absorbed);
  count_fault_points(points);
}

void count_fault_points(std::size_t count) { fault_point_total->count += count; }

}  // namespace yoke::test
