extern "C" __global__ void add(float amount, float* values, unsigned n) {
  if (threadIdx.x < n) values[threadIdx.x] += amount;
}

__global__ void reverse(float* values, bool negate) {
  extern __shared__ float scratch[];
  scratch[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = (negate ? -1 : 1) * scratch[blockDim.x - 1 - threadIdx.x];
}

template <class T, int Factor>
__global__ void scale(T* values) {
  values[threadIdx.x] *= Factor;
}

__global__ void fault(float* values) { values[1ull << 40] = 1; }
