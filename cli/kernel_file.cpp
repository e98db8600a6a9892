#include "kernel_file.hpp"

#include <cerrno>
#include <fstream>
#include <iterator>

#include <fmt/core.h>

#include <yoke/error.hpp>

#include "output.hpp"
#include "usage_error.hpp"
#include "utf8_path.hpp"

namespace yoke::cli {
namespace {

constexpr FileKind file_kinds[]{
    {.extension = ".cu",
     .backend = Backend::cuda,
     .device = "a CUDA",
     .language = "CUDA C++",
     .needs_no_device = true},
    {.extension = ".ptx", .backend = Backend::cuda, .device = "a CUDA", .needs_no_device = true},
    {.extension = ".cubin", .backend = Backend::cuda, .device = "a CUDA", .needs_no_device = true},
    {.extension = ".fatbin", .backend = Backend::cuda, .device = "a CUDA", .needs_no_device = true},
    {.extension = ".cl",
     .backend = Backend::opencl,
     .device = "an OpenCL",
     .language = "OpenCL C",
     .runs_exactly = true},
};

FileKind kind_of(const std::string& path) {
  const std::string name = lower_case(path);
  for (const FileKind& kind : file_kinds) {
    if (name.ends_with(kind.extension)) return kind;
  }
  return {};
}

}  // namespace

void print_warnings(const std::string& log) {
  if (log.find("warning") != std::string::npos) fmt::print(stderr, "{}\n", indent(log, ""));
}

KernelFile::KernelFile(const SourceOptions& options)
    : path_(options.file),
      selector_(options.device),
      options_{.defines = options.defines,
               .include_dirs = options.include_dirs,
               .flags = options.flags,
               .instantiate = options.instantiate},
      kind_(kind_of(path_)) {
  const bool is_bundle = lower_case(path_).ends_with(".ykb");
  if (is_bundle && !(options.defines.empty() && options.include_dirs.empty())) {
    throw UsageError("-D and -I are for source, but " + path_ + " is compiled already");
  }

  if ((is_bundle || kind_.is_binary()) && !(options.flags.empty() && options.instantiate.empty())) {
    throw UsageError("--flag and --instantiate are for source, but " + path_ + " is compiled already");
  }

  std::error_code error;
  if (std::filesystem::is_directory(utf8_path(path_), error)) {
    error = std::make_error_code(std::errc::is_a_directory);
  }
  if (error) throw std::runtime_error(fmt::format("cannot read {}: {}", path_, error.message()));
  if (is_bundle) read_bundle();
}

void KernelFile::read_bundle() {
  bundle_bytes_ = read_bytes();
  try {
    bundle_ = inspect_bundle(bundle_bytes_);
  } catch (const Error& error) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", path_, error.what()));
  }
  kind_ = kind_of(bundle_->name);
  if (bundle_->backends.size() != 1) return;
  for (const FileKind& kind : file_kinds) {
    if (kind.backend != bundle_->backends.front()) continue;
    kind_.backend = kind.backend;
    kind_.device = kind.device;
  }
}

Device KernelFile::choose_device() const {
  if (!kind_.backend) return select_device(selector_);
  try {
    return select_device_of(*kind_.backend, selector_);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::invalid_argument) throw;
    throw UsageError(
        fmt::format("{} needs {} device, and --device {} selects none", path_, kind_.device, selector_));
  }
}

Program KernelFile::load(const Device& device) const {
  if (bundle_) return load_binary(device, bundle_bytes_);
  Program program =
      kind_.is_binary() ? load_binary(device, read_bytes()) : compile_file(device, path_, options_);
  print_warnings(program.log());
  return program;
}

std::vector<Signature> KernelFile::inspect_as_cuda(const std::string& arch) const {
  if (bundle_) return inspect_bundle(bundle_bytes_, arch).kernels;
  if (kind_.is_binary()) return inspect_binary(read_bytes());
  CompileOptions options = options_;
  if (!arch.empty()) options.flags.push_back("-arch=" + arch);
  return inspect_file(path_, options);
}

std::vector<std::string> KernelFile::templates() const {
  if (bundle_) return bundle_->templates;
  return kind_.is_binary() ? std::vector<std::string>() : inspect_file_templates(path_, options_);
}

std::string KernelFile::read_bytes() const {
  std::ifstream file(utf8_path(path_), std::ios::binary);
  if (!file)
    throw std::runtime_error(
        fmt::format("cannot read {}: {}", path_, std::generic_category().message(errno)));
  return {std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>()};
}

}  // namespace yoke::cli
