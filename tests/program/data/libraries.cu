#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdint.h>

// The CUB of CUDA 11 does not compile under NVRTC.
#if __CUDACC_VER_MAJOR__ >= 12
#include <cub/block/block_reduce.cuh>
#endif

extern "C" __global__ void halves(const __half* a, __nv_bfloat16 b, __half2 c, float* out) {
  *out = __half2float(*a) + __bfloat162float(b) + __high2float(c);
}

extern "C" __global__ void sum_of_blocks(int32_t* sums) {
#if __CUDACC_VER_MAJOR__ >= 12
  typedef cub::BlockReduce<int, 64> Reduce;
  __shared__ Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(blockIdx.x * 64 + threadIdx.x);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
#else
  atomicAdd(&sums[blockIdx.x], blockIdx.x * 64 + threadIdx.x);
#endif
  cooperative_groups::this_grid().sync();
  if (blockIdx.x + threadIdx.x != 0) return;
  for (unsigned i = 1; i < gridDim.x; ++i) sums[0] += sums[i];
}
