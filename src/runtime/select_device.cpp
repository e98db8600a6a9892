#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <yoke/detail/function.hpp>
#include <yoke/device.hpp>
#include <yoke/error.hpp>

#include "core/os.hpp"

namespace yoke {
namespace {

std::string lower_ascii(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

/// The backends that can have the device, in order of preference. No other is loaded.
std::vector<Backend> backends_for(const std::string& wanted) {
  for (const Backend backend : {Backend::cuda, Backend::opencl}) {
    if (wanted == to_string(backend) || wanted.starts_with(to_string(backend) + ":")) return {backend};
  }
  if (wanted == "cpu") return {Backend::opencl};
  return {Backend::cuda, Backend::opencl};
}

std::optional<Device> first_device(const std::vector<Backend>& backends,
                                   detail::FunctionRef<bool(const Device&)> accept) {
  for (const Backend backend : backends) {
    for (const Device& device : devices(backend)) {
      if (accept(device)) return device;
    }
  }
  return std::nullopt;
}

std::optional<Device> find_device(const std::vector<Backend>& backends, const std::string& wanted) {
  const auto of_kind = [&](DeviceKind kind) {
    return first_device(backends, [&](const Device& device) { return device.properties().kind == kind; });
  };
  if (wanted == "gpu") return of_kind(DeviceKind::gpu);
  if (wanted == "cpu") return of_kind(DeviceKind::cpu);
  if (wanted.empty() || wanted == to_string(backends.front())) {
    for (const DeviceKind kind : {DeviceKind::gpu, DeviceKind::cpu, DeviceKind::accelerator}) {
      if (std::optional<Device> device = of_kind(kind)) return device;
    }
    return std::nullopt;
  }
  return first_device(backends, [&](const Device& device) {
    return device.id() == wanted || lower_ascii(device.name()).find(wanted) != std::string::npos;
  });
}

std::string what_exists(const std::vector<Backend>& backends) {
  std::string found;
  std::string problems;
  for (const Backend backend : backends) {
    for (const Device& device : devices(backend)) {
      found += (found.empty() ? "; choose one of " : ", ") + device.id() + " (" + device.name() + ")";
    }
    for (const std::string& problem : device_problems(backend)) {
      problems += "\n" + to_string(backend) + ": " + problem;
    }
  }
  return found + problems;
}

}  // namespace

Device select_device(std::string_view selector) {
  const std::string text = selector.empty() ? os::environment("YOKE_DEVICE") : std::string(selector);
  const std::string wanted = lower_ascii(text);
  const std::vector<Backend> backends = backends_for(wanted);
  if (std::optional<Device> device = find_device(backends, wanted)) return *device;

  const std::string failure = text.empty()       ? "no device was found"
                              : selector.empty() ? "no device matches YOKE_DEVICE=\"" + text + "\""
                                                 : "no device matches \"" + text + "\"";
  throw Error(ErrorKind::unavailable, failure + what_exists(backends));
}

}  // namespace yoke
