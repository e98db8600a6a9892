#include "runtime/cache/private_files.hpp"

#include <cstdio>
#include <filesystem>
#include <memory>

#include "core/files.hpp"
#include "core/os.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace yoke::detail {
namespace {

#ifdef _WIN32

// The user's profile is private already, and what is made inside it inherits that.
void make_last_folder(const std::filesystem::path& path) {
  std::error_code ignored;
  std::filesystem::create_directory(path, ignored);
}

std::FILE* open_private_file(const std::string& path, std::uint64_t& size_bytes) {
  std::error_code error;
  size_bytes = std::filesystem::file_size(to_path(path), error);
  return error ? nullptr : os::open_file(path, "rb");
}

std::FILE* create_private_file(const std::string& path, std::uint64_t /*size_bytes*/) {
  std::error_code error;
  return std::filesystem::exists(to_path(path), error) ? nullptr : os::open_file(path, "wb");
}

#else

void make_last_folder(const std::filesystem::path& path) { ::mkdir(path.c_str(), S_IRWXU); }

std::FILE* stream_or_close(int descriptor, bool usable, const char* mode) {
  std::FILE* file = usable ? ::fdopen(descriptor, mode) : nullptr;
  if (file == nullptr && descriptor >= 0) ::close(descriptor);
  return file;
}

std::FILE* open_private_file(const std::string& path, std::uint64_t& size_bytes) {
  // A pipe under an entry's name must not block.
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  struct stat status {};
  const bool trusted = descriptor >= 0 && ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                       status.st_uid == ::geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
  size_bytes = static_cast<std::uint64_t>(status.st_size);
  return stream_or_close(descriptor, trusted, "rb");
}

std::FILE* create_private_file(const std::string& path, std::uint64_t size_bytes) {
  // Writing past this limit would end the process with a signal.
  rlimit limit{};
  if (::getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < size_bytes) return nullptr;
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  return stream_or_close(descriptor, descriptor >= 0, "wb");
}

#endif

}  // namespace

std::string user_cache_folder() {
  if (os::is_windows) return os::environment("LOCALAPPDATA");
  if (std::string folder = os::environment("XDG_CACHE_HOME"); folder.starts_with('/')) return folder;
  const std::string home = os::environment("HOME");
  return home.starts_with('/') ? home + "/.cache" : "";
}

void make_private_folder(const std::string& path) {
  std::filesystem::path folder = to_path(path);
  if (!folder.has_filename()) folder = folder.parent_path();
  std::error_code ignored;
  std::filesystem::create_directories(folder.parent_path(), ignored);
  make_last_folder(folder);
}

std::optional<std::string> read_private_file(const std::string& path, std::uint64_t max_bytes) {
  std::uint64_t size_bytes = 0;
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(open_private_file(path, size_bytes), close);
  if (!file || size_bytes > max_bytes) return std::nullopt;
  std::string bytes(size_bytes, '\0');
  if (std::fread(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) return std::nullopt;
  return bytes;
}

bool write_new_private_file(const std::string& path, std::string_view bytes) {
  std::FILE* file = create_private_file(path, bytes.size());
  if (file == nullptr) return false;
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return std::fclose(file) == 0 && written;
}

}  // namespace yoke::detail
