#pragma once

#include <stdexcept>

namespace yoke::cli {

/// The command line is wrong whatever the files hold. The exit status is 2, where other errors give 1.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace yoke::cli
