#pragma once

#include <cstdint>

#include "core/immortal.hpp"
#include "runtime/harness/fixture.hpp"

namespace yoke::test {

inline const Kernel& scale_add_kernel() {
  struct Compiled {
    Kernel kernel = compile_file(select_device(), "tests/runtime/data/kernels.yk").kernel("scale_add");
  };
  return detail::immortal<Compiled>().kernel;
}

/// Enqueues `values[i] = values[i] * factor + term`, which the fake driver computes too.
inline void scale_add(const Queue& queue, const View<std::uint32_t>& values, std::uint32_t factor,
                      std::uint32_t term) {
  if (fake_cuda() != nullptr) {
    fake_cuda()->set_kernel("scale_add", [](const FakeLaunch& launch) {
      const auto count = launch.value<std::uint32_t>(1);
      for (std::uint32_t& value : std::span(launch.pointer<std::uint32_t>(0, count), count)) {
        value = value * launch.value<std::uint32_t>(2) + launch.value<std::uint32_t>(3);
      }
    });
  }
  // One block size, since PoCL compiles anew for each.
  queue.launch(cover(values.size()).block(32), scale_add_kernel(), values, values.size(), factor, term);
}

}  // namespace yoke::test
