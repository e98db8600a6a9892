#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "npy/dtype.hpp"
#include "number.hpp"

namespace yoke::cli {

/// `2.5`, or `1,2,3,4` for a vector.
struct ValueSpec {
  std::vector<Number> components;
};

/// `in=FILE`, `out=FILE,SHAPE[,DTYPE]` or `inout=FILE,RESULT`.
struct ArraySpec {
  std::string input;   ///< Empty for `out`.
  std::string result;  ///< Empty for `in`.
  npy::Shape shape = {};
  std::optional<npy::Dtype> dtype = {};
};

/// `local=COUNT`.
struct LocalSpec {
  std::uint64_t count = 0;
};

using ArgumentSpec = std::variant<ValueSpec, ArraySpec, LocalSpec>;

/// Reads one ARG of `yoke run`. Throws UsageError.
ArgumentSpec parse_argument(std::string_view text);

/// Reads `1,-2,3.5`; nothing if a component is not a number.
std::optional<ValueSpec> parse_value(std::string_view text);

/// Reads the `X[,Y[,Z]]` of `option`. Throws UsageError.
std::vector<std::uint64_t> parse_extents(std::string_view option, std::string_view text);

/// Reads the `N` of `option`. Throws UsageError.
std::uint64_t parse_count(std::string_view option, std::string_view text, std::uint64_t least);

}  // namespace yoke::cli
