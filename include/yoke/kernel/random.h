// The generator of yoke::Random, for a kernel's own use, on CUDA and OpenCL. It is Philox4x32-10, from
// Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3". It has no state: any thread
// can ask for any block of 128 bits, and gets the same on every device.
#ifndef YOKE_KERNEL_RANDOM_H
#define YOKE_KERNEL_RANDOM_H

#include <yoke/kernel.h>

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
#define YOKE_RANDOM_FUNCTION static inline __attribute__((overloadable))
// OpenCL would widen one word to a vector of equal ones, whose numbers are not independent.
void __attribute__((overloadable, unavailable)) random_normal(uint yoke_word);
void __attribute__((overloadable, unavailable)) random_uniform_double(uint yoke_word);
void __attribute__((overloadable, unavailable)) random_normal_double(uint yoke_word);
#else
#define YOKE_RANDOM_FUNCTION __device__ __forceinline__
#endif

/// The block for a counter and a key.
YOKE_RANDOM_FUNCTION uint4 philox4x32(uint4 yoke_counter, uint2 yoke_key) {
#pragma unroll
  for (int yoke_round = 0; yoke_round < 10; ++yoke_round) {
    const ulong yoke_first = (ulong)yoke_counter.x * 0xD2511F53u;
    const ulong yoke_second = (ulong)yoke_counter.z * 0xCD9E8D57u;
    yoke_counter.x = (uint)(yoke_second >> 32) ^ yoke_counter.y ^ yoke_key.x;
    yoke_counter.y = (uint)yoke_second;
    yoke_counter.z = (uint)(yoke_first >> 32) ^ yoke_counter.w ^ yoke_key.y;
    yoke_counter.w = (uint)yoke_first;
    yoke_key.x += 0x9E3779B9u;
    yoke_key.y += 0xBB67AE85u;
  }
  return yoke_counter;
}

/// Block number `block` of `yoke::Random(seed, stream)`. The seed is the key, and the block and the stream
/// are the counter, each with its low word first.
YOKE_RANDOM_FUNCTION uint4 random_bits(ulong yoke_seed, ulong yoke_stream, ulong yoke_block) {
  const uint4 yoke_counter = {(uint)yoke_block, (uint)(yoke_block >> 32), (uint)yoke_stream,
                              (uint)(yoke_stream >> 32)};
  const uint2 yoke_key = {(uint)yoke_seed, (uint)(yoke_seed >> 32)};
  return philox4x32(yoke_counter, yoke_key);
}

/// A multiple of 2^-24 in [0, 1), from the word's high bits.
YOKE_RANDOM_FUNCTION float random_uniform(uint yoke_word) { return (float)(yoke_word >> 8) * 0x1p-24f; }

/// Two independent standard normal numbers, by Box and Muller's transform. Devices agree within rounding.
YOKE_RANDOM_FUNCTION float2 random_normal(uint2 yoke_bits) {
  // Half a step keeps the logarithm finite, and all 32 bits let the tails reach 6.7.
  const float yoke_radius = sqrt(-2.0f * log(((float)yoke_bits.x + 0.5f) * 0x1p-32f));
  const float yoke_half_turns = 2.0f * random_uniform(yoke_bits.y);
  const float2 yoke_pair = {yoke_radius * cospi(yoke_half_turns), yoke_radius * sinpi(yoke_half_turns)};
  return yoke_pair;
}

#if defined(cl_khr_fp64) || !(defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__))

/// A multiple of 2^-53 in [0, 1), from the high bits of the two words. The low word is first.
YOKE_RANDOM_FUNCTION double random_uniform_double(uint2 yoke_bits) {
  return (double)(((ulong)yoke_bits.y << 32 | yoke_bits.x) >> 11) * 0x1p-53;
}

/// As `random_normal`, from a whole block.
YOKE_RANDOM_FUNCTION double2 random_normal_double(uint4 yoke_bits) {
  const uint2 yoke_first = {yoke_bits.x, yoke_bits.y};
  const uint2 yoke_second = {yoke_bits.z, yoke_bits.w};
  const double yoke_radius = sqrt(-2.0 * log(random_uniform_double(yoke_first) + 0x1p-53));
  const double yoke_half_turns = 2.0 * random_uniform_double(yoke_second);
  const double2 yoke_pair = {yoke_radius * cospi(yoke_half_turns), yoke_radius * sinpi(yoke_half_turns)};
  return yoke_pair;
}

#endif

#endif
