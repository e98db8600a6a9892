#include <algorithm>

#include "drivers/fake_cuda/memory.hpp"
#include "drivers/fake_cuda/module.hpp"
#include "drivers/fake_cuda/operations.hpp"

namespace yoke::test::fake {
namespace {

constexpr int multiprocessor_threads = 2048;
constexpr int multiprocessor_blocks = 32;

int resident_blocks(const Function& function, int threads, std::size_t dynamic_bytes) {
  require(threads > 0);
  if (threads > function.kernel.max_threads || dynamic_bytes > max_shared_bytes) return 0;
  const int shared_bytes = std::max(1, function.kernel.shared_bytes + static_cast<int>(dynamic_bytes));
  return std::min({multiprocessor_blocks, multiprocessor_threads / threads, max_shared_bytes / shared_bytes});
}

void check_shape(Function& function, const FakeLaunch& launch) {
  constexpr std::array<unsigned, 3> max_grid{2147483647, 65535, 65535};
  constexpr std::array<unsigned, 3> max_block{1024, 1024, 64};
  for (std::size_t i = 0; i < 3; ++i) {
    require(launch.grid[i] >= 1 && launch.grid[i] <= max_grid[i]);
    require(launch.block[i] >= 1 && launch.block[i] <= max_block[i]);
    require(launch.cluster[i] == 0 || launch.grid[i] % launch.cluster[i] == 0,
            CUDA_ERROR_INVALID_CLUSTER_SIZE);
  }
  const auto threads = static_cast<int>(launch.block[0] * launch.block[1] * launch.block[2]);
  require(threads <= function.kernel.max_threads);
  require(launch.shared_bytes <=
          static_cast<unsigned>(function.attributes[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES]));
  const std::uint64_t blocks = std::uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2];
  const int resident = multiprocessors * resident_blocks(function, threads, launch.shared_bytes);
  require(!launch.cooperative || blocks <= static_cast<std::uint64_t>(resident),
          CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
}

void read_arguments(FakeLaunch& launch, const Image::Kernel& kernel, void** values, void** extra) {
  require(values == nullptr || extra == nullptr);
  const std::byte* packed = nullptr;
  std::size_t packed_bytes = 0;
  for (; extra != nullptr && *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) packed = static_cast<const std::byte*>(extra[1]);
    if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE) packed_bytes = *static_cast<const std::size_t*>(extra[1]);
  }
  for (const Image::Parameter& parameter : kernel.parameters) {
    require(values != nullptr || (packed != nullptr && parameter.offset + parameter.bytes <= packed_bytes));
    const auto* value =
        values != nullptr ? static_cast<const std::byte*>(*values++) : packed + parameter.offset;
    require(value != nullptr);
    launch.arguments.emplace_back(value, value + parameter.bytes);
  }
}

void run_kernel(const Function& function, const FakeLaunch& launch) {
  if (function.unloaded) note_misuse("ran a kernel after its module was unloaded");
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    if (launch.arguments[i].size() == sizeof(CUdeviceptr) && was_freed(launch.value<CUdeviceptr>(i))) {
      note_misuse("ran " + launch.kernel + " after its memory was freed");
    }
  }
  ++driver().launches;
  driver().last_launch = launch;
  const auto body = driver().kernels.find(launch.kernel);
  if (body != driver().kernels.end()) body->second(launch);
}

Operation launching(const CUDA_KERNEL_NODE_PARAMS_v1& kernel, FakeLaunch launch) {
  const auto function = find<Function>(kernel.func);
  launch.kernel = function->kernel.name;
  launch.grid = {kernel.gridDimX, kernel.gridDimY, kernel.gridDimZ};
  launch.block = {kernel.blockDimX, kernel.blockDimY, kernel.blockDimZ};
  launch.shared_bytes = kernel.sharedMemBytes;
  launch.memory = [](std::uint64_t address, std::size_t bytes) -> void* {
    return locate(address, bytes).data;
  };
  check_shape(*function, launch);
  read_arguments(launch, function->kernel, kernel.kernelParams, kernel.extra);
  return {CU_GRAPH_NODE_TYPE_KERNEL,
          {Work::running([function, launch = std::move(launch)] { run_kernel(*function, launch); })}};
}

void start_kernel(const CUDA_KERNEL_NODE_PARAMS_v1& kernel, CUstream handle, FakeLaunch launch) {
  const auto stream = find_stream(handle);
  require(find<Function>(kernel.func)->context == stream->context, CUDA_ERROR_INVALID_HANDLE);
  submit(stream, launching(kernel, std::move(launch)));
}

FakeLaunch cooperative_launch() {
  FakeLaunch launch;
  launch.cooperative = true;
  return launch;
}

}  // namespace

Operation kernel_operation(const CUDA_KERNEL_NODE_PARAMS_v1& kernel) { return launching(kernel, {}); }

}  // namespace yoke::test::fake

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
                        unsigned y, unsigned z, unsigned shared_bytes, CUstream stream, void** values,
                        void** extra) {
  return api(__func__, [&] {
    fake::start_kernel({function, grid_x, grid_y, grid_z, x, y, z, shared_bytes, values, extra}, stream, {});
  });
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned x, unsigned y, unsigned z, unsigned shared_bytes, CUstream stream,
                                   void** values) {
  return api(__func__, [&] {
    fake::start_kernel({function, grid_x, grid_y, grid_z, x, y, z, shared_bytes, values, nullptr}, stream,
                       fake::cooperative_launch());
  });
}

CUresult cuLaunchCooperativeKernelMultiDevice(CUDA_LAUNCH_PARAMS* launches, unsigned count, unsigned) {
  return api(__func__, [&] {
    require(launches != nullptr && count != 0);
    for (const CUDA_LAUNCH_PARAMS* p = launches; p != launches + count; ++p) {
      fake::find<fake::Stream>(p->hStream);
      fake::start_kernel({p->function, p->gridDimX, p->gridDimY, p->gridDimZ, p->blockDimX, p->blockDimY,
                          p->blockDimZ, p->sharedMemBytes, p->kernelParams, nullptr},
                         p->hStream, fake::cooperative_launch());
    }
  });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** values, void** extra) {
  return api(__func__, [&] {
    const CUlaunchConfig& c = at(config);
    yoke::test::FakeLaunch launch;
    for (unsigned i = 0; i < c.numAttrs; ++i) {
      const CUlaunchAttributeValue& value = c.attrs[i].value;
      if (c.attrs[i].id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) launch.cooperative = value.cooperative != 0;
      if (c.attrs[i].id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
        launch.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
      }
    }
    fake::start_kernel({function, c.gridDimX, c.gridDimY, c.gridDimZ, c.blockDimX, c.blockDimY, c.blockDimZ,
                        c.sharedMemBytes, values, extra},
                       c.hStream, launch);
  });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int threads,
                                                     size_t shared_bytes) {
  return api(__func__, [&] {
    at(blocks) = fake::resident_blocks(*fake::find<fake::Function>(function), threads, shared_bytes);
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* blocks, int* threads, CUfunction handle, CUoccupancyB2DSize,
                                          size_t shared_bytes, int limit) {
  return api(__func__, [&] {
    const auto function = fake::find<fake::Function>(handle);
    at(threads) = limit > 0 ? std::min(limit, function->kernel.max_threads) : function->kernel.max_threads;
    at(blocks) = fake::multiprocessors * fake::resident_blocks(*function, *threads, shared_bytes);
  });
}
