#include "runtime/cache/disk_cache.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <utility>

#include <yoke/error.hpp>

#include "core/files.hpp"
#include "core/os.hpp"
#include "runtime/cache/private_files.hpp"

namespace yoke::detail {
namespace {

using FileClock = std::filesystem::file_time_type::clock;

constexpr std::size_t cache_key_digits = 64;
constexpr std::string_view entry_suffix = ".kernel";
constexpr std::string_view unfinished_suffix = ".partial";
constexpr std::chrono::minutes longest_entry_write{10};

struct CacheFile {
  std::filesystem::path path;
  std::string key;
  bool finished;
  std::uint64_t size_bytes;
  std::filesystem::file_time_type used;
};

// The files that yoke wrote, the most recently used first. The folder may hold others.
std::vector<CacheFile> list_cache_files(const std::string& folder) {
  std::vector<CacheFile> files;
  std::error_code error;
  for (std::filesystem::directory_iterator file(to_path(folder), error), end; !error && file != end;
       file.increment(error)) {
    const std::string name = to_utf8(file->path().filename());
    if (name.find_first_not_of("0123456789abcdef") != cache_key_digits) continue;
    const bool finished = name.substr(cache_key_digits) == entry_suffix;
    if (!finished && !name.ends_with(unfinished_suffix)) continue;
    // Another process may remove it at any moment.
    std::error_code gone;
    const std::uint64_t size_bytes = file->file_size(gone);
    const auto used = gone ? FileClock::now() : file->last_write_time(gone);
    if (!gone) files.push_back({file->path(), name.substr(0, cache_key_digits), finished, size_bytes, used});
  }
  std::sort(files.begin(), files.end(),
            [](const CacheFile& a, const CacheFile& b) { return a.used > b.used; });
  return files;
}

// The system stamps a write with a coarser clock, which would put it before an earlier use.
void mark_used(const std::string& path) {
  std::error_code ignored;
  std::filesystem::last_write_time(to_path(path), FileClock::now(), ignored);
}

// Differs between threads, processes, and the containers or machines that share a folder.
std::string writer_tag() {
  return std::to_string(os::process_id()) + "-" + std::to_string(os::thread_id()) + "-" +
         std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
}

}  // namespace

DiskCache::DiskCache(std::string folder, std::uint64_t limit_bytes)
    : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

std::string DiskCache::path_of(const std::string& key) const {
  return to_utf8(to_path(folder_) / (key + std::string(entry_suffix)));
}

std::optional<StoredProgram> DiskCache::read(const std::string& key) const {
  if (folder_.empty()) return std::nullopt;
  const std::optional<std::string> bytes = read_private_file(path_of(key), limit_bytes_);
  std::optional<StoredProgram> program = bytes ? decode_entry(*bytes) : std::nullopt;
  if (program && program->key != key) program.reset();
  return program;
}

std::optional<StoredProgram> DiskCache::find(const std::string& key) const {
  std::optional<StoredProgram> program = read(key);
  if (program) mark_used(path_of(key));
  return program;
}

std::uint64_t DiskCache::store(const StoredProgram& program) const {
  if (folder_.empty()) return 0;
  const std::string bytes = encode_entry(program);
  if (bytes.size() > limit_bytes_) return 0;
  make_private_folder(folder_);

  const std::string path = path_of(program.key);
  const std::string unfinished = path + "." + writer_tag() + std::string(unfinished_suffix);
  std::error_code error;
  if (write_new_private_file(unfinished, bytes)) {
    mark_used(unfinished);
    std::filesystem::rename(to_path(unfinished), to_path(path), error);
    if (!error) return bytes.size();
  }
  std::filesystem::remove(to_path(unfinished), error);
  return 0;
}

void DiskCache::evict() const {
  std::uint64_t total_bytes = 0;
  for (const CacheFile& file : list_cache_files(folder_)) {
    if (file.finished) total_bytes += file.size_bytes;
    if (file.finished ? total_bytes > limit_bytes_ : FileClock::now() - file.used > longest_entry_write) {
      std::error_code ignored;
      std::filesystem::remove(file.path, ignored);
    }
  }
}

std::vector<CacheEntry> DiskCache::entries() const {
  std::vector<CacheEntry> entries;
  for (const CacheFile& file : list_cache_files(folder_)) {
    const std::optional<StoredProgram> program = file.finished ? read(file.key) : std::nullopt;
    if (!program) continue;
    CacheEntry entry{to_utf8(file.path), program->source_name, program->target, {}, file.size_bytes};
    for (const KernelEntry& kernel : program->image.kernels)
      entry.kernel_names.push_back(kernel.signature.name);
    const auto used = std::chrono::system_clock::now().time_since_epoch() - (FileClock::now() - file.used);
    entry.last_used_seconds = std::chrono::duration_cast<std::chrono::seconds>(used).count();
    entries.push_back(std::move(entry));
  }
  return entries;
}

std::uint64_t DiskCache::clear() const {
  std::uint64_t removed = 0;
  std::string problem;
  for (const CacheFile& file : list_cache_files(folder_)) {
    std::error_code error;
    if (std::filesystem::remove(file.path, error) && file.finished) ++removed;
    if (error)
      problem = "cannot remove '" + to_utf8(file.path) + "' from the kernel cache: " + error.message();
  }
  if (!problem.empty()) throw Error(ErrorKind::invalid_argument, problem);
  return removed;
}

}  // namespace yoke::detail
