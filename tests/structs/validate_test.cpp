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

TYPED_TEST(CopyDescriptor, AnEmptyCopyNeedsNothing) { EXPECT_NO_THROW(TypeParam{}.validate()); }

TYPED_TEST(CopyDescriptor, APitchMustHoldItsRowUnlessItIsZeroOrTheSideIsAnArray) {
  TypeParam copy = good_copy<TypeParam>().set_dst_x_in_bytes(48);
  EXPECT_NO_THROW(copy.validate());
  EXPECT_TRUE(is_refused(copy.set_dst_x_in_bytes(49).set_height(1),
                         {"dst_pitch (64)", "dst_x_in_bytes (49)", "width_in_bytes (16)"}));
  EXPECT_NO_THROW(TypeParam(copy).set_dst_pitch(0).validate());
  EXPECT_NO_THROW(copy.set_dst_array(some_handle<cu::Array>()).validate());
}

TYPED_TEST(CopyDescriptor, OverflowIsRefused) {
  EXPECT_TRUE(is_refused(good_copy<TypeParam>().set_src_pitch(0).set_src_x_in_bytes(SIZE_MAX - 3),
                         {"src_x_in_bytes", "overflow"}));
  EXPECT_TRUE(is_refused(good_copy<TypeParam>().set_dst_y(SIZE_MAX - 1), {"dst_y", "overflow"}));
  EXPECT_TRUE(is_refused(good_copy<TypeParam>().set_src_pitch(SIZE_MAX / 2), {"src_pitch", "overflow"}));
}

TEST(Memcpy3D, AHeightMustHoldItsPlaneUnlessItIsZeroOrTheSideIsAnArray) {
  cu::Memcpy3D copy = good_copy<cu::Memcpy3D>().set_dst_y(4);
  EXPECT_NO_THROW(copy.validate());
  EXPECT_TRUE(is_refused(copy.set_dst_y(5).set_depth(1), {"dst_height (8)", "dst_y (5)", "height (4)"}));
  EXPECT_NO_THROW(cu::Memcpy3D(copy).set_dst_height(0).validate());
  EXPECT_NO_THROW(copy.set_dst_array(some_handle<cu::Array>()).validate());
  EXPECT_TRUE(is_refused(good_copy<cu::Memcpy3D>().set_src_height(SIZE_MAX / 2), {"src_height", "overflow"}));
  EXPECT_NO_THROW(good_copy<cu::Memcpy3D>().set_src_height(SIZE_MAX / 2).set_depth(1).validate());
}

TEST(Memcpy3D, TheLevelOfDetailMattersOnlyForAnArray) {
  cu::Memcpy3D copy = good_copy<cu::Memcpy3D>().set_src_lod(1);
  EXPECT_NO_THROW(copy.validate());
  EXPECT_TRUE(is_refused(copy.set_src_array(some_handle<cu::Array>()), {"src_lod is 1"}));
}

TEST(Memcpy3DPeer, OnlyADeviceSideNeedsItsContext) {
  EXPECT_NO_THROW(good_copy<cu::Memcpy3DPeer>().set_src_context(nullptr).validate());
  EXPECT_TRUE(is_refused(good_copy<cu::Memcpy3DPeer>().set_dst_context(nullptr), {"dst_context is null"}));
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
