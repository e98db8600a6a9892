#include "runtime/source/text.hpp"

#include <algorithm>
#include <cstdint>

#include <yoke/error.hpp>

namespace yoke::detail {
namespace {

using std::string_view_literals::operator""sv;

void append_code_point(std::string& text, std::uint32_t point) {
  if (point > 0x10ffff || (point >= 0xd800 && point < 0xe000)) point = 0xfffd;
  const int trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  const std::uint32_t lead = trailing == 0 ? 0 : (0xff80U >> trailing) & 0xffU;
  text += static_cast<char>(lead | (point >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80U | ((point >> (6 * i)) & 0x3fU));
}

std::string from_wide_text(std::string_view bytes, std::size_t unit_bytes, bool big_endian) {
  const auto unit_at = [&](std::size_t at) {
    std::uint32_t unit = 0;
    for (std::size_t i = 0; i < unit_bytes; ++i) {
      unit = unit << 8 | static_cast<unsigned char>(bytes[at + (big_endian ? i : unit_bytes - 1 - i)]);
    }
    return unit;
  };
  std::string text;
  for (std::size_t at = 0; at + unit_bytes <= bytes.size(); at += unit_bytes) {
    std::uint32_t point = unit_at(at);
    if (point >> 10 == 0x36 && at + 2 * unit_bytes <= bytes.size() &&
        unit_at(at + unit_bytes) >> 10 == 0x37) {
      at += unit_bytes;
      point = 0x10000 + ((point & 0x3ff) << 10) + (unit_at(at) & 0x3ff);
    }
    append_code_point(text, point);
  }
  return text;
}

// The length of the UTF-8 sequence that `bytes` starts with, or 0 if there is none.
std::size_t utf8_sequence_bytes(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  const std::size_t length = lead < 0xc2 || lead > 0xf4 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (length > bytes.size()) return 0;
  for (std::size_t i = 1; i < length; ++i) {
    if (static_cast<unsigned char>(bytes[i]) >> 6 != 2) return 0;
  }
  return length;
}

std::string from_narrow_text(std::string_view bytes) {
  std::string text;
  std::size_t copied = 0;
  const char* const data = bytes.data();
  for (std::size_t at = 0, end = bytes.size(); at < end; ++at) {
    const auto byte = static_cast<unsigned char>(data[at]);
    if (byte < 0x80) continue;
    if (const std::size_t length = utf8_sequence_bytes(bytes.substr(at))) {
      at += length - 1;
      continue;
    }
    text += bytes.substr(copied, at - copied);
    append_code_point(text, byte);
    copied = at + 1;
  }
  return text += bytes.substr(copied);
}

std::string to_utf8_text(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv)) return from_wide_text(bytes, 4, false);
  if (bytes.starts_with("\0\0\xfe\xff"sv)) return from_wide_text(bytes, 4, true);
  if (bytes.starts_with("\xff\xfe")) return from_wide_text(bytes, 2, false);
  if (bytes.starts_with("\xfe\xff")) return from_wide_text(bytes, 2, true);
  // Source starts with an ASCII character, so UTF-16 with no mark shows in its first two bytes.
  if (bytes.size() >= 4 && bytes.size() % 2 == 0 && (bytes[0] == 0) != (bytes[1] == 0)) {
    return from_wide_text(bytes, 2, bytes[0] == 0);
  }
  return from_narrow_text(bytes);
}

void unify_line_ends(std::string& text) {
  std::size_t out = text.find('\r');
  if (out == std::string::npos) return;
  for (std::size_t at = out; at < text.size(); ++at) {
    if (text[at] != '\r') {
      text[out++] = text[at];
    } else if (text[at + 1] != '\n') {
      text[out++] = '\n';
    }
  }
  text.resize(out);
}

// Code that was pasted from a web page has them, and NVRTC refuses them. Literals keep theirs.
void replace_no_break_spaces(std::string& text) {
  constexpr std::string_view no_break_space = "\xc2\xa0";
  if (text.find(no_break_space) == std::string::npos) return;
  const std::string code = blank_comments(text);
  for (std::size_t at = 0; at < code.size();) {
    if (code.compare(at, no_break_space.size(), no_break_space) == 0) text[at] = text[at + 1] = ' ';
    at = code[at] == '"' || code[at] == '\'' ? end_of_literal(text, at) : at + 1;
  }
}

std::size_t end_of_raw_literal(std::string_view text, std::size_t quote) {
  constexpr std::size_t max_delimiter = 16;
  const std::size_t open = text.substr(quote + 1, max_delimiter + 1).find('(');
  if (open == std::string_view::npos) return quote + 1;
  const std::string closing = ")" + std::string(text.substr(quote + 1, open)) + '"';
  const std::size_t close = text.find(closing, quote);
  return close == std::string_view::npos ? text.size() : close + closing.size();
}

std::size_t end_of_line_comment(std::string_view text, std::size_t at) {
  do {
    at = text.find('\n', at + 1);
  } while (at != std::string_view::npos && text[at - 1] == '\\');
  return std::min(at, text.size());
}

}  // namespace

