#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <yoke/signature.hpp>

namespace yoke::detail {

/// As a kernel would spell it: "unsigned", "float4".
std::string c_name(Type type);

/// The type of a name that both languages build from a scalar's short name and a count of lanes: "uint",
/// "float4". Three lanes are not padded, and `long` has 64 bits.
std::optional<Type> type_of_short_name(std::string_view name);

/// Whether a launch can check more than its size.
constexpr bool is_numeric(Type type) { return type.dtype >= DType::bool_; }

/// A parameter with its `type_name` and `check` filled in. `own_name` is for a type that is not numeric.
Parameter make_parameter(ParameterKind kind, Type type, bool is_const, std::string_view own_name = {});

/// A parameter of which at most the size is known.
Parameter untyped_parameter(std::uint32_t size_bytes);

}  // namespace yoke::detail
