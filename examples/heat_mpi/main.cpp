// The heat equation on a plate that is split over MPI ranks, with one device for each rank. It checks the
// result against a run on one rank, and against the exact solution.
//
//   mpirun -n 4 heat_mpi
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <numeric>

#include <yoke/interop.hpp>
#include <yoke/nccl.hpp>

#include "tile.hpp"

namespace {

namespace nccl = yoke::nccl;

constexpr int steps = 40;

// A product of sines keeps its shape, and each step multiplies it by a known factor.
heat::Field exact_field(int step) {
  heat::Field field(heat::rows * heat::columns);
  for (const auto& [down, across] : {std::pair{1, 1}, std::pair{6, 11}}) {
    const double ky = std::numbers::pi * down / (heat::rows + 1),
                 kx = std::numbers::pi * across / (heat::columns + 1);
    const double height = std::pow(1 + heat::rate * (2 * std::cos(kx) + 2 * std::cos(ky) - 4), step);
    for (int i = 0; i < heat::rows * heat::columns; ++i) {
      const int y = i / heat::columns + 1, x = i % heat::columns + 1;
      field[i] += static_cast<float>(height * std::sin(ky * y) * std::sin(kx * x));
    }
  }
  return field;
}

int rank_in(MPI_Comm ranks) {
  int rank = 0;
  MPI_Comm_rank(ranks, &rank);
  return rank;
}

int size_of(MPI_Comm ranks) {
  int size = 0;
  MPI_Comm_size(ranks, &size);
  return size;
}

struct Placement {
  yoke::Device device;
  bool shared;  // With another rank.
};

// The ranks of one machine take turns among its devices of the best kind.
Placement place_rank() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  const std::size_t turn = rank_in(machine), ranks_here = size_of(machine);
  MPI_Comm_free(&machine);

  const yoke::Device best = yoke::select_device();
  std::vector<yoke::Device> alike = yoke::devices(best.backend());
  std::erase_if(alike, [&](const yoke::Device& device) { return device.name() != best.name(); });
  return {alike[turn % alike.size()], ranks_here > alike.size()};
}

float total_through_nccl(const yoke::Queue& queue, const yoke::Buffer<float>& part) {
  nccl::UniqueId id = rank_in(MPI_COMM_WORLD) == 0 ? nccl::get_unique_id() : nccl::UniqueId();
  MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
  const yoke::Buffer<float> total = queue.zeros<float>(1);
  const auto address = [](const yoke::View<float>& view) {
    return yoke::cu::DevicePtr{reinterpret_cast<std::uintptr_t>(yoke::cuda_pointer(view))};
  };

  // native() binds the device's context, and puts the reduction after the kernel that wrote `part`.
  yoke::Owned<nccl::Comm> comm;
  queue.native([&] {
    comm = nccl::comm_init_rank(size_of(MPI_COMM_WORLD), id, rank_in(MPI_COMM_WORLD));
    nccl::all_reduce(address(part), address(total), 1, nccl::DataType::float32, nccl::RedOp::sum, comm,
                     yoke::cuda_stream(queue));
  });
  return queue.download(total)[0];
}

float total_through_mpi(const yoke::Queue& queue, const yoke::Buffer<float>& part) {
  float total = queue.download(part)[0];
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  return total;
}

bool solve_and_check() {
  const auto [device, shared] = place_rank();
  const yoke::Queue queue(device);
  const yoke::Program program = yoke::compile(device, heat::kernels);

  heat::Tile tile(queue, program, MPI_COMM_WORLD, exact_field(0));
  for (int step = 0; step < steps; ++step) tile.step();
  const heat::Field field = tile.gather();

  // NCCL refuses two ranks on one GPU.
  int use_nccl = device.backend() == yoke::Backend::cuda && !shared && nccl::available() ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &use_nccl, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  const float total = (use_nccl != 0 ? total_through_nccl : total_through_mpi)(queue, tile.sum());
  if (rank_in(MPI_COMM_WORLD) != 0) return true;

  heat::Tile alone(queue, program, MPI_COMM_SELF, exact_field(0));
  for (int step = 0; step < steps; ++step) alone.step();
  const bool same = field == alone.gather();
  const heat::Field exact = exact_field(steps);
  const bool close = std::equal(field.begin(), field.end(), exact.begin(),
                                [](float a, float b) { return std::abs(a - b) < 1e-5f; });
  const double exact_total = std::accumulate(exact.begin(), exact.end(), 0.0);

  std::printf("%d x %d cells, %d steps, ranks: %d, the first on %s (%s)\n", heat::rows, heat::columns, steps,
              size_of(MPI_COMM_WORLD), device.name().c_str(), device.id().c_str());
  std::printf("the same as on one rank, bit for bit: %s\n", same ? "yes" : "NO");
  std::printf("within 1e-5 of the exact solution: %s\n", close ? "yes" : "NO");
  std::printf("total heat through %s: %.1f (exact: %.1f)\n", use_nccl != 0 ? "NCCL" : "MPI", total,
              exact_total);
  return same && close && std::abs(total - exact_total) < 1e-5 * exact_total;
}

}  // namespace

int main(int argc, char** argv) {
  int threads = 0;  // Drivers start threads of their own, which make no MPI calls.
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  bool right = false;
  try {
    right = solve_and_check();
  } catch (const yoke::Error& error) {
    std::fprintf(stderr, "rank %d: %s\n", rank_in(MPI_COMM_WORLD), error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return right ? 0 : 1;
}
