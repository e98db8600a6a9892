// Makes a newer CUDA driver look like 11.8: it exports only the symbols that 11.8's cuda.h declares.
// YOKE_SHIM_TARGET names the driver underneath; by default it is the system's.

#include <dlfcn.h>

#include <cstdlib>
#include <string_view>

namespace {

using Function = int();

int report_version(int* version) {
  if (version == nullptr) return 1;
  *version = 11080;
  return 0;
}

void* load_target() {
  const char* path = std::getenv("YOKE_SHIM_TARGET");
  return dlopen(path != nullptr ? path : "libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
}

void* const target = load_target();

void* resolve(const char* symbol) {
  if (std::string_view(symbol) == "cuDriverGetVersion") return reinterpret_cast<void*>(report_version);
  return target != nullptr ? dlsym(target, symbol) : nullptr;
}

}  // namespace

// An indirect function: looking the name up gives the real driver's own address, whatever its signature.
#define YOKE_FORWARD(name)                                                        \
  Function* find_##name() { return reinterpret_cast<Function*>(resolve(#name)); } \
  __attribute__((visibility("default"), ifunc("find_" #name))) int name();

extern "C" {
#include "cuda_11_8_symbols.inc"
}
