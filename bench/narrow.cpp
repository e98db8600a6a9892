// Work in many small parts: narrow rows, and small uploads.

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "compare.hpp"
#include "gpu.hpp"

namespace yoke::bench {
namespace {

constexpr std::size_t row_count = 512 * kib;
constexpr std::size_t row_pitch = 2048;
constexpr std::size_t row_width = 64;

bool rows_equal(const std::uint8_t* packed, const std::uint8_t* pitched) {
  for (std::size_t row = 0; row < row_count; ++row) {
    if (std::memcmp(packed + row * row_width, pitched + row * row_pitch, row_width) != 0) return false;
  }
  return true;
}

void race_rows_up(benchmark::State& state) {
  Gpu& gpu = Gpu::get();
  const auto from = view(gpu.source, {row_count, row_pitch}).window({0, 0}, {row_count, row_width});
  const auto to = gpu.memory.slice(0, from.size());
  gpu.queue.fill(to, 0);
  const CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_HOST,
                           .srcHost = gpu.source.data(),
                           .srcPitch = row_pitch,
                           .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                           .dstDevice = gpu.plain_memory,
                           .dstPitch = row_width,
                           .WidthInBytes = row_width,
                           .Height = row_count};
  const auto ours = [&] {
    gpu.queue.copy(from, to);
    gpu.queue.sync();
  };
  const auto plain = [&] {
    PLAIN(cuMemcpy2D, &copy);
    PLAIN(cuStreamSynchronize, nullptr);
  };
  race(state, {timed("yoke", ours), timed("cuMemcpy2D", plain)}, {faster(4, "cuMemcpy2D")});
  verify(rows_equal(gpu.read_back(to.size()).data(), gpu.source.data()), "rows up");
}

void race_rows_down(benchmark::State& state) {
  Gpu& gpu = Gpu::get();
  const auto to = view(gpu.result, {row_count, row_pitch}).window({0, 0}, {row_count, row_width});
  const auto from = gpu.memory.slice(0, to.size());
  gpu.queue.copy(std::span(gpu.source).first(to.size()), from);
  const CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                           .srcDevice = gpu.plain_memory,
                           .srcPitch = row_width,
                           .dstMemoryType = CU_MEMORYTYPE_HOST,
                           .dstHost = gpu.plain_result.data(),
                           .dstPitch = row_pitch,
                           .WidthInBytes = row_width,
                           .Height = row_count};
  race(state,
       {timed("yoke", [&] { gpu.queue.copy(from, to); }),
        timed("cuMemcpy2D", [&] { PLAIN(cuMemcpy2D, &copy); })},
       {faster(8, "cuMemcpy2D")});
  verify(rows_equal(gpu.source.data(), gpu.result.data()), "rows down");
}

// Device work this short is enqueued several times before each wait.
template <class Enqueue, class Wait>
Runner in_bursts(const char* name, Enqueue enqueue, Wait wait) {
  constexpr int burst = 10;
  const auto work = [=] {
    for (int i = 0; i < burst; ++i) enqueue();
    wait();
  };
  return timed(name, work, burst);
}

void race_narrow_fill(benchmark::State& state, std::size_t width) {
  Gpu& gpu = Gpu::get();
  gpu.queue.fill(gpu.memory, 0);
  const auto to =
      gpu.memory.view({row_count, row_pitch}).window({0, 0}, {row_count, width}).as<std::uint32_t>();
  const auto plain = [&] {
    PLAIN(cuMemsetD2D32Async, gpu.plain_memory, row_pitch, 0x04030201, width / 4, row_count,
          gpu.plain_stream);
  };
  race(state,
       {in_bursts(
            "yoke", [&] { gpu.queue.fill(to, 0x04030201); }, [&] { gpu.queue.sync(); }),
        in_bursts("cuMemsetD2D32", plain, [&] { gpu.plain_sync(); })},
       {faster(6, "cuMemsetD2D32")});
  std::vector<std::uint8_t> expected(row_pitch);
  for (std::size_t x = 0; x < width; ++x) expected[x] = static_cast<std::uint8_t>(x % 4 + 1);
  const auto bytes = gpu.read_back(gib);
  for (std::size_t at = 0; at < gib; at += row_pitch) {
    verify(std::memcmp(&bytes[at], expected.data(), row_pitch) == 0, "narrow fill");
  }
}

