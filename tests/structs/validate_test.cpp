#include <cstdint>

#include <yoke/cl/types.hpp>
#include <yoke/cu/types.hpp>

#include "support/support.hpp"

namespace yoke::test {
namespace {

template <class Struct>
::testing::AssertionResult is_refused(const Struct& value, std::initializer_list<std::string_view> words) {
  return throws(ErrorKind::invalid_argument, words, [&] { value.validate(); });
}

template <class Handle>
Handle some_handle() {
  static int object;
  return reinterpret_cast<Handle>(&object);
}

// Two planes of four rows of 16 bytes, from the host to a device.
template <class Copy>
Copy good_copy() {
  Copy copy;
  copy.set_src_host(some_handle<void*>()).set_dst_device(cu::DevicePtr(0x1000));
  copy.set_src_pitch(16).set_dst_pitch(64).set_width_in_bytes(16).set_height(4);
  if constexpr (!std::is_same_v<Copy, cu::Memcpy2D>) copy.set_src_height(4).set_dst_height(8).set_depth(2);
  if constexpr (std::is_same_v<Copy, cu::Memcpy3DPeer>) copy.set_dst_context(some_handle<cu::Context>());
  return copy;
}

template <class Copy>
class CopyDescriptor : public ::testing::Test {};
using Copies = ::testing::Types<cu::Memcpy2D, cu::Memcpy3D, cu::Memcpy3DPeer>;
TYPED_TEST_SUITE(CopyDescriptor, Copies, );

TYPED_TEST(CopyDescriptor, APointersSetterSetsItsMemoryType) {
  TypeParam copy = good_copy<TypeParam>();
  EXPECT_EQ(copy.src_memory_type, cu::MemoryType::host);
  EXPECT_EQ(copy.dst_memory_type, cu::MemoryType::device);
  EXPECT_EQ(copy.set_src_array(some_handle<cu::Array>()).src_memory_type, cu::MemoryType::array);
  copy.set_src_memory_type(cu::MemoryType::unified).set_src_device(cu::DevicePtr(1));
  EXPECT_EQ(copy.src_memory_type, cu::MemoryType::unified);
}

TYPED_TEST(CopyDescriptor, EachSideNeedsOnlyWhatItsMemoryTypeSelects) {
  EXPECT_NO_THROW(good_copy<TypeParam>().validate());
  EXPECT_TRUE(
      is_refused(good_copy<TypeParam>().set_src_host(nullptr).set_dst_memory_type(cu::MemoryType::array),
                 {"src_host is null", "dst_array is null"}));
  EXPECT_TRUE(is_refused(good_copy<TypeParam>().set_dst_memory_type({}), {"dst_memory_type is not set"}));
}

TEST(LaunchParams, NeedsAFunctionAStreamOfItsOwnAndEveryDimension) {
  EXPECT_TRUE(is_refused(cu::LaunchParams{.grid_dim_x = 1},
                         {"function", "stream", "grid_dim_y", "grid_dim_z", "block_dim_x", "block_dim_z"}));
  cu::LaunchParams launch{some_handle<cu::Function>(), 1, 1, 1, 1, 1, 1, 0, some_handle<cu::Stream>()};
  EXPECT_NO_THROW(launch.validate());
  EXPECT_TRUE(is_refused(launch.set_stream(cu::stream_legacy), {"stream"}));
  EXPECT_TRUE(is_refused(launch.set_stream(cu::stream_per_thread), {"stream"}));
}

TEST(ResourceDesc, NeedsTheHandleThatItsTypeSelects) {
  EXPECT_TRUE(is_refused(cu::ResourceDesc{.res_type = cu::ResourceType::mipmapped_array},
                         {"res.mipmap.mipmapped_array is null"}));
}

TEST(OpenclStructs, NameWhatIsNotSet) {
  EXPECT_TRUE(is_refused(cl::ImageFormat{}, {"image_channel_order", "image_channel_data_type"}));
  EXPECT_TRUE(is_refused(cl::ImageDesc{.image_type = cl::MemObjectType::image1d_buffer}, {"buffer is null"}));
  EXPECT_NO_THROW(cl::ImageDesc{.image_type = cl::MemObjectType::image2d}.validate());
}

}  // namespace
}  // namespace yoke::test
