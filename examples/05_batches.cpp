// Many small steps cost less together: a batch merges small copies, and a graph replays launches.
#include <array>
#include <cstdio>
#include <yoke/yoke.hpp>

const char* const source = R"(
  #include <yoke/kernel.h>
  KERNEL void add(int amount, GLOBAL int* values, uint n) {
    size_t i = get_global_id(0);
    if (i < n) values[i] += amount;
  })";

int main() try {
  yoke::Device device = yoke::select_device();
  yoke::Queue queue(device);
  yoke::Kernel add = yoke::compile(device, source).kernel("add");
  const int n = 200;
  yoke::Buffer<int> values = queue.alloc<int>(n);

  // A batch runs once. These hundred uploads become one transfer.
  queue.batch([&] {
    for (int i = 0; i < n; i += 2) queue.copy(std::array{i, i + 1}, values.slice(i, 2));
  });

  // A capture only records. Its scalars are frozen until a recapture changes them.
  int amount = 1;
  const auto ten_steps = [&] {
    for (int step = 0; step < 10; ++step) queue.launch(yoke::cover(n), add, amount, values, n);
  };
  yoke::Graph graph = queue.capture(ten_steps);
  queue.launch(graph);
  queue.launch(graph);

  amount = 100;
  queue.recapture(graph, ten_steps);
  queue.launch(graph);

  const std::vector<int> result = queue.download(values);
  std::printf("%d to %d\n", result.front(), result.back());  // 1020 to 1219
} catch (const yoke::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
