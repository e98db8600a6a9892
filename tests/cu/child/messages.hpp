#pragma once

#include <yoke/cu/types.hpp>

// What a test writes to the child's standard input.
namespace yoke::test {

struct SharedMemory {
  cu::IpcMemHandle memory;
  cu::IpcEventHandle written;
};

struct SharedPool {
  int descriptor;
  cu::MemPoolPtrExportData allocation;
};

}  // namespace yoke::test
