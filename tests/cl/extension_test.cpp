#include "fixture.hpp"

namespace yoke::test {
namespace {

using Extensions = OpenCL;

TEST_F(Extensions, ACommandBufferReplaysWhereThePlatformHasThem) {
  if (!cl::has_extension(device, "cl_khr_command_buffer")) {
    EXPECT_TRUE(throws(ErrorKind::unavailable, {"clCreateCommandBufferKHR"},
                       [&] { (void)cl::create_command_buffer_khr(queue); }));
    return;
  }
  const Owned<cl::Mem> values = buffer_of({1, 2, 3});
  const Owned<cl::Kernel> twice = kernel("twice");
  cl::set_kernel_arg(twice, 0, values);
  const Owned<cl::CommandBufferKhr> commands = cl::create_command_buffer_khr(queue);
  cl::command_nd_range_kernel_khr(commands, nullptr, {}, twice, {}, {3});
  cl::finalize_command_buffer_khr(commands);
  for (int replay = 0; replay < 2; ++replay) {
    cl::enqueue_command_buffer_khr({}, commands);
    cl::finish(queue);
  }
  EXPECT_EQ(contents(values), (Ints{4, 8, 12}));
}

TEST_F(Extensions, AFunctionThatThePlatformLacksIsUnavailable) {
  ASSERT_FALSE(cl::has_extension(device, "cl_khr_terminate_context"));
  EXPECT_TRUE(
      throws(ErrorKind::unavailable, {"clTerminateContextKHR"}, [&] { cl::terminate_context_khr(context); }));
}

}  // namespace
}  // namespace yoke::test
