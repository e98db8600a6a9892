// The CUDA driver API in typed form. A BoundContext makes its context current around each call, on any
// thread.
#include <cstdio>
#include <yoke/cu.hpp>

namespace cu = yoke::cu;

int main() try {
  auto gpu = cu::BoundContext::primary(0);
  std::vector<unsigned> values{1, 2, 3, 4};
  yoke::Owned<cu::DevicePtr> memory = gpu.mem_alloc(values.size() * sizeof(unsigned));
  gpu.memcpy_htod(memory, values);

  // The same around a block of plain calls.
  gpu.run([&] {
    yoke::Owned<cu::Stream> stream = cu::stream_create();
    cu::memset_d32_async(memory, 7, 2, stream);
    cu::memcpy_dtoh_async(yoke::borrowed(values), memory, stream);  // A promise to keep `values` alive.
    cu::stream_synchronize(stream);
  });

  const std::string name = cu::device_get_name(gpu.device());
  std::printf("%u %u %u %u on %s\n", values[0], values[1], values[2], values[3], name.c_str());
} catch (const yoke::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
