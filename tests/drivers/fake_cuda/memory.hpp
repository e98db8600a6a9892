#pragma once

#include "drivers/fake_cuda/driver.hpp"

namespace yoke::test::fake {

/// An allocation. A device address is not a host address, so host code that follows one crashes.
struct Memory : Object {
  enum Type { device, pinned, managed, registered };

  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory() override;
  void close() override;

  Type type = device;
  CUdeviceptr address = 0;
  std::size_t bytes = 0;
  std::byte* data = nullptr;
  unsigned flags = 0;
  bool released = false;
};

/// Where some bytes are. Pageable host memory has no allocation.
struct Place {
  std::shared_ptr<Memory> memory;
  std::byte* data = nullptr;

  /// The bytes, for work that runs now. Faults if they were freed after it was enqueued.
  [[nodiscard]] std::byte* use() const;
  [[nodiscard]] bool on_host() const { return !memory || memory->type != Memory::device; }
};

/// `kind` is null for memory that belongs to an array or a module.
std::shared_ptr<Memory> allocate(Memory::Type type, std::size_t bytes, const char* kind,
                                 std::shared_ptr<Context> context);

/// Memory that the driver knows; anything else, or a range that overruns, is refused.
Place locate(CUdeviceptr address, std::size_t bytes);
/// The same, but an unknown address is pageable host memory.
Place locate_any(CUdeviceptr address, std::size_t bytes);
Place locate_host(const void* pointer, std::size_t bytes);
/// Whether the address was once device memory. The end of an allocation still counts as part of it.
bool was_freed(CUdeviceptr address);

struct Array : Object {
  void close() override { remove_object(memory->handle); }

  CUDA_ARRAY3D_DESCRIPTOR descriptor{};
  std::size_t row_bytes = 0;
  std::size_t rows = 0;
  std::shared_ptr<Memory> memory;
};

}  // namespace yoke::test::fake
