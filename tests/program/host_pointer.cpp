// Must not compile.

#include <yoke/yoke.hpp>

void launch_on_host_memory(const yoke::Queue& queue, const yoke::Kernel& kernel, float* pointer) {
  queue.launch(yoke::cover(1), kernel, pointer);
}
