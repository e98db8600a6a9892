#pragma once

#include <string>
#include <vector>

#include <yoke/error.hpp>

namespace yoke::test {

/// Collects what reaches the error hook during a scope.
class RecordedErrors {
 public:
  RecordedErrors()
      : previous_(set_error_hook([](const Error& error) { messages.emplace_back(error.what()); })) {
    messages.clear();
  }
  RecordedErrors(const RecordedErrors&) = delete;
  RecordedErrors& operator=(const RecordedErrors&) = delete;
  ~RecordedErrors() { set_error_hook(previous_); }

  static inline std::vector<std::string> messages;

 private:
  ErrorHook previous_;
};

}  // namespace yoke::test
