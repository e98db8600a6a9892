#include "drivers/control.hpp"

#include <cstdlib>

#include "drivers/dynamic.hpp"

namespace yoke::test {
namespace {

template <class Control>
Control* find_control(const char* variable, const char* symbol) {
  const char* path = std::getenv(variable);
  if (path == nullptr || *path == '\0') return nullptr;
  auto* get = reinterpret_cast<Control* (*)()>(find_symbol(open_library(path), symbol));
  return get != nullptr ? get() : nullptr;
}

}  // namespace

FakeCudaControl* fake_cuda() {
  return find_control<FakeCudaControl>("YOKE_CUDA_LIBRARY", "fake_cuda_control");
}

DriverControl* opencl_shim() {
  return find_control<DriverControl>("YOKE_OPENCL_LIBRARY", "opencl_shim_control");
}

}  // namespace yoke::test
