#include <yoke/kernel.hpp>

#include <algorithm>
#include <bit>

#include <yoke/error.hpp>

#include "runtime/device/access.hpp"
#include "runtime/device/device_state.hpp"
#include "runtime/program/kernel_state.hpp"
#include "runtime/program/program_state.hpp"

namespace yoke {
namespace detail {

KernelState::KernelState(ProgramState& owner, const KernelEntry& entry, backend::Kernel& loaded)
    : device(owner.device()),
      backend(loaded),
      program(owner),
      signature(entry.signature),
      facts(entry.facts) {
  facts.resize(signature.parameters.size());
  const DeviceProperties& limits = device->properties();
  const KernelProperties& own = backend.properties();
  for (const Parameter& parameter : signature.parameters) {
    rules.push_back(rule_for(parameter, backend.rules(), limits));
  }

  // Enough to hide latency on every GPU, and few enough to fit any kernel's registers several times.
  constexpr std::size_t good_block_threads = 256;
  const std::size_t allowed = std::min(own.max_block_threads, limits.max_block[0]);
  default_block_threads = std::bit_floor(std::clamp<std::size_t>(allowed, 1, good_block_threads));
  if (own.required_block[0] == 0 && own.required_cluster[0] == 0) {
    max_plain_cover = std::min<std::size_t>(limits.max_grid[0], UINT32_MAX) * default_block_threads;
  }
}

void KernelAccess::throw_empty(const char* type) {
  throw Error(ErrorKind::invalid_argument,
              std::string("this ") + type + " is empty: it was moved from, or never set");
}

void refuse_launch(const KernelState& kernel, const std::string& problem) {
  throw Error(ErrorKind::invalid_argument, to_string(kernel.signature) + ": " + problem);
}

void refuse_argument(const KernelState& kernel, std::size_t index, const std::string& problem) {
  refuse_launch(kernel, "argument " + std::to_string(index + 1) + " " + problem);
}

}  // namespace detail

const std::string& Kernel::name() const { return signature().name; }

const Signature& Kernel::signature() const { return detail::KernelAccess::state(*this).signature; }

const KernelProperties& Kernel::properties() const {
  return detail::KernelAccess::state(*this).backend.properties();
}

std::optional<std::size_t> Kernel::occupancy(detail::Count block_threads, detail::Count shared_bytes) const {
  const detail::KernelState& kernel = detail::KernelAccess::state(*this);
  if (block_threads.value == 0)
    detail::refuse_launch(kernel, "occupancy needs a block of at least 1 thread, but got 0");
  kernel.device->require_usable();
  return kernel.backend.occupancy(block_threads.value, shared_bytes.value);
}

Device Kernel::device() const { return detail::Access::handle(detail::KernelAccess::state(*this).device); }

}  // namespace yoke
