// Copies between ordinary host memory and the GPU, from 4 B to 1 GiB.

#include <algorithm>
#include <cstring>

#include <yoke/cl.hpp>
#include <yoke/interop.hpp>

#include "compare.hpp"
#include "gpu.hpp"

namespace yoke::bench {
namespace {

// A runner that repeats a short copy until it can be timed.
template <class Copy>
Runner repeated(const char* name, std::size_t bytes, Copy copy) {
  const std::size_t count = std::clamp<std::size_t>(mib / bytes, 1, 16);
  const auto work = [=] {
    for (std::size_t i = 0; i < count; ++i) copy();
  };
  return timed(name, work, static_cast<double>(count));
}

std::vector<Target> copy_targets(std::size_t bytes, double over_plain_at_16_mib, double of_pinned_at_1_gib) {
  std::vector<Target> targets{time_at_most(1.05, "cuMemcpy")};
  if (bytes == 16 * mib) targets.push_back(faster(over_plain_at_16_mib, "cuMemcpy"));
  if (bytes == gib) targets.push_back(faster(of_pinned_at_1_gib, "pinned"));
  return targets;
}

void race_upload(benchmark::State& state, std::size_t bytes) {
  Gpu& gpu = Gpu::get();
  const auto from = std::span(gpu.source).first(bytes);
  const auto to = gpu.memory.slice(0, bytes);
  gpu.queue.fill(to, 0);
  const auto ours = [&] {
    gpu.queue.copy(from, to);
    gpu.queue.sync();
  };
  const auto plain = [&] {
    PLAIN(cuMemcpyHtoD, gpu.plain_memory, from.data(), bytes);
    PLAIN(cuStreamSynchronize, nullptr);
  };
  const auto pinned = [&] {
    PLAIN(cuMemcpyHtoDAsync, gpu.plain_memory, gpu.pinned, bytes, gpu.plain_stream);
    gpu.plain_sync();
  };
  race(state,
       {repeated("yoke", bytes, ours), repeated("cuMemcpy", bytes, plain), repeated("pinned", bytes, pinned)},
       copy_targets(bytes, 2.5, 0.9));
  verify(std::memcmp(gpu.read_back(bytes).data(), from.data(), bytes) == 0, "upload");
}

void race_download(benchmark::State& state, std::size_t bytes) {
  Gpu& gpu = Gpu::get();
  const auto from = gpu.memory.slice(0, bytes);
  const auto to = std::span(gpu.result).first(bytes);
  std::memset(to.data(), 0, bytes);
  PLAIN(cuMemcpyHtoD, address_of(from), gpu.source.data(), bytes);
  PLAIN(cuStreamSynchronize, nullptr);
  const auto ours = [&] { gpu.queue.copy(from, to); };
  const auto plain = [&] { PLAIN(cuMemcpyDtoH, gpu.plain_result.data(), gpu.plain_memory, bytes); };
  const auto pinned = [&] {
    PLAIN(cuMemcpyDtoHAsync, gpu.pinned, gpu.plain_memory, bytes, gpu.plain_stream);
    gpu.plain_sync();
  };
  race(state,
       {repeated("yoke", bytes, ours), repeated("cuMemcpy", bytes, plain), repeated("pinned", bytes, pinned)},
       copy_targets(bytes, 1.8, 0.8));
  verify(std::memcmp(to.data(), gpu.source.data(), bytes) == 0, "download");
}

void race_opencl_upload(benchmark::State& state) {
  Gpu& gpu = Gpu::get();
  const Queue queue(select_device("opencl"));
  if (queue.device().properties().kind != DeviceKind::gpu) {
    throw Error(ErrorKind::unavailable, "the first OpenCL device is not a GPU");
  }
  const auto to = queue.alloc<std::uint8_t>(gib);
  const auto plain_to = queue.alloc<std::uint8_t>(gib);
  const auto ours = [&] {
    queue.copy(gpu.source, to);
    queue.sync();
  };
  const auto plain = [&] {
    cl::enqueue_write_buffer(opencl_queue(queue), opencl_buffer(plain_to).buffer, 0, gpu.source);
    cl::finish(opencl_queue(queue));
  };
  race(state, {timed("yoke", ours), timed("clEnqueueWriteBuffer", plain)},
       {faster(4, "clEnqueueWriteBuffer")});
  cl::enqueue_read_buffer(opencl_queue(queue), opencl_buffer(to).buffer, 0, gpu.plain_result);
  verify(gpu.plain_result == gpu.source, "upload through OpenCL");
}

[[maybe_unused]] const bool transfers_added = [] {
  std::vector<std::size_t> sizes{4, 64, kib, 16 * kib, 64 * kib};
  for (std::size_t bytes = 256 * kib; bytes <= 16 * mib; bytes *= 2) sizes.push_back(bytes);
  sizes.insert(sizes.end(), {64 * mib, 256 * mib, gib});
  for (const std::size_t bytes : sizes) {
    const int rounds = bytes <= mib ? 150 : bytes <= 16 * mib ? 60 : 15;
    add("upload/" + std::to_string(bytes), rounds, [=](auto& state) { race_upload(state, bytes); });
    add("download/" + std::to_string(bytes), rounds, [=](auto& state) { race_download(state, bytes); });
  }
  return add("opencl_upload", 6, race_opencl_upload);
}();

}  // namespace
}  // namespace yoke::bench
