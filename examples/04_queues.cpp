// Two queues overlap copies with kernels: one uploads the next chunk while the other works on the last.
#include <cstdio>
#include <numeric>
#include <yoke/yoke.hpp>

const char* const source = R"(
  #include <yoke/kernel.h>
  KERNEL void square(GLOBAL ulong* values, uint n) {
    size_t i = get_global_id(0);
    if (i < n) values[i] *= values[i];
  })";

int main() try {
  yoke::Device device = yoke::select_device();
  yoke::Queue transfers(device), compute(device);
  yoke::Kernel square = yoke::compile(device, source).kernel("square");

  // Only pinned memory moves in the background. A copy from ordinary memory has read it when it returns.
  const std::size_t chunk = 1024, count = 8 * chunk;
  yoke::HostBuffer<std::uint64_t> host = transfers.alloc_host<std::uint64_t>(count);
  std::iota(host.begin(), host.end(), 1);

  for (std::size_t offset = 0; offset < count; offset += chunk) {
    yoke::Buffer<std::uint64_t> values = transfers.upload(host.slice(offset, chunk));
    compute.wait(transfers.record());  // The device waits here, and the host does not.
    compute.launch(yoke::cover(chunk), square, values, chunk);
    compute.copy(values, host.slice(offset, chunk));
  }  // A buffer may go while work uses it: its memory is not reused before that work ends.
  compute.sync();
  std::printf("sum of squares: %llu\n", std::accumulate(host.begin(), host.end(), 0ULL));

  yoke::Buffer<std::uint64_t> values = compute.upload(host);
  const double seconds = compute.time([&] { compute.launch(yoke::cover(chunk), square, values, chunk); });
  std::printf("one launch: %.1f us on the device\n", seconds * 1e6);
} catch (const yoke::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
