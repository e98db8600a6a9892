// The snippets of docs/kernels.md.

#include <cstddef>
#include <vector>

#include <yoke/yoke.hpp>

namespace kernel_docs {

struct MyHalf {
  unsigned short bits;
};

}  // namespace kernel_docs

using kernel_docs::MyHalf;

template <>
struct yoke::KernelType<MyHalf> {
  static constexpr yoke::Type value = yoke::Type::of(yoke::DType::float16);
};

namespace kernel_docs {

yoke::Kernel compiling(const yoke::Device& device) {
  yoke::Program program =
      yoke::compile_file(device, "blur.yk", {.defines = {"RADIUS=3"}, .include_dirs = {"common"}});
  yoke::Kernel blur = program.kernel("blur");
  return blur;
}

void shapes(yoke::Queue& queue, const yoke::Kernel& blur, yoke::View<float> image, int width, int height) {
  queue.launch(yoke::cover(width, height).block(16, 16), blur, image, width, height);
}

void at_run_time(yoke::Queue& queue, const yoke::Kernel& saxpy, yoke::View<std::byte> x,
                 yoke::View<float> y) {
  const yoke::Type float32 = yoke::Type::of(yoke::DType::float32);
  std::vector<yoke::Argument> arguments{2.0F, yoke::Argument::buffer(float32, x), y, y.size()};
  queue.launch(yoke::cover(y.size()), saxpy, arguments);
}

yoke::Kernel templates(yoke::Queue& queue, const char* source, const std::vector<float>& weights) {
  yoke::Program program = yoke::compile(queue.device(), source, {.instantiate = {"scale<float, 4>"}});
  queue.copy(weights, program.global<float>("weights"));
  yoke::Kernel scale = program.kernel("scale<float, 4>");
  return scale;
}

}  // namespace kernel_docs
