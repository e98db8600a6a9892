#include <bit>

#include "cu/cuda_test.hpp"

namespace yoke::test {
namespace {

using Arrays = Cuda;
using RealArrays = RealCuda;

/// 4 x 2 floats: 0 1 2 3 above 10 11 12 13.
constexpr float texels[2][4] = {{0, 1, 2, 3}, {10, 11, 12, 13}};

void store_texels(cu::Array array) {
  cu::memcpy_2d(
      cu::Memcpy2D{.src_pitch = 16, .width_in_bytes = 16, .height = 2}.set_src_host(texels).set_dst_array(
          array));
  cu::ctx_synchronize();
}

Owned<cu::Array> texel_array() {
  auto array = cu::array_3d_create({4, 2, 0, cu::ArrayFormat::float_, 1, cu::Array3DFlags::surface_ldst});
  store_texels(array);
  return array;
}

std::array<float, 4> first_row(cu::Array array) {
  std::array<float, 4> row{};
  cu::ctx_synchronize();
  cu::memcpy_atoh(row, array, 0);
  return row;
}

TEST_F(Arrays, RememberTheirShape) {
  const cu::Array flat = cu::array_create({8, 4, cu::ArrayFormat::half, 2}).release();
  const cu::ArrayDescriptor shape = cu::array_get_descriptor(flat);
  EXPECT_TRUE(shape.width == 8 && shape.height == 4 && shape.format == cu::ArrayFormat::half &&
              shape.num_channels == 2);
  cu::array_destroy(flat);
  const auto layered = cu::array_3d_create({8, 4, 3, cu::ArrayFormat::float_, 4, cu::Array3DFlags::layered});
  EXPECT_EQ(cu::array_3d_get_descriptor(layered).depth, 3U);
  EXPECT_TRUE(cu::array_3d_get_descriptor(layered).flags.has(cu::Array3DFlags::layered));
}

TEST_F(RealArrays, HaveLevelsAndPlanes) {
  const auto mipmap = cu::mipmapped_array_create({16, 8, 0, cu::ArrayFormat::float_, 1}, 3);
  EXPECT_EQ(cu::array_get_descriptor(cu::mipmapped_array_get_level(mipmap, 2)).width, 4U);
  const auto video =
      cu::array_3d_create({64, 32, 0, cu::ArrayFormat::nv12, 3,
                           cu::Array3DFlags::surface_ldst | cu::Array3DFlags::video_encode_decode});
  EXPECT_EQ(cu::array_get_descriptor(cu::array_get_plane(video, 1)).height, 16U);
}

class TextureReferences : public Cuda {
 protected:
  void SetUp() override {
    Cuda::SetUp();
    module = cu::module_load("tests/cu/data/references.ptx");
    image = cu::module_get_tex_ref(module, "image");
  }

  void TearDown() override {
    module.reset();
    Cuda::TearDown();
  }

  template <class... Coordinates>
  float fetch(Coordinates... coordinates) const {
    const auto out = upload({-1});
    const cu::Function function =
        cu::module_get_function(module, sizeof...(coordinates) == 1 ? "fetch_1d" : "fetch_2d");
    cu::launch_kernel(function, {1}, {1}, 0, stream, cu::pack_arguments(out, coordinates...));
    return std::bit_cast<float>(download(out, 1)[0]);
  }

