#pragma once

#include <array>
#include <cstdint>

#include <yoke/kernel_type.hpp>

// DLPack's numbers, which its ABI fixes.
namespace yoke::detail::dlpack {

enum DeviceType { cpu = 1, cuda_device = 2, opencl_device = 4, cuda_managed = 13 };

struct TypeCode {
  DType dtype;
  std::uint8_t code;
};

inline constexpr std::array<TypeCode, 15> type_codes{{
    {DType::int8, 0},
    {DType::int16, 0},
    {DType::int32, 0},
    {DType::int64, 0},
    {DType::uint8, 1},
    {DType::uint16, 1},
    {DType::uint32, 1},
    {DType::uint64, 1},
    {DType::float16, 2},
    {DType::float32, 2},
    {DType::float64, 2},
    {DType::bfloat16, 4},
    {DType::complex64, 5},
    {DType::complex128, 5},
    {DType::bool_, 6},
}};

}  // namespace yoke::detail::dlpack
