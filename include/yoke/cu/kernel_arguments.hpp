#pragma once

#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <vector>

#include <yoke/bytes.hpp>
#include <yoke/cu/handles.hpp>
#include <yoke/export.hpp>
#include <yoke/owned.hpp>

namespace yoke::cu {

/// The extent of a grid or of a block.
struct Dim3 {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;
};

/// A library's kernel in the place of a function, for the launch and occupancy calls, which take either.
/// It then runs in the context of the launch's stream.
inline Function as_function(Kernel kernel) noexcept { return reinterpret_cast<Function>(kernel); }

/// Copies of a kernel's arguments, and the array of pointers to them that a launch takes.
class YOKE_API PackedArguments {
 public:
  PackedArguments() = default;
  /// One item for each of the kernel's parameters.
  explicit PackedArguments(std::initializer_list<Bytes> arguments);
  PackedArguments(PackedArguments&&) noexcept = default;
  PackedArguments& operator=(PackedArguments&&) noexcept = default;

  /// For the `kernel_params` of a struct; null if there are no arguments. It stays valid when this is moved.
  void** data() const& noexcept { return pointers_.empty() ? nullptr : const_cast<void**>(pointers_.data()); }
  void** data() const&& = delete;
  std::size_t size() const noexcept { return pointers_.size(); }

 private:
  // nvcc crashes on a vector of std::max_align_t itself.
  struct Word {
    std::max_align_t storage;
  };

  std::vector<Word> values_;
  std::vector<void*> pointers_;
};

namespace detail {

template <class T>
concept KernelValue = yoke::detail::PlainData<T> && !std::is_array_v<T>;

template <class T>
struct Passed {
  using type = T;
};
template <class H>
struct Passed<Owned<H>&> {
  using type = H;
};
template <class H>
struct Passed<const Owned<H>&> {
  using type = H;
};

/// What a kernel receives for an argument of type T&&.
template <class T>
using PassedAs = std::remove_cvref_t<typename Passed<T>::type>;

template <class T>
Bytes bytes_of_value(const T& value) noexcept {
  return {static_cast<const void*>(&value), sizeof(T)};
}

}  // namespace detail

/// Packs each argument as it is, so its type must be the kernel's own. An Owned gives its handle.
template <class... Args>
  requires(detail::KernelValue<detail::PassedAs<Args>> && ...)
PackedArguments pack_arguments(Args&&... arguments) {
  return PackedArguments(
      std::initializer_list<Bytes>{detail::bytes_of_value<detail::PassedAs<Args>>(arguments)...});
}

/// The arguments of one launch: `{}`, the result of pack_arguments(), or an array of pointers to them.
class KernelArguments {
 public:
  constexpr KernelArguments() = default;
  constexpr KernelArguments(void** pointers) noexcept : pointers_(pointers) {}
  KernelArguments(const PackedArguments& packed) noexcept : pointers_(packed.data()) {}

  constexpr void** data() const noexcept { return pointers_; }

 private:
  void** pointers_ = nullptr;
};

/// All the arguments of a launch in one block, laid out as the kernel expects them.
struct ArgumentBuffer {
  explicit ArgumentBuffer(Bytes block) noexcept : bytes(block) {}
  Bytes bytes;
};

}  // namespace yoke::cu
