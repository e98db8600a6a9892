#include "bindings/held_callback.hpp"

#include <bit>
#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "core/immortal.hpp"

namespace yoke::detail {
namespace {

struct HeldCallables {
  struct Entry {
    std::shared_ptr<void> callable;
    const void* owner = nullptr;
  };

  std::mutex mutex;
  std::unordered_map<void*, Entry> by_token;
  std::uintptr_t last_token = 0;
};

}  // namespace

void* hold_callable(std::shared_ptr<void> callable) {
  auto& held = immortal<HeldCallables>();
  const std::scoped_lock lock(held.mutex);
  void* token = std::bit_cast<void*>(++held.last_token);
  held.by_token[token].callable = std::move(callable);
  return token;
}

std::shared_ptr<void> find_callable(void* token) noexcept {
  auto& held = immortal<HeldCallables>();
  const std::scoped_lock lock(held.mutex);
  const auto entry = held.by_token.find(token);
  return entry == held.by_token.end() ? nullptr : entry->second.callable;
}

std::shared_ptr<void> take_callable(void* token) noexcept {
  auto& held = immortal<HeldCallables>();
  const std::scoped_lock lock(held.mutex);
  const auto entry = held.by_token.extract(token);
  return entry ? std::move(entry.mapped().callable) : nullptr;
}

void HeldCallback::keep(const void* owner) noexcept {
  void* token = std::exchange(token_, nullptr);
  if (token == nullptr || owner == nullptr) return;
  auto& held = immortal<HeldCallables>();
  const std::scoped_lock lock(held.mutex);
  const auto entry = held.by_token.find(token);
  if (entry != held.by_token.end()) entry->second.owner = owner;
}

CallbacksOf::CallbacksOf(const void* owner) {
  if (owner == nullptr) return;
  auto& held = immortal<HeldCallables>();
  const std::scoped_lock lock(held.mutex);
  for (const auto& [token, entry] : held.by_token) {
    if (entry.owner == owner) tokens_.push_back(token);
  }
}

void CallbacksOf::drop() const noexcept {
  for (void* token : tokens_) take_callable(token);
}

}  // namespace yoke::detail
