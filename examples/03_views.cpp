// Views give memory a shape, so that a copy or a fill can take a rectangle out of it.
#include <cstdio>
#include <yoke/yoke.hpp>

int main() try {
  yoke::Queue queue(yoke::select_device());

  // Extents are in NumPy's order: {rows, columns}. The view shares ownership of the buffer's memory.
  const int rows = 4, columns = 6;
  yoke::View<int> image = queue.zeros<int>(rows * columns).view({rows, columns});

  // A slice takes whole rows. A window has an origin and an extent.
  queue.fill(image.slice(0, 1), 9);
  const std::vector<int> patch{1, 2, 3, 4};
  queue.copy(yoke::view(patch, {2, 2}), image.window({2, 0}, {2, 2}));
  queue.copy(image.window({2, 0}, {2, 2}), image.window({1, 4}, {2, 2}));

  // A copy into memory that exists is faster than download(), which makes a new vector.
  int pixels[rows * columns];
  queue.copy(image, pixels);
  for (int i = 0; i < rows * columns; ++i)
    std::printf("%d%c", pixels[i], (i + 1) % columns == 0 ? '\n' : ' ');

  try {
    queue.fill(image.window({3, 3}, {2, 2}), 0);
  } catch (const yoke::Error& mistake) {
    std::printf("refused: %s\n", mistake.what());
  }
} catch (const yoke::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
