// The programs that docs/bindings.md and docs/migrating.md quote.
#include <memory>
#include <string>
#include <vector>

#include <yoke/cl.hpp>
#include <yoke/cu.hpp>
#include <yoke/nvrtc.hpp>

#include "drivers/control.hpp"
#include "support/support.hpp"

namespace manual {

namespace cl = yoke::cl;
namespace cu = yoke::cu;
namespace nvrtc = yoke::nvrtc;

TEST(CudaManual, CallsBothForms) {
  const std::vector<float> floats(256, 1.5F);
  std::vector<float> back(256);

  cu::init();
  cu::Device gpu = cu::device_get(0);
  yoke::Owned<cu::Context> context = cu::ctx_create({}, gpu);

  yoke::Owned<cu::DevicePtr> memory = cu::mem_alloc(1024);  // typed: results are returned, failures throw
  cu::memcpy_htod(memory, floats);                          // a range stands for pointer and length
  auto [free_bytes, total_bytes] = cu::mem_get_info();

  cu::Result status = cu::raw::memcpy_dtoh(back.data(), memory, 1024);  // raw: as in C, and noexcept

  EXPECT_EQ(status, cu::Result::success);
  EXPECT_EQ(back, floats);
  EXPECT_LT(free_bytes, total_bytes);
}

TEST(CudaManual, LaunchesSaxpy) {
  if (!nvrtc::available()) GTEST_SKIP() << "NVRTC is not installed";
  const std::string source =
      R"(extern "C" __global__ void saxpy(float a, const float* x, float* y, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
  })";
  const unsigned n = 1000;
  const std::vector<float> host_x(n, 3.0F);
  std::vector<float> host_y(n, 1.0F);
  if (yoke::test::FakeCudaControl* fake = yoke::test::fake_cuda()) {
    fake->set_kernel("saxpy", [](const yoke::test::FakeLaunch& launch) {
      const auto count = launch.value<unsigned>(3);
      const float* x = launch.pointer<float>(1, count);
      auto* y = launch.pointer<float>(2, count);
      for (unsigned i = 0; i < count; ++i) y[i] += launch.value<float>(0) * x[i];
    });
  }

  auto program = nvrtc::create_program(source, "saxpy.cu");
  nvrtc::compile_program(program);  // a failure's message has the log

  cu::init();
  auto context = cu::ctx_create({}, cu::device_get(0));
  auto library = cu::module_load_data(nvrtc::get_ptx(program));
  cu::Function saxpy = cu::module_get_function(library, "saxpy");

  auto stream = cu::stream_create(cu::StreamFlags::non_blocking);
  auto x = cu::mem_alloc(n * sizeof(float));
  auto y = cu::mem_alloc(n * sizeof(float));
  cu::memcpy_htod_async(x, yoke::borrowed(host_x), stream);
  cu::memcpy_htod_async(y, yoke::borrowed(host_y), stream);
  cu::launch_kernel(saxpy, {(n + 255) / 256}, {256}, 0, stream, cu::pack_arguments(2.0F, x, y, n));
  cu::memcpy_dtoh_async(yoke::borrowed(host_y), y, stream);
  cu::stream_synchronize(stream);

  EXPECT_EQ(host_y, std::vector<float>(n, 7.0F));
}

TEST(OpenClManual, AsksAndSetsByKey) {
  cl::Platform platform = cl::get_platform_ids().at(0);
  cl::Device device = cl::get_device_ids(platform).at(0);

  std::string name = cl::get_device_info<cl::DeviceInfo::name>(device);
  bool has_images = cl::get_device_info<cl::DeviceInfo::image_support>(device);
  yoke::InfoValue chosen_late = cl::get_device_info(device, cl::DeviceInfo::name);

  auto properties = cl::ContextProperties().set<cl::ContextProperty::platform>(platform);
  auto context = cl::create_context(properties, device);

  EXPECT_EQ(chosen_late.as<std::string>(), name);
  EXPECT_TRUE(has_images);
  EXPECT_EQ(cl::get_context_info<cl::ContextInfo::properties>(context).size(), 3U);
}

TEST(OpenClManual, MovesHostMemoryInThreeWays) {
  cl::Device device = cl::get_device_ids(cl::get_platform_ids().at(0)).at(0);
  const auto context = cl::create_context({}, device);
  const auto queue = cl::create_command_queue(context, device);
  const auto buffer = cl::create_buffer(context, {}, 3 * sizeof(int));
  const std::vector<int> first = {1};
  const std::vector<int> second = {2};
  std::vector<int> third = {3};

  yoke::Owned<cl::Event> written;
  cl::enqueue_write_buffer(queue, buffer, 0, first);                   // blocks
  cl::enqueue_write_buffer(queue, buffer, 4, yoke::borrowed(second));  // you keep it alive
  cl::enqueue_write_buffer(queue, buffer, 8, yoke::kept(std::move(third)), {}, &written);  // yoke does

  cl::Mapping mapped = cl::enqueue_map_buffer(queue, buffer, true, cl::MapFlags::read, 0, 12, written);
  std::span<int> values = mapped.as<int>();  // valid until `mapped` goes

  EXPECT_EQ(std::vector(values.begin(), values.end()), (std::vector{1, 2, 3}));
}

TEST(OpenClManual, LaunchesSaxpy) {
  const std::string source = R"(kernel void saxpy(float a, global const float* x, global float* y) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
  })";
  const std::vector<float> host_x(1000, 3.0F);
  std::vector<float> host_y(1000, 1.0F);

  cl::Device device = cl::get_device_ids(cl::get_platform_ids().at(0)).at(0);
  auto context = cl::create_context({}, device);
  auto queue = cl::create_command_queue(context, device);

  auto program = cl::create_program_with_source(context, source);
  cl::build_program(program);  // a failure's message has the log
  auto saxpy = cl::create_kernel(program, "saxpy");

  auto x = cl::create_buffer(context, cl::MemFlags::read_only, host_x);
  auto y = cl::create_buffer(context, cl::MemFlags::read_write, host_y);
  cl::set_kernel_arg(saxpy, 0, 2.0F);
  cl::set_kernel_arg(saxpy, 1, x);
  cl::set_kernel_arg(saxpy, 2, y);
  cl::enqueue_nd_range_kernel(queue, saxpy, {}, {host_y.size()});
  cl::enqueue_read_buffer(queue, y, 0, host_y);

  EXPECT_EQ(host_y, std::vector<float>(1000, 7.0F));
}

}  // namespace manual
