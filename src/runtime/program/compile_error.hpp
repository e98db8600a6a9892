#pragma once

#include <string_view>

#include <yoke/device.hpp>
#include <yoke/error.hpp>

#include "runtime/source/source.hpp"

namespace yoke::detail {

/// Throws `cause` again with the compiler's log, and with advice if the source is in the other backend's
/// language.
[[noreturn]] void throw_compile_error(const Source& source, Backend backend, std::string_view log,
                                      const Error& cause);

}  // namespace yoke::detail
