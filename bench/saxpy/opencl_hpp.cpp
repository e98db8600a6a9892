// One of three programs that do the same, and whose compile times are compared.

#include <cstdio>
#include <vector>

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

#include "../saxpy.hpp"

int main() try {
  const unsigned n = 1024;
  const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
  cl::CommandQueue queue(context);
  const cl::Program program(context, yoke::bench::saxpy_opencl, true);
  cl::KernelFunctor<float, cl::Buffer, cl::Buffer, unsigned> saxpy(program, "saxpy");
  std::vector<float> host_x(n, 1);
  std::vector<float> host_y(n, 2);
  const cl::Buffer x(queue, host_x.begin(), host_x.end(), true);
  const cl::Buffer y(queue, host_y.begin(), host_y.end(), false);
  saxpy(cl::EnqueueArgs(queue, cl::NDRange(n)), 2.0F, x, y, n);
  cl::copy(queue, y, host_y.begin(), host_y.end());
  std::printf("%g\n", host_y.front());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
