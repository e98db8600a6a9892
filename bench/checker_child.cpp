// The work of checker.cpp. A process reads YOKE_CHECK once, so each measurement is a process of its own:
//   yoke_bench_checker_child rounds-for SECONDS | seconds LAUNCHES ROUNDS | growth LAUNCHES

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <yoke/yoke.hpp>

namespace yoke::bench {
namespace {

constexpr const char* spin_source = R"(
#include <yoke/kernel.h>
KERNEL void spin(GLOBAL const uint* x, GLOBAL uint* y, uint rounds) {
  size_t i = get_global_id(0);
  uint value = x[i];
  for (uint round = 0; round < rounds; ++round) value ^= value * value + round;
  y[i] += value | 1u;
})";

/// Launches of a kernel that reads one buffer and writes another, and whose time grows with `rounds`.
struct Spinner {
  static constexpr std::size_t count = 256;

  double seconds_each(int launches, unsigned rounds) const {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < launches; ++i) queue.launch(grid(count / 32, 32), spin, x, y, rounds);
    queue.sync();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / launches;
  }

  Queue queue{select_device()};
  Kernel spin = compile(queue.device(), spin_source).kernel("spin");
  Buffer<unsigned> x = queue.zeros<unsigned>(count);
  Buffer<unsigned> y = queue.zeros<unsigned>(count);
};

double resident_bytes() {
  double size_pages = 0;
  double resident_pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> size_pages >> resident_pages))
    throw std::runtime_error("cannot read /proc/self/statm");
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

double measure(const std::vector<std::string>& words) {
  const Spinner spinner;
  spinner.seconds_each(200, 0);
  if (words.at(0) == "seconds") {
    return spinner.seconds_each(std::stoi(words.at(1)), static_cast<unsigned>(std::stoul(words.at(2))));
  }
  if (words.at(0) == "rounds-for") {
    double rounds = 100;
    for (int pass = 0; pass < 8; ++pass) {
      rounds = std::max(
          1.0, rounds * std::stod(words.at(1)) / spinner.seconds_each(200, static_cast<unsigned>(rounds)));
    }
    return rounds;
  }
  // The first tenth is left out, since it fills whatever is bounded.
  const int launches = std::stoi(words.at(1));
  const unsigned before = spinner.queue.download(spinner.y)[0];
  const auto launch = [&](int count) {
    for (int i = 0; i < count; ++i)
      spinner.queue.launch(grid(Spinner::count / 32, 32), spinner.spin, spinner.x, spinner.y, 0U);
  };
  launch(launches / 10);
  const double early_bytes = resident_bytes();
  launch(launches - launches / 10);
  if (spinner.queue.download(spinner.y)[0] != before + static_cast<unsigned>(launches))
    throw std::runtime_error("a launch was lost");
  return resident_bytes() - early_bytes;
}

}  // namespace
}  // namespace yoke::bench

int main(int argc, char** argv) try {
  std::printf("%.9f\n", yoke::bench::measure({argv + 1, argv + argc}));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
