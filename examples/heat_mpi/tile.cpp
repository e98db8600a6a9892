#include "tile.hpp"

namespace heat {

const char* const kernels = R"(
  #include <yoke/kernel.h>
  KERNEL void diffuse(GLOBAL const float* now, GLOBAL float* next, uint height, uint width, float rate) {
    size_t x = get_global_id(0), y = get_global_id(1), pitch = width + 2, i = (y + 1) * pitch + x + 1;
    if (x >= width || y >= height) return;
    next[i] = now[i] + rate * (now[i - 1] + now[i + 1] + now[i - pitch] + now[i + pitch] - 4 * now[i]);
  }

  KERNEL void add_rows(GLOBAL const float* now, uint height, uint width, GLOBAL float* total) {
    size_t y = get_global_id(0);
    if (y >= height) return;
    float sum = 0;
    for (uint x = 1; x <= width; ++x) sum += now[(y + 1) * (width + 2) + x];
    atomic_add(total, sum);
  })";

Tile::Tile(const yoke::Queue& queue, const yoke::Program& program, MPI_Comm ranks, const Field& start)
    : queue_(queue), diffuse_(program.kernel("diffuse")), add_rows_(program.kernel("add_rows")) {
  int count = 0;
  std::array<int, 2> tiles{}, periodic{}, place{};
  MPI_Comm_size(ranks, &count);
  MPI_Dims_create(count, 2, tiles.data());
  MPI_Cart_create(ranks, 2, tiles.data(), periodic.data(), 0, &grid_);
  MPI_Cart_get(grid_, 2, tiles.data(), periodic.data(), place.data());
  top_ = rows * place[0] / tiles[0];
  left_ = columns * place[1] / tiles[1];
  height_ = rows * (place[0] + 1) / tiles[0] - top_;
  width_ = columns * (place[1] + 1) / tiles[1] - left_;

  for (yoke::View<float>* field : {&now_, &next_}) {
    *field = queue.zeros<float>((height_ + 2) * (width_ + 2)).view({height_ + 2, width_ + 2});
  }
  queue.copy(yoke::view(start, {rows, columns}).window({top_, left_}, {height_, width_}),
             now_.window({1, 1}, {height_, width_}));

  // The left and right edges are windows with gaps, which a copy packs by itself.
  sides_ = {Side{.edge = {1, 1}, .halo = {0, 1}, .extent = {1, width_}},
            Side{.edge = {height_, 1}, .halo = {height_ + 1, 1}, .extent = {1, width_}},
            Side{.edge = {1, 1}, .halo = {1, 0}, .extent = {height_, 1}},
            Side{.edge = {1, width_}, .halo = {1, width_ + 1}, .extent = {height_, 1}}};
  MPI_Cart_shift(grid_, 0, 1, &sides_[0].neighbour, &sides_[1].neighbour);
  MPI_Cart_shift(grid_, 1, 1, &sides_[2].neighbour, &sides_[3].neighbour);
  for (Side& side : sides_) {
    side.sent = queue.alloc_host<float>(side.extent[0] * side.extent[1]);
    side.received = queue.alloc_host<float>(side.sent.size());
  }
}

Tile::~Tile() { MPI_Comm_free(&grid_); }

void Tile::exchange_halos() {
  for (const Side& side : sides_) {
    if (side.neighbour != MPI_PROC_NULL) queue_.copy(now_.window(side.edge, side.extent), side.sent);
  }
  queue_.sync();  // Also for the last step's copies out of `received`.

  std::vector<MPI_Request> requests;
  for (const Side& side : sides_) {
    const int count = static_cast<int>(side.sent.size());
    MPI_Irecv(side.received.data(), count, MPI_FLOAT, side.neighbour, 0, grid_, &requests.emplace_back());
    MPI_Isend(side.sent.data(), count, MPI_FLOAT, side.neighbour, 0, grid_, &requests.emplace_back());
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);

  for (const Side& side : sides_) {
    if (side.neighbour != MPI_PROC_NULL) queue_.copy(side.received, now_.window(side.halo, side.extent));
  }
}

void Tile::step() {
  exchange_halos();
  queue_.launch(yoke::cover(width_, height_), diffuse_, now_, next_, height_, width_, rate);
  std::swap(now_, next_);
}

yoke::Buffer<float> Tile::sum() const {
  yoke::Buffer<float> total = queue_.zeros<float>(1);
  queue_.launch(yoke::cover(height_), add_rows_, now_, height_, width_, total);
  return total;
}

Field Tile::gather() const {
  // Each cell is zero on all ranks but one, so the sum is exact.
  Field plate(rows * columns);
  queue_.copy(now_.window({1, 1}, {height_, width_}),
              yoke::view(plate, {rows, columns}).window({top_, left_}, {height_, width_}));
  MPI_Allreduce(MPI_IN_PLACE, plate.data(), rows * columns, MPI_FLOAT, MPI_SUM, grid_);
  return plate;
}

}  // namespace heat
