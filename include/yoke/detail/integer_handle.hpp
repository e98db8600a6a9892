#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view>  // The lightest header with std::hash.
#include <type_traits>

namespace yoke::detail {

/// A handle that C has as a bare integer. It starts as zero, and converts only explicitly.
/// An address also takes an offset in bytes, and casts to and from pointers.
template <class Tag, class Integer, bool is_address = false>
struct IntegerHandle {
  Integer value = 0;

  constexpr IntegerHandle() noexcept = default;
  constexpr explicit IntegerHandle(Integer number) noexcept : value(number) {}
  template <class T>
    requires is_address
  explicit IntegerHandle(T* pointer) noexcept : value(reinterpret_cast<std::uintptr_t>(pointer)) {}

  template <class T>
    requires std::is_integral_v<T>
  constexpr explicit operator T() const noexcept {
    return static_cast<T>(value);
  }
  template <class T>
    requires is_address
  explicit operator T*() const noexcept {
    return reinterpret_cast<T*>(static_cast<std::uintptr_t>(value));
  }

  friend constexpr auto operator<=>(IntegerHandle, IntegerHandle) noexcept = default;

  friend constexpr IntegerHandle operator+(IntegerHandle address, std::size_t bytes) noexcept
    requires is_address
  {
    return IntegerHandle(address.value + bytes);
  }
  friend constexpr IntegerHandle operator-(IntegerHandle address, std::size_t bytes) noexcept
    requires is_address
  {
    return IntegerHandle(address.value - bytes);
  }
  constexpr IntegerHandle& operator+=(std::size_t bytes) noexcept
    requires is_address
  {
    return *this = *this + bytes;
  }
  constexpr IntegerHandle& operator-=(std::size_t bytes) noexcept
    requires is_address
  {
    return *this = *this - bytes;
  }
};

}  // namespace yoke::detail

template <class Tag, class Integer, bool is_address>
struct std::hash<yoke::detail::IntegerHandle<Tag, Integer, is_address>> {
  std::size_t operator()(yoke::detail::IntegerHandle<Tag, Integer, is_address> handle) const noexcept {
    return std::hash<Integer>()(handle.value);
  }
};
