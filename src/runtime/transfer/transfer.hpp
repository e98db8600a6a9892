#pragma once

// Chooses, for each copy and fill, between the driver's own call, the pinned ring and a built-in kernel.

#include <atomic>
#include <cstddef>
#include <optional>

#include "runtime/command.hpp"
#include "runtime/transfer/plan.hpp"

namespace yoke::detail {
class DeviceState;
class QueueState;
}  // namespace yoke::detail

namespace yoke::detail::transfer {

/// Enqueues a copy of which at least one side is on the queue's device, inside an open `Work`. On return,
/// ordinary host memory has been read or written.
void copy(QueueState& queue, const Copy& copy);

/// Enqueues a fill of the queue's device memory, inside an open `Work`.
void fill(QueueState& queue, const Fill& fill);

/// Lets tests and tuning runs take, on any device and at any size, the paths that are meant for large work
/// on a GPU, and see that they were taken. Set it while no other thread uses the device.
struct Overrides {
  explicit Overrides(DeviceState& /*device*/) {}

  std::optional<Plan> plan;
  bool always_use_kernels = false;

  std::atomic<std::size_t> staged_count{0};
  std::atomic<std::size_t> kernel_count{0};
};

}  // namespace yoke::detail::transfer
