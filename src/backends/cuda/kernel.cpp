#include "backends/cuda/kernel.hpp"

#include <algorithm>
#include <array>
#include <string>

#include <yoke/cu/launch.hpp>
#include <yoke/cu/raw/launch.hpp>

#include "backends/cuda/stream.hpp"
#include "runtime/device/device_state.hpp"

namespace yoke::detail::cuda {
namespace {

using FunctionAttribute = cu::FunctionAttribute;

KernelProperties read_function_properties(Device& device, cu::Function function,
                                          const Triple& required_block) {
  const auto attribute = [&](FunctionAttribute key) {
    return static_cast<std::size_t>(cu::func_get_attribute(key, function));
  };
  KernelProperties properties{.registers = attribute(FunctionAttribute::num_regs),
                              .shared_bytes = attribute(FunctionAttribute::shared_size_bytes),
                              .private_bytes = attribute(FunctionAttribute::local_size_bytes),
                              .max_block_threads = attribute(FunctionAttribute::max_threads_per_block),
                              .required_block = required_block};
  if (device.description().properties.supports_cluster_launch) {
    if (const std::size_t width = attribute(FunctionAttribute::required_cluster_width)) {
      properties.required_cluster = {width, attribute(FunctionAttribute::required_cluster_height),
                                     attribute(FunctionAttribute::required_cluster_depth)};
    }
  }
  return properties;
}

cu::Dim3 dim3_of(const Triple& counts) {
  return {static_cast<unsigned>(counts[0]), static_cast<unsigned>(counts[1]),
          static_cast<unsigned>(counts[2])};
}

std::size_t volume_of(const Triple& counts) { return counts[0] * counts[1] * counts[2]; }

// Calls `use` with the launch as cuLaunchKernelEx takes it.
template <class Use>
auto with_cluster_config(const Geometry& geometry, cu::Stream stream, const Use& use) {
  const cu::Dim3 groups = dim3_of(geometry.groups);
  const cu::Dim3 block = dim3_of(geometry.block);
  const cu::Dim3 cluster = dim3_of(geometry.cluster);
  std::array<cu::LaunchAttribute, 2> attributes{};
  attributes[0].id = cu::LaunchAttributeId::cluster_dimension;
  attributes[0].value.cluster_dim = {cluster.x, cluster.y, cluster.z};
  attributes[1].id = cu::LaunchAttributeId::cooperative;
  attributes[1].value.cooperative = 1;
  return use(cu::LaunchConfig{.grid_dim_x = groups.x,
                              .grid_dim_y = groups.y,
                              .grid_dim_z = groups.z,
                              .block_dim_x = block.x,
                              .block_dim_y = block.y,
                              .block_dim_z = block.z,
                              .shared_mem_bytes = static_cast<unsigned>(geometry.shared_bytes),
                              .stream = stream,
                              .attrs = attributes.data(),
                              .num_attrs = geometry.cooperative ? 2U : 1U});
}

}  // namespace

Kernel::Kernel(Device& device, cu::Function function, const Triple& required_block)
    : backend::Kernel(read_function_properties(device, function, required_block),
                      {.pointers_are_addresses = true, .shared_bytes_in_shape = true}),
      device_(device),
      context_(device.context()),
      function_(function) {
  constexpr std::size_t without_opting_in_bytes = 48 << 10;
  allowed_shared_bytes_ =
      without_opting_in_bytes - std::min(properties().shared_bytes, without_opting_in_bytes);
}

void Kernel::prepare(const Launch& launch) {
  const Geometry& geometry = launch.geometry;
  if (geometry.shared_bytes > allowed_shared_bytes_.load(std::memory_order_acquire)) {
    allow_shared_bytes(geometry.shared_bytes);
  }
  if (geometry.cluster[0] != 0) check_cluster(launch);
  if (geometry.cooperative) check_residency(launch);
}

void Kernel::allow_shared_bytes(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (bytes <= allowed_shared_bytes_) return;
  context_.run([&] {
    cu::func_set_attribute(function_, FunctionAttribute::max_dynamic_shared_size_bytes,
                           static_cast<int>(bytes));
  });
  allowed_shared_bytes_ = bytes;
}

void Kernel::check_cluster(const Launch& launch) {
  constexpr std::size_t portable_blocks = 8;
  const std::size_t blocks = volume_of(launch.geometry.cluster);
  if (blocks <= portable_blocks) return;
  const int most = context_.run([&] {
    const std::lock_guard lock(mutex_);
    cu::func_set_attribute(function_, FunctionAttribute::non_portable_cluster_size_allowed, 1);
    return with_cluster_config(launch.geometry, nullptr, [&](cu::LaunchConfig config) {
      config.num_attrs = 0;
      return cu::occupancy_max_potential_cluster_size(function_, config);
    });
  });
  if (blocks <= static_cast<std::size_t>(most)) return;
  refuse_launch(*launch.kernel, "a cluster of " + std::to_string(blocks) + " blocks is too large: " +
                                    launch.kernel->device->label() + " allows " + std::to_string(most));
}

void Kernel::check_residency(const Launch& launch) const {
  const Geometry& geometry = launch.geometry;
  const int on_each_unit = context_.checked().occupancy_max_active_blocks_per_multiprocessor(
      function_, static_cast<int>(volume_of(geometry.block)), geometry.shared_bytes);
  const std::size_t most =
      static_cast<std::size_t>(on_each_unit) * device_.description().properties.compute_units;
  if (volume_of(geometry.groups) <= most) return;
  refuse_launch(*launch.kernel, "a cooperative launch of " + std::to_string(volume_of(geometry.groups)) +
                                    " blocks is too large: " + launch.kernel->device->label() + " holds " +
                                    std::to_string(most) + " of them at once");
}

std::optional<std::size_t> Kernel::occupancy(std::size_t block_threads, std::size_t shared_bytes) {
  const KernelProperties& own = properties();
  const std::size_t most_bytes = device_.description().properties.max_shared_bytes;
  const std::size_t required_threads = volume_of(own.required_block);
  if (block_threads > own.max_block_threads || (required_threads != 0 && block_threads != required_threads) ||
      shared_bytes > most_bytes - std::min(own.shared_bytes, most_bytes)) {
    return 0;
  }
  // Above 48 KiB the driver counts no block until the kernel has opted in, as a launch would make it.
  if (shared_bytes > allowed_shared_bytes_.load(std::memory_order_acquire)) allow_shared_bytes(shared_bytes);
  return static_cast<std::size_t>(context_.checked().occupancy_max_active_blocks_per_multiprocessor(
      function_, static_cast<int>(block_threads), shared_bytes));
}

void Kernel::launch(backend::Stream& stream, const Launch& launch) {
  const cu::BoundContext& context = context_.checked();
  const Geometry& geometry = launch.geometry;
  const cu::Stream handle = static_cast<Stream&>(stream).handle();
  const auto shared_bytes = static_cast<unsigned>(geometry.shared_bytes);
  const auto launch_plainly = [&] {
    // The raw call is inlined, which a launch notices.
    const cu::Dim3 groups = dim3_of(geometry.groups);
    const cu::Dim3 block = dim3_of(geometry.block);
    cu::detail::check(cu::Api::launch_kernel,
                      cu::raw::launch_kernel(function_, groups.x, groups.y, groups.z, block.x, block.y,
                                             block.z, shared_bytes, handle, launch.values, nullptr));
  };
  if (geometry.cluster[0] == 0 && !geometry.cooperative && static_cast<Stream&>(stream).gives_context())
      [[likely]] {
    return launch_plainly();
  }
  context.run([&] {
    if (geometry.cluster[0] != 0) {
      with_cluster_config(geometry, handle, [&](const cu::LaunchConfig& config) {
        cu::launch_kernel_ex(config, function_, launch.values);
      });
    } else if (geometry.cooperative) {
      cu::launch_cooperative_kernel(function_, dim3_of(geometry.groups), dim3_of(geometry.block),
                                    shared_bytes, handle, launch.values);
    } else {
      launch_plainly();
    }
  });
}

}  // namespace yoke::detail::cuda
