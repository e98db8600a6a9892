#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <cuda.h>

#include <yoke/interop.hpp>
#include <yoke/yoke.hpp>

#define YOKE_BENCH_TEXT(symbol) #symbol

/// Calls the driver's own export, with no part of yoke in between, and throws if it fails.
#define PLAIN(function, ...)                                                                            \
  [&] {                                                                                                 \
    static const auto call =                                                                            \
        reinterpret_cast<decltype(&(function))>(yoke::bench::driver_symbol(YOKE_BENCH_TEXT(function))); \
    if (const CUresult status = call(__VA_ARGS__)) yoke::bench::throw_status(#function, status);        \
  }()

namespace yoke::bench {

constexpr std::size_t kib = 1024;
constexpr std::size_t mib = 1024 * kib;
constexpr std::size_t gib = 1024 * mib;

void* driver_symbol(const char* name);
[[noreturn]] void throw_status(const char* function, CUresult status);

inline CUdeviceptr address_of(const View<std::uint8_t>& view) {
  return reinterpret_cast<CUdeviceptr>(cuda_pointer(view));
}

/// The first CUDA GPU as yoke sees it and as plain driver code does, with memory for each that is made once.
struct Gpu {
  /// Makes the primary context current. Throws `unavailable` if there is no GPU.
  static Gpu& get();

  void plain_sync() const;
  void plain_saxpy(CUdeviceptr x, CUdeviceptr y, unsigned count) const;
  /// yoke's device memory, read back without yoke.
  [[nodiscard]] std::span<const std::uint8_t> read_back(std::size_t bytes);

  Device device = select_device("cuda");
  Queue queue{device};
  Buffer<std::uint8_t> memory = queue.alloc<std::uint8_t>(gib);
  Program program;
  Kernel saxpy;

  CUstream plain_stream = nullptr;
  CUdeviceptr plain_memory = 0;
  CUfunction plain_kernel = nullptr;
  void* pinned = nullptr;

  /// No two of its pages are alike.
  std::vector<std::uint8_t> source;
  std::vector<std::uint8_t> result;
  std::vector<std::uint8_t> plain_result;

 private:
  Gpu();
};

}  // namespace yoke::bench
