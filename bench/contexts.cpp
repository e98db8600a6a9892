// What it costs to have yoke keep a call in its context.

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include <yoke/cu.hpp>

#include "compare.hpp"
#include "gpu.hpp"

namespace yoke::bench {
namespace {

constexpr int call_count = 100'000;

// The worker that a program would write for itself.
class PlainWorker {
 public:
  PlainWorker() = default;
  PlainWorker(const PlainWorker&) = delete;
  PlainWorker& operator=(const PlainWorker&) = delete;
  ~PlainWorker() {
    post(nullptr);
    thread_.join();
  }

  void post(std::function<void()> task) {
    {
      const std::lock_guard lock(mutex_);
      tasks_.push_back(std::move(task));
    }
    changed_.notify_one();
  }

  void sync() {
    post([this] {
      const std::lock_guard lock(mutex_);
      reached_ = true;
      changed_.notify_all();
    });
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return std::exchange(reached_, false); });
  }

 private:
  void serve() {
    while (true) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return !tasks_.empty(); });
      const std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      if (!task) return;
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  bool reached_ = false;
  std::thread thread_{&PlainWorker::serve, this};
};

void race_bound_call(benchmark::State& state) {
  Gpu::get();
  const auto context = cu::BoundContext::primary(0);
  const auto bound = [&] {
    for (int i = 0; i < call_count; ++i) static_cast<void>(context.ctx_get_device());
  };
  const auto typed = [] {
    for (int i = 0; i < call_count; ++i) static_cast<void>(cu::ctx_get_device());
  };
  race(state, {timed("yoke", bound, call_count), timed("typed", typed, call_count)},
       {extra_at_most(20e-9, "typed")});
}

template <class Worker>
Runner posting(const char* name, Worker& worker) {
  const auto work = [&worker] {
    // On a cache line of its own, or the worker would slow the poster down through its stack.
    struct alignas(128) {
      int count = 0;
    } tasks;
    for (int i = 0; i < call_count; ++i) worker.post([&tasks] { ++tasks.count; });
    worker.sync();
    verify(tasks.count == call_count, "posted tasks");
  };
  return timed(name, work, call_count);
}

void race_post(benchmark::State& state) {
  cu::Executor executor(cu::BoundContext::primary(0));
  PlainWorker plain;
  race(state, {posting("yoke", executor), posting("mutex", plain)}, {faster(3, "mutex")});
}

[[maybe_unused]] const bool contexts_added =
    add("bound_call", 30, race_bound_call) && add("post", 20, race_post);

}  // namespace
}  // namespace yoke::bench
