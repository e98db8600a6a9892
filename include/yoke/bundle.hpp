#pragma once

/// @file
/// A bundle is one file with a program's signatures, its CUDA code for several architectures, and its source.
/// It needs no GPU to build, `load_binary` needs no NVRTC to load it, and it checks launches as its source
/// does.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <yoke/device.hpp>
#include <yoke/export.hpp>
#include <yoke/path.hpp>
#include <yoke/program.hpp>
#include <yoke/signature.hpp>

namespace yoke {

/// What `build_bundle` compiles, and what it stores.
struct BundleOptions {
  /// "sm_80" and "sm_90a" are cubins, and "compute_75" is PTX. With none, there is a cubin for each family
  /// that the compiler knows, and PTX for the oldest.
  std::vector<std::string> architectures{};
  /// Flags that start with "-cl-" are for OpenCL. Defines and include folders are for both backends, also as
  /// flags. The other flags, and the instances, are for CUDA.
  CompileOptions options{};
  /// Compiles with nvcc, so that the file may hold host code too. That code is ignored.
  bool nvcc = false;
  /// Holds no CUDA code, and reads the signatures with an OpenCL driver. All the flags are then OpenCL's.
  bool opencl_only = false;
  /// Without its source, a bundle runs only on CUDA, and only where its code fits. With `nvcc`, only a
  /// source that includes <yoke/kernel.h> is kept, for OpenCL.
  bool keep_source = true;
};

/// Compiles a kernel file into a bundle. The same files, options and compiler give the same bytes in any
/// folder. Throws `compile` with the compiler's log, `unavailable` if there is no compiler, or
/// `invalid_argument` for a file or an option that cannot be used.
[[nodiscard]] YOKE_API std::vector<std::byte> build_bundle(const Path& path,
                                                           const BundleOptions& options = {});

/// What a bundle holds.
struct BundleInfo {
  /// The name of its main source file, with no folder.
  std::string name;
  /// The backends for which it has code or source.
  std::vector<Backend> backends;
  /// The architectures for which it has code: "sm_80", "compute_75".
  std::vector<std::string> architectures;
  /// Whether it can be compiled again, for OpenCL or for a GPU that none of its code fits.
  bool has_source = false;
  /// Sorted by name.
  std::vector<Signature> kernels;
  /// As `inspect_file_templates` gives them.
  std::vector<std::string> templates;
  /// The compiler's warnings. They quote the source, so `build_bundle` keeps them only with that.
  std::string log;
};

/// Reads a bundle with no library at all. The kernels and the log are those of `architecture`, by default the
/// first. Throws `compile` if it is truncated, damaged or of a later format, or `invalid_argument` if it has
/// no such architecture.
[[nodiscard]] YOKE_API BundleInfo inspect_bundle(detail::BinaryBytes bytes,
                                                 std::string_view architecture = {});

}  // namespace yoke
