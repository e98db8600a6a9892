#pragma once

#include <array>

#include "transfer/forced.hpp"

namespace yoke::test {

using Three = std::array<std::size_t, 3>;

/// A window of bytes inside a larger block, with plain loops to check against.
struct Window {
  Three block;
  Three origin;
  Three extent;

  /// Often it has no gaps along a dimension. All along its rows is a multiple of `grain`.
  static Window around(const Three& extent, std::mt19937& random, std::size_t grain = 1) {
    Window window{{}, {}, extent};
    for (std::size_t i = 0; i < 3; ++i) {
      const std::size_t step = random() % 3 == 0 ? 0 : i == 2 ? grain : 1;
      window.origin[i] = random() % 3 * step;
      window.block[i] = window.origin[i] + extent[i] + random() % 3 * step;
    }
    return window;
  }

  [[nodiscard]] std::size_t block_size() const { return block[0] * block[1] * block[2]; }
  [[nodiscard]] std::size_t size() const { return extent[0] * extent[1] * extent[2]; }

  /// Where the window's `i`th byte is in the block.
  [[nodiscard]] std::size_t index(std::size_t i) const {
    const std::size_t line = i / extent[2];
    return ((origin[0] + line / extent[1]) * block[1] + origin[1] + line % extent[1]) * block[2] + origin[2] +
           i % extent[2];
  }

  template <class AnyView>
  [[nodiscard]] auto of(const AnyView& whole) const {
    return whole.view({block[0], block[1], block[2]})
        .window({origin[0], origin[1], origin[2]}, {extent[0], extent[1], extent[2]});
  }
};

/// `target` after a copy into its window `to`.
inline Octets after_copy(const Octets& source, const Window& from, Octets target, const Window& to) {
  for (std::size_t i = 0; i < from.size(); ++i) target[to.index(i)] = source[from.index(i)];
  return target;
}

}  // namespace yoke::test
