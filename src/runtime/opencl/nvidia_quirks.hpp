#pragma once

#include <string>
#include <string_view>

namespace yoke::detail::opencl {

/// Asked for argument information, NVIDIA's compiler writes PTX that its assembler refuses if a kernel has no
/// parameters: each list of them is empty. This gives that PTX with a blank entry in those lists, or nothing
/// if the text has none.
std::string mend_empty_argument_lists(std::string_view ptx);

/// Without the warning that NVIDIA's compiler gives for every kernel.
std::string without_routine_warnings(std::string_view log);

}  // namespace yoke::detail::opencl
