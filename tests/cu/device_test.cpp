#include "cu/cuda_test.hpp"

namespace yoke::test {
namespace {

using Devices = Cuda;
using RealDevices = RealCuda;
using cu::DeviceAttribute;

TEST_F(Devices, DescribeThemselves) {
  EXPECT_GE(cu::driver_get_version(), 11080);
  EXPECT_EQ(refusal([] { cu::device_get(cu::device_get_count()); }), cu::Result::invalid_device);
  const std::string name = cu::device_get_name(device);
  EXPECT_TRUE(!name.empty() && name.find('\0') == std::string::npos) << name;
  EXPECT_EQ(cu::device_total_mem(device), cu::mem_get_info().total_bytes);
  EXPECT_EQ(cu::device_get_uuid(device).bytes, cu::device_get_uuid_v2(device).bytes);
  const auto [major_version, minor_version] = cu::device_compute_capability(device);
  EXPECT_EQ(major_version, cu::device_get_attribute(DeviceAttribute::compute_capability_major, device));
  EXPECT_EQ(minor_version, cu::device_get_attribute(DeviceAttribute::compute_capability_minor, device));
}

TEST_F(Devices, GiveEachAttributeItsOwnType) {
  const auto unified = cu::device_get_attribute<DeviceAttribute::unified_addressing>(device);
  static_assert(std::is_same_v<decltype(unified), const bool>);
  EXPECT_TRUE(unified);
  EXPECT_EQ(cu::device_get_attribute<DeviceAttribute::compute_mode>(device), cu::ComputeMode::default_);
}

TEST_F(Devices, HavePropertiesThatAgreeWithTheirAttributes) {
  const cu::DevProp properties = cu::device_get_properties(device);
  const auto get = [&](DeviceAttribute attribute) { return cu::device_get_attribute(attribute, device); };
  EXPECT_EQ(properties.max_threads_dim,
            (std::array{get(DeviceAttribute::max_block_dim_x), get(DeviceAttribute::max_block_dim_y),
                        get(DeviceAttribute::max_block_dim_z)}));
  EXPECT_EQ(properties.max_grid_size[1], get(DeviceAttribute::max_grid_dim_y));
  EXPECT_EQ(properties.simd_width, 32);
  EXPECT_EQ(properties.texture_align, get(DeviceAttribute::texture_alignment));
}

TEST_F(Devices, AreNotTheirOwnPeers) {
  const auto other = cu::BoundContext::create(device);
  EXPECT_FALSE(cu::device_can_access_peer(device, device));
  EXPECT_EQ(refusal([&] { cu::ctx_enable_peer_access(other.handle()); }),
            cu::Result::peer_access_unsupported);
  EXPECT_EQ(refusal([&] { cu::ctx_disable_peer_access(other.handle()); }),
            cu::Result::peer_access_not_enabled);
}

TEST_F(Devices, EnablePeerAccessOnce) {
  if (cu::device_get_count() < 2 || !cu::device_can_access_peer(device, cu::device_get(1))) {
    GTEST_SKIP() << "the first device has no peer";
  }
  const auto peer = cu::BoundContext::primary(1);
  cu::ctx_enable_peer_access(peer.handle());
  EXPECT_EQ(refusal([&] { cu::ctx_enable_peer_access(peer.handle()); }),
            cu::Result::peer_access_already_enabled);
  cu::ctx_disable_peer_access(peer.handle());
  EXPECT_EQ(refusal([&] { cu::ctx_disable_peer_access(peer.handle()); }),
            cu::Result::peer_access_not_enabled);
}

TEST_F(RealDevices, AreFoundByTheirBusId) {
  EXPECT_EQ(cu::device_get_by_pci_bus_id(cu::device_get_pci_bus_id(device)), device);
}

TEST_F(RealDevices, TellTheirLimitsAndAbilities) {
  EXPECT_GE(cu::device_get_texture_1d_linear_max_width(cu::ArrayFormat::float_, 1, device), 1U << 27);
  EXPECT_EQ(cu::device_get_exec_affinity_support(cu::ExecAffinityType::sm_count, device),
            cu::device_get_attribute<DeviceAttribute::mps_enabled>(device));
  EXPECT_EQ(cu::device_get_host_atomic_capabilities(
                {cu::AtomicOperation::integer_add, cu::AtomicOperation::cas}, device)
                .size(),
            2U);
}

TEST_F(RealDevices, FlushRemoteWritesIfTheySaySo) {
  const bool can =
      cu::device_get_attribute<DeviceAttribute::gpu_direct_rdma_flush_writes_options>(device).has(
          cu::FlushGpuDirectRdmaWritesOptions::host);
  EXPECT_EQ(refusal([] {
              cu::flush_gpu_direct_rdma_writes(cu::FlushGpuDirectRdmaWritesTarget::current_ctx,
                                               cu::FlushGpuDirectRdmaWritesScope::to_owner);
            }),
            can ? cu::Result::success : cu::Result::not_supported);
}

TEST_F(RealDevices, KeepANotificationCallbackUntilItIsUnregistered) {
  const auto token = std::make_shared<int>();
  auto handle = cu::device_register_async_notification(device, [token](const cu::AsyncNotificationInfo&) {});
  EXPECT_EQ(token.use_count(), 2);
  handle.reset();
  EXPECT_EQ(token.use_count(), 1);
}

}  // namespace
}  // namespace yoke::test
