#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::cli::npy {

/// A value in the part of Python's literal syntax that .npy headers use.
struct Literal {
  enum class Kind { string, integer, boolean, tuple, list, dict };

  Kind kind = Kind::integer;
  std::string text;            ///< A string as it was written, with its quotes and escapes.
  std::uint64_t number = 0;    ///< An integer, or 0 or 1 for a boolean.
  std::vector<Literal> items;  ///< For a dict, keys and values in turn.

  std::string_view unquoted() const { return std::string_view(text).substr(1, text.size() - 2); }
};

inline constexpr int max_literal_depth = 64;

/// Parses the whole of `text`. Throws std::runtime_error, with the position, if it is not one literal.
Literal parse_literal(std::string_view text);

}  // namespace yoke::cli::npy
