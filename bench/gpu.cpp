#include "gpu.hpp"

#include <dlfcn.h>

#include <array>
#include <cstring>
#include <stdexcept>
#include <string>

#include "saxpy.hpp"

namespace yoke::bench {

void* driver_symbol(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* symbol = driver != nullptr ? dlsym(driver, name) : nullptr;
  if (symbol == nullptr) throw Error(ErrorKind::unavailable, std::string("libcuda.so.1 has no ") + name);
  return symbol;
}

void throw_status(const char* function, CUresult status) {
  throw std::runtime_error(std::string(function) + " gave " + std::to_string(status));
}

Gpu::Gpu()
    : program(compile(device, saxpy_cuda)),
      saxpy(program.kernel("saxpy")),
      source(gib),
      result(gib),
      plain_result(gib) {
  CUcontext context = nullptr;
  CUmodule module = nullptr;
  PLAIN(cuDevicePrimaryCtxRetain, &context, 0);
  PLAIN(cuCtxSetCurrent, context);
  PLAIN(cuStreamCreate, &plain_stream, CU_STREAM_NON_BLOCKING);
  PLAIN(cuMemAlloc, &plain_memory, gib);
  PLAIN(cuMemHostAlloc, &pinned, gib, 0);
  PLAIN(cuModuleLoadData, &module, program.binary().data());
  PLAIN(cuModuleGetFunction, &plain_kernel, module, "saxpy");
  for (std::size_t at = 0; at < gib; at += sizeof(std::uint64_t)) {
    const std::uint64_t word = (at + 1) * 0x9e3779b97f4a7c15;
    std::memcpy(&source[at], &word, sizeof word);
  }
}

Gpu& Gpu::get() {
  static Gpu gpu;
  return gpu;
}

void Gpu::plain_sync() const { PLAIN(cuStreamSynchronize, plain_stream); }

void Gpu::plain_saxpy(CUdeviceptr x, CUdeviceptr y, unsigned count) const {
  float a = 1;
  std::array<void*, 4> arguments{&a, &x, &y, &count};
  PLAIN(cuLaunchKernel, plain_kernel, (count + 255) / 256, 1, 1, 256, 1, 1, 0, plain_stream, arguments.data(),
        nullptr);
}

std::span<const std::uint8_t> Gpu::read_back(std::size_t bytes) {
  queue.sync();
  PLAIN(cuMemcpyDtoH, plain_result.data(), address_of(memory), bytes);
  return std::span(plain_result).first(bytes);
}

}  // namespace yoke::bench
