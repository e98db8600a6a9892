#include <type_traits>

#include "drivers/fake_cuda/memory.hpp"
#include "drivers/fake_cuda/operations.hpp"

namespace yoke::test::fake {
namespace {

constexpr std::size_t largest_staged_bytes = std::size_t{4} << 20;
constexpr std::size_t max_pitch = 2147483647;

struct Extent {
  std::size_t width = 0;
  std::size_t height = 1;
  std::size_t depth = 1;

  [[nodiscard]] std::size_t bytes() const { return width * height * depth; }
};

/// One side of a copy, as the caller describes it.
struct End {
  CUmemorytype type = CU_MEMORYTYPE_DEVICE;
  const void* host = nullptr;
  CUdeviceptr device = 0;
  CUarray array = nullptr;
  std::size_t x = 0;
  std::size_t y = 0;
  std::size_t z = 0;
  std::size_t pitch = 0;
  std::size_t height = 0;
};

End host_end(const void* pointer) { return {CU_MEMORYTYPE_HOST, pointer}; }
End device_end(CUdeviceptr address) { return {CU_MEMORYTYPE_DEVICE, nullptr, address}; }
End unified_end(CUdeviceptr address) { return {CU_MEMORYTYPE_UNIFIED, nullptr, address}; }
End array_end(CUarray array, std::size_t offset) { return {CU_MEMORYTYPE_ARRAY, nullptr, 0, array, offset}; }

struct Request {
  End to;
  End from;
  Extent extent;
};

template <class Copy>
Request request_of(const Copy* pointer) {
  const Copy& c = at(pointer);
  Request request{{c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, c.dstXInBytes, c.dstY, 0, c.dstPitch},
                  {c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, c.srcXInBytes, c.srcY, 0, c.srcPitch},
                  {c.WidthInBytes, c.Height}};
  if constexpr (!std::is_same_v<Copy, CUDA_MEMCPY2D>) {
    require(c.srcLOD == 0 && c.dstLOD == 0);
    request.to.z = c.dstZ;
    request.to.height = c.dstHeight;
    request.from.z = c.srcZ;
    request.from.height = c.srcHeight;
    request.extent.depth = c.Depth;
  }
  return request;
}

/// One side of a copy, found in memory.
struct Side {
  Place place;
  std::size_t pitch = 0;
  std::size_t slice = 0;
};

Side find_side(End end, const Extent& extent) {
  if (end.type == CU_MEMORYTYPE_ARRAY) {
    const auto array = find<Array>(end.array);
    require(end.y + extent.height <= array->rows && end.x + extent.width <= array->row_bytes);
    end.device = array->memory->address;
    end.pitch = array->row_bytes;
    end.height = array->rows;
  }
  // A pitch or height of 0 means packed.
  require(end.pitch == 0 || (end.x + extent.width <= end.pitch && end.pitch <= max_pitch));
  require(end.height == 0 || end.y + extent.height <= end.height);
  if (end.pitch == 0) end.pitch = extent.width;
  if (end.height == 0) end.height = extent.height;
  const std::size_t slice = end.pitch * end.height;
  const std::size_t offset = end.z * slice + end.y * end.pitch + end.x;
  const std::size_t bytes = (extent.depth - 1) * slice + (extent.height - 1) * end.pitch + extent.width;
  Place place;
  if (end.type == CU_MEMORYTYPE_HOST) {
    place = locate_host(end.host, offset + bytes);
  } else if (end.type == CU_MEMORYTYPE_UNIFIED) {
    place = locate_any(end.device, offset + bytes);
  } else {
    require(end.type == CU_MEMORYTYPE_DEVICE || end.type == CU_MEMORYTYPE_ARRAY);
    place = locate(end.device, offset + bytes);
  }
  place.data += offset;
  return {place, end.pitch, slice};
}

void move_rows(const Side& to, const Side& from, const Extent& extent) {
  std::byte* target = to.place.use();
  const std::byte* source = from.place.use();
  for (std::size_t z = 0; z < extent.depth; ++z) {
    for (std::size_t y = 0; y < extent.height; ++y) {
      std::memmove(target + z * to.slice + y * to.pitch, source + z * from.slice + y * from.pitch,
                   extent.width);
    }
  }
}

Operation moving(const Side& to, const Side& from, const Extent& extent,
                 const std::shared_ptr<void>& keep = {}) {
  const auto move = [to, from, extent, keep] { move_rows(to, from, extent); };
  const int shape = (extent.height > 1 || extent.depth > 1 ? 4 : 0) + (to.place.on_host() ? 2 : 0) +
                    (from.place.on_host() ? 1 : 0);
  return {CU_GRAPH_NODE_TYPE_MEMCPY, {Work::running(move)}, shape};
}

/// Returns as early as the real driver may: pageable memory is read or written before the call returns, a
/// blocking call also waits for pinned memory, and nothing waits for a copy between devices.
void start_copy(const Request& request, CUstream handle, bool blocking) {
  const auto stream = find_stream(handle);
  const Extent& extent = request.extent;
  if (extent.bytes() == 0) return;
  const Side to = find_side(request.to, extent);
  const Side from = find_side(request.from, extent);
  const bool pageable = !to.place.memory || !from.place.memory;
  if (!stream->capture && !from.place.memory && !to.place.on_host() &&
      extent.bytes() <= largest_staged_bytes) {
    const auto bytes = std::make_shared<std::vector<std::byte>>(extent.bytes());
    const Side staged{{nullptr, bytes->data()}, extent.width, extent.width * extent.height};
    move_rows(staged, from, extent);
    return submit(stream, moving(to, staged, extent, bytes));
  }
  submit(stream, moving(to, from, extent));
  if (stream->capture || !(pageable || (blocking && (to.place.on_host() || from.place.on_host())))) return;
  finish_stream(stream);
  report_fault();
}

CUresult copy_now(const char* function, const End& to, const End& from, std::size_t bytes) {
  return api(function, [&] { start_copy({to, from, {bytes}}, nullptr, true); });
}

CUresult copy_later(const char* function, const End& to, const End& from, std::size_t bytes,
                    CUstream stream) {
  return api(function, [&] { start_copy({to, from, {bytes}}, stream, false); });
}

}  // namespace

Operation copy_operation(const CUDA_MEMCPY3D& copy) {
  const Request request = request_of(&copy);
  require(request.extent.bytes() != 0);
  return moving(find_side(request.to, request.extent), find_side(request.from, request.extent),
                request.extent);
}

}  // namespace yoke::test::fake

