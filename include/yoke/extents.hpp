#pragma once

#include <cstddef>
#include <string>
#include <type_traits>

#include <yoke/export.hpp>

namespace yoke {

namespace detail {

[[noreturn]] YOKE_API void throw_negative(long long value);

template <class T>
concept Integer = std::is_integral_v<T> && !std::is_same_v<T, bool>;

/// A parameter that takes an integer of any type, and throws on a negative one.
struct Count {
  template <Integer T>
  constexpr Count(T count) : value(static_cast<std::size_t>(count)) {  // NOLINT(*-explicit-*)
    if constexpr (std::is_signed_v<T>) {
      if (count < 0) throw_negative(count);
    }
  }

  std::size_t value;
};

}  // namespace detail

/// One to three counts of elements, the slowest dimension first, as in NumPy: `{depth, rows, columns}`.
/// Takes integers of any type; a negative one throws `invalid_argument`.
class Extents {
 public:
  template <detail::Integer... T>
    requires(sizeof...(T) >= 1 && sizeof...(T) <= 3)
  constexpr Extents(T... counts)  // NOLINT(*-explicit-*)
      : counts_{detail::Count(counts).value...}, rank_(sizeof...(T)) {}

  [[nodiscard]] constexpr std::size_t rank() const noexcept { return rank_; }

  /// `dimension` must be below `rank()`.
  [[nodiscard]] constexpr std::size_t operator[](std::size_t dimension) const noexcept {
    return counts_[dimension];
  }

  friend constexpr bool operator==(const Extents&, const Extents&) noexcept = default;

 private:
  std::size_t counts_[3];
  std::size_t rank_;
};

/// As in source code: "{480, 640}".
YOKE_API std::string to_string(const Extents& extents);

}  // namespace yoke
