// Below the runtime lie the typed bindings: OpenCL's own calls, with results returned and handles owned.
#include <cstdio>
#include <yoke/cl.hpp>

namespace cl = yoke::cl;

const char* const source = "kernel void twice(global int* values) { values[get_global_id(0)] *= 2; }";

void run_on(cl::Device device) {
  yoke::Owned<cl::Context> context = cl::create_context({}, device);
  yoke::Owned<cl::CommandQueue> queue = cl::create_command_queue(context, device);
  yoke::Owned<cl::Program> program = cl::create_program_with_source(context, {source});
  cl::build_program(program);
  yoke::Owned<cl::Kernel> twice = cl::create_kernel(program, "twice");

  // A range stands for a pointer and a length.
  std::vector<int> values{1, 2, 3};
  yoke::Owned<cl::Mem> buffer = cl::create_buffer(context, cl::MemFlags::read_write, values);
  cl::set_kernel_arg(twice, 0, buffer);
  cl::enqueue_nd_range_kernel(queue, twice, {}, {values.size()});
  cl::enqueue_read_buffer(queue, buffer, 0, values);

  const std::string name = cl::get_device_info<cl::DeviceInfo::name>(device);
  std::printf("%d %d %d on %s\n", values[0], values[1], values[2], name.c_str());
}

int main() try {
  for (cl::Platform platform : cl::get_platform_ids()) {
    for (cl::Device device : cl::get_device_ids(platform, cl::DeviceType::all)) run_on(device);
  }
} catch (const yoke::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
