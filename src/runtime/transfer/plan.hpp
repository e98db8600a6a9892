#pragma once

#include <cstddef>
#include <optional>

#include "runtime/transfer/host_copy.hpp"
#include "runtime/types/command.hpp"

namespace yoke::detail::transfer {

/// How one pageable copy goes through the ring. Its bytes, taken without their gaps, are cut into pieces.
struct Plan {
  /// What one thread moves at a time.
  std::size_t piece_bytes = 0;
  /// The most pieces in one transfer to or from the device, and the fewest worth one while it is busy.
  std::size_t max_chunk_pieces = 0;
  std::size_t min_chunk_pieces = 0;
  /// The pieces after which the same part of the ring is used again.
  std::size_t lap_pieces = 0;
  /// Threads beside the caller.
  unsigned helpers = 0;
  Stores stores = Stores::streaming;
  /// The copy's last pieces, which are stored as `demoted`.
  std::size_t demoted_pieces = 0;
};

/// The plan for a copy between a device and ordinary host memory, with `cores` to spend. Empty where the
/// driver's own call is as fast.
std::optional<Plan> plan_for(const Copy& copy, unsigned cores);

/// Whether the copy is too small for any plan. It costs next to nothing.
bool too_small_to_stage(const Copy& copy) noexcept;

}  // namespace yoke::detail::transfer
