// Random programs run on several queues and on a plain host model, and must end with the same contents.

#include <array>
#include <cstdint>
#include <set>

#include <rapidcheck.h>

#include "core/os.hpp"
#include "runtime/kernels.hpp"

namespace yoke::test {
namespace {

using Word = std::uint32_t;
/// An action and the numbers from which it draws its choices. Each value means something, so any can shrink.
using Step = std::array<std::uint8_t, 20>;

class Choices {
 public:
  explicit Choices(const Step& step) : step_(step) {}
  std::size_t below(std::size_t limit) { return step_.at(next_++) % limit; }

 private:
  const Step& step_;
  std::size_t next_ = 0;
};

using Triple = std::array<std::size_t, 3>;

struct Array {
  View<Word> view;
  Triple shape{};
  std::vector<Word> model;
  /// The queue that used it last.
  std::size_t queue = 0;
};

struct Window {
  View<Word> view;
  /// Into the array's model, in row-major order.
  std::vector<std::size_t> indices;
};

Window window_of(const Array& array, const Triple& extent, Choices& choices) {
  Triple origin{};
  for (std::size_t d = 0; d < 3; ++d) origin[d] = choices.below(array.shape[d] - extent[d] + 1);
  Window window{array.view.window({origin[0], origin[1], origin[2]}, {extent[0], extent[1], extent[2]}), {}};
  for (std::size_t z = origin[0]; z < origin[0] + extent[0]; ++z) {
    for (std::size_t y = origin[1]; y < origin[1] + extent[1]; ++y) {
      for (std::size_t x = origin[2]; x < origin[2] + extent[2]; ++x) {
        window.indices.push_back((z * array.shape[1] + y) * array.shape[2] + x);
      }
    }
  }
  return window;
}

Triple extent_within(const Array& a, const Array& b, Choices& choices) {
  Triple extent{};
  for (std::size_t d = 0; d < 3; ++d) {
    const std::size_t most = std::min(a.shape[d], b.shape[d]);
    extent[d] = std::min(most, 1 + choices.below(most + 2));
  }
  return extent;
}

std::vector<Word> gather(const Array& array, const Window& window) {
  std::vector<Word> values;
  for (const std::size_t index : window.indices) values.push_back(array.model[index]);
  return values;
}

void scatter(Array& array, const Window& window, const std::vector<Word>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) array.model[window.indices[i]] = values[i];
}

/// It orders the uses of each array and nothing else, so the reuse of memory is left to the pool to order.
class Machine {
 public:
  Machine(const Device& device, const Device& other)
      : queues_{Queue(device), Queue(device), Queue(device), Queue(other)} {}

  void run(const Step& step) {
    Choices choices(step);
    const std::size_t action = choices.below(12);
    const std::size_t queue = choices.below(queues_.size());
    if (arrays_.empty() || action < 3) return allocate(queue, choices);

    const std::size_t index = choices.below(arrays_.size());
    Array& array = arrays_[index];
    switch (action) {
      case 3:
      case 4:
        arrays_.erase(arrays_.begin() + static_cast<std::ptrdiff_t>(index));
        return;
      case 5:
      case 6:
        return copy(queue, array, arrays_[choices.below(arrays_.size())], choices);
      case 7:
        return fill(take(queue, array), array, choices);
      case 8:
        return launch(take(queue, array), array, choices);
      case 9:
        return write(take(queue, array), array, choices);
      case 10:
        return read(take(queue, array), array, choices);
      default:
        return replace_queue(queue);
    }
  }

  void compare() {
    for (Array& array : arrays_) RC_ASSERT(take(0, array).download(array.view) == array.model);
  }

 private:
  /// The wanted queue, or one that can use the array, ordered after the array's last use.
  const Queue& take(std::size_t wanted, Array& array) {
    return order(queues_[wanted].device() == array.view.device() ? wanted : home_of(array), array);
  }

  [[nodiscard]] std::size_t home_of(const Array& array) const {
    return array.view.device() == queues_[0].device() ? 0 : queues_.size() - 1;
  }

  const Queue& order(std::size_t queue, Array& array) {
    if (array.queue != queue) queues_[queue].wait(queues_[array.queue].record());
    array.queue = queue;
    return queues_[queue];
  }

