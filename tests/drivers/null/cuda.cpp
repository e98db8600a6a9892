// A CUDA driver that does nothing, so that a benchmark measures only its caller. It gives the answers that
// a program needs to reach a launch. The functions that answer nothing are in cuda_silent.cpp.

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "drivers/cuda_attributes.hpp"

namespace {

constexpr std::size_t memory_bytes = std::size_t{16} << 30;

__attribute__((tls_model("initial-exec"))) thread_local std::array<CUcontext, 8> contexts{};
__attribute__((tls_model("initial-exec"))) thread_local std::size_t depth = 0;

template <class T, class Value>
CUresult answer(T* target, Value value) {
  if (target != nullptr) *target = static_cast<T>(value);
  return CUDA_SUCCESS;
}

std::uintptr_t reserve(std::size_t bytes) {
  static std::atomic<std::uintptr_t> next{std::uintptr_t{1} << 52};
  return next.fetch_add((bytes / 512 + 1) * 512);
}

template <class Handle>
CUresult make(Handle* handle) {
  return answer(handle, reinterpret_cast<Handle>(reserve(0)));
}

CUcontext the_context() { return reinterpret_cast<CUcontext>(std::uintptr_t{0x1000}); }

}  // namespace

CUresult cuDriverGetVersion(int* version) { return answer(version, CUDA_VERSION); }
CUresult cuDeviceGetCount(int* count) { return answer(count, 1); }
CUresult cuDeviceGet(CUdevice* device, int) { return answer(device, 0); }
CUresult cuDeviceTotalMem_v2(size_t* bytes, CUdevice) { return answer(bytes, memory_bytes); }
CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice) { return answer(uuid, CUuuid{}); }
CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice) { return answer(uuid, CUuuid{}); }

CUresult cuDeviceGetName(char* name, int size, CUdevice) {
  std::snprintf(name, static_cast<std::size_t>(size), "Null CUDA device");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  return answer(value, yoke::test::device_attribute(attribute));
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice) { return answer(context, the_context()); }
CUresult cuCtxGetCurrent(CUcontext* context) { return answer(context, contexts[depth]); }
CUresult cuCtxSetCurrent(CUcontext context) { return answer(&contexts[depth], context); }
CUresult cuCtxGetDevice(CUdevice* device) { return answer(device, 0); }
CUresult cuCtxGetFlags(unsigned* flags) { return answer(flags, 0); }

CUresult cuCtxPushCurrent_v2(CUcontext context) {
  return depth + 1 < contexts.size() ? answer(&contexts[++depth], context) : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuCtxPopCurrent_v2(CUcontext* context) {
  return depth > 0 ? answer(context, contexts[depth--]) : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  answer(least, 0);
  return answer(greatest, 0);
}

CUresult cuMemGetInfo_v2(size_t* free_bytes, size_t* total_bytes) {
  answer(free_bytes, memory_bytes);
  return answer(total_bytes, memory_bytes);
}

CUresult cuMemAlloc_v2(CUdeviceptr* address, size_t bytes) { return answer(address, reserve(bytes)); }
CUresult cuMemAllocAsync(CUdeviceptr* address, size_t bytes, CUstream) {
  return answer(address, reserve(bytes));
}
CUresult cuMemAllocHost_v2(void** pointer, size_t bytes) { return answer(pointer, std::malloc(bytes)); }
CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned) {
  return answer(pointer, std::malloc(bytes));
}

CUresult cuMemFreeHost(void* pointer) {
  std::free(pointer);
  return CUDA_SUCCESS;
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr* address, void* pointer, unsigned) {
  return answer(address, reinterpret_cast<std::uintptr_t>(pointer));
}

CUresult cuStreamCreate(CUstream* stream, unsigned) { return make(stream); }
CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned, int) { return make(stream); }
CUresult cuStreamGetCtx(CUstream, CUcontext* context) { return answer(context, the_context()); }
CUresult cuEventCreate(CUevent* event, unsigned) { return make(event); }
CUresult cuEventElapsedTime(float* milliseconds, CUevent, CUevent) { return answer(milliseconds, 0); }

CUresult cuStreamIsCapturing(CUstream, CUstreamCaptureStatus* status) {
  return answer(status, CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuLaunchHostFunc(CUstream, CUhostFn function, void* data) {
  function(data);
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule* module, const void*) { return make(module); }
CUresult cuModuleLoadDataEx(CUmodule* module, const void*, unsigned, CUjit_option*, void**) {
  return make(module);
}
CUresult cuModuleGetFunction(CUfunction* function, CUmodule, const char*) { return make(function); }

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction) {
  if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) return answer(value, 48 * 1024);
  return answer(value, attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0);
}

CUresult cuOccupancyMaxPotentialBlockSize(int* blocks, int* threads, CUfunction, CUoccupancyB2DSize, size_t,
                                          int) {
  answer(blocks, 16);
  return answer(threads, 1024);
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction, int, size_t) {
  return answer(blocks, 2);
}
