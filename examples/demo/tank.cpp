#include "tank.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tank {
namespace {

constexpr float open_speed = 0.68f;  // In cells for each step; the scheme is stable below 1 / sqrt(2).

struct Lens {
  float x, y, radius, refraction;
};
constexpr std::array<Lens, 3> lenses{{{215, 165, 105, 1.36f}, {330, 345, 58, 1.30f}, {560, 270, 50, 1.45f}}};

using Colour = std::array<float, 3>;

Colour glow(float level) {
  constexpr std::array<Colour, 6> ramp{
      {{2, 4, 18}, {14, 44, 104}, {24, 136, 176}, {236, 150, 84}, {255, 226, 150}, {255, 255, 255}}};
  const float place = std::clamp(level, 0.0f, 0.999f) * (ramp.size() - 1);
  const auto low = static_cast<std::size_t>(place);
  Colour colour{};
  for (std::size_t c = 0; c < 3; ++c)
    colour[c] = std::lerp(ramp[low][c], ramp[low + 1][c], place - std::floor(place));
  return colour;
}

}  // namespace

Medium make_medium() {
  Medium medium;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      float refraction = 1;
      for (const Lens& lens : lenses) {
        const float depth =
            lens.radius - std::hypot(static_cast<float>(x) - lens.x, static_cast<float>(y) - lens.y);
        refraction += (lens.refraction - 1) * std::clamp(depth / 3, 0.0f, 1.0f);
      }
      medium.speed_squared.push_back(open_speed * open_speed / (refraction * refraction));

      // A beach on every side absorbs the wave.
      const int to_edge = std::min({x, y, width - 1 - x, height - 1 - y});
      const float beach = std::max(0.0f, 1 - static_cast<float>(to_edge) / source_column);
      medium.damping.push_back(0.2f * beach * beach);
    }
  }
  return medium;
}

float drive(int step) {
  const auto time = static_cast<float>(step);
  return 0.4f * std::min(time / 80, 1.0f) * std::sin(radians_per_step * time);
}

Wave simulate_on_host(const Medium& medium) {
  Wave wave{Field(medium.damping.size()), Field(medium.damping.size())};
  for (int step = 0; step < steps; ++step) {
    const float* const now = wave.now.data();
    const float push = drive(step);
    for (int y = 1; y < height - 1; ++y) {
      for (int i = y * width + 1; i < (y + 1) * width - 1; ++i) {
        const float curvature = now[i - 1] + now[i + 1] + now[i - width] + now[i + width] - 4 * now[i];
        const float velocity = (now[i] - wave.before[i]) * (1 - medium.damping[i]);
        wave.before[i] = now[i] + velocity + medium.speed_squared[i] * curvature;
      }
      wave.before[y * width + source_column] += push;
    }
    wave.now.swap(wave.before);
  }
  return wave;
}

std::vector<unsigned char> paint(const Medium& medium, const Wave& wave) {
  std::vector<unsigned char> pixels;
  for (std::size_t i = 0; i < wave.now.size(); ++i) {
    // Two samples of a steady oscillation give its amplitude.
    const float now = wave.now[i];
    const float lagged = (wave.before[i] - now * std::cos(radians_per_step)) / std::sin(radians_per_step);
    const float level = 0.26f * std::hypot(now, lagged) + 0.09f * now;
    const float rim = i < width ? 0
                                : std::hypot(medium.speed_squared[i] - medium.speed_squared[i - 1],
                                             medium.speed_squared[i] - medium.speed_squared[i - width]);
    for (const float channel : glow(level)) {
      pixels.push_back(static_cast<unsigned char>(std::lerp(channel, 255.0f, std::min(5 * rim, 1.0f))));
    }
  }
  return pixels;
}

}  // namespace tank