std::string decode_source_text(std::string_view bytes, std::string_view name) {
  std::string text = to_utf8_text(bytes);
  constexpr std::string_view mark = "\xef\xbb\xbf";
  std::size_t start = 0;
  while (std::string_view(text).substr(start).starts_with(mark)) start += mark.size();
  text.erase(0, start);
  // A C array's terminator, or the end-of-file mark of DOS.
  while (!text.empty() && (text.back() == '\0' || text.back() == '\x1a')) text.pop_back();
  if (text.find('\0') != std::string::npos) {
    throw Error(
        ErrorKind::invalid_argument,
        std::string(name) + " is not source text: it holds a zero byte. Give a binary to load_binary");
  }
  unify_line_ends(text);
  replace_no_break_spaces(text);
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

std::size_t end_of_literal(std::string_view text, std::size_t at) {
  const char quote = text[at];
  if (quote == '"' && at > 0 && text[at - 1] == 'R') return end_of_raw_literal(text, at);
  // The separator in 1'000 opens nothing.
  if (quote == '\'' && at > 0 && is_identifier_char(text[at - 1]) && text[at - 1] != 'L') return at + 1;
  for (++at; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == quote) return at + 1;
    if (text[at] == '\\') ++at;
  }
  return std::min(at, text.size());
}

std::string blank_comments(std::string_view text) {
  std::string code(text);
  for (std::size_t at = 0; (at = text.find_first_of("/\\\"'", at)) != std::string_view::npos;) {
    const std::string_view pair = text.substr(at, 2);
    std::size_t end = at + 1;
    if (pair[0] == '"' || pair[0] == '\'') {
      end = end_of_literal(text, at);
      std::replace(code.data() + at, code.data() + end, '\n', ' ');
    } else if (pair == "//" || pair == "/*" || pair == "\\\n") {
      end = pair == "//"   ? end_of_line_comment(text, at)
            : pair == "/*" ? std::min(text.find("*/", at + 2), text.size() - 2) + 2
                           : at + 2;
      code.replace(at, end - at, end - at, ' ');
    }
    at = end;
  }
  return code;
}

std::string_view leading_identifier(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size() && is_identifier_char(text[length])) ++length;
  return text.substr(0, length);
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && leading_identifier(text).size() == text.size();
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string without_spaces(std::string_view text) {
  std::string result(text);
  std::erase_if(result, is_space);
  return result;
}

std::vector<std::string_view> split_list(std::string_view text) {
  std::vector<std::string_view> parts;
  if (trim(text).empty()) return parts;
  std::size_t start = 0;
  std::size_t brackets = 0;
  std::size_t angles = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '(' || c == '[' || c == '{') ++brackets;
    if ((c == ')' || c == ']' || c == '}') && brackets > 0) --brackets;
    // Inside other brackets, < and > may be operators.
    if (brackets > 0) continue;
    if (c == '<') ++angles;
    if (c == '>' && angles > 0) --angles;
    if (c == ',' && angles == 0) {
      parts.push_back(trim(text.substr(start, at - start)));
      start = at + 1;
    }
  }
  parts.push_back(trim(text.substr(start)));
  return parts;
}

}  // namespace yoke::detail
