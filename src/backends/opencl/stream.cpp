#include "backends/opencl/stream.hpp"

#include <future>
#include <utility>

#include <yoke/cl.hpp>

#include "backends/opencl/event.hpp"
#include "runtime/backend/insist.hpp"

namespace yoke::detail::opencl {
namespace {

class UserEventGate final : public backend::Gate {
 public:
  // Shutting does the releases that were put off, so the event is made after it.
  explicit UserEventGate(Device& device) : releases_(device.releases()), number_(releases_->shut_gate()) {
    try {
      event_ = cl::create_user_event(device.context());
    } catch (...) {
      releases_->open_gate(number_, [] {});
      throw;
    }
  }

  ~UserEventGate() override {
    releases_->open_gate(number_, [&] {
      try {
        insist([&] { cl::set_user_event_status(event_, cl::ExecutionStatus::complete); });
      } catch (...) {
        report_current_exception("letting a queue go on");
      }
    });
  }

  [[nodiscard]] cl::Event handle() const noexcept { return event_.get(); }

 private:
  std::shared_ptr<Releases> releases_;
  Owned<cl::Event> event_;
  std::uint64_t number_;
};

// A driver that collects commands flushes a queue when one of its events is waited for, and Rusticl 22 keeps
// a queue locked throughout clFinish. The thread that opens a gate must not need that lock, so it is told
// instead.
std::future<void> notice_of(const backend::Event& event) {
  std::promise<void> finished;
  std::future<void> notice = finished.get_future();
  cl::set_event_callback(
      static_cast<const Event&>(event).handle(), cl::ExecutionStatus::complete,
      [finished = std::move(finished)](cl::Event, cl::ExecutionStatus) mutable { finished.set_value(); });
  return notice;
}

}  // namespace

Stream::Stream(Device& device, Owned<cl::CommandQueue> queue, Use use)
    : device_(device),
      queue_(device.releases()->guard(std::move(queue))),
      exclusive_(use == Use::exclusive),
      skipped_tasks_(std::make_shared<CallbackErrors>()) {
  ++device_.stream_count();
}

Stream::~Stream() { --device_.stream_count(); }

// An event is not free, and a queue that is alone has no use for it.
void Stream::transfer(FunctionRef<void(Owned<cl::Event>*)> enqueue) {
  const bool wanted = device_.stream_count() > 1 && exclusive_ && !device_.description().waits_for_flush;
  Owned<cl::Event> event;
  enqueue(wanted ? &event : nullptr);
  last_transfer_.note(std::move(event));
}

std::unique_ptr<backend::Event> Stream::record(backend::Timing timing) try {
  Owned<cl::Event> last;
  if (timing == backend::Timing::off && exclusive_) last = last_transfer_.event();
  auto event = std::make_unique<Event>(device_.context(),
                                       last ? std::move(last) : cl::enqueue_marker_with_wait_list(queue_));
  flush();
  return event;
} catch (const Error&) {
  device_.rethrow();
}

bool Stream::wait(const backend::Event& event) try {
  const auto* own = dynamic_cast<const Event*>(&event);
  if (own == nullptr || own->context() != device_.context()) return false;
  cl::enqueue_barrier_with_wait_list(handle(), own->handle());
  return true;
} catch (const Error&) {
  device_.rethrow();
}

std::unique_ptr<backend::Gate> Stream::hold() try {
  auto gate = std::make_unique<UserEventGate>(device_);
  cl::enqueue_barrier_with_wait_list(handle(), gate->handle());
  return gate;
} catch (const Error&) {
  device_.rethrow();
}

void Stream::call(UniqueFunction<void()> task) {
  std::unique_ptr<backend::Event> turn = record(backend::Timing::off);
  std::future<void> notice;
  if (device_.description().waits_for_flush) notice = notice_of(*turn);
  relay_.post([turn = std::move(turn), notice = std::move(notice), task = std::move(task), gate = hold(),
               skipped = skipped_tasks_]() mutable {
    skipped->run([&] {
      try {
        if (notice.valid()) notice.wait();
        insist([&] {
          if (!notice.valid() || !turn->done()) turn->sync();
        });
        task();
      } catch (const Error& error) {
        // The driver itself reports a lost device at the next sync.
        if (error.kind() != ErrorKind::device_lost) throw;
      }
    });
    // The gate goes last: once the queue runs on, the program may end.
    turn.reset();
    task = {};
    gate.reset();
  });
}

// Rusticl 22's clFinish waits only for commands that have not been flushed. So that the user's own call still
// waits, each flush leaves a marker behind.
bool Stream::expose() noexcept {
  exclusive_ = false;
  return leaves_marker_ = device_.description().properties.platform == "rusticl";
}

void Stream::flush() {
  await([&] { cl::flush(queue_); });
  if (leaves_marker_) static_cast<void>(cl::enqueue_marker_with_wait_list(queue_));
}

void Stream::sync() {
  if (device_.description().waits_for_flush) {
    // On Rusticl 22 clFinish may return early, and it holds up other threads' flushes.
    record(backend::Timing::off)->sync();
  } else {
    await([&] { cl::finish(queue_); });
  }
  device_.finish_releases(false);
  skipped_tasks_->rethrow();
}

}  // namespace yoke::detail::opencl
