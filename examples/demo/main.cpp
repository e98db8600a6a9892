// Sends a wave through lenses on the best device, checks it against the host, and writes the picture.
//
//   yoke_demo [FILE.png]
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

#include <yoke/yoke.hpp>

#include "tank.hpp"

namespace {

// One step of the wave equation for each inner cell, whose next height replaces its previous one. An exact
// launch needs no bounds check, which lets a CPU device vectorise it.
const char* const source = R"(
  #include <yoke/kernel.h>
  KERNEL void ripple(GLOBAL const float* speed_squared, GLOBAL const float* damping, GLOBAL const float* now,
                     GLOBAL float* before, uint width, uint source_column, float push) {
    size_t x = get_global_id(0) + 1, y = get_global_id(1) + 1, i = y * width + x;
    float curvature = now[i - 1] + now[i + 1] + now[i - width] + now[i + width] - 4 * now[i];
    float velocity = (now[i] - before[i]) * (1 - damping[i]);
    before[i] = now[i] + velocity + speed_squared[i] * curvature + (x == source_column ? push : 0.0f);
  })";

template <class Work>
auto timed(const char* label, Work work) {
  const auto start = std::chrono::steady_clock::now();
  auto result = work();
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  std::printf("%-10s %.1f ms\n", label, taken.count());
  return result;
}

tank::Wave simulate(const yoke::Queue& queue, const yoke::Kernel& ripple, const tank::Medium& medium) {
  const yoke::Buffer<float> speed_squared = queue.upload(medium.speed_squared);
  const yoke::Buffer<float> damping = queue.upload(medium.damping);
  yoke::Buffer<float> now = queue.zeros<float>(damping.size());
  yoke::Buffer<float> before = queue.zeros<float>(damping.size());
  for (int step = 0; step < tank::steps; ++step) {
    queue.launch(yoke::exactly(tank::width - 2, tank::height - 2), ripple, speed_squared, damping, now,
                 before, tank::width, tank::source_column, tank::drive(step));
    std::swap(now, before);
  }
  return {queue.download(now), queue.download(before)};
}

bool agree(const tank::Field& actual, const tank::Field& expected) {
  constexpr float tolerance = 1e-3f;  // Devices may fuse a multiply and an add, which rounds once less.
  float peak = 0, worst = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const float difference = std::abs(actual[i] - expected[i]);
    peak = std::max(peak, std::abs(expected[i]));
    worst = std::isnan(difference) ? INFINITY : std::max(worst, difference);
  }
  const bool close = worst < tolerance * peak;
  std::printf("%-10s %s: the largest difference is %.1e, in waves of height %.1f\n", "check",
              close ? "passed" : "FAILED", worst, peak);
  return close;
}

}  // namespace

int main(int argc, char** argv) try {
  const char* const path = argc > 1 ? argv[1] : "demo.png";
  const yoke::Device device = yoke::select_device();
  const yoke::Queue queue(device);
  std::printf("A wave through three lenses: %d x %d cells, %d steps, on %s (%s)\n", tank::width, tank::height,
              tank::steps, device.name().c_str(), device.id().c_str());

  const tank::Medium medium = tank::make_medium();
  const yoke::Kernel ripple =
      timed("compile", [&] { return yoke::compile(device, source).kernel("ripple"); });
  const tank::Wave wave = timed("device", [&] { return simulate(queue, ripple, medium); });
  const tank::Wave expected = timed("one core", [&] { return tank::simulate_on_host(medium); });
  if (!agree(wave.now, expected.now)) return 1;

  if (stbi_write_png(path, tank::width, tank::height, 3, tank::paint(medium, wave).data(), 0) == 0) {
    std::perror(path);
    return 1;
  }
  std::printf("%-10s %s\n", "picture", path);
} catch (const yoke::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