void race_narrow_copy(benchmark::State& state, std::size_t pitch) {
  constexpr std::size_t side = 512;
  constexpr std::size_t count = 500;
  constexpr std::size_t width = 16;
  const std::size_t cube = side * side * pitch;
  Gpu& gpu = Gpu::get();
  const auto window_at = [&](std::size_t offset) {
    return gpu.memory.slice(offset, cube).view({side, side, pitch}).window({0, 0, 0}, {count, count, width});
  };
  const auto to = window_at(0);
  const auto from = window_at(cube);
  gpu.queue.fill(to, 0);
  gpu.queue.copy(std::span(gpu.source).first(cube), gpu.memory.slice(cube, cube));
  const CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                           .srcDevice = gpu.plain_memory + cube,
                           .srcPitch = pitch,
                           .srcHeight = side,
                           .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                           .dstDevice = gpu.plain_memory,
                           .dstPitch = pitch,
                           .dstHeight = side,
                           .WidthInBytes = width,
                           .Height = count,
                           .Depth = count};
  race(state,
       {in_bursts(
            "yoke", [&] { gpu.queue.copy(from, to); }, [&] { gpu.queue.sync(); }),
        in_bursts(
            "cuMemcpy3D", [&] { PLAIN(cuMemcpy3DAsync, &copy, gpu.plain_stream); },
            [&] { gpu.plain_sync(); })},
       {faster(8, "cuMemcpy3D")});
  const auto bytes = gpu.read_back(cube);
  for (std::size_t line = 0; line < count * count; ++line) {
    const std::size_t at = (line / count * side + line % count) * pitch;
    verify(std::memcmp(&bytes[at], &gpu.source[at], width) == 0, "narrow copy");
  }
}

// The targets have gaps between them, so no two uploads can be joined.
void race_small_uploads(benchmark::State& state, bool shuffled) {
  constexpr std::size_t count = 10'000;
  constexpr std::size_t bytes = 256;
  constexpr std::size_t spacing = 2 * bytes;
  Gpu& gpu = Gpu::get();
  std::vector<std::size_t> places(count);
  std::iota(places.begin(), places.end(), 0);
  if (shuffled) std::shuffle(places.begin(), places.end(), std::mt19937(1));
  gpu.queue.fill(gpu.memory.slice(0, count * spacing), 0);
  const auto ours = [&] {
    gpu.queue.batch([&] {
      for (std::size_t i = 0; i < count; ++i) {
        gpu.queue.copy(std::span(&gpu.source[i * bytes], bytes),
                       gpu.memory.slice(places[i] * spacing, bytes));
      }
    });
    gpu.queue.sync();
  };
  const auto plain = [&] {
    for (std::size_t i = 0; i < count; ++i) {
      PLAIN(cuMemcpyHtoDAsync, gpu.plain_memory + places[i] * spacing, &gpu.source[i * bytes], bytes,
            gpu.plain_stream);
    }
    gpu.plain_sync();
  };
  race(state, {timed("yoke", ours), timed("cuMemcpyHtoDAsync", plain)}, {faster(20, "cuMemcpyHtoDAsync")});
  const auto result = gpu.read_back(count * spacing);
  for (std::size_t i = 0; i < count; ++i) {
    verify(std::memcmp(&result[places[i] * spacing], &gpu.source[i * bytes], bytes) == 0, "small uploads");
  }
}

[[maybe_unused]] const bool narrow_added = [] {
  add("rows_up", 10, race_rows_up);
  add("rows_down", 10, race_rows_down);
  for (const std::size_t width : {4, 64}) {
    add("narrow_fill/" + std::to_string(width), 20, [=](auto& state) { race_narrow_fill(state, width); });
  }
  for (const std::size_t pitch : {64, 512}) {
    add("narrow_copy/" + std::to_string(pitch), 20, [=](auto& state) { race_narrow_copy(state, pitch); });
  }
  add("small_uploads/in_order", 20, [](auto& state) { race_small_uploads(state, false); });
  return add("small_uploads/shuffled", 20, [](auto& state) { race_small_uploads(state, true); });
}();

}  // namespace
}  // namespace yoke::bench
