#include "fixture.hpp"

namespace yoke::test {
namespace {

/// These run in a process of their own, where old_platform/icd.cpp is installed beside PoCL.
class OldPlatform : public ::testing::Test {
 protected:
  void SetUp() override {
    for (const cl::Platform each : cl::get_platform_ids())
      (cl::version(each) == cl::Version{1, 1} ? old : current) = each;
    if (old == nullptr || current == nullptr)
      GTEST_SKIP() << "it needs the OpenCL 1.1 test driver and a newer one";
    device = cl::get_device_ids(old, cl::DeviceType::all).at(0);
    context = cl::create_context({}, device);
  }

  static ::testing::AssertionResult too_new(std::string_view call, std::string_view since,
                                            detail::FunctionRef<void()> f) {
    return throws(ErrorKind::unavailable, {call, since, "1.1"}, f);
  }

  cl::Platform old = nullptr;
  cl::Platform current = nullptr;
  cl::Device device = nullptr;
  Owned<cl::Context> context;
};

TEST_F(OldPlatform, ALaterCallOnAnyKindOfObjectNamesBothVersions) {
  const Owned<cl::CommandQueue> queue = cl::create_command_queue(context, device);
  const Owned<cl::Mem> buffer = cl::create_buffer(context, {}, 4);
  const Owned<cl::Program> program = cl::create_program_with_source(context, "kernel void k() {}");
  const Owned<cl::Kernel> kernel = cl::create_kernel(program, "k");
  EXPECT_TRUE(too_new("clUnloadPlatformCompiler", "1.2", [&] { cl::unload_platform_compiler(old); }));
  EXPECT_TRUE(too_new("clGetHostTimer", "2.1", [&] { cl::get_host_timer(device); }));
  EXPECT_TRUE(too_new("clSVMAlloc", "2.0", [&] { (void)cl::svm_alloc(context, {}, 4); }));
  EXPECT_TRUE(too_new("clCreateCommandQueueWithProperties", "2.0",
                      [&] { (void)cl::create_command_queue_with_properties(context, device); }));
  EXPECT_TRUE(
      too_new("clEnqueueFillBuffer", "1.2", [&] { cl::enqueue_fill_buffer(queue, buffer, 0, 0, 4); }));
  EXPECT_TRUE(too_new("clGetPipeInfo", "2.0", [&] { cl::get_pipe_info<cl::PipeInfo::packet_size>(buffer); }));
  EXPECT_TRUE(too_new("clCompileProgram", "1.2", [&] { cl::compile_program(program); }));
  EXPECT_TRUE(too_new("clCloneKernel", "2.1", [&] { (void)cl::clone_kernel(kernel); }));
}

TEST_F(OldPlatform, TheRawFormReturnsAStatus) {
  std::uint64_t time = 0;
  EXPECT_EQ(cl::raw::get_host_timer(device, &time), cl::Result::invalid_operation);
}

TEST_F(OldPlatform, EachPlatformIsJudgedByItsOwnVersionAndExtensions) {
  const cl::Device newer = cl::get_device_ids(current, cl::DeviceType::all).at(0);
  const Owned<cl::Context> newer_context = cl::create_context({}, newer);
  const Owned<cl::CommandQueue> old_queue = cl::create_command_queue(context, device);
  for (int round = 0; round < 2; ++round) {
    const Owned<cl::CommandQueue> queue = cl::create_command_queue_with_properties(newer_context, newer);
    EXPECT_TRUE(cl::create_command_buffer_khr(queue));
    EXPECT_TRUE(throws(ErrorKind::unavailable, {"clCreateCommandBufferKHR"},
                       [&] { (void)cl::create_command_buffer_khr(old_queue); }));
    EXPECT_TRUE(too_new("clCreateCommandQueueWithProperties", "2.0",
                        [&] { (void)cl::create_command_queue_with_properties(context, device); }));
  }
}

}  // namespace
}  // namespace yoke::test
