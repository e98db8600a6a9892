#include "npy/data.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

namespace yoke::cli::npy {
namespace {

using Bytes = std::unique_ptr<std::byte[]>;  // NOLINT(*-avoid-c-arrays): a vector would touch every page.

Bytes allocate_bytes(std::uint64_t count) {
  return std::make_unique_for_overwrite<std::byte[]>(static_cast<std::size_t>(count));  // NOLINT(*-c-arrays)
}

/// An array in pieces that each hold the same power of two of elements, and can be freed one by one.
class Pieces {
 public:
  Pieces(const Header& header, std::size_t piece_bytes)
      : dtype_(header.dtype),
        total_bytes_(header.data_bytes()),
        shift_(std::countr_zero(std::bit_ceil((piece_bytes + dtype_.bytes - 1) / dtype_.bytes))),
        piece_bytes_(std::uint64_t{dtype_.bytes} << shift_) {}

  std::size_t count() const {
    return static_cast<std::size_t>((total_bytes_ + piece_bytes_ - 1) / piece_bytes_);
  }
  std::uint64_t offset(std::size_t piece) const { return piece * piece_bytes_; }
  std::size_t bytes(std::size_t piece) const {
    return static_cast<std::size_t>(std::min(piece_bytes_, total_bytes_ - offset(piece)));
  }
  std::size_t piece_of(std::uint64_t element) const { return static_cast<std::size_t>(element >> shift_); }

  void deliver(std::size_t piece, std::byte* data, const Sink& sink) const {
    to_host_order(dtype_, {data, bytes(piece)});
    sink(offset(piece), {data, bytes(piece)});
  }

 private:
  const Dtype& dtype_;
  std::uint64_t total_bytes_;
  int shift_;
  std::uint64_t piece_bytes_;
};

/// Counts through an index space with the first axis fastest, and gives each index's place in C order.
class FortranCounter {
 public:
  explicit FortranCounter(std::span<const std::uint64_t> shape) {
    std::uint64_t stride = 1;
    axes_.resize(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis])
      axes_[axis] = {shape[axis], stride, 0};
  }

  std::uint64_t next() {
    const std::uint64_t current = place_;
    for (Axis& axis : axes_) {
      place_ += axis.stride;
      if (++axis.index < axis.extent) break;
      place_ -= axis.extent * axis.stride;
      axis.index = 0;
    }
    return current;
  }

 private:
  struct Axis {
    std::uint64_t extent, stride, index;
  };
  std::vector<Axis> axes_;
  std::uint64_t place_ = 0;
};

void copy_element(std::byte* to, const std::byte* from, std::size_t bytes) {
  // A constant size turns the call into one move.
  switch (bytes) {
    case 1:
      *to = *from;
      break;
    case 2:
      std::memcpy(to, from, 2);
      break;
    case 4:
      std::memcpy(to, from, 4);
      break;
    case 8:
      std::memcpy(to, from, 8);
      break;
    default:
      std::memcpy(to, from, bytes);
  }
}

// The file is a sequence of columns, one for each index of the last axis. A tile spans enough of them that
// each of its rows fills cache lines of the result.
std::vector<Bytes> transpose(std::istream& file, const Header& header, const Shape& shape,
                             const Pieces& pieces, std::size_t tile_bytes) {
  const std::size_t element = header.dtype.bytes;
  const std::uint64_t columns = shape.back();
  const std::uint64_t rows = header.data_bytes() / element / columns;
  const std::uint64_t tile_elements = std::max<std::uint64_t>(tile_bytes / element, 1);
  const std::uint64_t tile_columns = std::min(columns, std::max<std::uint64_t>(tile_elements / rows, 64));
  const std::uint64_t tile_rows = std::clamp<std::uint64_t>(tile_elements / tile_columns, 1, rows);
  const Bytes tile = allocate_bytes(tile_rows * tile_columns * element);

  std::vector<Bytes> result;
  for (std::size_t piece = 0; piece < pieces.count(); ++piece)
    result.push_back(allocate_bytes(pieces.bytes(piece)));

  for (std::uint64_t column = 0; column < columns; column += tile_columns) {
    const std::uint64_t width = std::min(tile_columns, columns - column);
    FortranCounter counter({shape.data(), shape.size() - 1});
    for (std::uint64_t row = 0; row < rows; row += tile_rows) {
      const std::uint64_t height = std::min(tile_rows, rows - row);
      const std::uint64_t runs = height == rows ? 1 : width;  // Whole columns adjoin in the file.
      const auto run_bytes = static_cast<std::size_t>(height * width / runs * element);
      for (std::uint64_t run = 0; run < runs; ++run) {
        read_at(file, header.data_offset + ((column + run) * rows + row) * element,
                {tile.get() + run * run_bytes, run_bytes});
      }
      for (std::uint64_t r = 0; r < height; ++r) {
        const std::uint64_t first = counter.next() * columns + column;
        for (std::uint64_t c = 0; c < width; ++c) {
          const std::size_t piece = pieces.piece_of(first + c);
          copy_element(result[piece].get() + ((first + c) * element - pieces.offset(piece)),
                       tile.get() + (c * height + r) * element, element);
        }
      }
    }
  }
  return result;
}

}  // namespace

void read_data(std::istream& file, const Header& header, const Sink& sink, std::size_t piece_bytes) {
  const Pieces pieces(header, piece_bytes);
  if (pieces.count() == 0) return;

  Shape shape = header.shape;
  std::erase(shape, 1U);
  if (header.fortran_order && shape.size() > 1) {
    std::vector<Bytes> data = transpose(file, header, shape, pieces, piece_bytes / 64);
    for (std::size_t piece = 0; piece < data.size(); ++piece) {
      pieces.deliver(piece, data[piece].get(), sink);
      data[piece].reset();
    }
    return;
  }

  const Bytes data = allocate_bytes(pieces.bytes(0));
  for (std::size_t piece = 0; piece < pieces.count(); ++piece) {
    read_at(file, header.data_offset + pieces.offset(piece), {data.get(), pieces.bytes(piece)});
    pieces.deliver(piece, data.get(), sink);
  }
}

}  // namespace yoke::cli::npy
