#include "cu/cuda_test.hpp"

namespace yoke::test {
namespace {

using Contexts = Cuda;
using RealContexts = RealCuda;

TEST_F(Contexts, FormAStack) {
  const auto created = cu::ctx_create(cu::CtxFlags::sched_blocking_sync, device);
  EXPECT_EQ(cu::ctx_get_current(), created.get());
  EXPECT_TRUE(cu::ctx_get_flags().has(cu::CtxFlags::sched_blocking_sync));
  EXPECT_EQ(cu::ctx_get_device(), device);
  EXPECT_GE(cu::ctx_get_api_version(created), 3020U);
  cu::ctx_push_current(context);
  EXPECT_EQ(cu::ctx_pop_current(), context);
  EXPECT_EQ(cu::ctx_pop_current(), created.get());
}

TEST_F(Contexts, AreCreatedThroughTheNewerAbis) {
  const auto third = cu::ctx_create_v3({}, {}, device);
  const auto fourth = cu::ctx_create_v4(cu::CtxCreateParams{}, {}, device);
  EXPECT_EQ(cu::ctx_pop_current(), fourth.get());
  EXPECT_EQ(cu::ctx_pop_current(), third.get());
}

TEST_F(Contexts, ShareOnePrimary) {
  const auto retained = cu::device_primary_ctx_retain(device);
  EXPECT_EQ(retained.get(), context);
  EXPECT_TRUE(cu::device_primary_ctx_get_state(device).active);
}

TEST_F(Contexts, RememberTheirSettings) {
  cu::BoundContext::create(device).run([] {
    cu::ctx_set_limit(cu::Limit::malloc_heap_size, 16 << 20);
    EXPECT_EQ(cu::ctx_get_limit(cu::Limit::malloc_heap_size), 16U << 20);
    cu::ctx_set_cache_config(cu::FuncCache::prefer_shared);
    EXPECT_EQ(cu::ctx_get_cache_config(), cu::FuncCache::prefer_shared);
    cu::ctx_set_shared_mem_config(cu::SharedConfig::four_byte_bank_size);
    EXPECT_EQ(cu::ctx_get_shared_mem_config(), cu::SharedConfig::four_byte_bank_size);
  });
}

TEST_F(Contexts, WaitForAllTheirStreams) {
  bool ran = false;
  cu::launch_host_func(stream, [&] { ran = true; });
  cu::ctx_synchronize();
  EXPECT_TRUE(ran);
}

TEST_F(RealContexts, AreAddressedByHandle) {
  const auto other = cu::BoundContext::create(device);
  EXPECT_NE(cu::ctx_get_id(other.handle()), cu::ctx_get_id(context));
  EXPECT_EQ(cu::ctx_get_device(other.handle()), device);
  other.ctx_set_flags(cu::CtxFlags::sync_memops);
  EXPECT_TRUE(other.flags().has(cu::CtxFlags::sync_memops));
}

TEST_F(RealContexts, RecordAndAwaitAllTheirWork) {
  const auto other = cu::BoundContext::create(device);
  const auto other_stream = other.stream_create();
  const auto event = cu::event_create(cu::EventFlags::disable_timing);
  const auto later = other.event_create();
  Gate gate(stream);
  cu::ctx_record_event(context, event);
  cu::ctx_wait_event(other.handle(), event);
  other.event_record(later, other_stream);
  EXPECT_FALSE(cu::event_query(later));
  gate.open();
  cu::ctx_synchronize(other.handle());
  EXPECT_TRUE(cu::event_query(event));
}

TEST_F(RealContexts, CountAttachments) {
  const auto other = cu::BoundContext::create(device);
  other.run([&] {
    auto attached = cu::ctx_attach();
    EXPECT_EQ(attached.get(), other.handle());
    attached.reset();
    const auto still_works = upload({1});
    EXPECT_EQ(download(still_works, 1), Ints{1});
  });
}

TEST_F(RealContexts, UseAllMultiprocessorsByDefault) {
  const auto count =
      static_cast<unsigned>(cu::device_get_attribute<cu::DeviceAttribute::multiprocessor_count>(device));
  EXPECT_EQ(cu::ctx_get_dev_resource(context, cu::DevResourceType::sm).resource.sm.sm_count, count);
  EXPECT_EQ(cu::ctx_get_exec_affinity(cu::ExecAffinityType::sm_count).param.sm_count.val, count);
}

TEST_F(RealContexts, RunOnAPartOfTheDeviceWhenGreen) {
  const cu::DevResource whole = cu::device_get_dev_resource(device, cu::DevResourceType::sm);
  const auto [groups, remainder] = cu::dev_sm_resource_split_by_count(whole, {}, 16, 1);
  ASSERT_EQ(groups.size(), 1U);
  EXPECT_EQ(groups[0].resource.sm.sm_count + remainder.resource.sm.sm_count, whole.resource.sm.sm_count);
  const auto green = cu::green_ctx_create(cu::dev_resource_generate_desc(groups), device,
                                          cu::GreenCtxCreateFlags::default_stream);
  EXPECT_EQ(cu::green_ctx_get_dev_resource(green, cu::DevResourceType::sm).resource.sm.sm_count, 16U);
  EXPECT_NE(cu::green_ctx_get_id(green), cu::ctx_get_id(context));
  EXPECT_NE(cu::ctx_from_green_ctx(green), context);

  const auto green_stream = cu::green_ctx_stream_create(green, cu::StreamFlags::non_blocking, 0);
  EXPECT_EQ(cu::stream_get_green_ctx(green_stream), green.get());
  EXPECT_EQ(cu::stream_get_ctx_v2(green_stream).green_context, green.get());
  const auto data = upload({0});
  const auto event = cu::event_create(cu::EventFlags::disable_timing);
  cu::memset_d32_async(data, 40, 1, stream);
  cu::event_record(event, stream);
  cu::green_ctx_wait_event(green, event);
  cu::launch_kernel(kernel("add"), {1}, {1}, 0, green_stream, cu::pack_arguments(data, 2));
  cu::green_ctx_record_event(green, event);
  cu::event_synchronize(event);
  EXPECT_EQ(download(data, 1), Ints{42});
}

}  // namespace
}  // namespace yoke::test
