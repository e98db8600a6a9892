#pragma once

namespace yoke::bench {

inline constexpr const char* saxpy_source = R"(
#include <yoke/kernel.h>
KERNEL void saxpy(float a, GLOBAL const float* x, GLOBAL float* y, uint n) {
  size_t i = get_global_id(0);
  if (i < n) y[i] += a * x[i];
})";

inline constexpr const char* saxpy_cuda = R"(
extern "C" __global__ void saxpy(float a, const float* x, float* y, unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
})";

inline constexpr const char* saxpy_opencl = R"(
__kernel void saxpy(float a, __global const float* x, __global float* y, uint n) {
  size_t i = get_global_id(0);
  if (i < n) y[i] += a * x[i];
})";

}  // namespace yoke::bench
