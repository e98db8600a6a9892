#pragma once

// What the suites of this folder run on a device, and how they see that it ran.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <yoke/yoke.hpp>

#include "drivers/control.hpp"
#include "support/support.hpp"

namespace yoke::test {

using Words = std::vector<std::uint32_t>;

/// `first`, `first + 1`, ...
Words words_from(std::uint32_t first, std::size_t count);

/// A program whose kernel "add" adds a term to each value. The fake driver computes it too.
Program compile_adder(const Device& device);
void launch_add(const Queue& queue, const Kernel& kernel, const View<std::uint32_t>& values,
                std::uint32_t term);

/// Sends every copy of ordinary host memory on this device through the ring, in laps of four pieces.
void force_ring(const Device& device, std::size_t piece_bytes = 1024);
std::size_t ring_copy_count(const Device& device);

/// The fake driver or the shim, whichever the environment names; null on a real driver.
DriverControl* driver_control();

/// Whether YOKE_TEST_LONG is set, which asks for what is too slow for every run.
bool long_run();

/// Runs `body` in a forked child, which ends through its exit handlers. False if one of its expectations
/// fails, or if it crashes or hangs.
::testing::AssertionResult passes_in_fork(detail::FunctionRef<void()> body);

/// Collects what reaches the error hook during its life.
class HookLog {
 public:
  HookLog();
  HookLog(const HookLog&) = delete;
  HookLog& operator=(const HookLog&) = delete;
  ~HookLog();

  /// The errors since the last call.
  static std::vector<Error> take();

 private:
  ErrorHook previous_;
};

}  // namespace yoke::test
