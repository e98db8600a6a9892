#pragma once

#include <optional>

#include <yoke/argument.hpp>
#include <yoke/signature.hpp>

#include "argument_spec.hpp"

// Between what the command line and the files hold, and what a kernel's parameters take.
namespace yoke::cli {

/// The elements that `parameter` is offered from an array. Whether it takes them is the launch's to check.
Type element_type(const npy::Dtype& dtype, const npy::Shape& shape, const Parameter& parameter);

/// The dtype for an array that a kernel fills through a pointer to `type`; nothing if that does not say.
std::optional<npy::Dtype> dtype_for(Type type);

/// The numbers as a value of `type`. Where only its size is known, or not even that, they are integers unless
/// they are written otherwise. Throws std::runtime_error with what the type takes instead.
Argument make_value(const ValueSpec& value, Type type);

}  // namespace yoke::cli
