#include <cstdio>
#include <yoke/yoke.hpp>

#include "my_kernels.hpp"

int main() {
  yoke::Device device = yoke::select_device();
  yoke::Queue queue(device);
  yoke::Kernel saxpy = yoke::compile_embedded(device, my_kernels, "saxpy.yk").kernel("saxpy");
  yoke::Buffer<float> x = queue.upload({1.0f, 2.0f, 3.0f});
  yoke::Buffer<float> y = queue.upload({10.0f, 20.0f, 30.0f});
  queue.launch(yoke::cover(y.size()), saxpy, 2.0f, x, y, y.size());
  for (float value : queue.download(y)) std::printf("%g\n", value);
}
