#include <algorithm>

#include "drivers/fake_cuda/memory.hpp"
#include "drivers/fake_cuda/operations.hpp"

namespace yoke::test::fake {
namespace {

void fill_row(std::byte* row, std::size_t bytes, unsigned value, std::size_t element) {
  std::memcpy(row, &value, element);
  for (std::size_t done = element; done < bytes; done *= 2)
    std::memcpy(row + done, row, std::min(done, bytes - done));
}

/// Like the real driver's, a fill with no stream does not wait for device memory.
CUresult start_fill(const char* function, const CUDA_MEMSET_NODE_PARAMS& fill, CUstream handle,
                    bool blocking) {
  return api(function, [&] {
    const auto stream = find_stream(handle);
    if (fill.width == 0 || fill.height == 0) return;
    submit(stream, fill_operation(fill));
    if (blocking && locate(fill.dst, 1).on_host()) finish_stream(stream);
  });
}

}  // namespace

Operation fill_operation(const CUDA_MEMSET_NODE_PARAMS& fill) {
  const std::size_t element = fill.elementSize;
  const std::size_t row_bytes = fill.width * element;
  require((element == 1 || element == 2 || element == 4) && fill.dst % element == 0);
  require(fill.width != 0 && fill.height != 0);
  require(fill.height == 1 || (fill.pitch >= row_bytes && fill.pitch % element == 0));
  const auto run = [=, place = locate(fill.dst, (fill.height - 1) * fill.pitch + row_bytes)] {
    for (std::size_t y = 0; y < fill.height; ++y)
      fill_row(place.use() + y * fill.pitch, row_bytes, fill.value, element);
  };
  return {CU_GRAPH_NODE_TYPE_MEMSET, {Work::running(run)}, fill.height > 1 ? 1 : 0};
}

}  // namespace yoke::test::fake

CUresult cuMemsetD8_v2(CUdeviceptr to, unsigned char value, size_t count) {
  return fake::start_fill(__func__, {to, 0, value, 1, count, 1}, nullptr, true);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  return fake::start_fill(__func__, {to, 0, value, 1, count, 1}, stream, false);
}

CUresult cuMemsetD2D8_v2(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height) {
  return fake::start_fill(__func__, {to, pitch, value, 1, width, height}, nullptr, true);
}

CUresult cuMemsetD2D8Async(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height,
                           CUstream stream) {
  return fake::start_fill(__func__, {to, pitch, value, 1, width, height}, stream, false);
}

CUresult cuMemsetD16_v2(CUdeviceptr to, unsigned short value, size_t count) {
  return fake::start_fill(__func__, {to, 0, value, 2, count, 1}, nullptr, true);
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
  return fake::start_fill(__func__, {to, 0, value, 2, count, 1}, stream, false);
}

CUresult cuMemsetD2D16_v2(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height) {
  return fake::start_fill(__func__, {to, pitch, value, 2, width, height}, nullptr, true);
}

CUresult cuMemsetD2D16Async(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height,
                            CUstream stream) {
  return fake::start_fill(__func__, {to, pitch, value, 2, width, height}, stream, false);
}

CUresult cuMemsetD32_v2(CUdeviceptr to, unsigned value, size_t count) {
  return fake::start_fill(__func__, {to, 0, value, 4, count, 1}, nullptr, true);
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  return fake::start_fill(__func__, {to, 0, value, 4, count, 1}, stream, false);
}

CUresult cuMemsetD2D32_v2(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height) {
  return fake::start_fill(__func__, {to, pitch, value, 4, width, height}, nullptr, true);
}

CUresult cuMemsetD2D32Async(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height,
                            CUstream stream) {
  return fake::start_fill(__func__, {to, pitch, value, 4, width, height}, stream, false);
}
