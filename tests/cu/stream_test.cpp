#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>

#include "cu/cuda_test.hpp"

namespace yoke::test {
namespace {

using Streams = Cuda;
using RealStreams = RealCuda;

TEST_F(Streams, RememberHowTheyWereMade) {
  const auto [least, greatest] = cu::ctx_get_stream_priority_range();
  EXPECT_LT(greatest, least);
  const auto urgent = cu::stream_create_with_priority({}, greatest);
  EXPECT_EQ(cu::stream_get_priority(urgent), greatest);
  EXPECT_FALSE(cu::stream_get_flags(urgent));
  EXPECT_TRUE(cu::stream_get_flags(stream).has(cu::StreamFlags::non_blocking));
  EXPECT_EQ(cu::stream_get_ctx(stream), context);
}

TEST_F(Streams, AnswerNotReadyWithoutThrowing) {
  const auto event = cu::event_create();
  Gate gate(stream);
  cu::event_record(event, stream);
  EXPECT_FALSE(cu::stream_query(stream));
  EXPECT_FALSE(cu::event_query(event));
  gate.open();
  cu::event_synchronize(event);
  EXPECT_TRUE(cu::event_query(event));
  cu::stream_synchronize(stream);
  EXPECT_TRUE(cu::stream_query(stream));
}

TEST_F(Streams, WaitForEachOthersEvents) {
  const auto other = cu::stream_create(cu::StreamFlags::non_blocking);
  const auto event = cu::event_create(cu::EventFlags::disable_timing);
  const auto data = upload({1, 2});
  Gate gate(stream);
  cu::memset_d32_async(data, 9, 1, stream);
  cu::event_record_with_flags(event, stream);
  cu::stream_wait_event(other, event);
  cu::memcpy_dtod_async(data.get() + 4, data, 4, other);
  EXPECT_FALSE(cu::stream_query(other));
  gate.open();
  cu::stream_synchronize(other);
  EXPECT_EQ(download(data, 2), (Ints{9, 9}));
}

TEST_F(Streams, TimeTheWorkBetweenTwoEvents) {
  const auto start = cu::event_create();
  const auto end = cu::event_create();
  const auto untimed = cu::event_create(cu::EventFlags::disable_timing);
  cu::event_record(start, stream);
  cu::event_synchronize(start);
  cu::launch_host_func(stream, [] { std::this_thread::sleep_for(std::chrono::milliseconds(10)); });
  cu::event_record(end, stream);
  cu::event_record(untimed, stream);
  cu::stream_synchronize(stream);
  EXPECT_GT(cu::event_elapsed_time(start, end), 9.0F);
  EXPECT_EQ(cu::event_elapsed_time_v2(start, end), cu::event_elapsed_time(start, end));
  EXPECT_EQ(refusal([&] { cu::event_elapsed_time(start, untimed); }), cu::Result::invalid_handle);
}

TEST_F(Streams, WaitForAndWriteValues) {
  const auto other = cu::stream_create(cu::StreamFlags::non_blocking);
  const auto data = upload(Ints(6, 0));
  const cu::DevicePtr start = data;
  cu::stream_wait_value32(stream, start, 5, cu::StreamWaitValueFlags::eq);
  cu::stream_write_value32_v2(stream, start + 4, 6);
  cu::stream_wait_value64_v2(stream, start + 8, std::uint64_t{7} << 32);
  cu::stream_write_value64_v2(stream, start + 16, std::uint64_t{9} << 32 | 8);
  EXPECT_FALSE(cu::stream_query(stream));
  cu::stream_write_value32(other, start, 5);
  cu::stream_wait_value32_v2(other, start + 4, 6);
  cu::stream_write_value64(other, start + 8, std::uint64_t{7} << 32);
  cu::stream_wait_value64(other, start + 16, 1);
  EXPECT_EQ(download(data, 6), (Ints{5, 6, 0, 7, 8, 9}));
}

TEST_F(Streams, CallBackInOrderAndThenDropTheCallable) {
  const auto order = std::make_shared<Ints>();
  cu::launch_host_func(stream, [order, first = std::make_unique<int>(1)] { order->push_back(*first); });
  cu::stream_add_callback(stream, [order, this](cu::Stream source, cu::Result status) {
    order->push_back(source == stream.get() && status == cu::Result::success ? 2 : -1);
  });
  cu::stream_synchronize(stream);
  EXPECT_EQ(*order, (Ints{1, 2}));
  EXPECT_EQ(order.use_count(), 1);
}

TEST_F(Streams, SendACallbacksExceptionToTheHook) {
  cu::launch_host_func(stream, [] { throw std::logic_error("from a host function"); });
  cu::stream_synchronize(stream);
  const auto reported = HookLog::take();
  ASSERT_EQ(reported.size(), 1U);
  EXPECT_TRUE(holds(reported[0], {"from a host function"}));
}

TEST_F(RealStreams, HaveAnIdAndADevice) {
  EXPECT_NE(cu::stream_get_id(stream), cu::stream_get_id(cu::stream_legacy));
  EXPECT_EQ(cu::stream_get_device(stream), device);
}

TEST_F(RealStreams, PassTheirAttributesOn) {
  using cu::LaunchAttributeId;
  const auto other = cu::stream_create();
  const auto data = cu::mem_alloc(1 << 20);
  cu::stream_set_attribute<LaunchAttributeId::synchronization_policy>(stream,
                                                                      cu::SynchronizationPolicy::yield);
  cu::stream_set_attribute<LaunchAttributeId::access_policy_window>(
      stream, {reinterpret_cast<void*>(data.get().value), 1 << 20, 0.5F, cu::AccessProperty::persisting,
               cu::AccessProperty::streaming});
  cu::stream_copy_attributes(other, stream);
  EXPECT_EQ(cu::stream_get_attribute<LaunchAttributeId::synchronization_policy>(stream),
            cu::SynchronizationPolicy::yield);
  EXPECT_EQ(cu::stream_get_attribute<LaunchAttributeId::access_policy_window>(other).hit_ratio, 0.5F);
  cu::ctx_reset_persisting_l2_cache();
}

TEST_F(RealStreams, TakeValueOperationsInBatches) {
  const auto data = upload({0, 0, 0});
  cu::stream_batch_mem_op(stream, {write_operation(data, 1)});
  cu::stream_batch_mem_op_v2(stream,
                             {write_operation(data.get() + 4, 2), write_operation(data.get() + 8, 3)});
  EXPECT_EQ(download(data, 3), (Ints{1, 2, 3}));
}

}  // namespace
}  // namespace yoke::test
