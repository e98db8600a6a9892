#pragma once

/// @file
/// The release that a program was built with, and the one that it runs with.

#include <yoke/export.hpp>

/// The major version of these headers. The build reads the project's version from these three macros.
#define YOKE_VERSION_MAJOR 1
/// Rises with each release that adds to the public surface.
#define YOKE_VERSION_MINOR 1
/// Rises with each release that only mends faults.
#define YOKE_VERSION_PATCH 0

namespace yoke {

/// The version of the library that the program runs with, as "major.minor.patch".
YOKE_API const char* version() noexcept;

}  // namespace yoke
