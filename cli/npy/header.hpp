#pragma once

#include <iosfwd>
#include <string>

#include "npy/dtype.hpp"

namespace yoke::cli::npy {

struct Header {
  Dtype dtype;
  Shape shape;
  bool fortran_order = false;
  std::uint64_t data_offset = 0;

  std::uint64_t data_bytes() const { return array_bytes(shape, dtype.bytes); }
};

inline constexpr std::size_t max_header_bytes = std::size_t{1} << 20;

/// Reads the header of a .npy file of version 1 to 3, and checks that the file holds all the data that it
/// describes. Throws std::runtime_error with the cause.
Header read_header(std::istream& file);

/// All that precedes the data of a C-order array in the host's byte order, in the oldest version that can
/// describe it.
std::string format_header(const Dtype& dtype, const Shape& shape);

/// Fills `into` from `offset`. Throws std::runtime_error if the file cannot give that much.
void read_at(std::istream& file, std::uint64_t offset, std::span<std::byte> into);

}  // namespace yoke::cli::npy
