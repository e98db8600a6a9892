#include <cmath>
#include <complex>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include <CL/cl_platform.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <gtest/gtest.h>
#include <vector_types.h>

#include <yoke/argument.hpp>
#include <yoke/vector.hpp>

template <>
struct yoke::KernelType<__half> {
  static constexpr Type value = Type::of(DType::float16);
};

namespace yoke::test {
namespace {

TEST(KernelTypes, AreKnownForTheVendorsTypesAndThroughTheTrait) {
  struct Mixed {
    float x;
    int y;
  };
  EXPECT_EQ(to_string(kernel_type_v<::float3>), "float32x3");
  EXPECT_EQ(to_string(kernel_type_v<::uchar4>), "uint8x4");
  EXPECT_EQ(to_string(kernel_type_v<cl_long8>), "int64x8");
  EXPECT_EQ(to_string(kernel_type_v<const std::complex<double>>), "complex128");
  EXPECT_EQ(to_string(kernel_type_v<Vector<__half, 2>>), "float16x2");
  EXPECT_EQ(to_string(kernel_type_v<Mixed>), "struct of 8 bytes");
  EXPECT_EQ(alignof(Vector<float, 4>), alignof(::float4));
  EXPECT_EQ(sizeof(Vector<float, 3>), sizeof(::float3));
}

static_assert(detail::HostAddress<float*> && detail::HostAddress<float[3]> &&
              detail::HostAddress<HostView<int>> && detail::HostAddress<std::span<int>> &&
              detail::HostAddress<std::vector<int>> && !detail::HostAddress<std::array<int, 3>>);

TEST(Halves, ConvertAsCudasOwnDo) {
  const float infinity = std::numeric_limits<float>::infinity();
  for (unsigned bits = 0; bits < 0x10000; ++bits) {
    const auto raw = static_cast<std::uint16_t>(bits);
    const float half = __half2float(__half_raw{raw});
    ASSERT_EQ(std::isnan(static_cast<float>(Half::from_bits(raw))), std::isnan(half));
    if (std::isnan(half)) continue;
    ASSERT_EQ(static_cast<float>(Half::from_bits(raw)), half);
    // Each value, the tie above it, and that tie's neighbours.
    const float next = __half2float(__half_raw{static_cast<std::uint16_t>(raw + 1)});
    const float tie = std::isfinite(next) ? half / 2 + next / 2 : std::copysign(65520.0F, half);
    for (const float value : {half, tie, std::nextafter(tie, infinity), std::nextafter(tie, -infinity)}) {
      ASSERT_EQ(Half(value).bits(), __half_raw(__float2half_rn(value)).x) << value;
      ASSERT_EQ(BFloat16(value).bits(), __nv_bfloat16_raw(__float2bfloat16_rn(value)).x) << value;
    }
  }
  EXPECT_TRUE(std::isnan(static_cast<float>(Half(std::nanf("")))));
  EXPECT_TRUE(std::isnan(static_cast<float>(BFloat16(std::nanf("")))));
}

}  // namespace
}  // namespace yoke::test