  Owned<cu::Module> module;
  cu::TexRef image = nullptr;
};

TEST_F(TextureReferences, ReadAnArray) {
  const auto array = texel_array();
  cu::tex_ref_set_array(image, array);
  EXPECT_EQ(cu::tex_ref_get_array(image), array.get());
  YOKE_NEEDS_KERNEL_RESULTS();
  EXPECT_EQ(fetch(2.5F, 1.5F), 12);
}

TEST_F(TextureReferences, Interpolate) {
  const auto array = texel_array();
  cu::tex_ref_set_array(image, array);
  cu::tex_ref_set_filter_mode(image, cu::FilterMode::linear);
  EXPECT_EQ(cu::tex_ref_get_filter_mode(image), cu::FilterMode::linear);
  YOKE_NEEDS_KERNEL_RESULTS();
  EXPECT_EQ(fetch(2.0F, 1.0F), 6.5F);
}

TEST_F(TextureReferences, WrapOrGiveTheBorderColour) {
  const auto array = texel_array();
  const std::array<float, 4> colour{0.25F, 0.5F, 0.75F, 1};
  cu::tex_ref_set_array(image, array);
  cu::tex_ref_set_flags(image, cu::TexRefFlags::normalized_coordinates);
  cu::tex_ref_set_address_mode(image, 0, cu::AddressMode::wrap);
  cu::tex_ref_set_address_mode(image, 1, cu::AddressMode::border);
  cu::tex_ref_set_border_color(image, colour);
  EXPECT_TRUE(cu::tex_ref_get_flags(image).has(cu::TexRefFlags::normalized_coordinates));
  EXPECT_EQ(cu::tex_ref_get_address_mode(image, 1), cu::AddressMode::border);
  EXPECT_EQ(cu::tex_ref_get_border_color(image), colour);
  YOKE_NEEDS_KERNEL_RESULTS();
  EXPECT_EQ(fetch(1.3F, 0.75F), 11);
  EXPECT_EQ(fetch(0.3F, 2.0F), 0.25F);
}

TEST_F(TextureReferences, ReadLinearMemory) {
  const auto memory = cu::mem_alloc(sizeof(texels));
  cu::memcpy_htod(memory, texels);
  cu::tex_ref_set_format(image, cu::ArrayFormat::float_, 1);
  EXPECT_EQ(cu::tex_ref_set_address(image, memory, sizeof(texels)), 0U);
  EXPECT_EQ(cu::tex_ref_get_address(image), memory.get());
  const auto [format, channels] = cu::tex_ref_get_format(image);
  EXPECT_TRUE(format == cu::ArrayFormat::float_ && channels == 1);
  YOKE_NEEDS_KERNEL_RESULTS();
  EXPECT_EQ(fetch(5), 11);
}

TEST_F(TextureReferences, ReadPitchedMemory) {
  const auto [memory, pitch] = cu::mem_alloc_pitch(16, 2, 4);
  cu::memcpy_htod(memory.get() + pitch, texels[1]);
  cu::tex_ref_set_address_2d(image, {4, 2, cu::ArrayFormat::float_, 1}, memory, pitch);
  EXPECT_EQ(cu::tex_ref_get_address(image), memory.get());
  YOKE_NEEDS_KERNEL_RESULTS();
  EXPECT_EQ(fetch(3.5F, 1.5F), 13);
}

TEST_F(TextureReferences, RememberHowToSampleAMipmap) {
  cu::tex_ref_set_mipmap_filter_mode(image, cu::FilterMode::linear);
  cu::tex_ref_set_mipmap_level_bias(image, 0.5F);
  cu::tex_ref_set_mipmap_level_clamp(image, 1, 3);
  cu::tex_ref_set_max_anisotropy(image, 4);
  EXPECT_EQ(cu::tex_ref_get_max_anisotropy(image), 4);
  if (fake != nullptr) GTEST_SKIP() << "the fake driver has no mipmaps";
  EXPECT_EQ(cu::tex_ref_get_mipmap_filter_mode(image), cu::FilterMode::linear);
  EXPECT_EQ(cu::tex_ref_get_mipmap_level_bias(image), 0.5F);
  const auto [low, high] = cu::tex_ref_get_mipmap_level_clamp(image);
  EXPECT_TRUE(low == 1 && high == 3);

  const auto mipmap = cu::mipmapped_array_create({8, 4, 0, cu::ArrayFormat::float_, 1}, 2);
  store_texels(cu::mipmapped_array_get_level(mipmap, 1));
  cu::tex_ref_set_flags(image, cu::TexRefFlags::normalized_coordinates);
  cu::tex_ref_set_max_anisotropy(image, 1);
  cu::tex_ref_set_mipmapped_array(image, mipmap);
  EXPECT_EQ(cu::tex_ref_get_mipmapped_array(image), mipmap.get());
  cu::param_set_tex_ref(cu::module_get_function(module, "fetch_2d"), cu::param_tr_default, image);
  EXPECT_EQ(fetch(0.625F, 0.75F), 12) << "the clamp selects level 1";
}

TEST_F(TextureReferences, HaveASurfaceThatAKernelWrites) {
  const auto array = texel_array();
  const cu::SurfRef canvas = cu::module_get_surf_ref(module, "canvas");
  cu::surf_ref_set_array(canvas, array);
  EXPECT_EQ(cu::surf_ref_get_array(canvas), array.get());
  YOKE_NEEDS_KERNEL_RESULTS();
  cu::launch_kernel(cu::module_get_function(module, "paint"), {1}, {1}, 0, stream, cu::pack_arguments(7.0F));
  EXPECT_EQ(first_row(array), (std::array<float, 4>{7, 1, 2, 3}));
}

TEST_F(RealArrays, AreBoundToAReferenceOfNoModule) {
  const auto array = texel_array();
  const auto reference = cu::tex_ref_create();
  cu::tex_ref_set_array(reference, array);
  EXPECT_EQ(cu::tex_ref_get_array(reference), array.get());
}

TEST_F(RealArrays, AreReadThroughATextureObject) {
  const auto array = texel_array();
  const auto texture = cu::tex_object_create({cu::ResourceType::array, {.array = {array}}},
                                             {.filter_mode = cu::FilterMode::linear},
                                             cu::ResourceViewDesc{cu::ResourceViewFormat::float_1x32, 4, 2});
  EXPECT_EQ(cu::tex_object_get_resource_desc(texture).res.array.array, array.get());
  EXPECT_EQ(cu::tex_object_get_texture_desc(texture).filter_mode, cu::FilterMode::linear);
  EXPECT_EQ(cu::tex_object_get_resource_view_desc(texture).width, 4U);
  std::array<float, 4> row{};
  const auto out = cu::mem_alloc(sizeof(row));
  cu::launch_kernel(kernel("fetch_object"), {1}, {4}, 0, nullptr, cu::pack_arguments(texture, out));
  cu::memcpy_dtoh(row, out);
  EXPECT_EQ(row, std::to_array(texels[1]));
}

TEST_F(RealArrays, AreWrittenThroughASurfaceObject) {
  const auto array = texel_array();
  const auto surface = cu::surf_object_create({cu::ResourceType::array, {.array = {array}}});
  EXPECT_EQ(cu::surf_object_get_resource_desc(surface).res.array.array, array.get());
  cu::launch_kernel(kernel("store_object"), {1}, {4}, 0, stream, cu::pack_arguments(surface));
  EXPECT_EQ(first_row(array), (std::array<float, 4>{0, 2, 4, 6}));
}

}  // namespace
}  // namespace yoke::test
