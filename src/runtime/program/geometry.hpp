#pragma once

#include <bit>

#include <yoke/shape.hpp>

#include "runtime/program/kernel_state.hpp"

namespace yoke::detail {

/// False if the shape has no threads. Throws `invalid_argument` if the device or the kernel does not allow
/// it.
bool resolve_any_shape(const KernelState& kernel, const ShapeData& shape, Geometry& geometry);

/// The same, with a short way for the usual launch of one dimension.
inline bool resolve_shape(const KernelState& kernel, const ShapeData& shape, Geometry& geometry) {
  const std::size_t* extent = shape.extent.values;
  const std::size_t block = kernel.default_block_threads;
  if (shape.kind != ShapeKind::cover || shape.has_block || shape.has_cluster || shape.cooperative ||
      shape.shared_bytes != 0 || extent[0] - 1 >= kernel.max_plain_cover || extent[1] != 1 ||
      extent[2] != 1) {
    return resolve_any_shape(kernel, shape, geometry);
  }
  const std::size_t threads = (extent[0] + block - 1) & ~(block - 1);
  geometry = {
      {threads, 1, 1}, {threads >> std::countr_zero(block), 1, 1}, {block, 1, 1}, {}, 0, false, false};
  return true;
}

/// Throws `invalid_argument` if the kernel's own shared memory and `added_bytes` are more than a block can
/// have.
void check_shared_bytes(const KernelState& kernel, std::size_t added_bytes);

}  // namespace yoke::detail
