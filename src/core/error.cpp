#include <yoke/error.hpp>

#include <atomic>
#include <cstdio>
#include <utility>

namespace yoke {
namespace {

constinit std::atomic<ErrorHook> error_hook{nullptr};

}  // namespace

std::string to_string(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::unavailable:
      return "unavailable";
    case ErrorKind::invalid_argument:
      return "invalid_argument";
    case ErrorKind::compile:
      return "compile";
    case ErrorKind::out_of_memory:
      return "out_of_memory";
    case ErrorKind::device_lost:
      return "device_lost";
    case ErrorKind::driver:
      return "driver";
  }
  return "unknown";
}

Error::Error(ErrorKind kind, const std::string& message, int code, std::string call)
    : std::runtime_error(message), kind_(kind), code_(code), call_(std::move(call)) {}
Error::Error(const Error& other) = default;
Error::Error(Error&& other) noexcept = default;
Error& Error::operator=(const Error& other) = default;
Error& Error::operator=(Error&& other) noexcept = default;
Error::~Error() = default;

ErrorHook set_error_hook(ErrorHook hook) noexcept { return error_hook.exchange(hook); }

void detail::report(const Error& error) noexcept {
  if (const ErrorHook hook = error_hook.load()) {
    try {
      hook(error);
    } catch (...) {  // The callers are destructors and C callbacks, which have nowhere to throw.
    }
    return;
  }
  std::fprintf(stderr, "yoke: %s\n", error.what());
}

void detail::report_current_exception(const char* where) noexcept {
  try {
    try {
      throw;
    } catch (const Error& error) {
      report(error);
    } catch (const std::exception& error) {
      report(Error(ErrorKind::driver, std::string(where) + " threw: " + error.what()));
    } catch (...) {
      report(Error(ErrorKind::driver, std::string(where) + " threw something that is not a std::exception"));
    }
  } catch (...) {
    std::fprintf(stderr, "yoke: %s failed, and there is no memory to say more\n", where);
  }
}

void detail::throw_error(ErrorKind kind, const char* message) { throw Error(kind, message); }

}  // namespace yoke
