#include <ctime>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <yoke/cache.hpp>

#include "commands.hpp"
#include "output.hpp"

namespace yoke::cli {
namespace {

std::string format_age(std::int64_t then_seconds) {
  const std::int64_t minutes = std::max<std::int64_t>(std::time(nullptr) - then_seconds, 0) / 60;
  if (minutes < 120) return fmt::format("{} min ago", minutes);
  if (minutes < 48 * 60) return fmt::format("{} h ago", minutes / 60);
  return fmt::format("{} days ago", minutes / (24 * 60));
}

std::string count_entries(std::uint64_t count) {
  return fmt::format("{} {}", count, count == 1 ? "entry" : "entries");
}

}  // namespace

void cache_list_command(bool json) {
  const std::vector<CacheEntry> entries = cache_entries();
  if (json) {
    Json report{{"directory", cache_directory()}, {"entries", Json::array()}};
    for (const CacheEntry& entry : entries) {
      report["entries"].push_back({{"path", entry.path},
                                   {"source_name", entry.source_name},
                                   {"target", entry.target},
                                   {"kernel_names", entry.kernel_names},
                                   {"size_bytes", entry.size_bytes},
                                   {"last_used_seconds", entry.last_used_seconds}});
    }
    print_json(report);
    return;
  }

  std::uint64_t total_bytes = 0;
  for (const CacheEntry& entry : entries) {
    fmt::print("{:>9}  {:>12}  {} for {}: {}\n", format_bytes(entry.size_bytes),
               format_age(entry.last_used_seconds), entry.source_name, entry.target,
               fmt::join(entry.kernel_names, ", "));
    total_bytes += entry.size_bytes;
  }
  fmt::print("{}, {} in {}\n", count_entries(entries.size()), format_bytes(total_bytes), cache_directory());
}

void cache_clear_command() {
  fmt::print("removed {} from {}\n", count_entries(clear_cache()), cache_directory());
}

}  // namespace yoke::cli
