#pragma once

#include <atomic>

namespace yoke::os {

/// What `fork_generation` returns, for a path on which a call costs too much. It counts from that function's
/// first use.
inline std::atomic<unsigned> forks_so_far{0};

}  // namespace yoke::os
