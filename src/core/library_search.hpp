#pragma once

#include <string>
#include <vector>

#include "core/library.hpp"

namespace yoke::detail {

struct FoundLibrary {
  void* handle = nullptr;
  std::string path;
  std::string problem;  ///< Set if there is no handle.
};

/// Loads the first file that is the real library: the one that its variable names and no other; else a copy
/// that the process has already; else one from the places that docs/installing.md lists.
FoundLibrary find_library(const LibraryDescription& description);

/// The first file that `find_library` would try, without loading any. It passes over the folders that only
/// the system's own search knows.
std::string expect_library(const LibraryDescription& description);

}  // namespace yoke::detail
