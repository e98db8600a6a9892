#pragma once

/// @file
/// Parallel algorithms on views of device memory, for every backend.
///
/// Each call compiles its kernels when they are first needed, and takes its scratch memory from the pool. A
/// call that returns a value waits for the queue, and throws while it records; the others only enqueue.
/// Except in `transform`, a view must have no gaps, and counts as its elements in row-major order.
///
/// Before the device is touched, each throws `invalid_argument` if a view is not in the memory of the queue's
/// device, if shapes do not fit, or if an output overlaps another operand; `compile` for an error in an
/// expression; and `unavailable` if it must compute with doubles on a device that has none.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/argument.hpp>
#include <yoke/detail/numbers.hpp>
#include <yoke/export.hpp>
#include <yoke/queue.hpp>
#include <yoke/vector.hpp>
#include <yoke/view.hpp>

namespace yoke {

/// Gives a name in an expression its meaning. A number or a vector stands for itself, and a view for its
/// element `i`. Each keeps its type, except that halves are read as `float`.
struct Binding {
  /// As the expression spells it. It may not be a keyword of CUDA C++ or of OpenCL C.
  std::string name;
  /// A number, a vector, or a view on the queue's device.
  Argument value;
};

/// How a reduction or a scan combines two values.
class Op {
 public:
  /// Integers wrap around. A NaN wins a minimum and a maximum.
  enum Builtin { plus, multiplies, minimum, maximum };

  /// Lets `Op::maximum` and its kin stand for an `Op`.
  Op(Builtin builtin) noexcept : builtin_(builtin) {}  // NOLINT(*-explicit-*)

  /// An associative `expression` of `a` and `b`, which need not commute: `a` stands for the earlier elements.
  /// Combined with `identity` on either side, a value must stay as it is.
  Op(std::string expression, std::string identity)
      : expression_(std::move(expression)), identity_(std::move(identity)), is_builtin_(false) {}
  /// The identity is text too: "0", not 0.
  Op(std::string expression, std::nullptr_t identity) = delete;

 private:
  friend struct detail::OpAccess;

