#pragma once

#include "runtime/command.hpp"
#include "runtime/transfer/plan.hpp"

namespace yoke::detail {
class QueueState;
}  // namespace yoke::detail

namespace yoke::detail::transfer {

/// Copies between the queue's device and ordinary host memory through the pinned ring. On return the host's
/// memory has been read or written. False, with nothing done, if the threads or the ring are not free.
bool staged_copy(QueueState& queue, const Copy& copy, const Plan& plan);

}  // namespace yoke::detail::transfer
