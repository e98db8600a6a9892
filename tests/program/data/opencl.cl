typedef unsigned int u32;
typedef float3 point;
typedef sampler_t picker;
struct Opaque;

kernel void reverse(global int* values, local int* scratch) {
  scratch[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = scratch[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void sample(read_only image2d_t image, sampler_t sampler, global float* out) {
  out[get_global_id(0)] = read_imagef(image, sampler, (int2)(get_global_id(0), 1)).x;
}

kernel void kinds(constant u32* a, global const unsigned char (*b)[6], point c, write_only image2d_t d,
                  global struct Opaque* e, global volatile size_t* f, picker g) {}

kernel void widen(global const half* in, global float* out) {
  out[get_global_id(0)] = vload_half(get_global_id(0), in);
}

kernel __attribute__((reqd_work_group_size(8, 2, 1))) void fixed(global uint* out) {
  if (get_global_id(0) + get_global_id(1) == 0) out[0] = get_local_size(0), out[1] = get_global_size(1);
}
