#include "runtime/transfer/plan.hpp"

#include <algorithm>
#include <bit>

#include "runtime/transfer/cores.hpp"
#include "runtime/transfer/crew.hpp"
#include "runtime/transfer/ring.hpp"

namespace yoke::detail::transfer {
namespace {

constexpr std::size_t kib = 1024;
constexpr std::size_t mib = 1024 * kib;

constexpr std::size_t own_cache_bytes = 2 * mib;

// Starting a row costs a core about as much as moving this many bytes.
constexpr std::size_t row_effort = 256;

std::size_t effort_of(const Box& box) { return box.size_bytes() + box.rows * box.slices * row_effort; }

// The system copies a file at a fraction of the rate of `copy_on_host`, so all threads help, and even one
// alone saves a copy. A piece is long enough to hide the system call.
Plan plan_for_file(const Copy& copy, unsigned cores) {
  constexpr std::size_t piece_bytes = 256 * kib;
  return {.piece_bytes = piece_bytes,
          .max_chunk_pieces = 4 * mib / piece_bytes,
          .min_chunk_pieces = 2,
          .lap_pieces = Ring::lap_bytes / piece_bytes,
          .helpers = static_cast<unsigned>(
              std::min({spare_cores(cores), std::size_t{Job::max_helpers}, copy.box.size_bytes() / mib}))};
}

}  // namespace

// Below these sizes, waking the threads takes about as long as the driver's whole copy.
bool too_small_to_stage(const Copy& copy) noexcept {
  return effort_of(copy.box) < (copy.from.place == Place::host ? 3 * mib : mib + mib / 4);
}

std::optional<Plan> plan_for(const Copy& copy, unsigned cores) {
  if (copy.from.file != nullptr && !too_small_to_stage(copy)) return plan_for_file(copy, cores);
  const std::size_t effort = effort_of(copy.box);
  const std::size_t effort_per_byte = std::bit_floor(effort / copy.box.size_bytes());
  const bool narrow = effort_per_byte > 1;
  if (too_small_to_stage(copy) || cores < (narrow ? 2U : 3U)) return std::nullopt;

  Plan plan;
  const bool huge = effort >= 128 * mib;
  const bool up = copy.from.place == Place::host;
  // Waking more threads does not pay on a short copy. On a long download it does harm: once their caches hold
  // the whole ring, the device must take each line back before it writes, at half its rate.
  const std::size_t useful = narrow || (huge && up) ? 12 : effort > 32 * mib ? 8 : 7;
  plan.helpers = static_cast<unsigned>(std::min({useful, spare_cores(cores), 2 + effort / mib}));

  // Streaming is the faster way for each thread, but sends an upload through main memory twice, which holds
  // it below the bus's rate. Enough threads reach that rate through the cache, where the device finds the
  // ring.
  const bool cached = huge && up && plan.helpers >= 9;
  plan.stores = cached ? Stores::cached : Stores::streaming;

  plan.piece_bytes = std::max((huge ? 128 * kib : 64 * kib) / effort_per_byte, 2 * kib);
  // The device reads a core's own cache at half its rate. Later pieces push a piece out of there, but nothing
  // follows the last ones.
  if (cached) plan.demoted_pieces = plan.helpers * own_cache_bytes / plan.piece_bytes;
  plan.lap_pieces = std::min(Ring::lap_bytes / plan.piece_bytes, Job::window);
  plan.max_chunk_pieces = std::min(plan.lap_pieces / 4, (huge ? 8 * mib : 4 * mib) / plan.piece_bytes);
  plan.min_chunk_pieces = std::min(plan.max_chunk_pieces, 256 * kib / plan.piece_bytes);
  return plan;
}

}  // namespace yoke::detail::transfer
