#pragma once

#include <chrono>
#include <deque>

#include "drivers/fake_cuda/driver.hpp"

namespace yoke::test::fake {

using Clock = std::chrono::steady_clock;

constexpr int greatest_priority = -5;

/// A point in a stream's work. The default one is already reached.
struct Mark {
  std::shared_ptr<Stream> stream;
  std::uint64_t position = 0;

  [[nodiscard]] bool reached() const;
};

/// One operation in a stream.
struct Work {
  std::function<void()> run;
  std::function<bool()> ready;
  Mark after;
  bool on_host = false;
  Clock::time_point enqueued;
  const char* origin = nullptr;

  static Work running(std::function<void()> run, bool on_host = false) {
    Work work;
    work.run = std::move(run);
    work.on_host = on_host;
    return work;
  }

  static Work waiting_for(Mark mark) {
    Work work;
    work.after = std::move(mark);
    return work;
  }
};

/// An operation that a graph can hold too. `shape` is what an update of the graph cannot change.
struct Operation {
  CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
  std::vector<Work> work;
  int shape = 0;
};

struct Capture;

struct Stream : Object {
  unsigned flags = 0;
  int priority = 0;
  bool legacy = false;
  bool in_host_function = false;
  int polls = 0;
  std::deque<Work> work;
  std::uint64_t completed = 0;
  std::shared_ptr<Capture> capture;
};

inline bool Mark::reached() const { return !stream || stream->completed >= position; }

inline Mark end_of(const std::shared_ptr<Stream>& stream) {
  return {stream, stream->completed + stream->work.size()};
}

/// Also resolves the null, legacy and per-thread handles.
std::shared_ptr<Stream> find_stream(CUstream handle);

/// Adds work that a graph cannot hold.
void enqueue(const std::shared_ptr<Stream>& stream, Work work);
/// Adds an operation to the stream, or to the graph that it is capturing.
void submit(const std::shared_ptr<Stream>& stream, Operation operation);
/// Spoils the stream's capture, if it has one, and then throws.
void refuse_in_capture(const Stream& stream);

/// These release the driver's mutex while they wait.
void finish(const Mark& mark);
void finish_stream(const std::shared_ptr<Stream>& stream);
void finish_context(const Context& context);

bool poll(const Mark& mark);
std::size_t count_pending();
/// Throws the status of a fault that work ran into.
void report_fault();

Operation host_operation(CUhostFn function, void* data);

}  // namespace yoke::test::fake
