#pragma once

#include <cstddef>

namespace yoke::cl {

/// The argument for a kernel's `__local` pointer.
struct LocalMemory {
  std::size_t size_bytes = 0;
};

}  // namespace yoke::cl
