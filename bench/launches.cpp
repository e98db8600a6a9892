// Launches, replays, allocations, a warm start, and one whole job.

#include <algorithm>
#include <cstring>

#include "compare.hpp"
#include "gpu.hpp"

namespace yoke::bench {
namespace {

constexpr unsigned step_count = 1000;
constexpr unsigned step_elements = 256;

// A thousand small launches, each of which adds `x` to `y`.
struct Steps {
  Gpu& gpu;
  View<float> x;
  View<float> y;

  void enqueue() const {
    for (unsigned i = 0; i < step_count; ++i) {
      gpu.queue.launch(cover(step_elements), gpu.saxpy, 1.0F, x, y, step_elements);
    }
  }

  void enqueue_plain(CUdeviceptr memory) const {
    for (unsigned i = 0; i < step_count; ++i) {
      gpu.plain_saxpy(memory, memory + step_elements * sizeof(float), step_elements);
    }
  }
};

// The limit for any replay: the driver's own graph of the same launches.
Runner replaying_plainly(const Steps& steps) {
  const Gpu& gpu = steps.gpu;
  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  PLAIN(cuStreamBeginCapture, gpu.plain_stream, CU_STREAM_CAPTURE_MODE_RELAXED);
  steps.enqueue_plain(gpu.plain_memory);
  PLAIN(cuStreamEndCapture, gpu.plain_stream, &graph);
  PLAIN(cuGraphInstantiateWithFlags, &executable, graph, 0);
  PLAIN(cuGraphDestroy, graph);
  const auto replay = [&gpu, executable] {
    PLAIN(cuGraphLaunch, executable, gpu.plain_stream);
    gpu.plain_sync();
  };
  return timed("cuGraphLaunch", replay, step_count);
}

void race_launches(benchmark::State& state, bool replayed) {
  Gpu& gpu = Gpu::get();
  const Steps steps{gpu, gpu.queue.upload(std::vector<float>(step_elements, 1)),
                    gpu.queue.zeros<float>(step_elements)};
  const Graph graph = gpu.queue.capture([&] { steps.enqueue(); });
  float expected = 0;
  const auto ours = [&] {
    replayed ? gpu.queue.launch(graph) : steps.enqueue();
    gpu.queue.sync();
    expected += step_count;
  };
  const auto plain = [&] {
    steps.enqueue_plain(gpu.plain_memory);
    gpu.plain_sync();
  };
  std::vector runners{timed("yoke", ours, step_count), timed("cuLaunchKernel", plain, step_count)};
  if (replayed) runners.push_back(replaying_plainly(steps));
  race(state, runners, {replayed ? faster(3.3, "cuLaunchKernel") : time_at_most(1.03, "cuLaunchKernel")});
  verify(gpu.queue.download(steps.y) == std::vector<float>(step_elements, expected), "launches");
}

void race_allocation(benchmark::State& state) {
  constexpr int our_count = 10'000;
  constexpr int plain_count = 20;
  Gpu& gpu = Gpu::get();
  const auto ours = [&] {
    for (int i = 0; i < our_count; ++i) static_cast<void>(gpu.queue.alloc<std::uint8_t>(4 * mib));
  };
  const auto plain = [&] {
    for (int i = 0; i < plain_count; ++i) {
      CUdeviceptr memory = 0;
      PLAIN(cuMemAlloc, &memory, 4 * mib);
      PLAIN(cuMemFree, memory);
    }
  };
  race(state, {timed("yoke", ours, our_count), timed("cuMemAlloc", plain, plain_count)},
       {faster(1000, "cuMemAlloc")});
}

void race_warm_start(benchmark::State& state) {
  race(state,
       {in_new_process("yoke", "cached-cuda"), in_new_process("NVRTC", "nvrtc"),
        in_new_process("loaded_NVRTC", "loaded-nvrtc")},
       {faster(50, "NVRTC")});
}

// Each side allocates, uploads 1 GiB, takes the steps, downloads and frees, in its own most obvious way.
void race_whole_job(benchmark::State& state) {
  Gpu& gpu = Gpu::get();
  std::vector<float> input(gib / sizeof(float));
  std::memcpy(input.data(), gpu.source.data(), gib);
  std::fill_n(input.begin(), 2 * step_elements, 1.0F);
  const auto ours = [&] {
    const Buffer<float> data = gpu.queue.upload(input);
    Steps{gpu, data.slice(0, step_elements), data.slice(step_elements, step_elements)}.enqueue();
    gpu.queue.copy(data.as<std::uint8_t>(), gpu.result);
  };
  const auto plain = [&] {
    CUdeviceptr data = 0;
    PLAIN(cuMemAlloc, &data, gib);
    PLAIN(cuMemcpyHtoDAsync, data, input.data(), gib, gpu.plain_stream);
    Steps{gpu}.enqueue_plain(data);
    PLAIN(cuMemcpyDtoHAsync, gpu.plain_result.data(), data, gib, gpu.plain_stream);
    gpu.plain_sync();
    PLAIN(cuMemFree, data);
  };
  race(state, {timed("yoke", ours), timed("driver", plain)}, {faster(1, "driver")});
  std::fill_n(input.begin() + step_elements, step_elements, 1.0F + step_count);
  const void* expected = input.data();
  verify(std::memcmp(expected, gpu.result.data(), gib) == 0 && gpu.result == gpu.plain_result, "whole job");
}

[[maybe_unused]] const bool launches_added = [] {
  add("launch", 400, [](auto& state) { race_launches(state, false); });
  add("replay", 50, [](auto& state) { race_launches(state, true); });
  add("allocate", 30, race_allocation);
  add("warm_start", 3, race_warm_start);
  return add("whole_job", 6, race_whole_job);
}();

}  // namespace
}  // namespace yoke::bench
