#pragma once

#include <mpi.h>

#include <array>
#include <vector>

#include <yoke/yoke.hpp>

namespace heat {

/// The plate's cells. Its rim stays at zero.
inline constexpr int rows = 203;
inline constexpr int columns = 301;
/// The diffusivity, in cells squared for each step; the scheme is stable up to 0.25.
inline constexpr float rate = 0.2f;

/// One value for each cell of the plate, row by row.
using Field = std::vector<float>;

/// This rank's rectangle of the plate, on its device, with a halo of one cell round it.
class Tile {
 public:
  /// Splits `start` among all of `ranks`.
  Tile(const yoke::Queue& queue, const yoke::Program& program, MPI_Comm ranks, const Field& start);
  Tile(const Tile&) = delete;
  Tile& operator=(const Tile&) = delete;
  ~Tile();

  void step();

  /// One element: the sum of this tile's cells.
  yoke::Buffer<float> sum() const;

  /// The whole plate, on every rank.
  Field gather() const;

 private:
  struct Side {
    int neighbour = MPI_PROC_NULL;
    yoke::Extents edge{0, 0}, halo{0, 0}, extent{0, 0};
    yoke::HostBuffer<float> sent, received;
  };

  void exchange_halos();

  yoke::Queue queue_;
  yoke::Kernel diffuse_, add_rows_;
  MPI_Comm grid_ = MPI_COMM_NULL;
  int top_ = 0, left_ = 0, height_ = 0, width_ = 0;
  yoke::View<float> now_, next_;
  std::array<Side, 4> sides_;  // Up, down, left, right.
};

extern const char* const kernels;

}  // namespace heat
