// Copies beside other threads' copies, and beside kernels.

#include <algorithm>
#include <array>
#include <cstring>
#include <thread>

#include "programs.hpp"

namespace yoke::bench {
namespace {

void race_threads(benchmark::State& state, const Device& device, std::size_t count, bool up) {
  const std::size_t share = gibibyte / count;
  const Octets& source = source_bytes();
  Octets result(gibibyte);
  std::vector<Queue> queues;
  std::vector<Buffer<std::uint8_t>> buffers;
  for (std::size_t i = 0; i < count; ++i) {
    const Queue& queue = queues.emplace_back(device);
    buffers.push_back(up ? queue.zeros<std::uint8_t>(share)
                         : queue.upload(std::span(source).subspan(i * share, share)));
  }
  const auto copy = [&](std::size_t i, bool plain) {
    const auto from = std::span(source).subspan(i * share, share);
    const auto to = std::span(result).subspan(i * share, share);
    if (plain)
      return up ? plain_upload(queues[i], from, buffers[i]) : plain_download(queues[i], buffers[i], to);
    up ? queues[i].copy(from, buffers[i]) : queues[i].copy(buffers[i], to);
    queues[i].sync();
  };
  const auto at_once = [&](bool plain) {
    std::vector<std::jthread> threads;
    for (std::size_t i = 0; i < count; ++i) threads.emplace_back(copy, i, plain);
  };
  const auto one_thread = [&] {
    for (std::size_t i = 0; i < count; ++i) copy(i, false);
  };
  // Checked first, since the rivals leave the same bytes.
  at_once(false);
  for (std::size_t i = 0; up && i < count; ++i)
    plain_download(queues[i], buffers[i], std::span(result).subspan(i * share, share));
  verify(result == source, "copies by several threads");
  race(state,
       {timed("yoke", [&] { at_once(false); }), timed("one_thread", one_thread),
        timed("driver", [&] { at_once(true); })},
       {faster(0.85, "one_thread"), time_at_most(1.05, "driver")});
}

void race_beside_download(benchmark::State& state, const Device& device) {
  const Queue queue(device);
  const Queue other(device);
  const Spinner spinner(other, 0.2);
  const auto from = std::span(source_bytes()).first(256 * mebibyte);
  const auto to = queue.alloc<std::uint8_t>(from.size());
  const auto results = other.zeros<std::uint32_t>(16 * mebibyte);
  std::vector<std::uint32_t> host(results.size());
  const auto upload = [&] {
    queue.copy(from, to);
    queue.sync();
  };
  const auto beside = [&] {
    spinner.launch(other, results);
    const std::jthread download([&] { other.copy(results, host); });
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return seconds_of(upload);
  };
  race(state, {{"yoke", beside}, timed("alone", upload)}, {time_at_most(1.2, "alone")});
  verify(std::memcmp(queue.download_array(to).data(), from.data(), from.size()) == 0,
         "upload beside a download");
}

// The cost is the longest that any round has taken, so that the first, which may load kernels, counts too.
void race_beside_kernel(
    benchmark::State& state, const Device& device,
    const std::function<void(const Queue&, const View<float>&, std::vector<float>&)>& work) {
  const Queue queue(device);
  const Queue other(device);
  const Spinner spinner(other, 0.2);
  const auto word = other.zeros<std::uint32_t>(1);
  std::vector<float> host(4 * mebibyte);
  const View<float> matrix = queue.upload(host).view({2048, 2048});
  queue.sync();
  static_cast<void>(source_bytes());
  double longest = 0;
  const auto beside = [&] {
    spinner.launch(other, word);
    other.flush();
    longest = std::max(longest, seconds_of([&] {
                         work(queue, matrix, host);
                         queue.sync();
                       }));
    other.sync();
    return longest;
  };
  const auto kernel = [&] {
    spinner.launch(other, word);
    other.sync();
  };
  race(state, {{"yoke", beside}, timed("kernel", kernel)}, {time_at_most(0.5, "kernel")});
}

void race_upload_loop(benchmark::State& state, const Device& device) {
  constexpr std::size_t rounds = 16;
  constexpr std::size_t bytes = 128 * mebibyte;
  const Queue queue(device);
  const Spinner spinner(queue, 0.003);
  const auto firsts = queue.alloc<std::uint32_t>(rounds);
  const auto resident = queue.zeros<std::uint32_t>(1);
  const auto part = [](std::size_t round) {
    return std::span(source_bytes()).subspan(round % 8 * bytes, bytes);
  };
  const auto loop = [&] {
    for (std::size_t i = 0; i < rounds; ++i) {
      const View<std::uint32_t> data = queue.upload(part(i)).as<std::uint32_t>();
      spinner.launch(queue, data);
      queue.copy(data.slice(0, 1), firsts.slice(i, 1));
    }
    queue.sync();
  };
  const auto kernels = [&] {
    for (std::size_t i = 0; i < rounds; ++i) spinner.launch(queue, resident);
    queue.sync();
  };
  race(state, {timed("yoke", loop), timed("kernels", kernels)}, {time_at_most(1.2, "kernels")});
  const std::vector<std::uint32_t> found = queue.download(firsts);
  for (std::size_t i = 0; i < rounds; ++i) {
    std::uint32_t word = 0;
    std::memcpy(&word, part(i).data(), sizeof word);
    verify(found[i] == spinner.result(word, 1), "a loop of uploads");
  }
}

[[maybe_unused]] const bool threads_added = [] {
  const auto beside_kernel = [](const std::string& name, auto work) {
    add_for_backends("beside_kernel/" + name, 2,
                     [=](auto& state, const Device& device) { race_beside_kernel(state, device, work); });
  };
  // First, so that no other benchmark has loaded its kernel.
  beside_kernel("batch", [](const Queue& queue, const View<float>& x, auto&) {
    queue.batch([&] {
      for (int i = 0; i < 8; ++i) queue.copy(std::array{1.0F}, x.window({i, 0}, {1, 1}));
    });
  });
  beside_kernel("copy_up", [](const Queue& queue, const View<float>& x, auto& host) { queue.copy(host, x); });
  beside_kernel("copy_down",
                [](const Queue& queue, const View<float>& x, auto& host) { queue.copy(x, host); });
  beside_kernel("upload", [](const Queue& queue, const View<float>&, auto& host) {
    static_cast<void>(queue.upload(host));
  });
  beside_kernel("large_upload", [](const Queue& queue, const View<float>& x, auto&) {
    queue.fill(x, 0);
    static_cast<void>(queue.upload(std::span(source_bytes()).first(32 * mebibyte)));
  });
  beside_kernel("zeros", [](const Queue& queue, const View<float>&, auto&) {
    static_cast<void>(queue.zeros<float>(100));
  });
  beside_kernel("fill_window", [](const Queue& queue, const View<float>& x, auto&) {
    queue.fill(x.window({1, 1}, {9, 9}), 1);
  });
  beside_kernel("copy_window", [](const Queue& queue, const View<float>& x, auto&) {
    queue.copy(x.window({0, 0}, {9, 9}), x.window({20, 0}, {9, 9}));
  });
  for (const std::size_t count : {2, 4, 8}) {
    for (const bool up : {true, false}) {
      add_for_backends("threads_" + std::string(up ? "up/" : "down/") + std::to_string(count), 5,
                       [=](auto& state, const Device& device) { race_threads(state, device, count, up); });
    }
  }
  add_for_backends("beside_download", 4, race_beside_download);
  return add_for_backends("upload_loop", 5, race_upload_loop);
}();

}  // namespace
}  // namespace yoke::bench
