#pragma once

#include <vector>

/// A ripple tank: a wave enters from the left, and lenses bend it.
namespace tank {

inline constexpr int width = 800;
inline constexpr int height = 450;
inline constexpr int steps = 1600;
inline constexpr int source_column = 30;
inline constexpr float radians_per_step = 0.3f;

/// One value for each cell, row by row.
using Field = std::vector<float>;

/// The input.
struct Medium {
  Field speed_squared;
  Field damping;
};

/// The water's height after the last two steps.
struct Wave {
  Field now;
  Field before;
};

Medium make_medium();

/// The push on the source's column at this step.
float drive(int step);

/// The answer that the device's is checked against.
Wave simulate_on_host(const Medium& medium);

/// Three bytes, red, green and blue, for each cell.
std::vector<unsigned char> paint(const Medium& medium, const Wave& wave);

}  // namespace tank
