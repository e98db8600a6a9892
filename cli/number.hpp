#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace yoke::cli {

/// A number from the command line, before a kernel's signature gives it a type.
struct Number {
  std::string text;
  bool negative = false;
  std::optional<std::uint64_t> magnitude;  ///< Set if it is written as an integer that 64 bits hold.
  double real = 0;
};

/// Reads `12`, `-0x1f`, `2.5e-3`, `inf`, `nan`, `true` or `false`, the same in every locale.
std::optional<Number> parse_number(std::string_view text);

/// How a scalar's bits hold its value.
struct Encoding {
  enum class Kind { boolean, signed_, unsigned_, ieee, bfloat };
  Kind kind;
  std::size_t bytes;  ///< 1, 2, 4 or 8; for ieee at least 2.
};

/// The number's bits, rounded to nearest for a floating type. Throws std::runtime_error, whose text
/// continues "... but ", if an integer type cannot hold it exactly or a floating type overflows.
std::uint64_t encode(const Number& number, Encoding encoding);

}  // namespace yoke::cli
