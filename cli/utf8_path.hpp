#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace yoke::cli {

/// The path that UTF-8 text names, whatever the system's narrow encoding.
inline std::filesystem::path utf8_path(std::string_view text) {
#ifdef _WIN32
  return std::u8string(text.begin(), text.end());
#else
  return text;  // Names here are bytes, and need not be valid UTF-8.
#endif
}

}  // namespace yoke::cli
