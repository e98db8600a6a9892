// One of three programs that do the same, and whose compile times are compared.

#include <cstdio>
#include <vector>

#include <yoke/yoke.hpp>

#include "../saxpy.hpp"

int main() try {
  const unsigned n = 1024;
  const yoke::Queue queue(yoke::select_device());
  const yoke::Kernel saxpy = yoke::compile(queue.device(), yoke::bench::saxpy_source).kernel("saxpy");
  const yoke::Buffer<float> x = queue.upload(std::vector<float>(n, 1));
  const yoke::Buffer<float> y = queue.upload(std::vector<float>(n, 2));
  queue.launch(yoke::cover(n), saxpy, 2.0F, x, y, n);
  std::printf("%g\n", queue.download(y).front());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
