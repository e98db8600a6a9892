#pragma once

#include <optional>
#include <string>
#include <vector>

#include <yoke/program.hpp>

#include "commands.hpp"

namespace yoke::cli {

/// The FILE of a command. Its extension, in any case, says which backend it needs and whether it is compiled.
class KernelFile {
 public:
  /// Throws if the file cannot be read.
  explicit KernelFile(const SourceOptions& options);

  /// Nothing for a file that suits both.
  std::optional<Backend> backend() const { return backend_; }

  /// The device of --device, or else of YOKE_DEVICE or the best one, among those that suit the file.
  Device choose_device() const;

  /// Compiles or loads the file. The compiler's warnings go to stderr.
  Program load(const Device& device) const;

  /// The file's kernels as CUDA sees them, with no device. `arch` may be empty.
  std::vector<Signature> inspect_as_cuda(const std::string& arch) const;

 private:
  std::string read_bytes() const;

  std::string path_;
  std::string selector_;
  CompileOptions options_;
  std::optional<Backend> backend_;
  bool is_binary_ = false;
};

}  // namespace yoke::cli
