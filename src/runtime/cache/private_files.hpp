#pragma once

// Files that only their user may read or change. Paths are UTF-8, and nothing here throws for a failure.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace yoke::detail {

/// Where the system wants this user's caches; empty if there is no such place.
std::string user_cache_folder();

/// Makes the folder, and its parents, unless it exists.
void make_private_folder(const std::string& path);

/// The bytes of a regular file that is this user's and that nobody else can write.
std::optional<std::string> read_private_file(const std::string& path, std::uint64_t max_bytes);

/// False if the file exists already, or cannot be written in full.
bool write_new_private_file(const std::string& path, std::string_view bytes);

}  // namespace yoke::detail
