__device__ int counter = 7;
__managed__ int managed_counter = 3;

extern "C" __global__ void add(int* data, int amount) {
  data[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}

extern "C" __global__ void count() { ++counter; }

extern "C" __global__ void combine(float* out, int a, float b) {
  extern __shared__ float staged[];
  *static_cast<volatile float*>(staged) = a * b;
  out[blockIdx.x] = staged[0];
}

extern "C" __global__ void __launch_bounds__(128) reverse(int* data) {
  __shared__ int staged[128];
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

extern "C" __global__ void fetch_object(cudaTextureObject_t texture, float* out) {
  out[threadIdx.x] = tex2D<float>(texture, threadIdx.x + 0.5f, 1.5f);
}

extern "C" __global__ void store_object(cudaSurfaceObject_t surface) {
  surf2Dwrite(threadIdx.x * 2.0f, surface, threadIdx.x * 4, 0);
}

#if __CUDA_ARCH__ >= 900
extern "C" __global__ void cluster_rank(int* out) {
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(out[blockIdx.x]));
}

// Loads the tile of 4 x 2 ints at (x, y) with the tensor memory accelerator.
extern "C" __global__ void load_tile(const void* map, int x, int y, int* out) {
  __shared__ alignas(128) int tile[8];
  __shared__ unsigned long long barrier;
  asm volatile(
      "{ .reg .pred done;\n"
      "mbarrier.init.shared.b64 [%1], 1;\n"
      "fence.proxy.async;\n"
      "mbarrier.arrive.expect_tx.shared.b64 _, [%1], 32;\n"
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%2, {%3, %4}], "
      "[%1];\n"
      "waiting: mbarrier.try_wait.parity.shared.b64 done, [%1], 0;\n"
      "@!done bra waiting; }"
      :
      : "r"(static_cast<unsigned>(__cvta_generic_to_shared(tile))),
        "r"(static_cast<unsigned>(__cvta_generic_to_shared(&barrier))), "l"(map), "r"(x), "r"(y)
      : "memory");
  for (int i = 0; i < 8; ++i) out[i] = tile[i];
}
#endif
