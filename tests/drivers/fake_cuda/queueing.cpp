// When a stream's work runs. The thread that waits for work runs it, so waiting costs no thread switch and
// work that nobody waits for stays undone long enough to be missed.

#include <algorithm>
#include <thread>
#include <utility>

#include "drivers/fake_cuda/stream.hpp"

namespace yoke::test::fake {
namespace {

constexpr auto device_delay = std::chrono::milliseconds(20);
constexpr auto poll_interval = std::chrono::milliseconds(1);
constexpr int polls_before_progress = 100;

struct Engine {
  std::vector<std::shared_ptr<Stream>> busy;  // The streams that have work.
  bool device_running = false;
};

Engine& engine() {
  static auto* const instance = new Engine;
  return *instance;
}

void retire(const std::shared_ptr<Stream>& stream) {
  stream->work.pop_front();
  ++stream->completed;
  if (stream->work.empty()) std::erase(engine().busy, stream);
  driver().progress.notify_all();
}

/// A host function may block on another stream, so each gets a thread.
void start_host_function(const std::shared_ptr<Stream>& stream) {
  stream->in_host_function = true;
  std::thread([stream, function = std::move(stream->work.front().run)] {
    this_thread().in_callback = true;
    function();
    const std::lock_guard lock(driver().mutex);
    stream->in_host_function = false;
    retire(stream);
  }).detach();
}

void run_on_device(const Work& work) {
  if (!work.run || driver().settings.fault != CUDA_SUCCESS) return;
  const char* caller = std::exchange(this_thread().function, work.origin);
  try {
    work.run();
  } catch (const Refusal&) {
    driver().settings.fault = CUDA_ERROR_ILLEGAL_ADDRESS;
  }
  this_thread().function = caller;
}

enum class Step { ran, blocked, needs_memory };

/// Runs the stream's next operation, or the one that it waits for.
Step step(std::shared_ptr<Stream> stream) {
  while (!stream->work.front().after.reached()) stream = stream->work.front().after.stream;
  const Work& work = stream->work.front();
  if (stream->in_host_function) return Step::blocked;
  if (work.ready && !work.ready()) return Step::needs_memory;
  if (work.on_host) {
    start_host_function(stream);
    return Step::blocked;
  }
  run_on_device(work);
  retire(stream);
  return Step::ran;
}

bool step_all(Clock::time_point enqueued_before) {
  bool ran = false;
  for (const auto& stream : std::vector(engine().busy)) {
    if (stream->work.empty() || stream->work.front().enqueued > enqueued_before) continue;
    ran = step(stream) == Step::ran || ran;
  }
  return ran;
}

void run_device() {
  std::unique_lock lock(driver().mutex);
  while (!engine().busy.empty()) {
    const Clock::time_point due = Clock::now() - device_delay;
    while (!driver().settings.paused && step_all(due)) continue;
    lock.unlock();
    std::this_thread::sleep_for(2 * poll_interval);
    lock.lock();
  }
  engine().device_running = false;
}

void push(const std::shared_ptr<Stream>& stream, Work work) {
  work.enqueued = Clock::now();
  work.origin = this_thread().function;
  if (stream->work.empty()) engine().busy.push_back(stream);
  stream->work.push_back(std::move(work));
  if (!std::exchange(engine().device_running, true)) std::thread(run_device).detach();
}

/// The legacy stream and the blocking streams of its context wait for each other.
void order_with_legacy(const std::shared_ptr<Stream>& stream) {
  if (stream->flags == CU_STREAM_NON_BLOCKING) return;
  for (const auto& other : std::vector(engine().busy)) {
    if (other->context != stream->context || other->flags == CU_STREAM_NON_BLOCKING) continue;
    if (other->legacy != stream->legacy) push(stream, Work::waiting_for(end_of(other)));
  }
}

}  // namespace

void enqueue(const std::shared_ptr<Stream>& stream, Work work) {
  refuse_in_capture(*stream);
  order_with_legacy(stream);
  push(stream, std::move(work));
}

void finish(const Mark& mark) {
  while (!mark.reached()) {
    const Step result = step(mark.stream);
    if (result == Step::ran || (result == Step::needs_memory && step_all(Clock::now()))) continue;
    driver().progress.wait_for(driver().mutex, poll_interval);
  }
}

void finish_stream(const std::shared_ptr<Stream>& stream) {
  refuse_in_capture(*stream);
  order_with_legacy(stream);
  finish(end_of(stream));
}

void finish_context(const Context& context) {
  std::vector<Mark> ends;
  for (const auto& stream : engine().busy) {
    if (stream->context.get() == &context) ends.push_back(end_of(stream));
  }
  for (const Mark& end : ends) finish(end);
}

bool poll(const Mark& mark) {
  if (mark.reached()) return true;
  if (driver().settings.paused || ++mark.stream->polls < polls_before_progress) return false;
  mark.stream->polls = 0;
  while (!mark.reached() && step(mark.stream) == Step::ran) continue;
  return mark.reached();
}

std::size_t count_pending() {
  std::size_t count = 0;
  for (const auto& stream : engine().busy) count += stream->work.size();
  return count;
}

void report_fault() { require(driver().settings.fault == CUDA_SUCCESS, driver().settings.fault); }

}  // namespace yoke::test::fake
