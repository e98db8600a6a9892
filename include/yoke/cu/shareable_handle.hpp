#pragma once

#include <yoke/cu/structs.hpp>

namespace yoke::cu {

/// What another process needs to import memory or a pool. The handle type says which field counts.
struct ShareableHandle {
  int fd = -1;
  void* win32 = nullptr;
  MemFabricHandle fabric{};
};

}  // namespace yoke::cu
