#include <atomic>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "core/routers.hpp"

namespace yoke::detail {
namespace {

// The few calls made here bypass the bindings, which sit above this file.
constexpr std::uint32_t platform_version_query = 0x0901;
constexpr std::uint32_t platform_name_query = 0x0902;
constexpr std::uint32_t platform_extensions_query = 0x0904;

struct RoutedPlatform {
  void* handle = nullptr;
  std::string name;
  std::string version;           // "1.2"; empty if it does not say
  void* const* table = nullptr;  // an installable driver's objects all start with a pointer to this
};
using RoutedPlatforms = std::vector<RoutedPlatform>;

void* const* table_of(const void* object) { return *static_cast<void* const* const*>(object); }

std::string platform_text(Library& library, void* platform, std::uint32_t query) {
  const auto ask = reinterpret_cast<int (*)(void*, std::uint32_t, std::size_t, void*, std::size_t*)>(
      library.symbol("clGetPlatformInfo"));
  std::size_t size = 0;
  if (ask == nullptr || ask(platform, query, 0, nullptr, &size) != 0) return {};
  std::string text(size, '\0');
  if (ask(platform, query, size, text.data(), nullptr) != 0) return {};
  text.resize(std::strlen(text.c_str()));
  return text;
}

// Empty, and asked again next time, if the loader lists none.
const RoutedPlatforms* routed_platforms(Library& library) {
  static std::atomic<const RoutedPlatforms*> known{nullptr};
  if (const RoutedPlatforms* platforms = known.load()) return platforms;

  const auto list =
      reinterpret_cast<int (*)(std::uint32_t, void**, std::uint32_t*)>(library.symbol("clGetPlatformIDs"));
  std::uint32_t count = 0;
  if (list == nullptr || list(0, nullptr, &count) != 0) return nullptr;
  std::vector<void*> handles(count);
  if (count > 0 && list(count, handles.data(), nullptr) != 0) return nullptr;

  auto platforms = std::make_unique<RoutedPlatforms>();
  for (void* handle : handles) {
    RoutedPlatform platform{handle, platform_text(library, handle, platform_name_query), "", nullptr};
    const std::string version = platform_text(library, handle, platform_version_query);
    if (version.starts_with("OpenCL ")) platform.version = version.substr(7, 3);
    if (platform_text(library, handle, platform_extensions_query).find("cl_khr_icd") != std::string::npos) {
      platform.table = table_of(handle);
    }
    platforms->push_back(std::move(platform));
  }
  const RoutedPlatforms* first = nullptr;
  return known.compare_exchange_strong(first, platforms.get()) ? platforms.release() : first;
}

// A call's first object: a handle, or the first of an array that follows its count.
const void* first_object(const reflection::FunctionInfo& function, const void* const* arguments) {
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const reflection::ParameterInfo& parameter = function.parameters[i];
    if (parameter.type->kind != reflection::TypeKind::handle) continue;
    const void* value = nullptr;
    std::memcpy(&value, arguments[i], sizeof value);
    if (value == nullptr) continue;
    if (parameter.passing == reflection::Passing::value) return value;
    const bool follows_count = i == 1 && function.parameters[0].type->kind == reflection::TypeKind::unsigned_;
    if (follows_count && *static_cast<const std::uint32_t*>(arguments[0]) > 0) {
      return *static_cast<const void* const*>(value);
    }
  }
  return nullptr;
}

const RoutedPlatform* platform_of(const RoutedPlatforms& platforms, const void* object) {
  if (object == nullptr) return nullptr;
  if (platforms.size() == 1) return platforms.data();
  for (const RoutedPlatform& platform : platforms) {
    if (platform.handle == object) return &platform;
  }
  for (const RoutedPlatform& platform : platforms) {
    if (platform.table != nullptr && platform.table == table_of(object)) return &platform;
  }
  return nullptr;
}

Route route_on(Library& library, const reflection::FunctionInfo& function, const RoutedPlatform& platform) {
  const auto refuse = [&](const std::string& why) {
    return Route{nullptr, false, "the platform \"" + platform.name + "\" " + why};
  };
  if (!platform.version.empty() && platform.version < function.since) {
    return refuse("has OpenCL " + platform.version + ", and this call needs " + function.since +
                  ". Use a newer driver or another device.");
  }
  const bool is_in_table =
      function.dispatch_slot >= 0 && platform.table != nullptr && !platform.version.empty();
  const bool is_null_slot = is_in_table && platform.table[function.dispatch_slot] == nullptr;
  if (function.extension == nullptr) {
    return is_null_slot ? refuse("does not implement it. Use another call or another device.")
                        : Route{library.symbol(function.symbol)};
  }
  const auto find = reinterpret_cast<void* (*)(void*, const char*)>(
      library.symbol("clGetExtensionFunctionAddressForPlatform"));
  void* address = nullptr;
  if (!is_null_slot) {
    address = find != nullptr && platform.version >= "1.2" ? find(platform.handle, function.symbol)
                                                           : library.symbol(function.symbol);
  }
  if (address != nullptr) return {address};
  return refuse(std::string("does not have the extension ") + function.extension +
                ". Check the device's extensions first, or use another device.");
}

// The loader answers these itself, and they are how a program first reaches it.
bool needs_no_platform(const reflection::FunctionInfo& function) {
  if (function.extension != nullptr) return false;
  for (const reflection::ParameterInfo& parameter : function.parameters) {
    if (parameter.type->kind == reflection::TypeKind::handle &&
        parameter.passing == reflection::Passing::value) {
      return false;
    }
  }
  return true;
}

}  // namespace

Route route_opencl(Library& library, const reflection::FunctionInfo& function, const void* const* arguments) {
  if (needs_no_platform(function)) return {library.symbol(function.symbol)};
  const RoutedPlatforms* platforms = routed_platforms(library);
  if (platforms == nullptr || platforms->empty())
    return {library.symbol(function.symbol), platforms != nullptr};

  std::vector<Route> routes;
  bool all_agree = true;
  for (const RoutedPlatform& platform : *platforms) {
    routes.push_back(route_on(library, function, platform));
    all_agree = all_agree && routes.back().function == routes.front().function;
  }
  const RoutedPlatform* owner = all_agree || arguments == nullptr
                                    ? nullptr
                                    : platform_of(*platforms, first_object(function, arguments));
  Route route = routes.front();
  for (std::size_t i = 0; i < routes.size(); ++i) {
    if (owner != nullptr ? owner == &(*platforms)[i] : route.function == nullptr) route = routes[i];
  }
  route.fixed = all_agree;
  return route;
}

}  // namespace yoke::detail
