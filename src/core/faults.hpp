#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

#include <yoke/error.hpp>

namespace yoke::detail {

/// What a struct's validate() finds wrong, gathered into one error.
class Faults {
 public:
  /// Each `{}` in `message` stands for the next value.
  template <class... Values>
  void add(std::string_view message, const Values&... values) {
    text_ += text_.empty() ? "" : "; ";
    for (const std::string& value : std::initializer_list<std::string>{text_of(values)...}) {
      const std::size_t gap = message.find("{}");
      text_.append(message.substr(0, gap)).append(value);
      message.remove_prefix(gap + 2);
    }
    text_ += message;
  }

  void check(const char* type) const {
    if (!text_.empty())
      throw Error(ErrorKind::invalid_argument, std::string(type) + " is not valid: " + text_);
  }

 private:
  template <class T>
  static std::string text_of(const T& value) {
    using std::to_string;
    return to_string(value);
  }

  std::string text_;
};

/// Whether offset + size is above `limit`, with no overflow.
constexpr bool exceeds(std::uint64_t offset, std::uint64_t size, std::uint64_t limit = UINT64_MAX) noexcept {
  return size > limit || offset > limit - size;
}

constexpr bool product_overflows(std::uint64_t a, std::uint64_t b, std::uint64_t c = 1) noexcept {
  return a != 0 && b != 0 && c != 0 && (b > UINT64_MAX / a || c > UINT64_MAX / (a * b));
}

}  // namespace yoke::detail
