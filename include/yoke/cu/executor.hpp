#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include <yoke/cu/bound_context.hpp>
#include <yoke/cu/detail/task.hpp>
#include <yoke/cu/methods.hpp>
#include <yoke/detail/function.hpp>
#include <yoke/export.hpp>

namespace yoke::cu {
namespace detail {
class Worker;
}

struct ExecutorOptions {
  /// How many calls may be unfinished before post() waits: 1 to 1,048,576, rounded up to a power of two.
  std::size_t capacity = 4096;
  /// Starts no thread: calls wait until a thread of the caller's enters Executor::serve().
  bool lent_thread = false;
};

/// One thread that holds a context and runs calls in order. Any thread may use it. Its methods are the typed
/// functions that need a context; each waits for its result, as run() does.
///
/// When a posted call throws, all later posts are dropped until sync(), run() or a method has thrown that
/// exception. After stop(), after a move, and in a forked child, every call throws Error.
class YOKE_API Executor : public detail::ContextMethods<Executor> {
 public:
  explicit Executor(const BoundContext& context, ExecutorOptions options = {});
  Executor(Executor&& other) noexcept = default;
  Executor& operator=(Executor&& other) noexcept;

  /// Finishes the queue. An error that nobody collected goes to the error hook.
  ~Executor();

  /// Calls `block` after all earlier calls, and gives back its value or its exception. On the executor's own
  /// thread it is called in place.
  template <class Block>
  std::invoke_result_t<Block&> run(Block&& block) const {
    using Value = std::invoke_result_t<Block&>;
    if constexpr (std::is_void_v<Value>) {
      call(block);
    } else {
      struct Holder {
        explicit Holder(Block& source) : value(source()) {}
        std::remove_const_t<Value> value;
      };
      std::optional<Holder> result;
      call([&] { result.emplace(block); });
      return static_cast<Value&&>(result->value);
    }
  }

  /// Queues a copy of `block` and returns. It waits only for room in the queue, and never on the executor's
  /// own thread.
  template <class Block>
    requires std::is_invocable_v<std::decay_t<Block>&>
  void post(Block&& block) const {
    detail::Task task = detail::Task::of(std::forward<Block>(block));
    submit(task);
  }

  /// Waits for all earlier calls and those that they post (not for the device), and throws the first error
  /// since the last one thrown. On the executor's own thread it throws Error.
  void sync() const;

  /// Lends the calling thread to an executor made with `lent_thread`, until it is stopped or destroyed and
  /// its queue is finished. Throws Error if it has a thread already.
  void serve() const;

  /// Takes no more calls from other threads, and returns at once. Calls already queued still run.
  void stop() const;

  const BoundContext& context() const noexcept { return context_; }
  Device device() const noexcept { return context_.device(); }
  /// The context's flags now. It does not wait for the queue.
  Flags<CtxFlags> flags() const { return context_.flags(); }

 private:
  void call(yoke::detail::FunctionRef<void()> block) const;
  void submit(detail::Task& task) const;

  BoundContext context_;
  std::shared_ptr<detail::Worker> worker_;
};

}  // namespace yoke::cu
