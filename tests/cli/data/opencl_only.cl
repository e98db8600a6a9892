typedef float real;

// It has no bounds check, so it needs an exact launch.
kernel void count_threads(global uint* sizes) { sizes[get_global_id(0)] = get_global_size(0); }

kernel void reverse(global real* values, local real* scratch) {
  size_t i = get_local_id(0);
  scratch[i] = values[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[i] = scratch[get_local_size(0) - 1 - i];
}

kernel void widen(global const half* from, global float* to) {
  to[get_global_id(0)] = vload_half(get_global_id(0), from);
}

kernel void sample(read_only image2d_t image, sampler_t sampler, global float4* pixel) {
  *pixel = read_imagef(image, sampler, (int2)(0, 0));
}
