#include <yoke/detail/host_memory.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <new>
#include <string>
#include <system_error>
#include <thread>

#include <yoke/error.hpp>

#include "core/os.hpp"
#include "runtime/transfer/cores.hpp"
#include "runtime/transfer/crew.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

// The last block that was dropped is kept for the next, if its size is between these. It starts with its
// capacity.
constexpr std::size_t least_spare_bytes = std::size_t{128} << 10;
constexpr std::size_t most_spare_bytes = std::size_t{64} << 20;
constinit std::atomic<void*> spare_block{nullptr};

void free_host_block(void* block) noexcept {
  ::operator delete(block, std::align_val_t{HostBlock::alignment});
}

/// The whole huge pages of some memory, which it asks the system to make so.
class HugePages {
 public:
  HugePages(void* first, std::size_t bytes) noexcept
      : lead_bytes_(std::min(bytes, -reinterpret_cast<std::uintptr_t>(first) % huge_page_bytes)),
        start_(static_cast<std::byte*>(first) + lead_bytes_),
        count_((bytes - lead_bytes_) / huge_page_bytes) {
    if (count_ != 0) os::prefer_huge_pages(start_, count_ * huge_page_bytes);
  }

  [[nodiscard]] std::size_t count() const noexcept { return count_; }
  [[nodiscard]] std::size_t offset_of(std::size_t page) const noexcept {
    return lead_bytes_ + page * huge_page_bytes;
  }

  void populate(std::size_t begin, std::size_t end) const noexcept {
    try {
      static const auto helpers = static_cast<unsigned>(transfer::spare_cores(transfer::usable_cores()));
      transfer::run_on_crew(end - begin, huge_page_bytes, helpers, [&](std::size_t page) {
        os::populate_pages(start_ + (begin + page) * huge_page_bytes, huge_page_bytes);
      });
    } catch (const std::exception&) {
      return;  // Each page then comes at its first touch.
    }
  }

 private:
  std::size_t lead_bytes_;
  std::byte* start_;
  std::size_t count_;
};

}  // namespace

void prepare_pages(void* first, std::size_t bytes, FunctionRef<void(std::size_t)> use) {
  constexpr std::size_t step = 32;
  const HugePages pages(first, bytes);
  std::atomic<std::size_t> ready = std::min(step, pages.count());
  pages.populate(0, ready);
  const auto populate_the_rest = [&] {
    for (std::size_t done = ready; done < pages.count(); done = ready) {
      const std::size_t end = std::min(done + step, pages.count());
      pages.populate(done, end);
      ready = end;
      ready.notify_one();
    }
  };
  std::jthread ahead;
  try {
    if (ready < pages.count()) ahead = std::jthread(populate_the_rest);
  } catch (const std::system_error&) {
    populate_the_rest();
  }
  for (std::size_t seen = ready; seen < pages.count(); seen = ready) {
    use(pages.offset_of(seen));
    ready.wait(seen);
  }
  use(bytes);
}

HostBlock::HostBlock(std::size_t bytes) : size_bytes_(bytes), capacity_bytes_(bytes) {
  if (bytes == 0) return;
  if (void* const spare =
          bytes >= least_spare_bytes && bytes <= most_spare_bytes ? spare_block.exchange(nullptr) : nullptr) {
    std::size_t capacity = 0;
    std::memcpy(&capacity, spare, sizeof capacity);
    if (bytes <= capacity && capacity <= 2 * bytes) {
      data_ = spare;
      capacity_bytes_ = capacity;
      return;
    }
    free_host_block(spare);
  }
  data_ = ::operator new(bytes, std::align_val_t{alignment}, std::nothrow);
  if (data_ == nullptr) {
    throw Error(ErrorKind::out_of_memory, "download_array: the host has no " + std::to_string(bytes) +
                                              " bytes to spare; download it in parts");
  }
  if (bytes < many_pages_bytes) return;
  const HugePages pages(data_, bytes);
  pages.populate(0, pages.count());
}

HostBlock::~HostBlock() {
  if (capacity_bytes_ < least_spare_bytes || capacity_bytes_ > most_spare_bytes) {
    free_host_block(data_);
    return;
  }
  std::memcpy(data_, &capacity_bytes_, sizeof capacity_bytes_);
  free_host_block(spare_block.exchange(data_));
}

}  // namespace yoke::detail
