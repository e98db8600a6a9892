extern "C" __global__ void untyped(int* out, int value) { out[0] = value; }
__global__ void typed(int* out, int value) { out[1] = value; }
