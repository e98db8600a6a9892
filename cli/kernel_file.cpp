#include "kernel_file.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include <fmt/core.h>

#include <yoke/error.hpp>

#include "output.hpp"
#include "usage_error.hpp"
#include "utf8_path.hpp"

namespace yoke::cli {
namespace {

// One GPU can be both a CUDA and an OpenCL device, so "gpu" or a name may select either.
std::optional<Device> select_in(Backend backend, const std::string& selector) {
  const std::string wanted = lower_case(selector);
  const std::string other = to_string(backend == Backend::cuda ? Backend::opencl : Backend::cuda);
  if (wanted == other || wanted.starts_with(other + ":")) return std::nullopt;
  for (const Device& device : devices(backend)) {
    const bool named = lower_case(device.name()).find(wanted) != std::string::npos;
    const bool by_kind = wanted == "cpu" || wanted == "gpu";
    if (by_kind ? wanted == to_string(device.properties().kind) : named) return device;
  }
  const Device device = select_device(selector);
  return device.backend() == backend ? std::optional(device) : std::nullopt;
}

}  // namespace

KernelFile::KernelFile(const SourceOptions& options)
    : path_(options.file),
      selector_(options.device),
      options_{.defines = options.defines, .include_dirs = options.include_dirs} {
  const std::string name = lower_case(path_);
  is_binary_ = name.ends_with(".ptx") || name.ends_with(".cubin") || name.ends_with(".fatbin");
  if (is_binary_ || name.ends_with(".cu")) backend_ = Backend::cuda;
  if (name.ends_with(".cl")) backend_ = Backend::opencl;

  std::error_code error;
  if (std::filesystem::is_directory(utf8_path(path_), error)) {
    error = std::make_error_code(std::errc::is_a_directory);
  }
  if (error) throw std::runtime_error(fmt::format("cannot read {}: {}", path_, error.message()));
}

Device KernelFile::choose_device() const {
  if (!backend_) return select_device(selector_);
  if (!selector_.empty()) {
    if (const auto device = select_in(*backend_, selector_)) return *device;
    throw UsageError(fmt::format("{} needs {} device, and --device {} selects none", path_,
                                 backend_ == Backend::cuda ? "a CUDA" : "an OpenCL", selector_));
  }
  if (const char* const preferred = std::getenv("YOKE_DEVICE"); preferred != nullptr && *preferred != '\0') {
    if (const auto device = select_in(*backend_, preferred)) return *device;
  }
  return select_device(to_string(*backend_));
}

Program KernelFile::load(const Device& device) const {
  Program program = is_binary_ ? load_binary(device, read_bytes()) : compile_file(device, path_, options_);
  if (program.log().find("warning") != std::string::npos)
    fmt::print(stderr, "{}\n", indent(program.log(), ""));
  return program;
}

std::vector<Signature> KernelFile::inspect_as_cuda(const std::string& arch) const {
  if (is_binary_) return inspect_binary(read_bytes());
  CompileOptions options = options_;
  if (!arch.empty()) options.flags.push_back("-arch=" + arch);
  return inspect_file(path_, options);
}

std::string KernelFile::read_bytes() const {
  std::ifstream file(utf8_path(path_), std::ios::binary);
  if (!file)
    throw std::runtime_error(
        fmt::format("cannot read {}: {}", path_, std::generic_category().message(errno)));
  return {std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>()};
}

}  // namespace yoke::cli
