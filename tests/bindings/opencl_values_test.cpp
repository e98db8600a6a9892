// Arguments and answers that mean something else than their C type suggests.
#include <algorithm>
#include <array>
#include <vector>

#include <yoke/cl.hpp>

#include "support/support.hpp"

namespace yoke::test {
namespace {

class OpenClValues : public ::testing::Test {
 protected:
  cl::Device device = cl::get_device_ids(cl::get_platform_ids().at(0)).at(0);
  Owned<cl::Context> context = cl::create_context({}, device);
};

TEST_F(OpenClValues, AKernelTakesALiteralZeroAndANullPointer) {
  const auto program = cl::create_program_with_source(
      context, "kernel void f(int n, global int* none, global int* out) { *out = n + (none ? 1 : 2); }");
  cl::build_program(program);
  const auto kernel = cl::create_kernel(program, "f");
  const auto queue = cl::create_command_queue(context, device);
  const auto out = cl::create_buffer(context, {}, sizeof(int));

  cl::set_kernel_arg(kernel, 0, 0);
  cl::set_kernel_arg(kernel, 1, nullptr);
  cl::set_kernel_arg(kernel, 2, out);
  cl::enqueue_nd_range_kernel(queue, kernel, {}, {1});
  int value = 0;
  cl::enqueue_read_buffer(queue, out, 0, value);
  EXPECT_EQ(value, 2);
}

TEST_F(OpenClValues, BinariesAreRefusedAsOneValue) {
  const auto program = cl::create_program_with_source(context, "kernel void f() {}");
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"get_program_info<ProgramInfo::binaries>"},
                     [&] { cl::get_program_info(program, cl::ProgramInfo::binaries); }));
  EXPECT_EQ(cl::get_program_info(program, cl::ProgramInfo::num_devices).as<unsigned>(), 1U);
}

TEST_F(OpenClValues, ADeviceNamesTheWaysToPartitionIt) {
  const auto ways = cl::get_device_info<cl::DeviceInfo::partition_properties>(device);
  if (cl::get_device_info<cl::DeviceInfo::partition_max_sub_devices>(device) < 2)
    GTEST_SKIP() << "this device cannot be partitioned";
  EXPECT_EQ(std::ranges::count(ways, cl::DevicePartitionProperty::equally), 1);
}

TEST_F(OpenClValues, ASlicePitchDoesNotShrinkAFlatImage) {
  const std::array<float, 4> one_pixel{};
  const cl::ImageFormat format{cl::ChannelOrder::rgba, cl::ChannelType::float_};
  const cl::ImageDesc desc{
      .image_type = cl::MemObjectType::image2d, .image_width = 8, .image_height = 8, .image_slice_pitch = 16};
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"16 bytes", "1024"},
                     [&] { cl::create_image(context, {}, format, desc, one_pixel).reset(); }));
}

}  // namespace
}  // namespace yoke::test
