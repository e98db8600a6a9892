#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

#include <yoke/bytes.hpp>
#include <yoke/cl/handles.hpp>
#include <yoke/export.hpp>
#include <yoke/list.hpp>
#include <yoke/owned.hpp>

namespace yoke::cl {

/// A mapped region of a buffer or image. It keeps its queue and memory object alive, and its destructor
/// enqueues the unmap. After a map that does not block, wait for the map's event before touching the memory.
class YOKE_API Mapping {
 public:
  Mapping() = default;
  /// Takes over a region that was mapped through `queue`.
  Mapping(CommandQueue queue, Mem memory, WritableBytes region, std::size_t row_pitch_bytes = 0,
          std::size_t slice_pitch_bytes = 0);
  Mapping(Mapping&& other) noexcept;
  Mapping& operator=(Mapping&& other) noexcept;
  /// A failure goes to the error hook.
  ~Mapping();

  /// Null once it is unmapped.
  void* data() const& noexcept { return region_.data(); }
  void* data() const&& = delete;
  /// For an image, up to the end of the region's last pixel.
  std::size_t size_bytes() const noexcept { return region_.size_bytes(); }
  /// Both are 0 for a buffer.
  std::size_t row_pitch_bytes() const noexcept { return row_pitch_bytes_; }
  std::size_t slice_pitch_bytes() const noexcept { return slice_pitch_bytes_; }

  /// The region as elements. Throws `invalid_argument` if its size or alignment does not fit T.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  std::span<T> as() const& {
    return {static_cast<T*>(data()), count_of(sizeof(T), alignof(T))};
  }
  template <class T>
  std::span<T> as() const&& = delete;

  /// Enqueues the unmap now. If that throws, the region stays mapped.
  void unmap(List<Event> wait_list = {}, Owned<Event>* event = nullptr);
  /// Hands the pointer to the caller, who must pass it to enqueue_unmap_mem_object.
  void* release() noexcept;

 private:
  std::size_t count_of(std::size_t element_bytes, std::size_t alignment) const;
  void swap(Mapping& other) noexcept;

  Owned<CommandQueue> queue_;
  Owned<Mem> memory_;
  WritableBytes region_;
  std::size_t row_pitch_bytes_ = 0;
  std::size_t slice_pitch_bytes_ = 0;
};

}  // namespace yoke::cl
