#include "npy/header.hpp"

#include <algorithm>
#include <istream>
#include <stdexcept>

#include "npy/literal.hpp"

namespace yoke::cli::npy {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t length_offset = magic.size() + 2;

std::size_t length_bytes(int version) { return version == 1 ? 2 : 4; }

std::string read_text(std::istream& file, std::uint64_t offset, std::uint64_t count) {
  std::string text(static_cast<std::size_t>(count), '\0');
  read_at(file, offset, std::as_writable_bytes(std::span(text)));
  return text;
}

void require_bytes(const std::string& part, std::uint64_t needed, std::uint64_t held) {
  if (needed <= held) return;
  throw std::runtime_error("it is truncated: " + part + " needs " + std::to_string(needed) +
                           " bytes, but the file holds " + std::to_string(held) + " for it");
}

void check_magic(std::string_view start) {
  if (start.empty()) throw std::runtime_error("the file is empty");
  if (start.starts_with("PK")) {
    throw std::runtime_error("it is a .npz archive; save the one array that you need with numpy.save");
  }
  if (!start.starts_with(magic) && !magic.starts_with(start)) {
    throw std::runtime_error("it is not a .npy file; write it with numpy.save");
  }
}

std::string latin1_to_utf8(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (code >= 0x80) result += static_cast<char>(0xC0 | code >> 6);
    result += static_cast<char>(code >= 0x80 ? code & 0xBF : code);
  }
  return result;
}

const Literal& entry_of(const Literal& dict, std::string_view key) {
  // Python lets the last of two equal keys win.
  for (std::size_t end = dict.items.size(); end >= 2; end -= 2) {
    const Literal& name = dict.items[end - 2];
    if (name.kind == Literal::Kind::string && name.unquoted() == key) return dict.items[end - 1];
  }
  throw std::runtime_error("the header has no '" + std::string(key) + "'");
}

Header parse_header(std::string_view text) {
  const Literal dict = parse_literal(text);
  if (dict.kind != Literal::Kind::dict) throw std::runtime_error("the header is not a dictionary");
  const Literal& order = entry_of(dict, "fortran_order");
  if (order.kind != Literal::Kind::boolean) throw std::runtime_error("'fortran_order' is not True or False");
  return {parse_dtype(entry_of(dict, "descr")), parse_shape(entry_of(dict, "shape")), order.number != 0};
}

}  // namespace

void read_at(std::istream& file, std::uint64_t offset, std::span<std::byte> into) {
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(into.data()), static_cast<std::streamsize>(into.size()));
  if (!file) throw std::runtime_error("reading failed after byte " + std::to_string(offset));
}

Header read_header(std::istream& file) {
  const std::streamoff end = file.seekg(0, std::ios::end).tellg();
  if (end < 0) throw std::runtime_error("its size cannot be found");
  const auto file_bytes = static_cast<std::uint64_t>(end);

  const std::string start = read_text(file, 0, std::min<std::uint64_t>(file_bytes, length_offset + 4));
  check_magic(start);
  require_bytes("the header", length_offset, file_bytes);
  const auto byte = [&](std::size_t at) -> int { return static_cast<unsigned char>(start[at]); };
  const int version = byte(magic.size());
  if (const int minor = byte(magic.size() + 1); version < 1 || version > 3 || minor != 0) {
    throw std::runtime_error("it has format version " + std::to_string(version) + "." +
                             std::to_string(minor) + ", but only 1.0, 2.0 and 3.0 are known");
  }

  const std::size_t text_offset = length_offset + length_bytes(version);
  require_bytes("the header", text_offset, file_bytes);
  std::uint64_t length = 0;
  for (std::size_t at = text_offset; at-- > length_offset;)
    length = length << 8 | static_cast<unsigned>(byte(at));
  require_bytes("the header", text_offset + length, file_bytes);
  if (length > max_header_bytes) {
    throw std::runtime_error("the header has " + std::to_string(length) + " bytes, but the limit is " +
                             std::to_string(max_header_bytes));
  }

  const std::string text = read_text(file, text_offset, length);
  Header header = parse_header(version == 3 ? text : latin1_to_utf8(text));
  header.data_offset = text_offset + length;
  require_bytes("a " + name_of(header.dtype) + " array of shape " + format_shape(header.shape),
                header.data_bytes(), file_bytes - header.data_offset);
  return header;
}

std::string format_header(const Dtype& dtype, const Shape& shape) {
  constexpr std::size_t alignment = 64;
  std::string text = "{'descr': " + format_dtype(dtype) +
                     ", 'fortran_order': False, 'shape': " + format_shape(shape) + ", }";
  const bool ascii = std::all_of(text.begin(), text.end(), [](char c) { return (c & 0x80) == 0; });
  int version = text.size() + alignment <= 0xFFFF ? 1 : 2;
  if (!ascii) version = 3;

  const std::size_t unpadded = length_offset + length_bytes(version) + text.size() + 1;
  text.append((alignment - unpadded % alignment) % alignment, ' ');
  text += '\n';

  std::string start = std::string(magic) + static_cast<char>(version) + '\0';
  for (std::size_t i = 0; i < length_bytes(version); ++i) start += static_cast<char>(text.size() >> (8 * i));
  return start + text;
}

}  // namespace yoke::cli::npy
