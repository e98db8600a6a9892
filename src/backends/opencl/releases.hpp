#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include <yoke/owned.hpp>

#include "core/component_api.hpp"
#include "core/release_sink.hpp"

namespace yoke::detail::opencl {

/// OpenCL leaves undefined what happens if anything but an event is released while a command waits for a user
/// event, and yoke holds its queues back with those: they are its gates. So each release of one context comes
/// here, and is put off while a gate of that context is shut. Any thread may use it.
class Releases final : public ReleaseSink {
 public:
  /// Those of a borrowed context, which all its devices share; for null, new ones.
  static std::shared_ptr<Releases> of(const void* context);

  Releases() = default;
  Releases(const Releases&) = delete;
  Releases& operator=(const Releases&) = delete;
  ~Releases() = default;

  YOKE_COMPONENT_API void take(UniqueFunction<void()> release) noexcept override;

  /// The same handle, to be released through here.
  template <class H>
  [[nodiscard]] Owned<H> guard(Owned<H> owned) {
    const H handle = owned.get();
    return {handle, [this, owned = std::move(owned)](H) mutable { take([last = std::move(owned)] {}); }};
  }

  /// Call it before a user event is made. Gives the gate's number.
  [[nodiscard]] std::uint64_t shut_gate();
  /// Calls `set_status`, which does not throw, and counts the gate as open.
  void open_gate(std::uint64_t gate, FunctionRef<void()> set_status) noexcept;

  [[nodiscard]] bool any_gate_shut() noexcept;
  /// Does the releases that were put off, if no gate is shut.
  void catch_up() noexcept;
  /// Does them in any case, after a short wait for the gates. A gate may be waiting for this very thread, so
  /// when memory must go back, a release that every driver tested so far accepts is better than a deadlock.
  void finish() noexcept;

 private:
  /// Needs the lock.
  [[nodiscard]] std::vector<UniqueFunction<void()>> take_pending() noexcept;

  /// Held during a release while all gates are open, so that none is shut in the middle of it.
  std::recursive_mutex mutex_;
  std::condition_variable_any opened_;
  std::set<std::uint64_t> shut_;
  std::uint64_t gates_made_ = 0;
  /// The gate for which `finish` last waited in vain.
  std::uint64_t given_up_on_ = 0;
  std::vector<UniqueFunction<void()>> pending_;
  /// The sizes of the two, for a look that does not wait for a slow release.
  std::atomic<std::size_t> shut_count_{0};
  std::atomic<std::size_t> pending_count_{0};
};

}  // namespace yoke::detail::opencl
