// The steps of process_test.cpp that need a second or a fresh process.

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <stdexcept>
#include <string_view>
#include <thread>

#include <yoke/cu.hpp>

#include "messages.hpp"

namespace {

namespace cu = yoke::cu;

template <class Message>
Message receive() {
  Message message{};
  if (std::fread(&message, sizeof(message), 1, stdin) != 1)
    throw std::runtime_error("the input is too short");
  return message;
}

void double_value(cu::DevicePtr memory) {
  unsigned value = 0;
  cu::memcpy_dtoh(value, memory);
  cu::memset_d32(memory, 2 * value, 1);
  cu::ctx_synchronize();
}

void double_shared() {
  const auto message = receive<yoke::test::SharedMemory>();
  const auto memory = cu::ipc_open_mem_handle(message.memory);
  const auto written = cu::ipc_open_event_handle(message.written);
  cu::event_synchronize(written);
  double_value(memory);
}

void double_pooled() {
  const auto message = receive<yoke::test::SharedPool>();
  const auto pool = cu::mem_pool_import_from_shareable_handle(
      {.fd = message.descriptor}, cu::MemAllocationHandleType::posix_file_descriptor);
  cu::mem_pool_set_access(pool,
                          cu::MemAccessDesc{{cu::MemLocationType::device, 0}, cu::MemAccessFlags::readwrite});
  const auto memory = cu::mem_pool_import_pointer(pool, message.allocation);
  double_value(memory);
}

void probe_null_stream() {
  const auto gpu = cu::BoundContext::primary();
  std::atomic<bool> open = false;
  gpu.launch_host_func(nullptr, [&] {
    while (!open) std::this_thread::yield();
  });
  std::thread([&] {
    std::printf("another thread's null stream is %s\n", gpu.stream_query(nullptr) ? "idle" : "busy");
  }).join();
  open = true;
  gpu.ctx_synchronize();
}

void reset_primary(cu::Device device) {
  cu::device_primary_ctx_set_flags(device, cu::CtxFlags::sched_yield);
  const auto gpu = cu::BoundContext::primary(device);
  const bool yields = gpu.flags().has(cu::CtxFlags::sched_yield);
  gpu.ctx_set_limit(cu::Limit::stack_size, 2048);
  cu::device_primary_ctx_reset(device);
  const bool survives = cu::BoundContext::primary(device).ctx_get_limit(cu::Limit::stack_size) == 2048;
  std::printf("yields %d, setting survives %d\n", yields, survives);
}

void set_core_dump_file() {
  cu::coredump_set_attribute_global<cu::CoredumpSettings::file>("every.core");
  std::puts(cu::coredump_get_attribute_global<cu::CoredumpSettings::file>().c_str());
}

void lock_and_unlock() {
  const int self = getpid();
  const auto state = [&] { return std::string(to_string(cu::checkpoint_process_get_state(self))); };
  if (cu::checkpoint_process_get_restore_thread_id(self) <= 0) throw std::runtime_error("no restore thread");
  const std::string before = state();
  cu::checkpoint_process_lock(self, cu::CheckpointLockArgs{.timeout_ms = 5000});
  const std::string during = state();
  cu::checkpoint_process_unlock(self);
  std::printf("%s %s %s\n", before.c_str(), during.c_str(), state().c_str());
}

void run_step(std::string_view step) {
  if (step == "per-thread-stream") cu::use_per_thread_default_stream();
  cu::init();
  if (step.ends_with("-stream")) return probe_null_stream();
  if (step == "primary") return reset_primary(cu::device_get(0));
  if (step == "core-dump") return set_core_dump_file();
  if (step == "lock") return lock_and_unlock();
  if (step == "double-shared") return cu::BoundContext::primary().run(double_shared);
  if (step == "double-pooled") return cu::BoundContext::primary().run(double_pooled);
  throw std::runtime_error("no such step");
}

}  // namespace

int main(int argc, char** argv) {
  alarm(20);
  try {
    run_step(argc == 2 ? argv[1] : "");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
