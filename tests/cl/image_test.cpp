#include <algorithm>
#include <numeric>

#include "fixture.hpp"

namespace yoke::test {
namespace {

using Pixel = std::array<float, 4>;
using Pixels = std::vector<Pixel>;

constexpr cl::ImageFormat rgba_float{cl::ChannelOrder::rgba, cl::ChannelType::float_};

Pixel pixel(float n) { return {n, n + 100, n + 200, n + 300}; }

Pixels pixels(const Ints& numbers) {
  Pixels result;
  for (const int n : numbers) result.push_back(pixel(static_cast<float>(n)));
  return result;
}

class Images : public OpenCL {
 protected:
  /// Numbered row by row, from 0.
  Owned<cl::Mem> numbered_2d(std::size_t width, std::size_t height) const {
    return cl::create_image_2d(context, read_write, rgba_float, width, height, 0,
                               pixels(counting(width * height)));
  }
  Owned<cl::Mem> numbered_3d(std::size_t width, std::size_t height, std::size_t depth) const {
    return cl::create_image_3d(context, read_write, rgba_float, width, height, depth, 0, 0,
                               pixels(counting(width * height * depth)));
  }

  Pixels read(cl::Mem image, const std::array<std::size_t, 3>& origin,
              const std::array<std::size_t, 3>& region) const {
    Pixels result(region[0] * region[1] * region[2]);
    cl::enqueue_read_image(queue, image, origin, region, 0, 0, result);
    return result;
  }

  Pixel fetch(const char* name, cl::Mem image, cl::Sampler sampler, const Pixel& at) const {
    const Owned<cl::Kernel> fetcher = kernel(name);
    const Owned<cl::Mem> out = cl::create_buffer(context, read_write, sizeof(Pixel));
    cl::set_kernel_arg(fetcher, 0, image);
    cl::set_kernel_arg(fetcher, 1, sampler);
    cl::set_kernel_arg(fetcher, 2, at);
    cl::set_kernel_arg(fetcher, 3, out);
    cl::enqueue_task(queue, fetcher);
    Pixel result{};
    cl::enqueue_read_buffer(queue, out, 0, result);
    return result;
  }
};

TEST_F(Images, TheRequiredFormatIsSupported) {
  const auto formats =
      cl::get_supported_image_formats(context, cl::MemFlags::read_only, cl::MemObjectType::image2d);
  EXPECT_TRUE(std::any_of(formats.begin(), formats.end(), [](const cl::ImageFormat& format) {
    return format.image_channel_order == cl::ChannelOrder::rgba &&
           format.image_channel_data_type == cl::ChannelType::float_;
  }));
}

TEST_F(Images, AnImageKnowsItsShapeAndFormat) {
  const Owned<cl::Mem> image = cl::create_image_3d(context, read_write, rgba_float, 4, 3, 2);
  EXPECT_EQ(cl::get_image_info<cl::ImageInfo::width>(image), 4U);
  EXPECT_EQ(cl::get_image_info<cl::ImageInfo::height>(image), 3U);
  EXPECT_EQ(cl::get_image_info<cl::ImageInfo::depth>(image), 2U);
  EXPECT_EQ(cl::get_image_info<cl::ImageInfo::element_size>(image), sizeof(Pixel));
  EXPECT_EQ(cl::get_image_info<cl::ImageInfo::format>(image).image_channel_data_type,
            cl::ChannelType::float_);
}

TEST_F(Images, AKernelFiltersA2DImageThroughASampler) {
  const Owned<cl::Mem> image = numbered_2d(4, 3);
  const Owned<cl::Sampler> linear =
      cl::create_sampler(context, false, cl::AddressingMode::clamp_to_edge, cl::FilterMode::linear);
  EXPECT_FALSE(cl::get_sampler_info<cl::SamplerInfo::normalized_coords>(linear));
  EXPECT_EQ(cl::get_sampler_info<cl::SamplerInfo::filter_mode>(linear), cl::FilterMode::linear);
  EXPECT_EQ(fetch("fetch_2d", image, linear, {2.0f, 1.5f}), pixel(5.5f));
  EXPECT_EQ(fetch("fetch_2d", image, linear, {9.0f, 9.0f}), pixel(11));
}

TEST_F(Images, AKernelFetchesFromA3DImageThroughASamplerWithProperties) {
  const Owned<cl::Mem> image = numbered_3d(4, 2, 2);
  const Owned<cl::Sampler> repeating = cl::create_sampler_with_properties(
      context, cl::SamplerProperties()
                   .set<cl::SamplerProperty::normalized_coords>(true)
                   .set<cl::SamplerProperty::addressing_mode>(cl::AddressingMode::repeat)
                   .set<cl::SamplerProperty::filter_mode>(cl::FilterMode::nearest));
  EXPECT_EQ(cl::get_sampler_info<cl::SamplerInfo::addressing_mode>(repeating), cl::AddressingMode::repeat);
  EXPECT_EQ(fetch("fetch_3d", image, repeating, {1.375f, 0.25f, 0.75f}), pixel(9));
}

TEST_F(Images, WritesFillsAndReadsTakeRegionsAndPitches) {
  const cl::ImageDesc shape{.image_type = cl::MemObjectType::image2d, .image_width = 3, .image_height = 3};
  const Owned<cl::Mem> image = cl::create_image(context, read_write, rgba_float, shape);
  cl::enqueue_fill_image(queue, image, pixel(-1), {0, 0, 0}, {3, 3, 1});
  cl::enqueue_write_image(queue, image, {1, 1, 0}, {2, 2, 1}, 3 * sizeof(Pixel), 0,
                          kept(pixels(counting(6))));
  EXPECT_EQ(read(image, {0, 0, 0}, {3, 3, 1}), pixels({-1, -1, -1, -1, 0, 1, -1, 3, 4}));
}

TEST_F(Images, HostMemoryTooSmallForTheRegionIsRefused) {
  Pixels five(5);
  const Owned<cl::Mem> image = numbered_2d(3, 2);
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"96", "80"}, [&] {
    cl::enqueue_read_image(queue, image, {0, 0, 0}, {3, 2, 1}, 0, 0, five);
  }));
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"96", "80"},
                     [&] { (void)cl::create_image_2d(context, read_write, rgba_float, 3, 2, 0, five); }));
}

