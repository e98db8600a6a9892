#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>

#include <yoke/cu/types.hpp>

#include "backends/cuda/device.hpp"
#include "runtime/backend/compiler.hpp"
#include "runtime/program/kernel_state.hpp"

namespace yoke::detail::cuda {

class Kernel final : public backend::Kernel {
 public:
  Kernel(Device& device, cu::Function function, const Triple& required_block);

  [[nodiscard]] cu::Function function() const noexcept { return function_; }

  void prepare(const Launch& launch) override;
  [[nodiscard]] std::shared_ptr<void> retain(ParameterKind /*kind*/, const void* /*handle*/) override {
    return {};
  }
  void launch(backend::Stream& stream, const Launch& launch) override;
  [[nodiscard]] std::optional<std::size_t> occupancy(std::size_t block_threads,
                                                     std::size_t shared_bytes) override;

 private:
  void allow_shared_bytes(std::size_t bytes);
  void check_cluster(const Launch& launch);
  void check_residency(const Launch& launch) const;

  Device& device_;
  /// The device's, which a launch then need not read.
  Context& context_;
  cu::Function function_;
  std::mutex mutex_;
  /// It only grows, so that no thread takes back what another's launch needs.
  std::atomic<std::size_t> allowed_shared_bytes_{0};
};

}  // namespace yoke::detail::cuda
