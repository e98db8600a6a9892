#pragma once

#include <type_traits>
#include <utility>

// Stand-ins for <functional>, which is too slow to compile for the public headers.
namespace yoke::detail {

template <class Signature>
class FunctionRef;

/// Borrows a callable for the length of a call.
template <class R, class... Args>
class FunctionRef<R(Args...)> {
 public:
  template <class F>
    requires(!std::is_same_v<std::remove_cvref_t<F>, FunctionRef> && std::is_invocable_r_v<R, F&, Args...>)
  FunctionRef(F&& f) noexcept {
    using Callable = std::remove_reference_t<F>;
    if constexpr (std::is_function_v<Callable>) {
      target_.function = reinterpret_cast<void (*)()>(&f);
      call_ = [](Target target, Args... args) -> R {
        return static_cast<R>(reinterpret_cast<Callable*>(target.function)(std::forward<Args>(args)...));
      };
    } else {
      target_.object = const_cast<void*>(static_cast<const void*>(__builtin_addressof(f)));
      call_ = [](Target target, Args... args) -> R {
        return static_cast<R>((*static_cast<Callable*>(target.object))(std::forward<Args>(args)...));
      };
    }
  }

  R operator()(Args... args) const { return call_(target_, std::forward<Args>(args)...); }

 private:
  union Target {
    void* object;
    void (*function)();
  };

  Target target_{};
  R (*call_)(Target, Args...) = nullptr;
};

template <class Signature>
class UniqueFunction;

/// Owns a callable, which may be move-only.
template <class R, class... Args>
class UniqueFunction<R(Args...)> {
 public:
  UniqueFunction() noexcept = default;

  template <class F>
    requires(!std::is_same_v<std::decay_t<F>, UniqueFunction> &&
             std::is_invocable_r_v<R, std::decay_t<F>&, Args...>)
  UniqueFunction(F&& f)
      : object_(new std::decay_t<F>(std::forward<F>(f))),
        call_([](void* object, Args... args) -> R {
          return static_cast<R>((*static_cast<std::decay_t<F>*>(object))(std::forward<Args>(args)...));
        }),
        destroy_([](void* object) { delete static_cast<std::decay_t<F>*>(object); }) {}

  UniqueFunction(UniqueFunction&& other) noexcept { swap(other); }
  UniqueFunction& operator=(UniqueFunction&& other) noexcept {
    UniqueFunction(std::move(other)).swap(*this);
    return *this;
  }
  ~UniqueFunction() {
    if (object_ != nullptr) destroy_(object_);
  }

  explicit operator bool() const noexcept { return object_ != nullptr; }
  R operator()(Args... args) const { return call_(object_, std::forward<Args>(args)...); }

 private:
  void swap(UniqueFunction& other) noexcept {
    std::swap(object_, other.object_);
    std::swap(call_, other.call_);
    std::swap(destroy_, other.destroy_);
  }

  void* object_ = nullptr;
  R (*call_)(void*, Args...) = nullptr;
  void (*destroy_)(void*) = nullptr;
};

}  // namespace yoke::detail
