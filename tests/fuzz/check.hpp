#pragma once

#include <cstdio>
#include <cstdlib>

namespace yoke::fuzz {

/// Aborts, which libFuzzer and the seeded run both report with the input, if `holds` is false.
inline void check(bool holds, const char* promise) {
  if (holds) return;
  static_cast<void>(std::fprintf(stderr, "broken promise: %s\n", promise));
  std::abort();
}

}  // namespace yoke::fuzz