  void allocate(std::size_t queue, Choices& choices) {
    const Triple shape{1 + choices.below(3), 1 + choices.below(5), 1 + choices.below(9)};
    const std::size_t size = shape[0] * shape[1] * shape[2];
    const AllocOptions options{.pooled = choices.below(8) != 7};
    const bool pinned = choices.below(3) == 2;
    const View<Word> memory = pinned ? View(queues_[queue].alloc_host<Word>(size, options))
                                     : View(queues_[queue].alloc<Word>(size, options));
    Array array{memory.view({shape[0], shape[1], shape[2]}), shape, std::vector<Word>(size, ++serial_), 0};
    // The first use, on whatever queue, has no wait of its own.
    array.queue = choices.below(queues_.size());
    if (queues_[array.queue].device() != memory.device()) array.queue = queue;
    queues_[array.queue].fill(array.view, serial_);
    arrays_.push_back(std::move(array));
  }

  void copy(std::size_t wanted, Array& from, Array& to, Choices& choices) {
    const Triple extent = extent_within(from, to, choices);
    const Window source = window_of(from, extent, choices);
    const Window target = window_of(to, extent, choices);
    Array& leader = from.view.pinned() || (!to.view.pinned() && choices.below(2) == 0) ? to : from;
    const Queue& queue = take(wanted, leader);
    order(leader.queue, &leader == &from ? to : from);

    const std::set<std::size_t> read(source.indices.begin(), source.indices.end());
    if (&from == &to && std::any_of(target.indices.begin(), target.indices.end(),
                                    [&](std::size_t index) { return read.contains(index); })) {
      RC_ASSERT_THROWS_AS(queue.copy(source.view, target.view), Error);
      return;
    }
    queue.copy(source.view, target.view);
    scatter(to, target, gather(from, source));
  }

  void fill(const Queue& queue, Array& array, Choices& choices) {
    const Window window = window_of(array, extent_within(array, array, choices), choices);
    const Word value = choices.below(2) == 0 ? 0x01010101 * (++serial_ % 256) : ++serial_;
    queue.fill(window.view, value);
    scatter(array, window, std::vector(window.indices.size(), value));
  }

  void launch(const Queue& queue, Array& array, Choices& choices) {
    if (array.view.pinned() || home_of(array) != 0) return;
    const auto term = static_cast<Word>(choices.below(256));
    scale_add(queue, array.view, 3, term);
    for (Word& value : array.model) value = value * 3 + term;
  }

  void write(const Queue& queue, Array& array, Choices& choices) {
    const Window window = window_of(array, extent_within(array, array, choices), choices);
    const std::vector<Word> values = counting<Word>(window.indices.size(), ++serial_ * 1000);
    queue.copy(std::vector(values), window.view);
    scatter(array, window, values);
  }

  static void read(const Queue& queue, const Array& array, Choices& choices) {
    const Window window = window_of(array, extent_within(array, array, choices), choices);
    RC_ASSERT(queue.download(window.view) == gather(array, window));
  }

  void replace_queue(std::size_t queue) {
    const Queue heir(queues_[queue].device());
    const auto used_last = [&](const Array& array) { return array.queue == queue; };
    if (std::any_of(arrays_.begin(), arrays_.end(), used_last)) heir.wait(queues_[queue].record());
    queues_[queue] = heir;
  }

  /// The last is the other device's.
  std::vector<Queue> queues_;
  std::vector<Array> arrays_;
  Word serial_ = 0;
};

using Model = RuntimeTest;

TEST_F(Model, RandomProgramsAgreeWithTheHost) {
  // RC_PARAMS="seed=7 max_success=5000" tries more.
  const std::string chosen = os::environment("RC_PARAMS");
  const ScopedVariable parameters("RC_PARAMS",
                                  chosen.empty() ? "seed=1 max_success=100 max_size=120" : chosen);
  const auto step = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<Step>());
  EXPECT_TRUE(rc::check([&] {
    Machine machine(device, other_device());
    for (const Step& next : *rc::gen::container<std::vector<Step>>(step)) machine.run(next);
    machine.compare();
  }));
}

}  // namespace
}  // namespace yoke::test
