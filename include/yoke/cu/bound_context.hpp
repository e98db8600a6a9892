#pragma once

#include <memory>
#include <utility>

#include <yoke/cu/detail/origin.hpp>
#include <yoke/cu/methods.hpp>
#include <yoke/export.hpp>

namespace yoke::cu {
namespace detail {

/// Makes a context current for a scope, unless it already is, and has new handles share its keeper.
class YOKE_API Binding {
 public:
  explicit Binding(const Origin& origin);
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;
  ~Binding();

 private:
  const Origin* outer_;
  bool pushed_;
};

}  // namespace detail

/// A CUDA context whose methods are the typed functions that need one. Each makes the context current, calls,
/// and restores the caller's, on any thread. Copies share the context, and so does each Owned made through
/// it.
class YOKE_API BoundContext : public detail::ContextMethods<BoundContext> {
 public:
  /// The device's primary context, which the CUDA runtime API and yoke::Device use too. Like create(), it
  /// initialises the driver, leaves the current context as it was, and throws Error on failure.
  static BoundContext primary(Device device);
  static BoundContext primary(int ordinal = 0);

  /// A new context.
  static BoundContext create(Device device, Flags<CtxFlags> flags = {});
  static BoundContext create(int ordinal, Flags<CtxFlags> flags = {});

  /// Someone else's context, which must outlive this object and all that is made through it.
  static BoundContext borrow(Context context);

  // There is no move, so no object is ever empty.
  BoundContext(const BoundContext&) = default;
  BoundContext& operator=(const BoundContext&) = default;

  /// Calls `block` with the context current and gives back its value. The block must leave the thread's
  /// context stack as it found it.
  template <class Block>
  decltype(auto) run(Block&& block) const {
    const detail::Binding binding(origin_);
    return std::forward<Block>(block)();
  }

  Context handle() const noexcept { return origin_.context; }
  Device device() const noexcept { return device_; }
  /// The context's flags now.
  Flags<CtxFlags> flags() const;

 private:
  friend class Executor;
  BoundContext(detail::Origin origin, Device device) noexcept : origin_(std::move(origin)), device_(device) {}

  detail::Origin origin_;
  Device device_;
};

}  // namespace yoke::cu
