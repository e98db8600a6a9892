#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>

#include <yoke/detail/shared.hpp>
#include <yoke/device.hpp>
#include <yoke/export.hpp>
#include <yoke/extents.hpp>
#include <yoke/signature.hpp>

namespace yoke {

namespace detail {
struct KernelState;
struct KernelAccess;
}  // namespace detail

/// What a compiled kernel needs of its device.
struct KernelProperties {
  /// For each thread; 0 where the driver does not say, as on OpenCL.
  std::size_t registers = 0;
  /// The shared (OpenCL: local) memory that the kernel declares, for each block.
  std::size_t shared_bytes = 0;
  /// Each thread's own memory, beyond its registers.
  std::size_t private_bytes = 0;
  /// The largest block that it can be launched with.
  std::size_t max_block_threads = 0;
  /// The one block that it allows (`REQUIRED_BLOCK`, `reqd_work_group_size`), or zeros.
  std::array<std::size_t, 3> required_block{};
  /// The one cluster that it allows (`__cluster_dims__`), or zeros.
  std::array<std::size_t, 3> required_cluster{};
};

/// A shared handle to a kernel of a `Program`, which it keeps alive. It is immutable: it holds no arguments,
/// and any number of threads may launch it at once.
class YOKE_API Kernel {
 public:
  /// No kernel. Using it throws `invalid_argument`.
  Kernel() noexcept = default;

  /// What `Program::kernel` takes: "saxpy", "physics::step" or "scale<float, 4>".
  [[nodiscard]] const std::string& name() const;
  /// The parameters against which each launch is checked.
  [[nodiscard]] const Signature& signature() const;
  /// Its registers, its shared memory and the blocks that it allows.
  [[nodiscard]] const KernelProperties& properties() const;
  /// The device for which it was compiled. Only that device's queues can launch it.
  [[nodiscard]] Device device() const;

  /// How many blocks of `block_threads`, each with `shared_bytes` beyond what the kernel declares, one
  /// compute unit holds at once: 0 if the kernel cannot be launched so. Empty where the driver does not say,
  /// as on OpenCL. Throws `invalid_argument` for a block of no threads.
  [[nodiscard]] std::optional<std::size_t> occupancy(detail::Count block_threads,
                                                     detail::Count shared_bytes = 0) const;

  /// Whether both are handles to one loaded kernel.
  friend bool operator==(const Kernel& a, const Kernel& b) noexcept { return a.state_ == b.state_; }

 private:
  friend struct detail::KernelAccess;

  detail::Shared<const detail::KernelState> state_;
};

}  // namespace yoke
