#pragma once

#include <new>
#include <utility>

namespace yoke::detail {

/// Holds the library's std::shared_ptr<T> for a public handle, so that yoke.hpp does without <memory>, which
/// would add a quarter to its compile time.
template <class T>
class Shared {
 public:
  constexpr Shared() noexcept = default;

  template <class Owner>
    requires requires(const Owner& owner) { owner.use_count(); }
  Shared(Owner owner) noexcept : pointer_(owner.get()) {
    static_assert(sizeof(Owner) <= sizeof owner_);
    if (pointer_ == nullptr) return;
    new (owner_) Owner(std::move(owner));
    manage_ = [](Step step, void* from, void* to) noexcept {
      Owner& source = *std::launder(static_cast<Owner*>(from));
      if (step == Step::copy) new (to) Owner(source);
      if (step == Step::relocate) new (to) Owner(std::move(source));
      if (step != Step::copy) source.~Owner();  // NOLINT(bugprone-use-after-move): it still needs destroying
    };
  }

  Shared(const Shared& other) noexcept : pointer_(other.pointer_), manage_(other.manage_) {
    if (pointer_ != nullptr) manage_(Step::copy, const_cast<unsigned char*>(other.owner_), owner_);
  }
  Shared(Shared&& other) noexcept { take(other); }
  Shared& operator=(Shared other) noexcept {
    const Shared previous(std::move(*this));
    take(other);
    return *this;
  }
  ~Shared() {
    if (pointer_ != nullptr) manage_(Step::destroy, owner_, nullptr);
  }

  T* get() const noexcept { return pointer_; }
  T& operator*() const noexcept { return *pointer_; }
  T* operator->() const noexcept { return pointer_; }
  explicit operator bool() const noexcept { return pointer_ != nullptr; }
  friend bool operator==(const Shared& a, const Shared& b) noexcept { return a.pointer_ == b.pointer_; }

  /// What it was made from. It must not be empty.
  template <class Owner>
  const Owner& owner() const noexcept {
    return *std::launder(reinterpret_cast<const Owner*>(owner_));
  }

 private:
  enum class Step { copy, relocate, destroy };

  void take(Shared& other) noexcept {
    pointer_ = std::exchange(other.pointer_, nullptr);
    manage_ = other.manage_;
    if (pointer_ != nullptr) manage_(Step::relocate, other.owner_, owner_);
  }

  T* pointer_ = nullptr;
  void (*manage_)(Step, void* from, void* to) noexcept = nullptr;
  alignas(void*) unsigned char owner_[2 * sizeof(void*)]{};
};

}  // namespace yoke::detail
