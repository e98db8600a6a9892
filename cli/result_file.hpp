#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <span>
#include <string>

namespace yoke::cli {

/// A file that is written under a temporary name and takes its own only in `commit`. Until then an earlier
/// file of that name stays whole, and destruction leaves nothing behind. A symbolic link is followed; a pipe
/// or a device is written directly. Every error is a std::runtime_error that names the file.
class ResultFile {
 public:
  /// `path` is UTF-8.
  explicit ResultFile(std::string path);
  ResultFile(const ResultFile&) = delete;
  ResultFile& operator=(const ResultFile&) = delete;
  ~ResultFile();

  /// Throws what the constructor would, so that a long run does not end in an error that was foreseeable.
  /// Returns the file that would be replaced, or an empty path for a pipe or a device.
  static std::filesystem::path check(const std::string& path);

  void write(std::span<const std::byte> bytes);

  /// Puts all that was written on the disk. After this only the rename can fail.
  void close();

  void commit();

 private:
  [[noreturn]] void fail(std::error_code why) const;
  [[noreturn]] void fail_with_errno() const;

  std::string path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::FILE* file_ = nullptr;
};

}  // namespace yoke::cli
