#pragma once

// Checks one argument against its parameter, and packs it.

#include <cstddef>
#include <cstdint>

#include <yoke/argument.hpp>

#include "runtime/allocation.hpp"
#include "runtime/program/kernel_state.hpp"

namespace yoke::detail {

ParameterRule rule_for(const Parameter& parameter, const backend::LaunchRules& rules,
                       const DeviceProperties& device);

/// Says why a buffer of the right type cannot be passed.
[[noreturn]] void refuse_buffer(const KernelState& kernel, std::size_t index, const Region& region);

/// For an argument that is not just what its rule names. Returns as `pack_argument` does.
void* pack_other(const KernelState& kernel, std::size_t index, ArgumentRef argument, PackedArgument& packed);

inline void* pack_buffer(const KernelState& kernel, std::size_t index, std::size_t misalignment_mask,
                         const Region& region, PackedArgument& packed) {
  if (region.place != Place::device) refuse_buffer(kernel, index, region);
  packed.size_bytes = sizeof(void*);
  packed.slice_bytes = region.size_bytes();
  if (packed.slice_bytes == 0) {
    packed.allocation = nullptr;
    packed.words[0] = 0;
    return packed.words.data();
  }
  packed.allocation = region.allocation;
  packed.offset_bytes = region.offset_bytes;
  packed.words[0] = region.allocation->memory->handle() + region.offset_bytes;
  const std::size_t place =
      kernel.backend.rules().pointers_are_addresses ? packed.words[0] : region.offset_bytes;
  if (region.allocation->device != kernel.device || (place & misalignment_mask) != 0 ||
      (region.rank > 1 && !region.contiguous())) {
    refuse_buffer(kernel, index, region);
  }
  return packed.words.data();
}

inline void* pack_value(ArgumentRef argument, PackedArgument& packed) {
  packed.allocation = nullptr;
  packed.size_bytes = argument.type().size_bytes;
  // The drivers only read it.
  return const_cast<void*>(argument.data);  // NOLINT(*-const-cast)
}

/// Returns the address of the value that the driver takes. Throws `invalid_argument`.
inline void* pack_argument(const KernelState& kernel, std::size_t index, ArgumentRef argument,
                           PackedArgument& packed) {
  const ParameterRule& rule = kernel.rules[index];
  if ((argument.key & rule.key_mask) != rule.key) return pack_other(kernel, index, argument, packed);
  if (argument.kind() == ArgumentKind::value) return pack_value(argument, packed);
  return pack_buffer(kernel, index, rule.misalignment_mask, *static_cast<const Region*>(argument.data),
                     packed);
}

}  // namespace yoke::detail
