#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "runtime/backend/backend.hpp"
#include "runtime/device/timeline.hpp"

namespace yoke::detail {
class DeviceState;
}  // namespace yoke::detail

namespace yoke::detail::transfer {

/// The pinned memory that pageable copies pass through. Only the holder of a `Job` may use one.
///
/// An upload ends with the device still reading its part. That is short if its queue was idle. One behind a
/// busy queue may stay for any time, so it is parked at the top, and the bottom is always there for others.
class Ring {
 public:
  /// The most that one copy uses, and the most that is parked. Programs may count on the latter: with
  /// nothing else parked, they can hold a queue until an upload of this size has returned.
  static constexpr std::size_t lap_bytes = std::size_t{32} << 20;
  static constexpr std::size_t half_bytes = lap_bytes / 2;
  static constexpr std::size_t never_parked_bytes = lap_bytes / 4;
  static constexpr std::size_t capacity_bytes = never_parked_bytes + lap_bytes;
  /// Two rings are all that a process pins.
  static constexpr std::size_t max_rings = 2;

  /// The ring that `device` can use, pinned on first need. Null if no more memory may, or can, be pinned.
  static Ring* of(DeviceState& device);

  explicit Ring(std::unique_ptr<backend::Memory> memory) noexcept : memory_(std::move(memory)) {}
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring();

  /// Whether the context that pinned it was reset. That may be another device's.
  [[nodiscard]] bool gone() const noexcept { return memory_->gone(); }

  /// The most that `take` can give at present.
  [[nodiscard]] std::size_t room();

  /// The next `bytes` of that `room`, once no earlier upload reads them. Null if another queue's is held up.
  std::byte* take(std::size_t bytes, std::size_t room, const Timeline& queue);

  /// The highest room to park in. It waits only for uploads that are running. Null if there is none.
  std::byte* park(std::size_t bytes);
  /// The end of the queue's oldest unfinished upload; null if it has none.
  [[nodiscard]] std::shared_ptr<backend::Event> oldest_loan(const Timeline& queue) const;

  /// Notes that the device reads the part last taken or parked in until `event`.
  void lend_until(std::shared_ptr<backend::Event> event, std::shared_ptr<Timeline> queue);

 private:
  struct Part {
    std::size_t begin = 0;
    std::size_t end = 0;
    bool parked = false;

    [[nodiscard]] bool overlaps(const Part& other) const noexcept {
      return begin < other.end && other.begin < end;
    }
  };
  struct Loan {
    Part part;
    std::shared_ptr<backend::Event> event;
    std::shared_ptr<Timeline> queue;
    /// Somebody has waited for it in vain, so the next does not.
    bool stalled = false;
  };

  std::byte* give(const Part& part);

  std::unique_ptr<backend::Memory> memory_;
  std::vector<Loan> loans_;
  Part last_;
};

}  // namespace yoke::detail::transfer
