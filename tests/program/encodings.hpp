#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace yoke::test {

inline std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

inline std::string widen_latin1(std::string_view latin1, std::size_t unit_bytes, bool big_endian) {
  std::string bytes;
  for (const char c : latin1) {
    const std::string zeros(unit_bytes - 1, '\0');
    bytes += big_endian ? zeros + c : c + zeros;
  }
  return bytes;
}

/// A UTF-8 text that ends in a newline, and whose only letter beyond ASCII is é, as editors save it.
inline std::vector<std::pair<std::string, std::string>> saved_forms(const std::string& text) {
  const std::string latin1 = replace_all(text, "é", "\xe9");
  const std::string windows = replace_all(latin1, "\n", "\r\n");
  return {{"clean", text},
          {"byte-order mark", "\xef\xbb\xbf" + text},
          {"CRLF", replace_all(text, "\n", "\r\n")},
          {"CR", replace_all(text, "\n", "\r")},
          {"Latin-1", latin1},
          {"no final newline", text.substr(0, text.size() - 1)},
          {"terminated", text + '\0'},
          {"UTF-16LE with no mark", widen_latin1(latin1, 2, false)},
          {"UTF-16BE", "\xfe\xff" + widen_latin1(latin1, 2, true)},
          {"UTF-32LE", std::string("\xff\xfe\0\0", 4) + widen_latin1(latin1, 4, false)},
          {"UTF-16LE", "\xff\xfe" + widen_latin1(windows, 2, false)}};
}

}  // namespace yoke::test
