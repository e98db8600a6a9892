#include "cu/cuda_test.hpp"

#include <condition_variable>
#include <mutex>
#include <numeric>

#include <yoke/nvrtc.hpp>

namespace yoke::test {
namespace {

std::mutex hook_mutex;
std::vector<std::string> hook_messages;

const cu::BoundContext& first_primary() {
  static const cu::BoundContext primary = cu::BoundContext::primary(0);
  return primary;
}

cu::Module kernels_module() {
  static const Owned<cu::Module> module = first_primary().module_load_data(kernels_cubin());
  return module;
}

void add_on_host(const FakeLaunch& launch) {
  const std::size_t count = std::size_t{launch.grid[0]} * launch.block[0];
  int* data = launch.pointer<int>(0, count);
  for (std::size_t i = 0; i < count; ++i) data[i] += launch.value<int>(1);
}

}  // namespace

Ints sequence(std::size_t count, int first) {
  Ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

Owned<cu::DevicePtr> upload(const Ints& values) {
  Owned<cu::DevicePtr> memory = cu::mem_alloc(values.size() * sizeof(int));
  cu::memcpy_htod(memory, values);
  cu::ctx_synchronize();
  return memory;
}

Ints download(cu::DevicePtr memory, std::size_t count) {
  cu::ctx_synchronize();
  Ints values(count);
  cu::memcpy_dtoh(values, memory);
  return values;
}

cu::Result refusal(yoke::detail::FunctionRef<void()> call) {
  try {
    call();
  } catch (const Error& error) {
    EXPECT_NE(error.code(), 0) << "yoke refused it, and not the driver: " << error.what();
    return static_cast<cu::Result>(error.code());
  }
  return cu::Result::success;
}

cu::StreamBatchMemOpParams write_operation(cu::DevicePtr address, std::uint32_t value) {
  cu::StreamBatchMemOpParams operation;
  operation.write_value = {cu::StreamBatchMemOpType::write_value_32, address};
  operation.write_value.value = value;
  return operation;
}

const std::vector<std::byte>& kernels_cubin() {
  static const std::vector<std::byte> cubin = [] {
    if (fake_cuda() != nullptr && !nvrtc::available()) {
      const std::string text = read_file("tests/cu/data/declarations.ptx");
      const auto* bytes = reinterpret_cast<const std::byte*>(text.data());
      return std::vector<std::byte>(bytes, bytes + text.size());
    }
    const cu::Device device = first_primary().device();
    const int sm = cu::device_get_attribute<cu::DeviceAttribute::compute_capability_major>(device) * 10 +
                   cu::device_get_attribute<cu::DeviceAttribute::compute_capability_minor>(device);
    const auto program = nvrtc::create_program(read_file("tests/cu/data/kernels.cu"), "kernels.cu");
    nvrtc::compile_program(program, {"-arch=sm_" + std::to_string(sm)});
    return nvrtc::get_cubin(program);
  }();
  return cubin;
}

cu::Function kernel(const char* name) { return first_primary().module_get_function(kernels_module(), name); }

HookLog::HookLog()
    : previous_(set_error_hook([](const Error& error) {
        const std::lock_guard lock(hook_mutex);
        hook_messages.emplace_back(error.what());
      })) {}

HookLog::~HookLog() { set_error_hook(previous_); }

std::vector<std::string> HookLog::take() {
  const std::lock_guard lock(hook_mutex);
  return std::exchange(hook_messages, {});
}

struct Gate::State {
  std::mutex mutex;
  std::condition_variable changed;
  bool open = false;
};

Gate::Gate(cu::Stream stream) : state_(std::make_shared<State>()) {
  cu::launch_host_func(stream, [state = state_] {
    std::unique_lock lock(state->mutex);
    state->changed.wait(lock, [&] { return state->open; });
  });
}

Gate::~Gate() { open(); }

void Gate::open() {
  const std::lock_guard lock(state_->mutex);
  state_->open = true;
  state_->changed.notify_all();
}

void Cuda::SetUp() {
  device = first_primary().device();
  context = first_primary().handle();
  cu::ctx_set_current(context);
  if (fake != nullptr) {
    kernels_module();
    fake->reset();
    fake->set_kernel("add", add_on_host);
    handles_before_ = fake->live_handles();
  }
  stream = cu::stream_create(cu::StreamFlags::non_blocking);
}

void Cuda::TearDown() {
  stream.reset();
  EXPECT_EQ(cu::ctx_get_current(), context);
  EXPECT_EQ(HookLog::take(), std::vector<std::string>{});
  if (fake == nullptr) return;
  EXPECT_EQ(fake->misuses(), std::vector<std::string>{});
  EXPECT_EQ(fake->live_handles(), handles_before_);
}

void RealCuda::SetUp() {
  Cuda::SetUp();
  if (fake != nullptr) GTEST_SKIP() << "the fake driver does not implement these functions";
}

}  // namespace yoke::test
