// A kernel from a file, with a macro, a launch in two dimensions, and a mistake that the launch catches.
// Run it from the repository's root, or give it the path of matmul.yk.
#include <cstdio>
#include <yoke/yoke.hpp>

int main(int argc, char** argv) try {
  const char* const path = argc > 1 ? argv[1] : "examples/matmul.yk";
  yoke::Device device = yoke::select_device();
  yoke::Queue queue(device);

  yoke::Kernel matmul = yoke::compile_file(device, path, {.defines = {"TILE=8"}}).kernel("matmul");
  std::printf("%s\n", to_string(matmul.signature()).c_str());

  const int rows = 2, columns = 2, depth = 3;
  yoke::Buffer<float> a = queue.upload(std::vector<float>{1, 2, 3, 4, 5, 6});
  yoke::Buffer<float> b = queue.upload(std::vector<float>{7, 8, 9, 10, 11, 12});
  yoke::Buffer<float> c = queue.alloc<float>(rows * columns);

  // A launch's shape is in x, y, z order. Each int becomes the kernel's uint, because its value fits.
  const yoke::Shape shape = yoke::cover(columns, rows).block(8, 8);
  queue.launch(shape, matmul, a, b, c, rows, columns, depth);
  const std::vector<float> product = queue.download(c);
  std::printf("%g %g\n%g %g\n", product[0], product[1], product[2], product[3]);

  // A wrong argument throws before the device is touched, and the queue stays usable.
  try {
    queue.launch(shape, matmul, a, b, queue.alloc<double>(rows * columns), rows, columns, depth);
  } catch (const yoke::Error& mistake) {
    std::printf("refused: %s\n", mistake.what());
  }
} catch (const yoke::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
