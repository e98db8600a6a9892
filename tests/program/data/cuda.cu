#include <stdint.h>

struct Pair {
  int first;
  double second;
};
struct Large {
  int numbers[1000];
};
enum class Mode : short { off, on };

__constant__ float weights[4] = {1, 2, 3, 4};
namespace counters {
__device__ int calls;
}

template <class T, int Factor>
__global__ void scale(T* values) {
  values[threadIdx.x] *= Factor;
  atomicAdd(&counters::calls, 1);
}

__global__ void weigh(float* out) {
  out[threadIdx.x] = 10 * weights[threadIdx.x];
  atomicAdd(&counters::calls, 1);
}

__global__ void set(int* out) { *out = 1; }
__global__ void set(float* out) { *out = 2; }
__global__ void set(Pair* out) { out->second = 3; }

namespace physics {
__global__ void step(const Pair* __restrict__ in, Mode mode, int64_t* out) { *out = in->first + (int)mode; }
extern "C" __global__ void plain(unsigned short (*rows)[3], bool flag, Large large) {
  rows[1][2] = flag + large.numbers[999];
}
}  // namespace physics

#define DEFINE_FILL(T) \
  extern "C" __global__ void fill_##T(T* out, T value) { *out = value; }
DEFINE_FILL(double)

#if 0
extern "C" __global__ void removed(int* out) {}
#endif

extern "C" __global__ void __launch_bounds__(128) last_of_shared(int* out, int count) {
  extern __shared__ int dynamic[];
  __shared__ int fixed[256];
  for (int i = threadIdx.x; i < count; i += blockDim.x) dynamic[i] = fixed[threadIdx.x] = i;
  __syncthreads();
  if (threadIdx.x == 0) out[0] = dynamic[count - 1], out[1] = fixed[(count - 1) % blockDim.x];
}

extern "C" __global__ void fetch(cudaTextureObject_t texture, float* out) {
  out[threadIdx.x] = tex1Dfetch<float>(texture, threadIdx.x);
}

#if __CUDA_ARCH__ >= 900
__device__ void report_cluster(unsigned* out) {
  unsigned blocks;
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(blocks));
  out[0] = blocks, out[1] = gridDim.x;
}
extern "C" __global__ void any_cluster(unsigned* out) { report_cluster(out); }
extern "C" __global__ void __cluster_dims__(2, 1, 1) fixed_cluster(unsigned* out) { report_cluster(out); }
#endif
