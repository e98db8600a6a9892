#include "runtime/transfer/ring.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include <yoke/error.hpp>

#include "core/fork_guard.hpp"
#include "core/immortal.hpp"
#include "runtime/backend/insist.hpp"
#include "runtime/device/device_state.hpp"

namespace yoke::detail::transfer {
namespace {

// The bus needs far less for the whole ring, so an upload that takes longer is held up by foreign work.
constexpr std::chrono::milliseconds patience(20);
// An upload that is not parked waits for its own queue, which the program may be holding. So it gives a slow
// machine more time.
constexpr std::chrono::seconds patience_to_park(1);

// A ring belongs to the devices that use it, so that it goes before their context does.
struct RingShare {
  explicit RingShare(DeviceState& /*device*/) {}
  std::shared_ptr<Ring> ring;
};

struct PinnedRing {
  const void* scope;
  ForkGuard made;
  std::weak_ptr<Ring> ring;
};

// A lost device reads nothing more, and its own queues report it. Any other failure says nothing of the
// upload.
bool loan_ended(const backend::Event& event, bool wait) {
  try {
    if (wait) event.sync();
    return wait || event.done();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::device_lost) throw;
    return true;
  }
}

std::size_t page_after(std::size_t offset) noexcept {
  constexpr std::size_t page = 4096;
  return (offset + page - 1) / page * page;
}

std::shared_ptr<Ring> find_or_pin_ring(backend::Device& device) {
  auto& rings = immortal<std::vector<PinnedRing>>();
  std::erase_if(rings, [](const PinnedRing& entry) {
    if (entry.made.inherited()) return true;
    const std::shared_ptr<Ring> ring = entry.ring.lock();
    return !ring || ring->gone();
  });
  for (const PinnedRing& entry : rings) {
    if (entry.scope == device.pinned_scope()) return entry.ring.lock();
  }
  if (rings.size() == Ring::max_rings) return nullptr;
  try {
    auto ring = std::make_shared<Ring>(device.allocate_pinned(Ring::capacity_bytes));
    rings.push_back({device.pinned_scope(), {}, ring});
    return ring;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::out_of_memory) throw;
    return nullptr;
  }
}

}  // namespace

Ring* Ring::of(DeviceState& device) {
  std::shared_ptr<Ring>& ring = device.attached<RingShare>().ring;
  if (!ring || ring->gone()) ring = find_or_pin_ring(device.backend());
  return ring.get();
}

Ring::~Ring() {
  try {
    for (const Loan& loan : loans_) insist([&] { loan_ended(*loan.event, true); });
  } catch (...) {
    report_current_exception("waiting for an upload");
  }
}

std::size_t Ring::room() {
  std::erase_if(loans_, [](const Loan& loan) { return loan.part.parked && loan_ended(*loan.event, false); });
  std::size_t bytes = lap_bytes;
  for (const Loan& loan : loans_) bytes = loan.part.parked ? std::min(bytes, loan.part.begin) : bytes;
  return bytes;
}

std::byte* Ring::give(const Part& part) {
  std::erase_if(loans_, [&](const Loan& loan) { return loan.part.overlaps(part); });
  loans_.reserve(loans_.size() + 1);
  last_ = part;
  return memory_->host() + part.begin;
}

std::byte* Ring::take(std::size_t bytes, std::size_t room, const Timeline& queue) {
  const std::size_t after_last = page_after(last_.end);
  const std::size_t begin = after_last + bytes <= room ? after_last : 0;
  const Part part{begin, begin + bytes};

  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (Loan& loan : loans_) {
    while (loan.part.overlaps(part) && !loan_ended(*loan.event, loan.queue.get() == &queue)) {
      if (loan.stalled || std::chrono::steady_clock::now() > deadline) {
        loan.stalled = true;
        return nullptr;
      }
      std::this_thread::yield();
    }
  }
  return give(part);
}

std::byte* Ring::park(std::size_t bytes) {
  const std::size_t size = page_after(bytes);
  const auto deadline = std::chrono::steady_clock::now() + patience_to_park;
  for (std::size_t end = capacity_bytes; end >= never_parked_bytes + size;) {
    const Part part{end - size, end, true};
    const auto in_the_way = std::find_if(loans_.begin(), loans_.end(), [&](const Loan& loan) {
      return loan.part.overlaps(part) && !loan_ended(*loan.event, false);
    });
    if (in_the_way == loans_.end()) return give(part);
    if (in_the_way->part.parked || in_the_way->stalled) {
      end = in_the_way->part.begin;
    } else {
      in_the_way->stalled = std::chrono::steady_clock::now() > deadline;
      std::this_thread::yield();
    }
  }
  return nullptr;
}

std::shared_ptr<backend::Event> Ring::oldest_loan(const Timeline& queue) const {
  for (const Loan& loan : loans_) {
    if (loan.queue.get() == &queue && !loan_ended(*loan.event, false)) return loan.event;
  }
  return nullptr;
}

void Ring::lend_until(std::shared_ptr<backend::Event> event, std::shared_ptr<Timeline> queue) {
  loans_.push_back({last_, std::move(event), std::move(queue)});
}

}  // namespace yoke::detail::transfer
