#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include <yoke/cu/bound_context.hpp>
#include <yoke/cu/raw/context.hpp>
#include <yoke/owned.hpp>

#include "core/component_api.hpp"

namespace yoke::detail::cuda {

/// A CUDA context that yoke shares with other code, which may capture a stream in it or reset it at any time.
/// Every call of the backend goes through `run` or `checked`, and every handle through `guard`. So no call
/// spoils a capture, and none touches a handle that died in a reset. Any thread may use it.
class Context : public std::enable_shared_from_this<Context> {
 public:
  Context(const cu::BoundContext& bound, bool primary);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  /// Throws `device_lost` after a reset. Use it only for calls that are harmless to a capture.
  [[nodiscard]] const cu::BoundContext& checked() {
    if (known_or_found_gone()) [[unlikely]]
      throw_gone();
    return bound_;
  }

  /// Calls `block` with the context checked and current, and the thread in the relaxed capture mode.
  /// A block whose calls all name a stream that gives the context may do without `binding`.
  template <class Block>
  decltype(auto) run(Block&& block, bool binding = true) {
    const cu::BoundContext& bound = checked();
    const RelaxedMode relaxed(can_relax_);
    if (!binding) return std::forward<Block>(block)();
    return bound.run(std::forward<Block>(block));
  }

  /// The same handle, to be destroyed in the relaxed mode, and not at all after a reset.
  template <class H>
  [[nodiscard]] Owned<H> guard(Owned<H> owned) {
    const H handle = owned.get();
    return {handle, [self = shared_from_this(), owned = std::move(owned)](H) mutable {
              if (self->known_or_found_gone()) return static_cast<void>(owned.release());
              const RelaxedMode relaxed(self->can_relax_);
              owned.reset();
            }};
  }

  /// As `backend::Device::context_gone` and `watch_context`.
  [[nodiscard]] YOKE_COMPONENT_API bool gone() noexcept;
  void watch();

  /// Gives a ticket for all the work in the context so far, which `passed` accepts after the next
  /// `wait_for_all`.
  [[nodiscard]] std::uint64_t ticket() const noexcept { return waits_begun_ + 1; }
  [[nodiscard]] bool passed(std::uint64_t ticket) const noexcept { return waits_ended_ >= ticket; }
  void wait_for_all();

 private:
  /// While any stream captures in the global mode, a thread in the default mode spoils that capture by
  /// allocating, freeing, polling or waiting.
  class RelaxedMode {
   public:
    YOKE_COMPONENT_API explicit RelaxedMode(bool possible) noexcept;
    RelaxedMode(const RelaxedMode&) = delete;
    RelaxedMode& operator=(const RelaxedMode&) = delete;
    YOKE_COMPONENT_API ~RelaxedMode();

   private:
    cu::StreamCaptureMode previous_ = cu::StreamCaptureMode::relaxed;
  };

  /// A borrowed context outlives the user's objects by contract, so their calls do not pay for the question.
  [[nodiscard]] bool known_or_found_gone() noexcept {
    if (gone_.load(std::memory_order_relaxed)) return true;
    // The usual answer is found inline, which a launch notices.
    if (unsigned long long id = 0;
        has_id_ && cu::raw::ctx_get_id(bound_.handle(), &id) == cu::Result::success && id == id_) [[likely]]
      return false;
    return primary_ && gone();
  }
  [[noreturn]] YOKE_COMPONENT_API void throw_gone() const;

  const cu::BoundContext bound_;
  const bool primary_;
  const bool can_relax_;
  /// A reset keeps the primary context's handle, and changes its id. Drivers before 12.0 have no ids.
  const bool has_id_;
  std::atomic<bool> gone_{false};
  unsigned long long id_ = 0;
  /// Where there is no id, or the handle itself may be dead: an allocation that goes with the context.
  Owned<cu::DevicePtr> canary_;
  unsigned long long canary_id_ = 0;
  std::atomic<bool> watched_{false};
  std::mutex mutex_;
  std::atomic<std::uint64_t> waits_begun_{0};
  std::atomic<std::uint64_t> waits_ended_{0};
};

}  // namespace yoke::detail::cuda