TEST_F(Images, RegionsCopyBetweenImagesAndBuffers) {
  const Owned<cl::Mem> volume = numbered_3d(3, 2, 2), other = numbered_3d(2, 2, 2), plane = numbered_2d(2, 2);
  cl::enqueue_copy_image(queue, volume, other, {1, 1, 0}, {0, 0, 0}, {2, 1, 2});
  EXPECT_EQ(read(other, {0, 0, 0}, {2, 2, 2}), pixels({4, 5, 2, 3, 10, 11, 6, 7}));

  Pixels line = pixels({-1, -1, -1});
  const Owned<cl::Mem> buffer = cl::create_buffer(context, read_write, line);
  cl::enqueue_copy_image_to_buffer(queue, volume, buffer, {2, 0, 1}, {1, 2, 1}, sizeof(Pixel));
  cl::enqueue_read_buffer(queue, buffer, 0, line);
  EXPECT_EQ(line, pixels({-1, 8, 11}));

  cl::enqueue_copy_buffer_to_image(queue, buffer, plane, sizeof(Pixel), {1, 0, 0}, {1, 2, 1});
  EXPECT_EQ(read(plane, {0, 0, 0}, {2, 2, 1}), pixels({0, 8, 2, 11}));
}

TEST_F(Images, AMappedRegionHasItsPitches) {
  const Owned<cl::Mem> volume = numbered_3d(3, 3, 2);
  {
    const cl::Mapping box = cl::enqueue_map_image(
        queue, volume, true, cl::MapFlags::read | cl::MapFlags::write, {1, 1, 0}, {2, 2, 2});
    const std::size_t last = (box.slice_pitch_bytes() + box.row_pitch_bytes()) / sizeof(Pixel) + 1;
    const std::span<Pixel> mapped = box.as<Pixel>();
    ASSERT_EQ(mapped.size(), last + 1);
    EXPECT_EQ(mapped[0], pixel(4));
    EXPECT_EQ(mapped[last], pixel(17));
    mapped[last] = pixel(-1);
  }
  EXPECT_EQ(read(volume, {1, 2, 1}, {2, 1, 1}), pixels({16, -1}));
}

}  // namespace
}  // namespace yoke::test
