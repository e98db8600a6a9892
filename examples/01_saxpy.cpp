// One kernel text, run on the best device that this machine has.
#include <cstdio>
#include <yoke/yoke.hpp>

const char* const source = R"(
  #include <yoke/kernel.h>
  KERNEL void saxpy(float a, GLOBAL const float* x, GLOBAL float* y, uint n) {
    size_t i = get_global_id(0);
    if (i < n) y[i] += a * x[i];
  })";

int main() try {
  yoke::Device device = yoke::select_device();
  yoke::Queue queue(device);
  yoke::Kernel saxpy = yoke::compile(device, source).kernel("saxpy");
  yoke::Buffer<float> x = queue.upload(std::vector<float>{1, 2, 3});
  yoke::Buffer<float> y = queue.upload(std::vector<float>{10, 20, 30});
  queue.launch(yoke::cover(y.size()), saxpy, 2.0f, x, y, y.size());
  for (float value : queue.download(y)) std::printf("%g\n", value);  // 12 24 36
} catch (const yoke::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
