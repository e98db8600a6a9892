#include "cu/cuda_test.hpp"

namespace yoke::test {
namespace {

using Pools = RealCuda;
using cu::MemPoolAttribute;

constexpr cu::MemLocation pool_location{cu::MemLocationType::device, 0};

Owned<cu::MemoryPool> make_pool() {
  return cu::mem_pool_create({.alloc_type = cu::MemAllocationType::pinned, .location = pool_location});
}

TEST_F(Pools, KeepFreedMemoryUntilTrimmed) {
  const auto pool = make_pool();
  cu::mem_pool_set_attribute<MemPoolAttribute::release_threshold>(pool, std::uint64_t{1} << 33);
  EXPECT_EQ(cu::mem_pool_get_attribute<MemPoolAttribute::release_threshold>(pool), std::uint64_t{1} << 33);
  auto memory = cu::mem_alloc_from_pool_async(1 << 20, pool, stream);
  EXPECT_EQ(cu::mem_pool_get_attribute<MemPoolAttribute::used_mem_current>(pool), 1U << 20);
  memory.reset();
  cu::stream_synchronize(stream);
  EXPECT_GE(cu::mem_pool_get_attribute<MemPoolAttribute::reserved_mem_current>(pool), 1U << 20);
  cu::mem_pool_trim_to(pool, 0);
  EXPECT_EQ(cu::mem_pool_get_attribute<MemPoolAttribute::reserved_mem_current>(pool), 0U);
}

TEST_F(Pools, RememberTheirPolicyAndAccess) {
  const auto pool = make_pool();
  cu::mem_pool_set_attribute<MemPoolAttribute::reuse_allow_opportunistic>(pool, false);
  EXPECT_FALSE(cu::mem_pool_get_attribute<MemPoolAttribute::reuse_allow_opportunistic>(pool));
  cu::mem_pool_set_access(pool, cu::MemAccessDesc{pool_location, cu::MemAccessFlags::readwrite});
  EXPECT_EQ(cu::mem_pool_get_access(pool, pool_location), cu::MemAccessFlags::readwrite);
}

TEST_F(Pools, ServeTheDeviceThatTheyAreSetFor) {
  const auto pool = make_pool();
  const cu::MemoryPool standard = cu::device_get_default_mem_pool(device);
  EXPECT_EQ(cu::mem_get_default_mem_pool(pool_location, cu::MemAllocationType::pinned), standard);
  cu::device_set_mem_pool(device, pool);
  EXPECT_EQ(cu::mem_get_mem_pool(pool_location, cu::MemAllocationType::pinned), pool.get());
  const auto memory = cu::mem_alloc_async(64, stream);
  EXPECT_EQ(cu::pointer_get_attribute<cu::PointerAttribute::mempool_handle>(memory), pool.get());
  cu::mem_set_mem_pool(pool_location, cu::MemAllocationType::pinned, standard);
  EXPECT_EQ(cu::device_get_mem_pool(device), standard);
}

class VirtualMemory : public RealCuda {
 protected:
  cu::MemAllocationProp properties{.type = cu::MemAllocationType::pinned, .location = pool_location};

  std::size_t granule() const {
    return cu::mem_get_allocation_granularity(properties, cu::MemAllocationGranularityFlags::minimum);
  }

