#pragma once

namespace yoke::test {

/// Loads a library for the rest of the process; null if it cannot.
void* open_library(const char* path);

/// Null if the library is null or lacks the symbol.
void* find_symbol(void* library, const char* name);

}  // namespace yoke::test
