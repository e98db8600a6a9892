#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <yoke/kernel.hpp>

#include "runtime/backend/compiler.hpp"
#include "runtime/program/parameter_rule.hpp"

namespace yoke::detail {

class DeviceState;
class ProgramState;

/// What a `Kernel` points to. It is part of its program, and never changes.
struct alignas(64) KernelState {
  KernelState(ProgramState& owner, const KernelEntry& entry, backend::Kernel& loaded);

  // What a launch reads comes first, to share a cache line.
  std::shared_ptr<DeviceState> device;
  backend::Kernel& backend;
  std::vector<ParameterRule> rules;
  /// The threads of a block that the user leaves to yoke: a power of two.
  std::size_t default_block_threads = 1;
  /// Up to this many threads, a `cover` of one dimension needs no further check.
  std::size_t max_plain_cover = 0;

  ProgramState& program;
  Signature signature;
  /// For each parameter.
  std::vector<ParameterFacts> facts;
};

struct KernelAccess {
  /// Throws `invalid_argument` for an empty handle.
  static const KernelState& state(const Kernel& kernel) {
    if (!kernel.state_) throw_empty("Kernel");
    return *kernel.state_;
  }

  static Kernel handle(std::shared_ptr<const KernelState> state) noexcept {
    Kernel kernel;
    kernel.state_ = std::move(state);
    return kernel;
  }

  [[noreturn]] static void throw_empty(const char* type);
};

/// Throws `invalid_argument`: the kernel's signature, then `problem`.
[[noreturn]] void refuse_launch(const KernelState& kernel, const std::string& problem);
/// The same, for the argument at `index`.
[[noreturn]] void refuse_argument(const KernelState& kernel, std::size_t index, const std::string& problem);

}  // namespace yoke::detail
