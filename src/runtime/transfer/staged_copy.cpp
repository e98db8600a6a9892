#include "runtime/transfer/staged_copy.hpp"

#include <algorithm>

#include "runtime/device/device_state.hpp"
#include "runtime/transfer/crew.hpp"
#include "runtime/transfer/pipeline.hpp"
#include "runtime/transfer/ring.hpp"

namespace yoke::detail::transfer {
namespace {

/// This thread's last upload, if nothing held it up. Work that follows only such an upload starts in a
/// moment.
struct LastUpload {
  const Timeline* queue = nullptr;
  WorkNumber number = 0;
};
constinit thread_local LastUpload last_upload;

// It asks no driver: on NVIDIA's OpenCL, the marker for that would wait for other queues' kernels.
bool surely_starts_soon(const Lane& lane) {
  const Timeline& queue = *lane.timeline;
  const WorkNumber before = queue.submitted();
  return !lane.stream.on_loan() &&
         (queue.known_finished(before) || (last_upload.queue == &queue && last_upload.number == before));
}

Plan with_lap_of(Plan plan, std::size_t bytes) {
  if (plan.lap_pieces * plan.piece_bytes <= bytes) return plan;
  plan.lap_pieces = bytes / plan.piece_bytes;
  plan.max_chunk_pieces = std::min(plan.max_chunk_pieces, std::max<std::size_t>(plan.lap_pieces / 4, 1));
  plan.min_chunk_pieces = std::min(plan.min_chunk_pieces, plan.max_chunk_pieces);
  return plan;
}

/// Leaves a whole upload in the ring, for the queue to take when it gets there.
bool park_upload(const Lane& lane, const Copy& copy, const Plan& plan) {
  const std::size_t bytes = copy.box.size_bytes();
  // Only memory is sure to go in one turn.
  if (copy.from.file != nullptr || bytes > plan.lap_pieces * plan.piece_bytes) return false;
  while (true) {
    std::shared_ptr<backend::Event> own_earlier;
    {
      Job job(bytes);
      Ring* const ring = job ? Ring::of(lane.device) : nullptr;
      if (ring == nullptr) return false;
      if (std::byte* const lap = ring->park(bytes)) {
        ring->lend_until(run_turn(lane.stream, copy, 0, plan, job, lap).ring_free, lane.timeline);
        return true;
      }
      own_earlier = ring->oldest_loan(*lane.timeline);
    }
    if (!own_earlier) return false;
    own_earlier->sync();
  }
}

}  // namespace

std::size_t staged_copy(const Lane& lane, const Copy& copy, const Plan& plan) {
  const std::size_t bytes = copy.box.size_bytes();
  const bool up = copy.from.place == Place::host;
  if (!up || !surely_starts_soon(lane)) {
    if (up && park_upload(lane, copy, plan)) return bytes;
    lane.stream.sync();
  }

  std::size_t at = 0;
  while (at < bytes) {
    Job job(bytes - at);
    Ring* const ring = job ? Ring::of(lane.device) : nullptr;
    if (ring == nullptr) return at;
    const std::size_t room = ring->room();
    // With half of the ring each, one upload fills its part while the device reads the last one's. But the
    // threads' own caches could hold all of that, if it went through them, and halve the device's rate.
    const bool halved = up && plan.stores == Stores::streaming && job.contested();
    const Plan turn = with_lap_of(plan, halved ? std::min(room, Ring::half_bytes) : room);
    std::byte* const lap =
        turn.lap_pieces == 0
            ? nullptr
            : ring->take(std::min(bytes - at, turn.lap_pieces * turn.piece_bytes), room, *lane.timeline);
    if (lap == nullptr) return at;

    TurnResult result = run_turn(lane.stream, copy, at, turn, job, lap);
    if (result.ring_free) ring->lend_until(std::move(result.ring_free), lane.timeline);
    at = result.end_bytes;
    ++lane.device.attached<Overrides>().turn_count;
  }
  if (up) last_upload = {lane.timeline.get(), lane.timeline->submitted() + 1};
  return at;
}

}  // namespace yoke::detail::transfer
