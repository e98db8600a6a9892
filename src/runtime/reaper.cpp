#include "runtime/reaper.hpp"

#include <algorithm>
#include <utility>

#include <yoke/error.hpp>

namespace yoke::detail {
namespace {

constinit thread_local int callback_depth = 0;

/// A lost device runs nothing any more, so its work needs no wait.
void wait_for_all(const std::vector<Use>& uses) {
  for (const Use& use : uses) {
    try {
      use.timeline->wait(use.number);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::device_lost) throw;
      use.timeline->reached(use.number);
    }
  }
}

}  // namespace

CallbackScope::CallbackScope() noexcept { ++callback_depth; }
CallbackScope::~CallbackScope() { --callback_depth; }
bool CallbackScope::active() noexcept { return callback_depth != 0; }

Reaper::Reaper(const backend::Description& device) noexcept : device_(device) {}

void Reaper::watch(std::shared_ptr<Timeline> timeline) {
  {
    const std::lock_guard lock(mutex_);
    timelines_.push_back(std::move(timeline));
    if (timelines_.size() <= prune_at_) return;
  }
  forget_ended_queues();
}

void Reaper::forget_ended_queues() {
  for (const Use& use : in_flight()) {
    if (use.timeline->closed()) static_cast<void>(use.timeline->finished(use.number));
  }
  const std::lock_guard lock(mutex_);
  std::erase_if(timelines_, [](const auto& watched) {
    return watched->closed() && watched->known_finished(watched->submitted());
  });
  prune_at_ = 2 * timelines_.size();
}

std::vector<Use> Reaper::in_flight() {
  std::vector<Use> uses;
  const std::lock_guard lock(mutex_);
  for (const auto& timeline : timelines_) {
    const WorkNumber last = timeline->submitted();
    if (!timeline->known_finished(last)) uses.push_back({timeline, last});
  }
  return uses;
}

void Reaper::hold_resource(std::shared_ptr<void> resource, std::vector<Use> uses, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  resources_.push_back({std::move(resource), std::move(uses), bytes});
  held_bytes_ += bytes;
  ++count_;
}

void Reaper::hold_object(std::shared_ptr<void> object, Use use) {
  const std::lock_guard lock(mutex_);
  objects_.push_back({std::move(object), {std::move(use)}});
  ++count_;
}

bool Reaper::may_free() noexcept {
  if (!device_.free_waits) return true;
  {
    // So much held back counts as running out of memory, which is worth a wait.
    constexpr std::size_t most_resources = 4096;
    const std::lock_guard lock(mutex_);
    if (resources_.empty()) return false;
    if (resources_.size() > most_resources || held_bytes_ > device_.properties.memory_bytes / 4) return true;
  }
  try {
    const std::vector<Use> uses = in_flight();
    return std::all_of(uses.begin(), uses.end(),
                       [](const Use& use) { return use.timeline->finished(use.number); });
  } catch (const std::bad_alloc&) {
    return true;
  }
}

void Reaper::destroy_finished(std::deque<Entry>& entries) noexcept {
  const auto known_finished = [](const Use& use) { return use.timeline->known_finished(use.number); };
  while (true) {
    // Declared first, so that it is destroyed outside the lock: its destructor may come back here.
    Entry entry;
    std::unique_lock lock(mutex_);
    if (entries.empty()) return;
    const std::vector<Use>& uses = entries.front().uses;
    if (const auto open = std::find_if_not(uses.begin(), uses.end(), known_finished); open != uses.end()) {
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it is used after the lock is gone
      const Use use = *open;
      lock.unlock();
      if (!use.timeline->finished(use.number)) return;
      continue;
    }
    entry = std::move(entries.front());
    entries.pop_front();
    held_bytes_ -= entry.bytes;
    --count_;
  }
}

void Reaper::collect_finished() noexcept {
  if (CallbackScope::active()) return;
  // What a destroyed object releases in turn is left to the loop that is already running.
  static constinit thread_local const Reaper* collecting = nullptr;
  if (collecting == this) return;
  const Reaper* const outer = std::exchange(collecting, this);
  destroy_finished(objects_);
  if (may_free()) destroy_finished(resources_);
  collecting = outer;
}

void Reaper::drain() {
  for (std::deque<Entry>* entries : {&objects_, &resources_}) {
    std::vector<Use> uses;
    {
      const std::lock_guard lock(mutex_);
      for (const Entry& entry : *entries) uses.insert(uses.end(), entry.uses.begin(), entry.uses.end());
    }
    wait_for_all(uses);
    destroy_finished(*entries);
  }
  forget_ended_queues();
}

void Reaper::wait_until_idle() { wait_for_all(in_flight()); }

}  // namespace yoke::detail
