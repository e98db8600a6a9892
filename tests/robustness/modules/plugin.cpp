// A module with a copy of yoke of its own, which its host loads, uses and unloads.

#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include <yoke/yoke.hpp>

/// Gives `value` back by way of the device, and leaves a callback running that then counts `finished` up.
extern "C" int plugin_run(int value, std::atomic<int>* finished) {
  static const yoke::Queue queue(yoke::select_device());
  thread_local yoke::Buffer<int> values;
  // Large enough to start the transfer threads on a GPU.
  values = queue.upload(std::vector<int>(std::size_t{1} << 20, value));
  const int result = queue.download(values.slice(values.size() - 1, 1)).front();
  queue.on_host([finished] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    ++*finished;
  });
  return result;
}
