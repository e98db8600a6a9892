#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <yoke/cache.hpp>

#include "runtime/cache/entry.hpp"

namespace yoke::detail {

/// A folder with one file for each program, which any number of processes may share. A file appears only
/// whole, by a rename, so there are no locks. Whatever goes wrong is a miss.
class DiskCache {
 public:
  static constexpr std::uint64_t default_limit_bytes = std::uint64_t{1} << 30;

  /// With no folder it holds nothing.
  explicit DiskCache(std::string folder, std::uint64_t limit_bytes = default_limit_bytes);

  /// Also marks the entry as used.
  [[nodiscard]] std::optional<StoredProgram> find(const std::string& key) const;
  /// Returns the bytes written.
  std::uint64_t store(const StoredProgram& program) const;
  /// Removes the least recently used entries above the limit, and the leftovers of writers that died.
  void evict() const;

  [[nodiscard]] std::vector<CacheEntry> entries() const;
  std::uint64_t clear() const;

 private:
  [[nodiscard]] std::string path_of(const std::string& key) const;
  [[nodiscard]] std::optional<StoredProgram> read(const std::string& key) const;

  std::string folder_;
  std::uint64_t limit_bytes_;
};

}  // namespace yoke::detail
