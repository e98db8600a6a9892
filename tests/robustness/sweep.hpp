#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>

#include "robustness/workload.hpp"

namespace yoke::test {

/// Two devices in new contexts, and a queue on each, made on first need. So each point of a sweep goes
/// through what a device does only once, and ends with no handle left.
class Stage {
 public:
  const Device& device(std::size_t index = 0);
  const Queue& queue(std::size_t index = 0);

 private:
  std::array<std::shared_ptr<void>, 2> contexts_;
  std::array<std::optional<Device>, 2> devices_;
  std::array<std::optional<Queue>, 2> queues_;
};

/// Fails each driver call of `workflow` and of the stage's end in turn, with an ordinary status and with "out
/// of memory". The workflow checks its own results, and lets errors through. At each point, an error that is
/// thrown or reported must name the call, a second attempt on the same stage must work, and each handle must
/// be released exactly once.
void sweep(detail::FunctionRef<void(Stage&)> workflow);

/// Counts points for the total that is printed at the end.
void count_fault_points(std::size_t count);

}  // namespace yoke::test
