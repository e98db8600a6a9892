#include <yoke/cl/capabilities.hpp>

#include <algorithm>
#include <charconv>

#include <yoke/cl.hpp>

#include "core/text.hpp"

namespace yoke::cl {
namespace {

/// The standard's form is "OpenCL <major>.<minor> <anything>".
Version parse_version_string(const std::string& text) {
  const std::vector<std::string> words = yoke::detail::split(text, " .");
  const auto read = [](const std::string& word, int& number) {
    return std::from_chars(word.data(), word.data() + word.size(), number).ec == std::errc();
  };
  Version parsed;
  if (words.size() < 3 || words[0] != "OpenCL" || !read(words[1], parsed.major_version) ||
      !read(words[2], parsed.minor_version)) {
    throw Error(ErrorKind::driver, "the OpenCL driver gives its version as '" + text + "', which names none");
  }
  return parsed;
}

std::vector<std::string> extension_names(const std::string& text) {
  std::vector<std::string> names = yoke::detail::split(text, " ");
  std::erase(names, "");
  return names;
}

}  // namespace

Version version(Platform platform) {
  return parse_version_string(get_platform_info<PlatformInfo::version>(platform));
}
Version version(Device device) { return parse_version_string(get_device_info<DeviceInfo::version>(device)); }

std::vector<std::string> extensions(Platform platform) {
  return extension_names(get_platform_info<PlatformInfo::extensions>(platform));
}

std::vector<std::string> extensions(Device device) {
  return extension_names(get_device_info<DeviceInfo::extensions>(device));
}

bool has_extension(Platform platform, std::string_view name) {
  return std::ranges::count(extensions(platform), name) != 0;
}
bool has_extension(Device device, std::string_view name) {
  return std::ranges::count(extensions(device), name) != 0;
}

}  // namespace yoke::cl
