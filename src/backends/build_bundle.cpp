// Builds a bundle. It is the one place that knows which backends get code and which get source.

#include <algorithm>
#include <set>
#include <utility>

#include <yoke/bundle.hpp>
#include <yoke/detail/bundling.hpp>
#include <yoke/error.hpp>

#include "backends/build_bundle.hpp"
#include "backends/cuda/bundle_code.hpp"
#include "backends/cuda/entry.hpp"
#include "backends/opencl/entry.hpp"
#include "core/text.hpp"
#include "runtime/device/access.hpp"
#include "runtime/device/device_state.hpp"
#include "runtime/program/image_uses.hpp"
#include "runtime/program/program_state.hpp"
#include "runtime/source/system_headers.hpp"

namespace yoke {
namespace detail {
namespace {

void refuse_contradictions(const BundleOptions& options) {
  if (!options.opencl_only) return;
  const char* problem = options.nvcc                     ? "is not compiled by nvcc"
                        : !options.architectures.empty() ? "has no CUDA architectures"
                        : !options.keep_source           ? "would be empty without its source"
                                                         : nullptr;
  if (problem != nullptr)
    throw Error(ErrorKind::invalid_argument, std::string("a bundle for OpenCL only ") + problem);
}

cuda::CrossCompiler find_cuda_compiler(bool nvcc) try {
  return cuda::CrossCompiler(nvcc);
} catch (const Error& error) {
  if (nvcc || error.kind() != ErrorKind::unavailable) throw;
  throw Error(error.kind(),
              std::string(error.what()) +
                  "\nA bundle for OpenCL alone needs no NVRTC: give OPENCL_ONLY, or --opencl-only.",
              error.code(), error.call());
}

// A compiler writes file names into its code, so it gets the names that do not depend on this machine. Its
// messages get the paths back, which an editor can follow.
class BundleBuild {
 public:
  BundleBuild(const BundleOptions& options, const Language& language, Source source)
      : options_(options), language_(language), source_(std::move(source)) {
    const std::vector<std::string> names = placeless_names(source_);
    for (std::size_t i = 0; i < names.size(); ++i)
      paths_[names[i]] = std::exchange(source_.files[i].name, names[i]);
    bundle_.name = source_.name();
  }

  void add_cuda_code() {
    std::vector<std::string> opencl_flags;
    std::erase_if(source_.flags, [&](const std::string& flag) {
      return flag.starts_with("-cl-") && (opencl_flags.push_back(flag), true);
    });
    cuda::CrossCompiler compiler = find_cuda_compiler(options_.nvcc);
    for (const cuda::Architecture& architecture : compiler.choose(options_.architectures)) {
      add_code([&](const Source& form) {
        return compiler.compile(form, options_.options.instantiate, architecture);
      });
    }
    files_ = compiler.files_read();
    bundle_.templates = kernel_templates(source_);
    if (!options_.keep_source) return;
    // What needs nvcc is of no use to NVRTC, nor to OpenCL unless it is written for both.
    if (!options_.nvcc) add_recipe({cuda::table_entry.name, source_.flags, options_.options.instantiate});
    if (!options_.nvcc || source_.uses_kernel_header) add_recipe({opencl::table_entry.name, opencl_flags});
  }

  void add_opencl_signatures(const backend::Compiler& compiler) {
    add_code([&](const Source& form) {
      ProgramImage image = compiler.build(form, options_.options.instantiate).image;
      note_image_uses(form, image.kernels);
      return BundleCode{{opencl::table_entry.name},
                        {.kernels = std::move(image.kernels), .log = std::move(image.log)}};
    });
    add_recipe({opencl::table_entry.name, source_.flags});
  }

