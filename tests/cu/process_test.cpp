#ifndef _WIN32

#include <unistd.h>

#include <cstdlib>

#include "cu/child/messages.hpp"
#include "cu/cuda_test.hpp"

namespace yoke::test {
namespace {

class Processes : public Cuda {
 protected:
  void SetUp() override {
    Cuda::SetUp();
    if (std::getenv("YOKE_TEST_CANNOT_EXEC") != nullptr)
      GTEST_SKIP() << "the emulator cannot start a program";
  }
};

using RealProcesses = RealCuda;

/// Runs a step of child/child.cpp in a process of its own, and gives what it printed.
std::string run_child(const std::string& step, Bytes input = {}) {
  const TempFolder folder;
  write_file(folder / "input", {static_cast<const char*>(input.data()), input.size_bytes()});
  const std::string command = "'" + built_file("cu_child") + "' " + step + " <'" + folder / "input" + "' >'" +
                              folder / "output" + "'";
  EXPECT_EQ(std::system(command.c_str()), 0) << command;
  return read_file(folder / "output");
}

TEST_F(Processes, MayChooseThePerThreadDefaultStream) {
  EXPECT_EQ(run_child("legacy-stream"), "another thread's null stream is busy\n");
  EXPECT_EQ(run_child("per-thread-stream"), "another thread's null stream is idle\n");
}

TEST_F(Processes, SetUpAndResetThePrimaryContext) {
  EXPECT_EQ(run_child("primary"), "yields 1, setting survives 0\n");
}

TEST_F(RealProcesses, SetCoreDumpsUpBeforeAnyContext) { EXPECT_EQ(run_child("core-dump"), "every.core\n"); }

TEST_F(RealProcesses, LockThemselvesForACheckpoint) {
  EXPECT_EQ(run_child("lock"), "running locked running\n");
}

TEST_F(RealProcesses, ShareMemoryAndEvents) {
  const auto data = upload({20});
  const auto event = cu::event_create(cu::EventFlags::interprocess | cu::EventFlags::disable_timing);
  cu::memset_d32_async(data, 21, 1, stream);
  cu::event_record(event, stream);
  run_child("double-shared", SharedMemory{cu::ipc_get_mem_handle(data), cu::ipc_get_event_handle(event)});
  EXPECT_EQ(download(data, 1), Ints{42});
}

TEST_F(RealProcesses, ShareAPool) {
  constexpr auto type = cu::MemAllocationHandleType::posix_file_descriptor;
  const auto pool =
      cu::mem_pool_create({cu::MemAllocationType::pinned, type, {cu::MemLocationType::device, 0}});
  const cu::ShareableHandle shared = cu::mem_pool_export_to_shareable_handle(pool, type);
  const int inherited = dup(shared.fd);
  const auto data = cu::mem_alloc_from_pool_async(4, pool, stream);
  cu::memset_d32_async(data, 21, 1, stream);
  cu::stream_synchronize(stream);
  run_child("double-pooled", SharedPool{inherited, cu::mem_pool_export_pointer(data)});
  EXPECT_EQ(download(data, 1), Ints{42});
  close(inherited);
  close(shared.fd);
}

}  // namespace
}  // namespace yoke::test

#endif
