#include <bit>

#include "cu/cuda_test.hpp"

namespace yoke::test {
namespace {

using Launches = Cuda;
using RealLaunches = RealCuda;

TEST_F(Launches, RunEachThreadOfTheGrid) {
  const auto data = upload(sequence(7));
  cu::launch_kernel(kernel("add"), {2}, {3}, 0, stream, cu::pack_arguments(data, 10));
  EXPECT_EQ(download(data, 7), (Ints{10, 11, 12, 13, 14, 15, 6}));
}

TEST_F(Launches, TakeArgumentsInEveryForm) {
  const auto data = upload({0});
  struct {
    cu::DevicePtr data;
    int amount;
  } block{data, 1};
  void* pointers[] = {&block.data, &block.amount};
  cu::launch_kernel(kernel("add"), {1}, {1}, 0, stream, pointers);
  cu::launch_kernel(kernel("add"), {1}, {1}, 0, stream, cu::ArgumentBuffer({&block, 12}));
  cu::launch_cooperative_kernel(kernel("add"), {1}, {1}, 0, stream, cu::pack_arguments(data, 10));
  cu::launch_kernel_ex({1, 1, 1, 1, 1, 1, 0, stream}, kernel("add"), cu::pack_arguments(data, 100));
  EXPECT_EQ(download(data, 1), Ints{112});
}

TEST_F(Launches, GoThroughTheMultiDeviceCall) {
  const auto data = upload({1, 2});
  const auto arguments = cu::pack_arguments(data, 5);
  std::vector<cu::LaunchParams> launches{{kernel("add"), 1, 1, 1, 2, 1, 1, 0, stream, arguments.data()}};
  cu::launch_cooperative_kernel_multi_device(launches);
  EXPECT_EQ(download(data, 2), (Ints{6, 7}));
  launches[0].set_function(kernel("count")).set_kernel_params(nullptr);
  cu::launch_cooperative_kernel_multi_device(launches);
  launches[0].set_stream(nullptr).set_grid_dim_y(0);
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"stream", "grid_dim_y"},
                     [&] { cu::launch_cooperative_kernel_multi_device(launches); }));
}

TEST_F(Launches, AreRefusedBeyondTheKernelsLimits) {
  const auto data = upload(sequence(256));
  const auto arguments = cu::pack_arguments(data);
  EXPECT_EQ(refusal([&] { cu::launch_kernel(kernel("reverse"), {1}, {256}, 0, stream, arguments); }),
            cu::Result::invalid_value);
  EXPECT_EQ(refusal([&] {
              cu::launch_cooperative_kernel(kernel("reverse"), {1 << 20}, {128}, 0, stream, arguments);
            }),
            cu::Result::cooperative_launch_too_large);
}

TEST_F(Launches, UseLargeSharedMemoryAfterOptingIn) {
  const auto module = cu::module_load_data(kernels_cubin());
  const cu::Function combine = cu::module_get_function(module, "combine");
  const auto out = upload({0});
  const auto launch = [&] {
    cu::launch_kernel(combine, {1}, {1}, 60000, stream, cu::pack_arguments(out, 3, 0.5F));
  };
  EXPECT_EQ(refusal(launch), cu::Result::invalid_value);
  cu::func_set_attribute(combine, cu::FunctionAttribute::max_dynamic_shared_size_bytes, 60000);
  cu::func_set_cache_config(combine, cu::FuncCache::prefer_shared);
  cu::func_set_shared_mem_config(combine, cu::SharedConfig::four_byte_bank_size);
  launch();
  YOKE_NEEDS_KERNEL_RESULTS();
  EXPECT_EQ(download(out, 1), Ints{std::bit_cast<int>(1.5F)});
}

TEST_F(RealLaunches, FitFewerBlocksWhenTheKernelPrefersCacheToSharedMemory) {
  const auto module = cu::module_load_data(kernels_cubin());
  const cu::Function add = cu::module_get_function(module, "add");
  cu::func_set_cache_config(add, cu::FuncCache::prefer_shared);
  const int with_shared = cu::occupancy_max_active_blocks_per_multiprocessor(add, 32, 8192);
  cu::func_set_cache_config(add, cu::FuncCache::prefer_l1);
  EXPECT_LT(cu::occupancy_max_active_blocks_per_multiprocessor(add, 32, 8192), with_shared);
}