  static void map(cu::DevicePtr address, std::size_t bytes, cu::MemGenericAllocationHandle memory) {
    cu::mem_map(address, bytes, 0, memory);
    cu::mem_set_access(address, bytes, cu::MemAccessDesc{pool_location, cu::MemAccessFlags::readwrite});
  }
};

TEST_F(VirtualMemory, ShowsOneAllocationAtTwoAddresses) {
  const std::size_t bytes = granule();
  const auto range = cu::mem_address_reserve(2 * bytes);
  const auto memory = cu::mem_create(bytes, properties);
  map(range, bytes, memory);
  map(range.get() + bytes, bytes, memory);
  cu::memcpy_htod(range, sequence(4));
  EXPECT_EQ(download(range.get() + bytes, 4), sequence(4));
  EXPECT_EQ(cu::mem_get_access(pool_location, range), cu::MemAccessFlags::readwrite);
  const auto retained = cu::mem_retain_allocation_handle(range);
  EXPECT_EQ(retained.get(), memory.get());
  EXPECT_EQ(cu::mem_get_allocation_properties_from_handle(retained).location.type,
            cu::MemLocationType::device);
  cu::mem_unmap(range, 2 * bytes);
  EXPECT_EQ(refusal([&] { cu::memset_d8(range, 0, 1); }), cu::Result::invalid_value);
}

TEST_F(VirtualMemory, BacksAnArrayThatWasMadeWithout) {
  const cu::Array3DDescriptor shape{
      64, 64, 0, cu::ArrayFormat::signed_int32, 1, cu::Array3DFlags::deferred_mapping};
  const auto array = cu::array_3d_create(shape);
  const auto mipmap = cu::mipmapped_array_create(shape, 3);
  EXPECT_GE(cu::array_get_memory_requirements(array, device).size, 64U * 64 * 4);
  EXPECT_GT(cu::mipmapped_array_get_memory_requirements(mipmap, device).size, 64U * 64 * 4);
  properties.alloc_flags.usage = cu::MemCreateUsage::tile_pool;
  const auto memory = cu::mem_create(granule(), properties);
  cu::mem_map_array_async(cu::ArrayMapInfo{.resource_type = cu::ResourceType::array,
                                           .resource = {.array = array},
                                           .mem_operation_type = cu::MemOperationType::map,
                                           .mem_handle = {.mem_handle = memory},
                                           .device_bit_mask = 1},
                          stream);
  cu::stream_synchronize(stream);
  Ints values(64);
  cu::memcpy_htoa(array, 0, sequence(64));
  cu::memcpy_atoh(values, array, 0);
  EXPECT_EQ(values, sequence(64));
}

TEST_F(VirtualMemory, TilesASparseArrayIn64KiB) {
  const cu::Array3DDescriptor shape{1024, 1024, 0, cu::ArrayFormat::float_, 1, cu::Array3DFlags::sparse};
  const auto array = cu::array_3d_create(shape);
  const auto mipmap = cu::mipmapped_array_create(shape, 8);
  const auto tile = cu::array_get_sparse_properties(array).tile_extent;
  EXPECT_EQ(tile.width * tile.height * sizeof(float), 65536U);
  EXPECT_EQ(cu::mipmapped_array_get_sparse_properties(mipmap).tile_extent.width, tile.width);
}

#ifndef _WIN32
TEST_F(VirtualMemory, IsSharedThroughADescriptor) {
  constexpr auto descriptor = cu::MemAllocationHandleType::posix_file_descriptor;
  properties.requested_handle_types = descriptor;
  const std::size_t bytes = granule();
  const auto range = cu::mem_address_reserve(2 * bytes);
  const auto memory = cu::mem_create(bytes, properties);
  const cu::ShareableHandle shared = cu::mem_export_to_shareable_handle(memory, descriptor);
  const auto imported = cu::mem_import_from_shareable_handle(shared, descriptor);
  map(range, bytes, memory);
  map(range.get() + bytes, bytes, imported);
  cu::memcpy_htod(range, sequence(4));
  EXPECT_EQ(download(range.get() + bytes, 4), sequence(4));

  // The import takes the descriptor over.
  const auto external = cu::import_external_memory(
      {.type = cu::ExternalMemoryHandleType::opaque_fd, .handle = {.fd = shared.fd}, .size = bytes});
  const auto buffer = cu::external_memory_get_mapped_buffer(external, {.size = bytes});
  EXPECT_EQ(download(buffer, 4), sequence(4));
  const auto mipmap = cu::external_memory_get_mapped_mipmapped_array(
      external, {.array_desc = {64, 64, 0, cu::ArrayFormat::signed_int32, 1}, .num_levels = 1});
  EXPECT_EQ(cu::array_get_descriptor(cu::mipmapped_array_get_level(mipmap, 0)).width, 64U);
  cu::mem_unmap(range, 2 * bytes);
}
#endif

}  // namespace
}  // namespace yoke::test
