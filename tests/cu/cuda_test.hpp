#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <yoke/cu.hpp>

#include "drivers/control.hpp"
#include "support/support.hpp"

namespace yoke::test {

using Ints = std::vector<int>;

/// `count` numbers from `first` on.
Ints sequence(std::size_t count, int first = 0);

/// A new allocation that holds these values.
Owned<cu::DevicePtr> upload(const Ints& values);
/// Waits for the whole context, and then reads.
Ints download(cu::DevicePtr memory, std::size_t count);

/// The status that `call` throws; success if it throws nothing.
cu::Result refusal(yoke::detail::FunctionRef<void()> call);

cu::StreamBatchMemOpParams write_operation(cu::DevicePtr address, std::uint32_t value);

/// data/kernels.cu, compiled for the device.
const std::vector<std::byte>& kernels_cubin();

/// A kernel of data/kernels.cu, in the first device's primary context.
cu::Function kernel(const char* name);

/// Errors that reach the error hook during its life.
class HookLog {
 public:
  HookLog();
  HookLog(const HookLog&) = delete;
  HookLog& operator=(const HookLog&) = delete;
  ~HookLog();

  /// Gives them, and forgets them.
  static std::vector<std::string> take();

 private:
  ErrorHook previous_;
};

/// Holds a stream's later work back until it is opened or destroyed.
class Gate {
 public:
  explicit Gate(cu::Stream stream);
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate();

  void open();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// Runs with the first device's primary context current. It fails a test that sends an error to the hook, and
/// on the fake driver one that leaks or misuses a handle.
class Cuda : public ::testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  FakeCudaControl* const fake = fake_cuda();
  cu::Device device{};
  cu::Context context = nullptr;
  Owned<cu::Stream> stream;

 private:
  HookLog hook_;
  std::map<std::string, std::int64_t> handles_before_;
};

/// The same, for what the fake driver does not implement.
class RealCuda : public Cuda {
 protected:
  void SetUp() override;
};

}  // namespace yoke::test

/// Ends a test on the fake driver, before the part that needs a kernel's result.
#define YOKE_NEEDS_KERNEL_RESULTS() \
  if (fake != nullptr) GTEST_SKIP() << "the fake driver computes no kernel"