TEST_F(RealLaunches, HaveAnOccupancy) {
  const cu::Function add = kernel("add");
  const int threads = cu::device_get_attribute<cu::DeviceAttribute::max_threads_per_multiprocessor>(device);
  EXPECT_EQ(cu::occupancy_max_active_blocks_per_multiprocessor_with_flags(add, 256, 0), threads / 256);
  const std::size_t room = cu::occupancy_available_dynamic_smem_per_block(add, 6, 64);
  EXPECT_GE(cu::occupancy_max_active_blocks_per_multiprocessor(add, 64, room / 2), 6);
  EXPECT_EQ(cu::occupancy_max_potential_block_size_with_flags(kernel("reverse")).block_size, 128);
  const int largest = 96;
  const auto shared_for = [&](int block) -> std::size_t { return block > largest ? 1 << 20 : 0; };
  EXPECT_LE(cu::occupancy_max_potential_block_size(add, shared_for).block_size, largest);
}

TEST_F(RealLaunches, FormClusters) {
  if (!cu::device_get_attribute<cu::DeviceAttribute::cluster_launch>(device))
    GTEST_SKIP() << "the GPU has no clusters";
  const auto out = upload(Ints(4, -1));
  cu::LaunchConfig config{4, 1, 1, 1, 1, 1, 0, stream};
  EXPECT_GE(cu::occupancy_max_potential_cluster_size(kernel("cluster_rank"), config), 2);
  auto pairs = cu::launch_attribute<cu::LaunchAttributeId::cluster_dimension>({2, 1, 1});
  config.set_attrs(&pairs).set_num_attrs(1);
  EXPECT_GT(cu::occupancy_max_active_clusters(kernel("cluster_rank"), config), 0);
  cu::launch_kernel_ex(config, kernel("cluster_rank"), cu::pack_arguments(out));
  EXPECT_EQ(download(out, 4), (Ints{0, 1, 0, 1}));
}

TEST_F(RealLaunches, WorkThroughTheOldestInterface) {
  const auto module = cu::module_load_data(kernels_cubin());
  const cu::Function combine = cu::module_get_function(module, "combine");
  const auto out = upload({0, 0, 0});
  const auto results = [&](float a, float b, float c) {
    return download(out, 3) == Ints{std::bit_cast<int>(a), std::bit_cast<int>(b), std::bit_cast<int>(c)};
  };
  cu::func_set_block_shape(combine, 1, 1, 1);
  cu::func_set_shared_size(combine, 4);
  cu::param_setv(combine, 0, out.get().value);
  cu::param_seti(combine, 8, 3);
  cu::param_setf(combine, 12, 0.5F);
  cu::param_set_size(combine, 16);
  cu::launch_grid_async(combine, 3, 1, stream);
  EXPECT_TRUE(results(1.5F, 1.5F, 1.5F));
  cu::param_seti(combine, 8, 4);
  cu::launch_grid(combine, 2, 1);
  cu::param_seti(combine, 8, 6);
  cu::launch(combine);
  EXPECT_TRUE(results(3, 2, 1.5F));
}

class TensorMaps : public RealCuda {
 protected:
  void SetUp() override {
    RealCuda::SetUp();
    if (!IsSkipped() && !cu::device_get_attribute<cu::DeviceAttribute::tensor_map_access_supported>(device)) {
      GTEST_SKIP() << "the GPU has no tensor maps";
    }
  }
};

TEST_F(TensorMaps, LetAKernelLoadATile) {
  const auto matrix = upload(sequence(16 * 8));
  const auto other = upload(sequence(16 * 8, 1000));
  cu::TensorMap map = cu::tensor_map_encode_tiled(cu::TensorMapDataType::int32, matrix, {16, 8}, {64}, {4, 2},
                                                  {1, 1}, {}, {}, {}, {});
  const auto load = [&] {
    const auto on_device = cu::mem_alloc(sizeof(map));
    cu::memcpy_htod(on_device, map);
    const auto tile = upload(Ints(8, 0));
    cu::launch_kernel(kernel("load_tile"), {1}, {1}, 0, stream, cu::pack_arguments(on_device, 4, 3, tile));
    return download(tile, 8);
  };
  EXPECT_EQ(load(), (Ints{52, 53, 54, 55, 68, 69, 70, 71}));
  cu::tensor_map_replace_address(map, other);
  EXPECT_EQ(load().at(0), 1052);
}

TEST_F(TensorMaps, DescribeAConvolutionsInput) {
  const auto tensor = cu::mem_alloc(32 * 16 * 2 * sizeof(int));
  const auto encode = [&](List<int> lower_corner) {
    return cu::tensor_map_encode_im2col(cu::TensorMapDataType::int32, tensor, {32, 16, 2}, {128, 2048},
                                        lower_corner, {-1}, 32, 8, {1, 1, 1}, {}, {}, {}, {});
  };
  EXPECT_NE(encode({-1}).opaque, encode({-2}).opaque);
  EXPECT_TRUE(throws(ErrorKind::invalid_argument, {"lower_corner"}, [&] { encode({-1, -1}); }));
}

}  // namespace
}  // namespace yoke::test