  BundleReport finish() && {
    // Warnings quote the source.
    if (bundle_.recipes.empty()) {
      for (BundleCode& code : bundle_.codes) code.image.log.clear();
    }
    const auto stamps = stamp_system_headers(source_, language_);
    for (const SourceFile& file : source_.files) {
      if (file.origin) files_.insert(file.origin->path);
    }
    for (const FileStamp& stamp : stamps.value_or(std::vector<FileStamp>())) {
      if (!stamp.state.empty()) files_.insert(resolved_path(stamp.path));
    }
    return {encode_bundle(bundle_),
            with_paths(join(logs_, "\n")),
            {files_.begin(), files_.end()},
            source_.complete && !read_other_files_};
  }

 private:
  void add_code(FunctionRef<BundleCode(const Source&)> compile) {
    try {
      BundleCode code = compile_with_second_try(source_, [&](const Source& form) {
        read_other_files_ |= form.on_disk;
        return compile(form);
      });
      const std::string& log = code.image.log;
      if (!log.empty() && std::find(logs_.begin(), logs_.end(), log) == logs_.end()) logs_.push_back(log);
      sort_kernels(code.image.kernels);
      if (std::none_of(bundle_.codes.begin(), bundle_.codes.end(),
                       [&](const BundleCode& other) { return other.target == code.target; })) {
        bundle_.codes.push_back(std::move(code));
      }
    } catch (const Error& error) {
      throw Error(error.kind(), with_paths(error.what()), error.code(), error.call());
    }
  }

  void add_recipe(BundleRecipe recipe) {
    std::optional<StoredSource> stored = read_other_files_ ? std::nullopt : store_source(source_);
    if (!stored) {
      throw Error(
          ErrorKind::invalid_argument,
          with_paths(source_.name()) +
              " cannot be stored in a bundle, since the compiler may read files that yoke cannot foresee: "
              "a macro computes an include's name or holds __has_include, or a flag names files. Spell "
              "those includes out, or leave the source out of the bundle");
    }
    bundle_.source = std::move(*stored);
    bundle_.recipes.push_back(std::move(recipe));
  }

  // A message starts with its file's name, and then has a line in parentheses or after a colon.
  std::string with_paths(std::string_view text) const {
    std::vector<std::string> lines = split(text, "\n");
    for (std::string& line : lines) {
      for (const auto& [name, path] : paths_) {
        if (!line.starts_with(name)) continue;
        const std::string_view rest = std::string_view(line).substr(name.size());
        if (!rest.empty() && rest[0] != '(' && rest[0] != ':' && !rest.starts_with(" does not ")) continue;
        line.replace(0, name.size(), path);
        break;
      }
    }
    return join(lines, "\n");
  }

  const BundleOptions& options_;
  const Language& language_;
  Source source_;
  std::map<std::string, std::string> paths_;
  Bundle bundle_;
  std::vector<std::string> logs_;
  std::set<std::string> files_;
  bool read_other_files_ = false;
};

}  // namespace

BundleReport build_bundle_from(FunctionRef<Source(const Language&)> load, const BundleOptions& options) {
  refuse_contradictions(options);
  if (options.opencl_only) {
    const Device device = select_device_of(Backend::opencl);
    const backend::Compiler& compiler = compiler_of(*Access::state(device));
    BundleBuild build(options, compiler.language(), load(compiler.language()));
    build.add_opencl_signatures(compiler);
    return std::move(build).finish();
  }
  const cuda::Language for_nvrtc;
  const cuda::NvccLanguage for_nvcc;
  const Language& language = options.nvcc ? for_nvcc : for_nvrtc;
  BundleBuild build(options, language, load(language));
  build.add_cuda_code();
  return std::move(build).finish();
}

BundleReport build_bundle_report(const Path& path, const BundleOptions& options) {
  return build_bundle_from(
      [&](const Language& language) { return load_source_file(path.utf8(), options.options, language); },
      options);
}

}  // namespace detail

std::vector<std::byte> build_bundle(const Path& path, const BundleOptions& options) {
  return detail::build_bundle_report(path, options).bytes;
}

}  // namespace yoke