using fake::array_end;
using fake::device_end;
using fake::host_end;
using fake::unified_end;

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return fake::copy_now(__func__, unified_end(to), unified_end(from), bytes);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return fake::copy_later(__func__, unified_end(to), unified_end(from), bytes, stream);
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t bytes) {
  return fake::copy_now(__func__, device_end(to), device_end(from), bytes);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t bytes,
                           CUstream stream) {
  return fake::copy_later(__func__, device_end(to), device_end(from), bytes, stream);
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void* from, size_t bytes) {
  return fake::copy_now(__func__, device_end(to), host_end(from), bytes);
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return fake::copy_later(__func__, device_end(to), host_end(from), bytes, stream);
}

CUresult cuMemcpyDtoH_v2(void* to, CUdeviceptr from, size_t bytes) {
  return fake::copy_now(__func__, host_end(to), device_end(from), bytes);
}

CUresult cuMemcpyDtoHAsync_v2(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return fake::copy_later(__func__, host_end(to), device_end(from), bytes, stream);
}

CUresult cuMemcpyDtoD_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return fake::copy_now(__func__, device_end(to), device_end(from), bytes);
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return fake::copy_later(__func__, device_end(to), device_end(from), bytes, stream);
}

CUresult cuMemcpyDtoA_v2(CUarray to, size_t to_offset, CUdeviceptr from, size_t bytes) {
  return fake::copy_now(__func__, array_end(to, to_offset), device_end(from), bytes);
}

CUresult cuMemcpyAtoD_v2(CUdeviceptr to, CUarray from, size_t from_offset, size_t bytes) {
  return fake::copy_now(__func__, device_end(to), array_end(from, from_offset), bytes);
}

CUresult cuMemcpyHtoA_v2(CUarray to, size_t to_offset, const void* from, size_t bytes) {
  return fake::copy_now(__func__, array_end(to, to_offset), host_end(from), bytes);
}

CUresult cuMemcpyHtoAAsync_v2(CUarray to, size_t to_offset, const void* from, size_t bytes, CUstream stream) {
  return fake::copy_later(__func__, array_end(to, to_offset), host_end(from), bytes, stream);
}

CUresult cuMemcpyAtoH_v2(void* to, CUarray from, size_t from_offset, size_t bytes) {
  return fake::copy_now(__func__, host_end(to), array_end(from, from_offset), bytes);
}

CUresult cuMemcpyAtoHAsync_v2(void* to, CUarray from, size_t from_offset, size_t bytes, CUstream stream) {
  return fake::copy_later(__func__, host_end(to), array_end(from, from_offset), bytes, stream);
}

CUresult cuMemcpyAtoA_v2(CUarray to, size_t to_offset, CUarray from, size_t from_offset, size_t bytes) {
  return fake::copy_now(__func__, array_end(to, to_offset), array_end(from, from_offset), bytes);
}

CUresult cuMemcpy2D_v2(const CUDA_MEMCPY2D* copy) {
  return api(__func__, [&] { fake::start_copy(fake::request_of(copy), nullptr, true); });
}

CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D* copy, CUstream stream) {
  return api(__func__, [&] { fake::start_copy(fake::request_of(copy), stream, false); });
}

CUresult cuMemcpy2DUnaligned_v2(const CUDA_MEMCPY2D* copy) {
  return api(__func__, [&] { fake::start_copy(fake::request_of(copy), nullptr, true); });
}

CUresult cuMemcpy3D_v2(const CUDA_MEMCPY3D* copy) {
  return api(__func__, [&] { fake::start_copy(fake::request_of(copy), nullptr, true); });
}

CUresult cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D* copy, CUstream stream) {
  return api(__func__, [&] { fake::start_copy(fake::request_of(copy), stream, false); });
}

CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER* copy) {
  return api(__func__, [&] { fake::start_copy(fake::request_of(copy), nullptr, true); });
}

CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER* copy, CUstream stream) {
  return api(__func__, [&] { fake::start_copy(fake::request_of(copy), stream, false); });
}
