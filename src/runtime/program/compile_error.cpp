#include "runtime/program/compile_error.hpp"

#include "runtime/source/declarations.hpp"
#include "runtime/source/text.hpp"

namespace yoke::detail {
namespace {

std::string language_advice(const Source& source, Backend backend) {
  if (source.uses_kernel_header) return {};
  const std::string code = blank_comments(source.files.front().text);
  if (has_word(code, "KERNEL")) return "\nKERNEL needs #include <yoke/kernel.h>.";
  if (backend == Backend::opencl && has_word(code, "__global__")) {
    return "\nThis looks like CUDA C++, but the device compiles OpenCL C. Choose a CUDA device.";
  }
  if (backend == Backend::cuda && (has_word(code, "__kernel") || has_word(code, "get_global_id"))) {
    return "\nThis looks like OpenCL C, but NVRTC compiles CUDA C++. Choose an OpenCL device.";
  }
  return {};
}

}  // namespace

void throw_compile_error(const Source& source, Backend backend, std::string_view log, const Error& cause) {
  const std::string flags = source.flags.empty() ? "" : " with the flags " + join(source.flags, " ");
  throw Error(cause.kind(),
              source.name() + " does not compile" + flags + " (" + cause.call() + "):\n" +
                  std::string(trim(log).empty() ? cause.what() : trim(log)) +
                  language_advice(source, backend),
              cause.code(), cause.call());
}

}  // namespace yoke::detail
