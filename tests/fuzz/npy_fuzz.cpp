// sources: cli/npy/literal.cpp cli/npy/dtype.cpp cli/npy/header.cpp cli/npy/data.cpp

#include <sstream>
#include <stdexcept>

#include "check.hpp"
#include "npy/data.hpp"

namespace {

namespace npy = yoke::cli::npy;
using yoke::fuzz::check;

std::string read_in_pieces(std::istream& file, const npy::Header& header, std::size_t piece_bytes) {
  std::string data;
  const auto append = [&](std::uint64_t offset, std::span<const std::byte> piece) {
    check(offset == data.size() && piece.size() % header.dtype.bytes == 0, "pieces are whole and in order");
    data.append(reinterpret_cast<const char*>(piece.data()), piece.size());
  };
  npy::read_data(file, header, append, piece_bytes);
  return data;
}

// The definition of the two orders, one element at a time.
std::string read_naively(const std::string& file, const npy::Header& header) {
  const std::size_t element = header.dtype.bytes;
  std::string data;
  for (std::uint64_t place = 0; place < header.data_bytes() / element; ++place) {
    std::uint64_t fortran_place = 0;
    std::uint64_t rest = place;
    for (std::size_t axis = header.shape.size(); axis-- > 0; rest /= header.shape[axis]) {
      fortran_place = fortran_place * header.shape[axis] + rest % header.shape[axis];
    }
    data +=
        file.substr(header.data_offset + (header.fortran_order ? fortran_place : place) * element, element);
  }
  npy::to_host_order(header.dtype, std::as_writable_bytes(std::span(data)));
  return data;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string input(bytes, bytes + size);
  std::istringstream file(input);
  npy::Header header;
  try {
    header = npy::read_header(file);
  } catch (const std::runtime_error&) {
    return 0;
  }
  const std::string data = read_naively(input, header);
  check(read_in_pieces(file, header, 1 + size % 64) == data, "small pieces give the array in C order");
  check(read_in_pieces(file, header, npy::default_piece_bytes) == data,
        "one piece gives the array in C order");

  std::istringstream written(npy::format_header(header.dtype, header.shape) + data);
  const npy::Header again = npy::read_header(written);
  check(again.shape == header.shape && format_dtype(again.dtype) == format_dtype(header.dtype),
        "a written header reads back the same");
  check(read_in_pieces(written, again, 256) == data, "written data reads back the same");
  return 0;
}
