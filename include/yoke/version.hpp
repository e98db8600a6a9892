#pragma once

#include <yoke/export.hpp>

// The version of these headers. The build reads the project's version from here.
#define YOKE_VERSION_MAJOR 1
#define YOKE_VERSION_MINOR 0
#define YOKE_VERSION_PATCH 0

namespace yoke {

/// The version of the library that the program runs with, as "major.minor.patch".
YOKE_API const char* version() noexcept;

}  // namespace yoke
