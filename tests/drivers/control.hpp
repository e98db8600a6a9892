#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::test {

/// What a test can ask of the fake CUDA driver and of the OpenCL shim. Every method is thread-safe.
/// Functions are named as in C, with no version suffix: "cuMemAlloc", "clCreateBuffer".
class DriverControl {
 public:
  /// Restores every switch and forgets counts and misuses. Live handles stay.
  virtual void reset() = 0;

  /// Fails the `nth` call from now (1 is the next; 0 disarms), once, counting only `function` if given.
  /// Status 0 picks an ordinary, recoverable one. A call that releases a handle still releases it.
  virtual void fail_call(std::uint64_t nth, int status = 0, std::string_view function = {}) = 0;

  /// The function that `fail_call` hit; empty if it has hit none.
  virtual std::string failed_call() = 0;

  /// Calls since `reset`, of one function or of all.
  virtual std::uint64_t calls(std::string_view function = {}) = 0;

  /// Handles not yet released, by kind. Kinds with none are left out, so two snapshots compare equal.
  virtual std::map<std::string, std::int64_t> live_handles() = 0;

  /// One line for each double release, and each use of a released handle or of freed memory.
  virtual std::vector<std::string> misuses() = 0;

 protected:
  ~DriverControl() = default;
};

/// A kernel launch, as the fake device reaches it in its stream.
struct FakeLaunch {
  std::string kernel;
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  std::array<unsigned, 3> cluster{};
  unsigned shared_bytes = 0;
  bool cooperative = false;
  std::vector<std::vector<std::byte>> arguments;

  /// The host memory behind `bytes` at a device address. Out of bounds, it faults the device.
  void* (*memory)(std::uint64_t address, std::size_t bytes) = nullptr;

  template <class T>
  [[nodiscard]] T value(std::size_t index) const {
    T result{};
    const std::vector<std::byte>& bytes = arguments.at(index);
    std::memcpy(&result, bytes.data(), bytes.size() < sizeof(T) ? bytes.size() : sizeof(T));
    return result;
  }

  /// The first `count` elements that a pointer argument points to.
  template <class T>
  [[nodiscard]] T* pointer(std::size_t index, std::size_t count) const {
    return static_cast<T*>(memory(value<std::uint64_t>(index), count * sizeof(T)));
  }
};

/// The fake CUDA driver's own switches. `YOKE_FAKE_CUDA=devices=0,version=11080` sets them for a new process;
/// its keys are `devices`, `version`, `stub`, `capacity`, `sm`, `peers`, `fault` and `fail`.
class FakeCudaControl : public DriverControl {
 public:
  /// 0 to 2 (the default). With none, cuInit answers NO_DEVICE.
  virtual void set_device_count(int count) = 0;
  /// As cuDriverGetVersion gives it (13000). It also limits the PTX and cubins that load.
  virtual void set_version(int version) = 0;
  /// As in `sm_90`, the default.
  virtual void set_compute_capability(int sm) = 0;
  /// Whether the two devices can reach each other's memory (they can).
  virtual void set_peer_access(bool possible) = 0;
  /// Answers 34 to everything, as the toolkit's stub does.
  virtual void set_stub(bool on) = 0;
  /// Makes every call on a context answer `status`, as after a kernel's fault; 0 ends it.
  virtual void set_fault(int status) = 0;

  /// The memory of each device (16 GiB), and what is taken of it.
  virtual void set_capacity_bytes(std::uint64_t bytes) = 0;
  virtual std::uint64_t used_bytes(int device) = 0;
  virtual std::uint64_t pinned_bytes() = 0;

  /// Streams run their work when the host waits for it, polls for it 100 times, or 20 ms have passed.
  /// While paused, only waiting runs it.
  virtual void set_paused(bool paused) = 0;
  /// Operations enqueued and not yet run, in all streams.
  virtual std::size_t pending_work() = 0;

  /// Kernels run since `reset`, those in graphs included, and the last of them.
  virtual std::uint64_t launches() = 0;
  virtual FakeLaunch last_launch() = 0;
  /// Gives a kernel, which otherwise computes nothing, a host body. The body must not call the driver.
  virtual void set_kernel(std::string_view name, std::function<void(const FakeLaunch&)> body) = 0;

 protected:
  ~FakeCudaControl() = default;
};

/// The control of the library that YOKE_CUDA_LIBRARY names; null if that is not the fake driver.
FakeCudaControl* fake_cuda();

/// The control of the library that YOKE_OPENCL_LIBRARY names; null if that is not the shim.
DriverControl* opencl_shim();

}  // namespace yoke::test
