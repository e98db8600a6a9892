#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

#include <yoke/cl/handles.hpp>
#include <yoke/export.hpp>

namespace yoke::cl {

/// An OpenCL version: `version(device) >= Version{2, 0}`.
struct Version {
  int major_version = 0;
  int minor_version = 0;

  friend auto operator<=>(const Version&, const Version&) = default;
};

/// Throws `driver` if the version string is not in the standard's form.
YOKE_API Version version(Platform platform);
YOKE_API Version version(Device device);

/// The names of the extensions offered. A platform lists only those that all its devices have.
YOKE_API std::vector<std::string> extensions(Platform platform);
YOKE_API std::vector<std::string> extensions(Device device);

YOKE_API bool has_extension(Platform platform, std::string_view name);
YOKE_API bool has_extension(Device device, std::string_view name);

}  // namespace yoke::cl
