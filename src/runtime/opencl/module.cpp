#include "runtime/opencl/module.hpp"

#include <utility>

#include <yoke/cl.hpp>
#include <yoke/error.hpp>

namespace yoke::detail::opencl {

Module::Module(Device& device, Owned<cl::Program> program) : device_(device), program_(std::move(program)) {}

backend::Kernel* Module::load_kernel(const KernelEntry& entry) {
  return &kernels_.emplace_back(device_, program_.get(), entry.symbol,
                                cl::create_kernel(program_, entry.symbol));
}

backend::Global Module::global(const std::string& symbol) {
  throw Error(ErrorKind::unavailable, "OpenCL gives the host no way to a program's global '" + symbol +
                                          "'. Pass a buffer to the kernel");
}

std::string Module::binary() {
  // A borrowed context may have other devices, for which nothing was built.
  for (const std::vector<std::byte>& binary : cl::get_program_info<cl::ProgramInfo::binaries>(program_)) {
    if (!binary.empty()) return std::string(BinaryBytes(binary).bytes);
  }
  return {};
}

}  // namespace yoke::detail::opencl
