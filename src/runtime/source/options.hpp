#pragma once

#include <string>
#include <vector>

#include <yoke/program.hpp>

namespace yoke::detail {

/// The options with each -D and -I among the flags moved to its own list, where the loader and the cache see
/// it.
CompileOptions sort_flags(const CompileOptions& options);

/// The defines as directives. Text needs no quoting, which no two compilers' options agree on. Throws
/// `invalid_argument` for a define that is not one line with a macro's name.
std::string define_directives(const std::vector<std::string>& defines);

/// Whether a flag makes the compiler read files.
bool flag_reads_files(const std::string& flag);

}  // namespace yoke::detail
