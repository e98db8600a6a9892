#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace yoke::cu::detail {

/// A posted callable, as bytes that a queue can copy. A small, trivially copyable one needs no allocation.
/// Whoever holds the last copy calls discard().
struct Task {
  void (*call)(void* storage) = nullptr;
  void (*destroy)(void* storage) = nullptr;
  alignas(void*) std::byte storage[40];

  template <class F>
  static Task of(F&& function) {
    using Callable = std::decay_t<F>;
    Task task;
    if constexpr (std::is_trivially_copyable_v<Callable> && sizeof(Callable) <= sizeof(storage) &&
                  alignof(Callable) <= alignof(void*)) {
      ::new (task.storage) Callable(std::forward<F>(function));
      task.call = [](void* bytes) { static_cast<void>((*static_cast<Callable*>(bytes))()); };
    } else {
      ::new (task.storage) Callable*(new Callable(std::forward<F>(function)));
      task.call = [](void* bytes) { static_cast<void>((**static_cast<Callable**>(bytes))()); };
      task.destroy = [](void* bytes) { delete *static_cast<Callable**>(bytes); };
    }
    return task;
  }

  void discard() noexcept {
    if (destroy != nullptr) destroy(storage);
  }
};

}  // namespace yoke::cu::detail
