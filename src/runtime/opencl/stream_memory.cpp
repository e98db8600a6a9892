// The copies and fills of an OpenCL command queue.

#include <array>
#include <bit>

#include <yoke/cl.hpp>

#include "runtime/doubling_fill.hpp"
#include "runtime/opencl/event.hpp"
#include "runtime/opencl/memory.hpp"
#include "runtime/opencl/stream.hpp"

namespace yoke::detail::opencl {
namespace {

using Size3 = std::array<std::size_t, 3>;

Size3 origin_of(const Side& side) noexcept { return {side.offset_bytes, 0, 0}; }
Size3 size_of(const Box& box) noexcept { return {box.width_bytes, box.rows, box.slices}; }

/// Zero lets the driver choose, where the pitch has no meaning.
std::size_t slice_pitch(const Side& side, const Box& box) noexcept {
  return box.slices == 1 ? 0 : side.slice_pitch_bytes;
}

/// From the first byte to the last.
std::size_t reach_bytes(const Side& side, const Box& box) noexcept {
  return (box.slices - 1) * side.slice_pitch_bytes + (box.rows - 1) * side.row_pitch_bytes + box.width_bytes;
}

/// `Host` is Bytes to block, or Borrowed<Bytes> not to.
template <class Host>
void write_buffer(cl::CommandQueue queue, const Copy& copy) {
  const auto& [from, to, box] = copy;
  const Host host{Bytes(from.host, reach_bytes(from, box))};
  if (box.flat()) return cl::enqueue_write_buffer(queue, buffer_of(*to.memory), to.offset_bytes, host);
  cl::enqueue_write_buffer_rect(queue, buffer_of(*to.memory), origin_of(to), {}, size_of(box),
                                to.row_pitch_bytes, slice_pitch(to, box), from.row_pitch_bytes,
                                slice_pitch(from, box), host);
}

template <class Host>
void read_buffer(cl::CommandQueue queue, const Copy& copy) {
  const auto& [from, to, box] = copy;
  const Host host{WritableBytes(to.host, reach_bytes(to, box))};
  if (box.flat()) return cl::enqueue_read_buffer(queue, buffer_of(*from.memory), from.offset_bytes, host);
  cl::enqueue_read_buffer_rect(queue, buffer_of(*from.memory), origin_of(from), {}, size_of(box),
                               from.row_pitch_bytes, slice_pitch(from, box), to.row_pitch_bytes,
                               slice_pitch(to, box), host);
}

void copy_buffer(cl::CommandQueue queue, const Copy& copy) {
  const auto& [from, to, box] = copy;
  if (box.flat()) {
    return cl::enqueue_copy_buffer(queue, buffer_of(*from.memory), buffer_of(*to.memory), from.offset_bytes,
                                   to.offset_bytes, box.width_bytes);
  }
  cl::enqueue_copy_buffer_rect(queue, buffer_of(*from.memory), buffer_of(*to.memory), origin_of(from),
                               origin_of(to), size_of(box), from.row_pitch_bytes, slice_pitch(from, box),
                               to.row_pitch_bytes, slice_pitch(to, box));
}

/// Within one buffer OpenCL wants equal pitches, and drivers see an overlap in boxes that have none.
bool needs_detour(const Copy& copy) noexcept {
  return !copy.box.flat() && copy.from.memory->handle() == copy.to.memory->handle();
}

}  // namespace

void Stream::copy(const Copy& copy) {
  if (copy.from.place != Place::device || copy.to.place != Place::device) {
    if (copy.from.place == Place::device) {
      read_buffer<Borrowed<WritableBytes>>(queue_, copy);
    } else {
      write_buffer<Borrowed<Bytes>>(queue_, copy);
    }
    return;
  }
  if (!needs_detour(copy)) return copy_buffer(queue_, copy);

  // The driver keeps a released buffer until the commands that use it have finished.
  const DeviceMemory detour(
      cl::create_buffer(device_.context(), cl::MemFlags::read_write, copy.box.size_bytes()));
  const Side middle = Side::on_device(detour).packed(copy.box);
  copy_buffer(queue_, {copy.from, middle, copy.box});
  copy_buffer(queue_, {middle, copy.to, copy.box});
}

void Stream::copy_pageable(const Copy& copy) {
  await([&] {
    if (copy.from.place == Place::device) {
      read_buffer<WritableBytes>(queue_, copy);
    } else {
      write_buffer<Bytes>(queue_, copy);
    }
  });
}

void Stream::fill(const Fill& fill) {
  constexpr std::size_t largest_pattern = 128;
  const std::size_t size = fill.pattern.size();
  if (!std::has_single_bit(size) || size > largest_pattern || fill.to.offset_bytes % size != 0) {
    return fill_by_doubling(*this, fill);
  }
  cl::enqueue_fill_buffer(queue_, buffer_of(*fill.to.memory), fill.pattern, fill.to.offset_bytes,
                          fill.box.width_bytes);
  repeat_first_row(*this, fill.to, fill.box);
}

}  // namespace yoke::detail::opencl
