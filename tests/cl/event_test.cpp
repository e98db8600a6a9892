#include <atomic>
#include <memory>
#include <stdexcept>

#include "fixture.hpp"

namespace yoke::test {
namespace {

constexpr auto complete = cl::ExecutionStatus::complete;

class Events : public OpenCL {
 protected:
  /// `hold` must make later commands of `other` wait for a write on `queue`, which is kept back meanwhile.
  template <class Hold>
  void expect_held_back(cl::CommandQueue other, Hold hold) const {
    const Owned<cl::Mem> buffer = buffer_of({1});
    const Owned<cl::Event> gate = cl::create_user_event(context);
    Owned<cl::Event> written, read;
    int seen = 0;
    cl::enqueue_write_buffer(queue, buffer, 0, kept(2), gate, &written);
    hold(written.get());
    cl::enqueue_read_buffer(other, buffer, 0, borrowed(seen), {}, &read);
    cl::flush(other);
    EXPECT_NE(status_of(read), complete);
    cl::set_user_event_status(gate, complete);
    cl::flush(queue);
    cl::wait_for_events({written, read});
    EXPECT_EQ(seen, 2);
  }
};

TEST_F(Events, ABarrierOrdersAQueueThatRunsOutOfOrder) {
  queue =
      cl::create_command_queue(context, device, cl::CommandQueueProperties::out_of_order_exec_mode_enable);
  expect_held_back(queue, [&](cl::Event) { cl::enqueue_barrier(queue); });
}

TEST_F(Events, AWaitListOrdersTwoQueues) {
  const Owned<cl::CommandQueue> other = cl::create_command_queue(context, device);
  expect_held_back(other, [&](cl::Event written) { cl::enqueue_barrier_with_wait_list(other, written); });
  expect_held_back(other,
                   [&](cl::Event written) { (void)cl::enqueue_marker_with_wait_list(other, written); });
}

TEST_F(Events, EnqueueWaitForEventsOrdersTwoQueues) {
  const Owned<cl::CommandQueue> other = cl::create_command_queue(context, device);
  expect_held_back(other, [&](cl::Event written) { cl::enqueue_wait_for_events(other, written); });
}

TEST_F(Events, AMarkerCompletesAfterTheWorkBeforeItOnceFlushed) {
  const Owned<cl::Mem> buffer = buffer_of({5});
  const Owned<cl::Event> gate = cl::create_user_event(context);
  int seen = 0;
  cl::enqueue_read_buffer(queue, buffer, 0, borrowed(seen), gate);
  const Owned<cl::Event> marker = cl::enqueue_marker(queue);
  EXPECT_NE(status_of(marker), complete);
  EXPECT_EQ(cl::get_event_info<cl::EventInfo::command_type>(marker), cl::CommandType::marker);
  EXPECT_EQ(cl::get_event_info<cl::EventInfo::command_queue>(marker), queue.get());
  cl::set_user_event_status(gate, complete);
  cl::flush(queue);
  EXPECT_TRUE(eventually([&] { return status_of(marker) == complete; }));
  cl::finish(queue);
  EXPECT_EQ(seen, 5);
}

TEST_F(Events, ProfilingTimesAreOrderedAndNeedAProfilingQueue) {
  const Owned<cl::Mem> buffer = cl::create_buffer(context, read_write, 1 << 22);
  Owned<cl::Event> filled;
  cl::enqueue_fill_buffer(queue, buffer, 7, 0, 1 << 22, {}, &filled);
  cl::finish(queue);
  EXPECT_EQ(status_of(filled), complete);
  const std::uint64_t start = cl::get_event_profiling_info<cl::ProfilingInfo::command_start>(filled);
  EXPECT_LE(cl::get_event_profiling_info<cl::ProfilingInfo::command_queued>(filled), start);
  EXPECT_LT(start, cl::get_event_profiling_info<cl::ProfilingInfo::command_end>(filled));

  const Owned<cl::CommandQueue> plain = cl::create_command_queue(context, device);
  cl::enqueue_write_buffer(plain, buffer, 0, 7, {}, &filled);
  EXPECT_TRUE(refused(cl::Result::profiling_info_not_available, "clGetEventProfilingInfo",
                      [&] { cl::get_event_profiling_info<cl::ProfilingInfo::command_start>(filled); }));
}

TEST_F(Events, AUserEventCanFail) {
  const Owned<cl::Event> gate = cl::create_user_event(context);
  EXPECT_EQ(status_of(gate), cl::ExecutionStatus::submitted);
  cl::set_user_event_status(gate, cl::ExecutionStatus{-5});
  EXPECT_EQ(status_of(gate), cl::ExecutionStatus{-5});
  if (on_nvidia()) return;  // Its wait succeeds, whatever a user event's status.
  EXPECT_TRUE(refused(cl::Result::exec_status_error_for_events_in_wait_list, "clWaitForEvents",
                      [&] { cl::wait_for_events(gate); }));
}

TEST_F(Events, ACallbackRunsOnceAndIsThenDropped) {
  const Owned<cl::Event> gate = cl::create_user_event(context);
  const Owned<cl::Event> marker = cl::enqueue_marker_with_wait_list(queue, gate);
  const auto calls = std::make_shared<std::atomic<int>>();
  cl::set_event_callback(
      marker, complete,
      [calls, expected = std::make_unique<cl::Event>(marker)](cl::Event event, cl::ExecutionStatus status) {
        if (event == *expected && status == complete) ++*calls;
      });
  EXPECT_EQ(*calls, 0);
  cl::set_user_event_status(gate, complete);
  cl::finish(queue);
  EXPECT_TRUE(eventually([&] { return calls.use_count() == 1; }));
  EXPECT_EQ(*calls, 1);
}

TEST_F(Events, WhatACallbackThrowsGoesToTheHook) {
  static std::atomic<bool> reported;
  reported = false;
  const ErrorHook previous =
      set_error_hook([](const Error& error) { reported = holds(error.what(), {"from a callback"}); });
  const Owned<cl::Event> marker = cl::enqueue_marker(queue);
  cl::set_event_callback(marker, complete,
                         [](cl::Event, cl::ExecutionStatus) { throw std::logic_error("from a callback"); });
  cl::finish(queue);
  EXPECT_TRUE(eventually([] { return reported.load(); }));
  set_error_hook(previous);
}

}  // namespace
}  // namespace yoke::test
