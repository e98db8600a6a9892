#include "model/naming.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace yoke::gen {
namespace {

constexpr std::string_view keywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t"
    " class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " decltype default delete do double dynamic_cast else enum explicit export extern false float for friend"
    " goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private"
    " protected public register reinterpret_cast requires return short signed sizeof static static_assert"
    " static_cast struct switch template this thread_local throw true try typedef typeid typename union"
    " unsigned using virtual void volatile wchar_t while xor xor_eq ";

// Object-like macros of the C library, windows.h and Xlib.h that the naming rule could produce.
constexpr std::string_view well_known_macros =
    " cdecl errno far hyper interface linux near pascal small stderr stdin stdout unix Always Bool Complex"
    " Convex False None Status Success True ";

bool is_upper_letter(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower_letter(char c) { return c >= 'a' && c <= 'z'; }
bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

char at_or_end(std::string_view text, std::size_t index) { return index < text.size() ? text[index] : '\0'; }

bool starts_with_dimension(std::string_view text) {
  return text.size() >= 2 && text[0] >= '1' && text[0] <= '3' && text[1] == 'D' &&
         !is_lower_letter(at_or_end(text, 2));
}

// "3D", "Texture", "GPU" in "GPUDirect", or "Value32".
std::size_t word_length(std::string_view text) {
  if (starts_with_dimension(text)) return 2;
  std::size_t end = 1;
  for (; end < text.size() && text[end] != '_' && !starts_with_dimension(text.substr(end)); ++end) {
    if (is_upper_letter(text[end]) &&
        (is_lower_letter(text[end - 1]) || is_lower_letter(at_or_end(text, end + 1)))) {
      break;
    }
  }
  return end;
}

}  // namespace

std::string escape_name(std::string name) {
  const std::string word = " " + name + " ";
  if (keywords.find(word) != std::string_view::npos ||
      well_known_macros.find(word) != std::string_view::npos) {
    name += '_';
  }
  return name;
}

Naming::Naming(Note names)
    : prefixes_(names["prefixes"].strings()),
      type_suffixes_(names["type_suffixes"].strings()),
      hungarian_(names["hungarian"].strings()),
      atoms_(names["whole_words"].strings()) {
  for (const Note word : names["words"].items()) splits_.emplace_back(word.key(), word.string());
}

std::vector<std::string> Naming::words(std::string_view text) const {
  std::vector<std::string> result;
  while (!text.empty()) {
    if (text.front() == '_') {
      text.remove_prefix(1);
      continue;
    }
    const auto atom = std::find_if(atoms_.begin(), atoms_.end(), [&](const std::string& candidate) {
      return text.starts_with(candidate) && !is_lower_letter(at_or_end(text, candidate.size()));
    });
    const std::size_t length = atom != atoms_.end() ? atom->size() : word_length(text);
    std::string word = to_lower(text.substr(0, length));
    text.remove_prefix(length);
    for (const auto& [whole, parts] : splits_) {
      if (word == whole) word = parts;
    }
    for (std::string& part : split(word, '_')) result.push_back(std::move(part));
  }
  return result;
}

std::string_view Naming::strip_prefix(std::string_view c_name) const {
  for (const std::string& prefix : prefixes_) {
    if (c_name.starts_with(prefix)) return c_name.substr(prefix.size());
  }
  return c_name;
}

std::string Naming::function(std::string_view c_name) const {
  return escape_name(join(words(strip_prefix(c_name)), "_"));
}

std::string Naming::type(std::string_view c_name) const {
  for (const std::string& suffix : type_suffixes_) {
    if (c_name.ends_with(suffix)) c_name.remove_suffix(suffix.size());
  }
  return escape_name(camel(join(words(strip_prefix(c_name)), "_")));
}

std::string Naming::variable(std::string_view c_name) const {
  std::vector<std::string> parts = words(c_name);
  if (parts.size() > 1 && std::find(hungarian_.begin(), hungarian_.end(), parts[0]) != hungarian_.end()) {
    parts.erase(parts.begin());
  }
  return escape_name(join(parts, "_"));
}

std::string Naming::enumerator(std::string_view c_name, std::string_view prefix) const {
  std::size_t start = prefix.size();
  if (start >= 2 && is_decimal_digit(at_or_end(c_name, start))) start = c_name.rfind('_', start - 2) + 1;
  const std::string_view rest = c_name.substr(start);
  const bool is_camel_case = c_name.find('_') == std::string_view::npos;
  return escape_name(is_camel_case ? join(words(rest), "_") : to_lower(rest));
}

std::string Naming::constant(std::string_view c_name) const {
  return escape_name(to_lower(strip_prefix(c_name)));
}

std::string Naming::camel(std::string_view name) const {
  std::string result;
  bool capital = true;
  for (const char c : name) {
    if (c != '_') result += capital && is_lower_letter(c) ? static_cast<char>(c - 'a' + 'A') : c;
    capital = c == '_' || is_decimal_digit(c);
  }
  return result;
}

}  // namespace yoke::gen
