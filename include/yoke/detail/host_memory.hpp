#pragma once

// New host memory for downloads. The first touch of a page costs far more than the copy into it.

#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/detail/function.hpp>
#include <yoke/export.hpp>

namespace yoke::detail {

/// Memory of this size or more is worth `prepare_pages`.
inline constexpr std::size_t many_pages_bytes = std::size_t{8} << 20;

/// Has the system back memory that holds nothing yet, with huge pages and by several threads where it can.
/// Meanwhile `use` gets, on this thread, the rising number of bytes that are ready, and at last all.
YOKE_API void prepare_pages(void* first, std::size_t bytes, FunctionRef<void(std::size_t)> use);

/// `std::vector<T>(count)`, but faster if that is large.
template <class T>
std::vector<T> large_vector(std::size_t count) {
  if constexpr (std::is_move_constructible_v<T>) {
    if (count > many_pages_bytes / sizeof(T)) {
      std::vector<T> result;
      result.reserve(count);
      result.resize(1);
      prepare_pages(result.data() + 1, (count - 1) * sizeof(T),
                    [&](std::size_t bytes) { result.resize(1 + bytes / sizeof(T)); });
      return result;
    }
  }
  return std::vector<T>(count);
}

/// Owns uninitialised host memory whose pages are ready.
class YOKE_API HostBlock {
 public:
  static constexpr std::size_t alignment = 256;

  HostBlock() noexcept = default;
  /// Throws `out_of_memory`.
  explicit HostBlock(std::size_t bytes);
  HostBlock(HostBlock&& other) noexcept { swap(other); }
  HostBlock& operator=(HostBlock&& other) noexcept {
    HostBlock(std::move(other)).swap(*this);
    return *this;
  }
  ~HostBlock();

  [[nodiscard]] void* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size_bytes() const noexcept { return size_bytes_; }

 private:
  void swap(HostBlock& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_bytes_, other.size_bytes_);
    std::swap(capacity_bytes_, other.capacity_bytes_);
  }

  void* data_ = nullptr;
  std::size_t size_bytes_ = 0;
  std::size_t capacity_bytes_ = 0;
};

}  // namespace yoke::detail
