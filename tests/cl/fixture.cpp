#include "fixture.hpp"

#include <numeric>

namespace yoke::test {
namespace {

cl::Platform preferred_platform() {
  const std::vector<cl::Platform> platforms = cl::get_platform_ids();
  for (const cl::Platform each : platforms) {
    if (!cl::get_device_ids(each, cl::DeviceType::gpu).empty()) return each;
  }
  return platforms.at(0);
}

}  // namespace

const char* const OpenCL::source = R"(
  kernel void twice(global int* values) { values[get_global_id(0)] *= 2; }

  kernel void add(global int* values, int4 amounts) {
    values[get_global_id(0)] += amounts.x + amounts.y + amounts.z + amounts.w;
  }

  kernel void geometry(global int* out) {
    if (get_global_id(0) != get_global_offset(0) || get_global_id(1) != get_global_offset(1)) return;
    out[0] = get_work_dim(), out[1] = get_global_offset(0), out[2] = get_global_offset(1);
    out[3] = get_global_size(0), out[4] = get_global_size(1);
    out[5] = get_local_size(0), out[6] = get_local_size(1);
  }

  kernel __attribute__((reqd_work_group_size(4, 1, 1))) void reverse(global int* values, local int* scratch) {
    scratch[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = scratch[3 - get_local_id(0)];
  }

  kernel void fetch_2d(read_only image2d_t image, sampler_t sampler, float4 at, global float4* out) {
    *out = read_imagef(image, sampler, at.xy);
  }

  kernel void fetch_3d(read_only image3d_t image, sampler_t sampler, float4 at, global float4* out) {
    *out = read_imagef(image, sampler, at);
  }

  kernel void follow(global ulong* link) { *(global int*)*link += 1; }
)";

Ints counting(std::size_t count, int first) {
  Ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

::testing::AssertionResult refused(cl::Result status, std::string_view call, detail::FunctionRef<void()> f) {
  try {
    f();
  } catch (const Error& error) {
    if (error.code() == static_cast<int>(status) && error.call() == call) return holds(error.what(), {call});
    return ::testing::AssertionFailure() << error.call() << " gave " << error.code() << ": " << error.what();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

OpenCL::OpenCL()
    : platform(preferred_platform()), device(cl::get_device_ids(platform, cl::DeviceType::all).at(0)) {
  static const Owned<cl::Context> shared = cl::create_context({}, device);
  context = shared;
  queue = cl::create_command_queue(context, device, cl::CommandQueueProperties::profiling_enable);
}

OpenCL::~OpenCL() { EXPECT_EQ(cl::raw::finish(queue), cl::Result::success); }

bool OpenCL::on_nvidia() const {
  return cl::get_platform_info<cl::PlatformInfo::vendor>(platform).starts_with("NVIDIA");
}

cl::Program OpenCL::program() const {
  static const Owned<cl::Program> shared = [&] {
    Owned<cl::Program> built = cl::create_program_with_source(context, source);
    cl::build_program(built, {}, "-cl-kernel-arg-info");
    return built;
  }();
  return shared;
}

Ints OpenCL::contents(cl::Mem buffer) const {
  Ints values(cl::get_mem_object_info<cl::MemInfo::size>(buffer) / sizeof(int));
  cl::enqueue_read_buffer(queue, buffer, 0, values);
  return values;
}

Ints OpenCL::apply(cl::Kernel in_place, const Ints& values) const {
  const Owned<cl::Mem> buffer = buffer_of(values);
  cl::set_kernel_arg(in_place, 0, buffer);
  cl::enqueue_nd_range_kernel(queue, in_place, {}, values.size());
  return contents(buffer);
}

}  // namespace yoke::test
