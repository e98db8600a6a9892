#include "kernel_types.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>

namespace yoke::cli {
namespace {

static_assert(std::endian::native == std::endian::little, "make_value takes a number's low bytes");

DType kernel_dtype(const npy::Dtype& dtype) {
  const std::string name = npy::name_of(dtype);
  for (auto code = static_cast<int>(DType::bool_); code <= static_cast<int>(DType::complex128); ++code) {
    if (to_string(static_cast<DType>(code)) == name) return static_cast<DType>(code);
  }
  return DType::struct_;
}

/// A complex number as a vector of two reals; any other type as it is.
Type as_reals(Type type) {
  if (type.dtype == DType::complex64) return Type::of(DType::float32, 2);
  return type.dtype == DType::complex128 ? Type::of(DType::float64, 2) : type;
}

Encoding encoding_of(DType dtype) {
  if (dtype == DType::bfloat16) return {Encoding::Kind::bfloat, 2};
  const std::optional<npy::Dtype> named = npy::dtype_named(to_string(dtype));
  if (!named) throw std::runtime_error("a file with one record, as in=FILE");
  switch (named->kind) {
    case npy::Dtype::Kind::boolean:
      return {Encoding::Kind::boolean, 1};
    case npy::Dtype::Kind::signed_:
      return {Encoding::Kind::signed_, named->bytes};
    case npy::Dtype::Kind::unsigned_:
      return {Encoding::Kind::unsigned_, named->bytes};
    default:
      return {Encoding::Kind::ieee, named->bytes};
  }
}

Type type_by_spelling(const std::vector<Number>& numbers, std::size_t size_bytes) {
  const auto any = [&](auto holds) { return std::any_of(numbers.begin(), numbers.end(), holds); };
  std::string name = any([](const Number& number) { return number.negative; }) ? "int" : "uint";
  if (any([](const Number& number) { return !number.magnitude; })) name = "float";
  const std::size_t lane_bytes = size_bytes == 0 ? 4 : size_bytes / numbers.size();
  const std::optional<npy::Dtype> dtype = npy::dtype_named(name + std::to_string(8 * lane_bytes));
  if (!dtype) throw std::runtime_error("a value of " + std::to_string(size_bytes) + " bytes");
  return Type::of(kernel_dtype(*dtype), static_cast<std::uint16_t>(numbers.size()));
}

}  // namespace

Type element_type(const npy::Dtype& dtype, const npy::Shape& shape, const Parameter& parameter) {
  const Type own{kernel_dtype(dtype), 1, static_cast<std::uint32_t>(dtype.bytes)};
  const Type wanted = parameter.type;
  // NumPy has no bfloat16, and saves that of other packages as plain bytes.
  const bool bfloats = wanted.dtype == DType::bfloat16 && own == Type{DType::struct_, 1, 2};
  if (bfloats) return Type::of(DType::bfloat16);
  const bool rows_are_structs =
      wanted.dtype == DType::struct_ && shape.size() > 1 && shape.back() * dtype.bytes == wanted.size_bytes;
  return rows_are_structs || as_reals(own) == wanted ? wanted : own;
}

std::optional<npy::Dtype> dtype_for(Type type) {
  if (type.dtype != DType::struct_ && type.dtype != DType::bfloat16) {
    return npy::dtype_named(to_string(type.dtype));
  }
  if (type.size_bytes == 0) return std::nullopt;
  return npy::Dtype{npy::Dtype::Kind::record, type.size_bytes / type.lanes, false, {}};
}

Argument make_value(const ValueSpec& value, Type type) {
  const std::vector<Number>& numbers = value.components;
  if (type.dtype == DType::unknown) type = type_by_spelling(numbers, type.size_bytes);
  const Type lanes = as_reals(type);
  const Encoding encoding = encoding_of(lanes.dtype);
  if (numbers.size() != lanes.lanes) {
    throw std::runtime_error(lanes.lanes == 1 ? "one number" : std::to_string(lanes.lanes) + " numbers");
  }
  std::vector<std::byte> bytes(type.size_bytes);
  for (std::size_t lane = 0; lane < numbers.size(); ++lane) {
    const std::uint64_t bits = encode(numbers[lane], encoding);
    std::memcpy(&bytes[lane * encoding.bytes], &bits, encoding.bytes);
  }
  return Argument::value(type, bytes);
}

}  // namespace yoke::cli
