#pragma once

#include <cstddef>

#include "runtime/types/command.hpp"

namespace yoke::detail::transfer {

/// Whether a copy's destination goes through the processor's cache or around it. `demoted` is as `cached`,
/// and then asks that the lines move on from the core's own cache to the shared one.
enum class Stores { cached, streaming, demoted };

/// Copies between two host sides, with the widest stores of that kind that this processor has.
void copy_on_host(const Copy& copy, Stores stores) noexcept;

/// Tells the processor that this thread is spinning.
void relax() noexcept;

}  // namespace yoke::detail::transfer
