#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <yoke/yoke.hpp>

#include "commands.hpp"
#include "output.hpp"
#include "progress.hpp"

namespace yoke::cli {
namespace {

constexpr const char* counting_kernel = R"(
#include <yoke/kernel.h>
KERNEL void count(GLOBAL uint* total, uint step) { *total += step; }
)";

// Powers of 16 from 4 KiB to 256 MiB, as far as the device has room; on a GPU also 1 GiB.
std::vector<std::size_t> transfer_sizes(const DeviceProperties& device) {
  std::vector<std::size_t> sizes{1U << 12, 1U << 16, 1U << 20, 1U << 24, 1U << 28};
  if (!device.shares_host_memory) sizes.push_back(1U << 30);
  std::erase_if(sizes, [&](std::size_t bytes) {
    return bytes > std::min(device.max_allocation_bytes, device.memory_bytes / 8);
  });
  return sizes;
}

class Bench {
 public:
  Bench(const Device& device, std::size_t size_count)
      : queue_(device), progress_("measuring", size_count * figures_per_size + cost_count) {}

  Json transfer(std::size_t bytes) {
    const std::size_t count = bytes / sizeof(std::uint32_t);
    std::vector<std::uint32_t> source(count);
    std::iota(source.begin(), source.end(), 1U);
    std::vector<std::uint32_t> result(count);
    const auto memory = queue_.alloc<std::uint32_t>(count, {.pooled = false});
    const auto pinned = queue_.alloc_host<std::uint32_t>(count, {.pooled = false});
    const auto rate = [&](const auto& from, auto& to) {
      return static_cast<double>(bytes) / median_seconds([&] { queue_.copy(from, to); });
    };
    Json row{{"size_bytes", bytes}};
    row["upload_bytes_per_second"] = rate(source, memory);
    row["pinned_download_bytes_per_second"] = rate(memory, pinned);
    queue_.fill(memory, 0);
    row["pinned_upload_bytes_per_second"] = rate(pinned, memory);
    row["download_bytes_per_second"] = rate(memory, result);
    if (result != source) throw std::runtime_error("a copy of " + format_bytes(bytes) + " gave wrong bytes");
    return row;
  }

  Json costs() {
    constexpr std::size_t repeats = 1000;
    constexpr std::size_t upload_bytes = 256;
    const Kernel kernel = compile(queue_.device(), counting_kernel).kernel("count");
    const auto total = queue_.zeros<unsigned>(1);
    const auto memory = queue_.alloc<std::uint8_t>(2 * repeats * upload_bytes);
    const std::vector<std::uint8_t> payload(upload_bytes, 1);

    const auto launch = [&] { queue_.launch(exactly(1), kernel, total, 1U); };
    const auto launches = [&] {
      for (std::size_t i = 0; i < repeats; ++i) launch();
    };
    const auto uploads = [&] {
      for (std::size_t i = 0; i < repeats; ++i)
        queue_.copy(payload, memory.slice(2 * i * upload_bytes, upload_bytes));
    };
    const auto allocations = [&] {
      for (std::size_t i = 0; i < repeats; ++i) static_cast<void>(queue_.alloc<std::uint8_t>(1U << 20));
    };
    const Graph graph = queue_.capture(launches);

    Json costs;
    costs["launch"] = median_seconds(launches) / repeats;
    costs["launch_and_sync"] = median_seconds(launch);
    costs["replayed_launch"] = median_seconds([&] { queue_.launch(graph); }) / repeats;
    costs["small_upload"] = median_seconds(uploads) / repeats;
    costs["batched_small_upload"] = median_seconds([&] { queue_.batch(uploads); }) / repeats;
    costs["allocate_and_free"] = median_seconds(allocations) / repeats;
    return costs;
  }

 private:
  static constexpr std::size_t figures_per_size = 4;
  static constexpr std::size_t cost_count = 6;

  // To the end of the work on the device, after one run to warm up.
  double median_seconds(const std::function<void()>& enqueue) {
    using Clock = std::chrono::steady_clock;
    enqueue();
    queue_.sync();
    std::vector<double> samples;
    const auto enough = Clock::now() + std::chrono::milliseconds(50);
    while (samples.size() < 3 || (samples.size() < 200 && Clock::now() < enough)) {
      const auto start = Clock::now();
      enqueue();
      queue_.sync();
      samples.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    }
    progress_.advance();
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() / 2];
  }

  Queue queue_;
  Progress progress_;
};

Json measure_device(const Device& device) {
  const std::vector<std::size_t> sizes = transfer_sizes(device.properties());
  Bench bench(device, sizes.size());
  Json report{
      {"device", {{"id", device.id()}, {"name", device.name()}, {"backend", to_string(device.backend())}}}};
  Json transfers = Json::array();
  for (const std::size_t bytes : sizes) transfers.push_back(bench.transfer(bytes));
  report["transfers"] = transfers;
  report["seconds"] = bench.costs();
  return report;
}

void print_figures(const Device& device, const Json& report) {
  fmt::print("{}  {}\n\n{:<10}{:>10}{:>10}{:>12}{:>14}\n", device.id(), device.name(), "GB/s", "up", "down",
             "pinned up", "pinned down");
  for (const Json& row : report["transfers"]) {
    const auto rate = [&](const std::string& key) {
      return row[key + "_bytes_per_second"].get<double>() / 1e9;
    };
    fmt::print("{:<10}{:>10.2f}{:>10.2f}{:>12.2f}{:>14.2f}\n",
               format_bytes(row["size_bytes"].get<std::uint64_t>()), rate("upload"), rate("download"),
               rate("pinned_upload"), rate("pinned_download"));
  }
  fmt::print("\n");
  for (const auto& cost : report["seconds"].items()) {
    std::string label = cost.key();
    std::replace(label.begin(), label.end(), '_', ' ');
    fmt::print("{:<22}{:>10}\n", label, format_seconds(cost.value().get<double>()));
  }
}

}  // namespace

void bench_command(const BenchOptions& options) {
  const Device device = select_device(options.device);
  const Json report = measure_device(device);
  if (options.json) {
    print_json(report);
  } else {
    print_figures(device, report);
  }
}

}  // namespace yoke::cli
