#pragma once

#include <cstddef>
#include <cstdint>

#include <yoke/export.hpp>
#include <yoke/extents.hpp>

namespace yoke::detail {

struct Allocation;
struct Access;

YOKE_API void retain(Allocation* allocation) noexcept;
YOKE_API void release(Allocation* allocation) noexcept;

/// Where a region's memory is. A moved-from view is `nowhere`.
enum class Place : std::uint8_t { host, pinned, device, nowhere };

/// A window of memory with its element type erased. It owns nothing.
struct YOKE_API Region {
  /// Null for ordinary host memory, and for a buffer of size zero.
  Allocation* allocation = nullptr;
  /// Where `offset_bytes` counts from if the host can address the memory; else null.
  std::byte* host_base = nullptr;
  std::size_t offset_bytes = 0;
  /// In elements. Dimensions beyond the rank are 1.
  std::size_t slices = 1;
  std::size_t rows = 1;
  std::size_t columns = 0;
  std::size_t row_pitch_bytes = 0;
  std::size_t slice_pitch_bytes = 0;
  std::uint32_t element_bytes = 1;
  std::uint8_t rank = 1;
  Place place = Place::device;

  static Region flat(Place place, const void* host_base, std::size_t count,
                     std::size_t element_bytes) noexcept {
    return {.host_base = static_cast<std::byte*>(const_cast<void*>(host_base)),  // NOLINT(*-const-cast)
            .columns = count,
            .row_pitch_bytes = count * element_bytes,
            .slice_pitch_bytes = count * element_bytes,
            .element_bytes = static_cast<std::uint32_t>(element_bytes),
            .place = place};
  }

  [[nodiscard]] std::size_t size() const noexcept { return slices * rows * columns; }
  [[nodiscard]] std::size_t size_bytes() const noexcept { return size() * element_bytes; }
  /// The first element, unless the memory is the device's.
  [[nodiscard]] std::byte* host() const noexcept { return host_base + offset_bytes; }

  [[nodiscard]] bool contiguous() const noexcept {
    const std::size_t row_bytes = columns * element_bytes;
    return ((rows <= 1 || row_pitch_bytes == row_bytes) &&
            (slices <= 1 || slice_pitch_bytes == rows * row_bytes)) ||
           size() == 0;
  }

  [[nodiscard]] Extents extents() const;
  [[nodiscard]] Extents strides() const;
  // Inline, since a batch takes a slice for each of its thousands of copies.
  [[nodiscard]] Region slice(std::size_t offset, std::size_t count) const {
    const std::size_t first = rank == 1 ? columns : rank == 2 ? rows : slices;
    if (place == Place::nowhere || offset > first || count > first - offset)
      refuse_slice(offset, count, first);
    const std::size_t step_bytes = rank == 1   ? element_bytes
                                   : rank == 2 ? row_pitch_bytes
                                               : slice_pitch_bytes;
    Region result = *this;
    result.offset_bytes += offset * step_bytes;
    result.columns = rank == 1 ? count : columns;
    result.rows = rank == 2 ? count : rows;
    result.slices = rank == 3 ? count : slices;
    return result;
  }
  [[noreturn]] void refuse_slice(std::size_t offset, std::size_t count, std::size_t available) const;
  [[nodiscard]] Region reshape(const Extents& shape) const;
  [[nodiscard]] Region window(const Extents& origin, const Extents& extent) const;
  [[nodiscard]] Region reinterpret(std::size_t new_element_bytes, std::size_t alignment_bytes) const;
};

/// A region that shares ownership of its allocation.
class SharedRegion {
 public:
  /// Selects the constructor that takes over a reference which is already counted.
  struct Adopt {};

  explicit SharedRegion(const Region& region) noexcept : region_(region) {
    if (region_.allocation != nullptr) retain(region_.allocation);
  }
  SharedRegion(const Region& region, Adopt /*unused*/) noexcept : region_(region) {}
  SharedRegion(const SharedRegion& other) noexcept : SharedRegion(other.region_) {}
  SharedRegion(SharedRegion&& other) noexcept : region_(other.region_) {
    other.region_ = Region{.place = Place::nowhere};
  }
  SharedRegion& operator=(SharedRegion other) noexcept {
    const Region previous = region_;
    region_ = other.region_;
    other.region_ = previous;
    return *this;
  }
  ~SharedRegion() {
    if (region_.allocation != nullptr) release(region_.allocation);
  }

  [[nodiscard]] const Region& get() const noexcept { return region_; }
  const Region* operator->() const noexcept { return &region_; }

 private:
  Region region_;
};

}  // namespace yoke::detail
