#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace yoke::detail {

/// Paths are UTF-8 text inside yoke; these cross to and from std::filesystem on every system.
inline std::filesystem::path to_path(std::string_view utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

inline std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace yoke::detail
