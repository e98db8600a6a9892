#pragma once

#include <iosfwd>
#include <stdexcept>
#include <string>

#include <yoke/export.hpp>

namespace yoke {

/// What went wrong, in terms that a program can act on.
enum class ErrorKind {
  unavailable,       ///< A library, function, device or feature is missing on this machine.
  invalid_argument,  ///< The call was wrong, and did nothing; or the checker found a mistake.
  compile,           ///< A kernel did not compile, link or load. The message has the log.
  out_of_memory,     ///< Device or pinned memory ran out.
  device_lost,       ///< The device has faulted or was reset, and its objects cannot be used again.
  driver,            ///< Any other failure that a driver or the system reports.
};

/// The enumerator's name.
YOKE_API std::string to_string(ErrorKind kind);

/// Writes what `to_string` gives.
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, ErrorKind kind) {
  return out << to_string(kind);
}

/// The exception that yoke throws. `what()` says what failed, why, and what to do about it.
class YOKE_API Error : public std::runtime_error {
 public:
  /// An error whose `what()` is `message`.
  Error(ErrorKind kind, const std::string& message, int code = 0, std::string call = {});
  Error(const Error& other);
  Error(Error&& other) noexcept;
  Error& operator=(const Error& other);
  Error& operator=(Error&& other) noexcept;
  ~Error() override;

  /// The class of failure. Act on this, and not on the message, whose wording may change.
  ErrorKind kind() const noexcept { return kind_; }
  /// The vendor's status, errno for a file that the system failed to read or write, or else 0.
  int code() const noexcept { return code_; }
  /// The C function that failed, or empty if there is none.
  const std::string& call() const noexcept { return call_; }

 private:
  ErrorKind kind_;
  int code_;
  std::string call_;
};

/// Receives errors that cannot be thrown: from destructors, callbacks and uncollected background work.
/// Any thread may call it, a driver's too. What it throws is dropped.
using ErrorHook = void (*)(const Error& error);

/// Sets the hook and returns the previous one. With null, the default, errors are printed to stderr.
YOKE_API ErrorHook set_error_hook(ErrorHook hook) noexcept;

namespace detail {

/// Hands an error to the hook.
YOKE_API void report(const Error& error) noexcept;

/// In a catch block, hands the exception to the hook: an Error as it is, any other as one that names `where`.
YOKE_API void report_current_exception(const char* where) noexcept;

/// Throws from out of line, so that callers' fast paths stay small.
[[noreturn]] YOKE_API void throw_error(ErrorKind kind, const char* message);

}  // namespace detail
}  // namespace yoke
