#include "runtime/transfer/crew.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <system_error>
#include <thread>

#include "core/fork_guard.hpp"
#include "core/os.hpp"
#include "runtime/transfer/host_copy.hpp"
#include "runtime/transfer/turns.hpp"

namespace yoke::detail::transfer {

// Pieces are numbered across all jobs, and a thread reads a job's task only after it has claimed one of its
// pieces. So a job can end without waiting for threads that are still waking up.
struct Crew {
  // Waking a thread costs the waker microseconds, so the threads wake each other, as a tree.
  static constexpr unsigned fan_out = 3;
  // Longer than the gap between two releases of a running transfer.
  static constexpr std::chrono::microseconds patience{200};
  static constexpr std::size_t cache_line = 64;

  struct alignas(cache_line) Bed {
    std::atomic<bool> asleep{false};
    std::mutex mutex;
    std::condition_variable bell;
  };

  bool run_one() noexcept {
    std::uint64_t piece = next.load(std::memory_order_relaxed);
    do {
      if (piece >= limit.load(std::memory_order_acquire)) return false;
    } while (!next.compare_exchange_weak(piece, piece + 1, std::memory_order_relaxed));
    (*task)(static_cast<std::size_t>(piece - first));
    done[piece % Job::window].store(piece + 1, std::memory_order_release);
    return true;
  }

  void wake_from(unsigned first_child) noexcept {
    const unsigned end = std::min(first_child + fan_out, wanted.load(std::memory_order_relaxed));
    for (unsigned id = first_child; id < end; ++id) {
      Bed& bed = beds[id];
      if (!bed.asleep.load(std::memory_order_relaxed)) continue;
      {
        const std::lock_guard lock(bed.mutex);
        bed.asleep.store(false, std::memory_order_relaxed);
      }
      bed.bell.notify_one();
    }
  }

  void work_until_idle(unsigned id) noexcept {
    const unsigned first_child = (id + 1) * fan_out;
    while (id < wanted.load(std::memory_order_relaxed)) {
      wake_from(first_child);
      if (run_one()) continue;
      const auto deadline = std::chrono::steady_clock::now() + patience;
      while (next.load(std::memory_order_relaxed) >= limit.load(std::memory_order_relaxed)) {
        if (std::chrono::steady_clock::now() > deadline) return;
        relax();
      }
    }
  }

  [[noreturn]] void serve(unsigned id) noexcept {
    Bed& bed = beds[id];
    while (true) {
      work_until_idle(id);
      std::unique_lock lock(bed.mutex);
      bed.asleep.store(true, std::memory_order_relaxed);
      bed.bell.wait(lock, [&] { return !bed.asleep.load(std::memory_order_relaxed); });
    }
  }

  // The threads are never joined: they hold nothing, and a join can hang at exit or under a loader's lock.
  void hire(unsigned count) {
    if (started >= count) return;
    os::pin_this_module();
    try {
      for (; started < count; ++started) std::thread(&Crew::serve, this, started.load()).detach();
    } catch (const std::system_error&) {
      return;  // At the process's thread limit, the job runs on the threads that exist.
    }
  }

  const ForkGuard made;
  std::atomic<unsigned> started{0};
  std::atomic<unsigned> wanted{0};
  const Job::Task* task = nullptr;
  std::uint64_t first = 0;
  alignas(cache_line) std::atomic<std::uint64_t> next{0};
  alignas(cache_line) std::atomic<std::uint64_t> limit{0};
  alignas(cache_line) std::array<std::atomic<std::uint64_t>, Job::window> done{};
  std::array<Bed, Job::max_helpers> beds;
  Turns turns{next};
};

namespace {

// A forked child has none of its parent's threads, so it leaves their crew alone and makes its own.
Crew& process_crew() {
  static std::atomic<Crew*> current{nullptr};
  Crew* crew = current.load();
  if (crew != nullptr && !crew->made.inherited()) return *crew;
  auto* fresh = new Crew();
  if (current.compare_exchange_strong(crew, fresh)) return *fresh;
  delete fresh;
  return *crew;
}

}  // namespace

Job::Job(std::size_t bytes) : crew_(&process_crew()) {
  const Turns::Outcome outcome = crew_->turns.take(bytes);
  if (outcome == Turns::Outcome::gave_up) crew_ = nullptr;
  waited_ = outcome == Turns::Outcome::after_waiting;
  began_ = std::chrono::steady_clock::now();
}

Job::~Job() {
  if (crew_ != nullptr) crew_->turns.give_back();
}

bool Job::contested() const noexcept { return waited_ || crew_->turns.least_waiting_bytes() != 0; }

// Passing the crew on wakes a thread and restarts a pipeline. So a turn lasts as long as the shortest waiting
// copy will, within limits.
bool Job::should_end() const noexcept {
  constexpr std::size_t bytes_per_microsecond = 40'000;
  const std::size_t bytes = crew_->turns.least_waiting_bytes();
  if (bytes == 0) return false;
  const std::chrono::microseconds share(std::clamp<std::size_t>(bytes / bytes_per_microsecond, 300, 12'000));
  return std::chrono::steady_clock::now() - began_ >= share;
}

void Job::start(const Task& task, unsigned helpers) {
  helpers = std::min(helpers, max_helpers);
  crew_->task = &task;
  crew_->first = crew_->limit.load(std::memory_order_relaxed);
  crew_->wanted.store(helpers, std::memory_order_relaxed);
  crew_->hire(helpers);
  crew_->wake_from(0);
}

void Job::release(std::size_t count) noexcept {
  if (count <= released_) return;
  released_ = count;
  crew_->limit.store(crew_->first + count, std::memory_order_release);
  crew_->wake_from(0);
}

bool Job::help() noexcept { return crew_->run_one(); }

std::size_t Job::finished() noexcept {
  for (; finished_ < released_; ++finished_) {
    const std::uint64_t piece = crew_->first + finished_;
    if (crew_->done[piece % window].load(std::memory_order_acquire) != piece + 1) break;
  }
  return finished_;
}

void Job::finish() noexcept {
  while (!drained()) {
    if (!help()) std::this_thread::yield();
  }
}

void run_on_crew(std::size_t count, std::size_t piece_bytes, unsigned helpers, Job::Task task) {
  std::size_t done = 0;
  while (done < count && helpers > 0) {
    Job job((count - done) * piece_bytes);
    if (!job) break;
    const auto from_here = [&task, done](std::size_t piece) { task(done + piece); };
    const Job::Task shifted = from_here;
    job.start(shifted, helpers);
    do {
      job.release(std::min(count - done, job.finished() + 3 * (std::size_t{helpers} + 1)));
      if (!job.help()) std::this_thread::yield();
    } while (job.finished() < count - done && !job.should_end());
    job.finish();
    done += job.finished();
  }
  for (; done < count; ++done) task(done);
}

CrewCensus crew_census() {
  const Crew& crew = process_crew();
  CrewCensus census{.started = crew.started};
  for (unsigned id = 0; id < census.started; ++id) census.awake += crew.beds[id].asleep ? 0U : 1U;
  return census;
}

}  // namespace yoke::detail::transfer
