#pragma once

#include <yoke/detail/shared.hpp>
#include <yoke/export.hpp>

namespace yoke {

namespace detail {
struct EventState;
struct Access;
}  // namespace detail

/// A shared handle to a point in a queue's order, made by `Queue::record`. Any thread may use it.
class YOKE_API Event {
 public:
  /// Marks no work, and so is done.
  Event() noexcept = default;

  /// Whether the work before this point has finished. Does not block; throws if that work failed.
  [[nodiscard]] bool done() const;

  /// Blocks until the work before this point has finished. Throws if it failed.
  void sync() const;

 private:
  friend struct detail::Access;
  explicit Event(detail::Shared<detail::EventState> state) noexcept;

  detail::Shared<detail::EventState> state_;
};

}  // namespace yoke