  std::string expression_;
  std::string identity_;
  Builtin builtin_ = plus;
  bool is_builtin_ = true;
};

/// The order of a `sort`.
struct SortOptions {
  /// Equal keys still keep their order, and NaN is still last.
  bool descending = false;
};

namespace detail {

YOKE_API void transform(const Queue& queue, TypedRegion y, std::string_view expression,
                        const std::vector<Binding>& bindings);
YOKE_API void copy_if(const Queue& queue, TypedRegion x, TypedRegion y, const Region& count,
                      std::string_view predicate, const std::vector<Binding>& bindings);
YOKE_API void reduce(const Queue& queue, TypedRegion x, TypedRegion result, const Op& op);
YOKE_API void find_best(const Queue& queue, TypedRegion x, const Region& index, bool smallest);
YOKE_API void scan(const Queue& queue, TypedRegion x, TypedRegion y, const Op& op, bool exclusive);
/// `values` may be null.
YOKE_API void sort(const Queue& queue, TypedRegion keys, const Region* values, const SortOptions& options);
YOKE_API void histogram(const Queue& queue, TypedRegion x, const Region& counts, double low, double high);

/// Has `enqueue` write one element of `bytes` on the device, and waits for it. `name` is the public call's.
YOKE_API void await_result(const Queue& queue, const char* name, void* result, std::size_t bytes,
                           FunctionRef<void(const Region&)> enqueue);

template <class R>
R awaited(const Queue& queue, const char* name, FunctionRef<void(const Region&)> enqueue) {
  R result{};
  await_result(queue, name, &result, sizeof result, enqueue);
  return result;
}

template <class T, class R>
constexpr void require_widening() noexcept {
  static_assert(widens(kernel_type_v<T>, kernel_type_v<R>),
                "the result needs the elements' type or a wider one, with a sign if they have one; float and "
                "double also take any integer");
}

template <class T, class R>
void scan_views(const Queue& queue, const View<T>& x, const View<R>& y, const Op& op, bool exclusive) {
  require_widening<T, R>();
  scan(queue, numbers_of(x), numbers_of(writable(y)), op, exclusive);
}

template <class T>
std::size_t await_best(const Queue& queue, const View<T>& x, bool smallest) {
  const auto enqueue = [&](const Region& index) { find_best(queue, numbers_of(x), index, smallest); };
  return static_cast<std::size_t>(awaited<std::uint64_t>(queue, smallest ? "argmin" : "argmax", enqueue));
}

}  // namespace detail

/// Sets each element of `y` to `expression`, converted as by an assignment. That is one expression of kernel
/// source, with <yoke/kernel/math.h>, the `bindings`, and `i`: the element's row-major index, a `ulong`.
///
/// Elements are numbers, `bool`, or vectors of 2 to 4 lanes. Views may be windows, and their shapes must fit
/// as in a copy. `y` may be one of them, but may not overlap one in any other way. A binding that the
/// expression does not use throws `invalid_argument`.
template <class T>
void transform(const Queue& queue, const View<T>& y, std::string_view expression,
               const std::vector<Binding>& bindings = {}) {
  detail::transform(queue, detail::elements_of(detail::writable(y)), expression, bindings);
}

/// Combines the elements of `x`, in the type of the one element of `result`; halves are combined in `float`.
/// With no elements, that is the identity. Floats give the same bits at each run on one device.
template <class R, class T>
void reduce(const Queue& queue, const View<T>& x, const View<R>& result, const Op& op = Op::plus) {
  detail::require_widening<T, R>();
  detail::reduce(queue, detail::numbers_of(x), detail::numbers_of(detail::writable(result)), op);
}

/// The same, and waits for the result. Its type is `R` if that is given, and otherwise the elements'.
template <class R = void, class T>
[[nodiscard]] auto reduce(const Queue& queue, const View<T>& x, const Op& op = Op::plus) {
  using Result = std::conditional_t<std::is_void_v<R>, std::remove_const_t<T>, R>;
  detail::require_widening<T, Result>();
  return detail::awaited<Result>(queue, "reduce", [&](const detail::Region& result) {
    detail::reduce(queue, detail::numbers_of(x), {result, kernel_type_v<Result>}, op);
  });
}

/// Sets each element of `y` to those of `x` up to and including its own index, combined as by `reduce`. `y`
/// may be `x`.
template <class T, class R>
void inclusive_scan(const Queue& queue, const View<T>& x, const View<R>& y, const Op& op = Op::plus) {
  detail::scan_views(queue, x, y, op, false);
}

/// The same without the element at its own index, so that the first is the identity.
template <class T, class R>
void exclusive_scan(const Queue& queue, const View<T>& x, const View<R>& y, const Op& op = Op::plus) {
  detail::scan_views(queue, x, y, op, true);
}

/// Sorts numbers in place. It is stable, the two zeros are equal, and NaN comes last. It needs scratch memory
/// of about the keys' size, and no support for doubles.
template <class K>
void sort(const Queue& queue, const View<K>& keys, const SortOptions& options = {}) {
  detail::sort(queue, detail::numbers_of(detail::writable(keys)), nullptr, options);
}

/// The same, and moves each of `values`, which may be of any type, with its key.
template <class K, class V>
void sort(const Queue& queue, const View<K>& keys, const View<V>& values, const SortOptions& options = {}) {
  detail::sort(queue, detail::numbers_of(detail::writable(keys)),
               &detail::region_of(detail::writable(values)), options);
}

/// Copies the elements for which `predicate` holds to the start of `y`, in their order, and sets the one
/// element of `count` to their number. The predicate is as an expression of `transform`, in which `x` is the
/// element. `y` needs room for all of `x`, and the rest of it stays as it is.
template <class T>
void copy_if(const Queue& queue, const View<T>& x, const View<std::remove_const_t<T>>& y,
             const View<std::uint64_t>& count, std::string_view predicate,
             const std::vector<Binding>& bindings = {}) {
  detail::copy_if(queue, detail::elements_of(x), detail::elements_of(y), detail::region_of(count), predicate,
                  bindings);
}

/// The same, and waits for the number.
template <class T>
[[nodiscard]] std::size_t copy_if(const Queue& queue, const View<T>& x, const View<std::remove_const_t<T>>& y,
                                  std::string_view predicate, const std::vector<Binding>& bindings = {}) {
  const auto enqueue = [&](const detail::Region& count) {
    detail::copy_if(queue, detail::elements_of(x), detail::elements_of(y), count, predicate, bindings);
  };
  return static_cast<std::size_t>(detail::awaited<std::uint64_t>(queue, "copy_if", enqueue));
}

/// Sets `counts` to how many elements fall in each of its bins, which divide the range from `low` to `high`
/// equally. As in numpy.histogram, the last bin includes `high`, and NaN and what lies outside are left out.
/// A count stops at 2^32 - 1. Throws `invalid_argument` for no bins, or a range that is reversed or not
/// finite.
template <class T>
void histogram(const Queue& queue, const View<T>& x, const View<std::uint32_t>& counts, double low,
               double high) {
  detail::histogram(queue, detail::numbers_of(x), detail::region_of(counts), low, high);
}

/// Sets the one element of `index` to that of the first NaN, or else of the first largest element. Throws
/// `invalid_argument` if `x` is empty.
template <class T>
void argmax(const Queue& queue, const View<T>& x, const View<std::uint64_t>& index) {
  detail::find_best(queue, detail::numbers_of(x), detail::region_of(index), false);
}

/// The same, and waits for the index.
template <class T>
[[nodiscard]] std::size_t argmax(const Queue& queue, const View<T>& x) {
  return detail::await_best(queue, x, false);
}

/// As `argmax`, for the first NaN or else the first smallest element.
template <class T>
void argmin(const Queue& queue, const View<T>& x, const View<std::uint64_t>& index) {
  detail::find_best(queue, detail::numbers_of(x), detail::region_of(index), true);
}

/// The same, and waits for the index.
template <class T>
[[nodiscard]] std::size_t argmin(const Queue& queue, const View<T>& x) {
  return detail::await_best(queue, x, true);
}

}  // namespace yoke
