#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::gen {

/// Stops the generator. Each line of the message starts with the place at fault.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Collects problems, so that one run lists all that needs mending.
class Diagnostics {
 public:
  /// `where` is a file and line, or a C name such as "cuMemAlloc.dptr".
  void error(std::string_view where, std::string_view message);
  const std::vector<std::string>& errors() const { return errors_; }
  /// Throws a Failure that lists every problem, if there is one.
  void check() const;

 private:
  std::vector<std::string> errors_;
};

}  // namespace yoke::gen
