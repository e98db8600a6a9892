#include "npy/dtype.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <initializer_list>
#include <limits>
#include <stdexcept>

#include "npy/literal.hpp"

namespace yoke::cli::npy {
namespace {

using Kind = Dtype::Kind;

constexpr char host_order = std::endian::native == std::endian::little ? '<' : '>';

struct NamedType {
  std::string_view name;
  Kind kind;
  std::size_t bytes;
};

constexpr std::array<NamedType, 14> named_types{{
    {"bool", Kind::boolean, 1},
    {"int8", Kind::signed_, 1},
    {"int16", Kind::signed_, 2},
    {"int32", Kind::signed_, 4},
    {"int64", Kind::signed_, 8},
    {"uint8", Kind::unsigned_, 1},
    {"uint16", Kind::unsigned_, 2},
    {"uint32", Kind::unsigned_, 4},
    {"uint64", Kind::unsigned_, 8},
    {"float16", Kind::real, 2},
    {"float32", Kind::real, 4},
    {"float64", Kind::real, 8},
    {"complex64", Kind::complex, 8},
    {"complex128", Kind::complex, 16},
}};

const NamedType* find_named(Kind kind, std::size_t bytes) {
  for (const NamedType& type : named_types) {
    if (type.kind == kind && type.bytes == bytes) return &type;
  }
  return nullptr;
}

// NumPy also reads a type's one-letter code and its C name. `long` is the host's, as it is there.
std::string_view sized_spelling(std::string_view text) {
  constexpr bool wide_long = sizeof(long) == 8;
  static constexpr std::pair<std::string_view, std::string_view> spellings[]{
      {" ? bool_ ", "b1"},
      {" b byte ", "i1"},
      {" B ubyte ", "u1"},
      {" h short ", "i2"},
      {" H ushort ", "u2"},
      {" i intc ", "i4"},
      {" I uintc ", "u4"},
      {" l long ", wide_long ? "i8" : "i4"},
      {" L ulong ", wide_long ? "u8" : "u4"},
      {" q p n longlong int int_ intp ", "i8"},
      {" Q P N ulonglong uint uintp ", "u8"},
      {" e half ", "f2"},
      {" f single ", "f4"},
      {" d double float ", "f8"},
      {" F csingle ", "c8"},
      {" D cdouble complex ", "c16"}};
  const std::string word = std::string(" ").append(text).append(" ");
  for (const auto& [names, sized] : spellings) {
    if (text.find(' ') == std::string_view::npos && names.find(word) != std::string_view::npos) return sized;
  }
  return text;
}

[[noreturn]] void refuse_dtype(const Literal& descr, std::string_view text) {
  const auto is = [&](std::initializer_list<std::string_view> starts) {
    return std::any_of(starts.begin(), starts.end(),
                       [&](std::string_view start) { return text.starts_with(start); });
  };
  std::string what = "values of an unknown type";
  if (is({"O", "object"})) what = "Python objects";
  if (is({"U", "S", "str", "bytes"})) what = "strings";
  if (is({"M", "m", "datetime", "timedelta"})) what = "dates or durations";
  if (is({"f12", "f16", "c24", "c32", "g", "G", "float96", "float128", "complex192", "complex256",
          "longdouble", "clongdouble"})) {
    what = "extended-precision numbers";
  }
  throw std::runtime_error("it holds " + what + " (dtype " + descr.text.substr(0, 40) +
                           "), which no kernel takes; convert it with astype() before saving");
}

Dtype parse_plain(const Literal& descr) {
  std::string_view text = descr.unquoted();
  bool swapped = false;
  if (text.find_first_of("<>|=") == 0) {
    swapped = text[0] == (host_order == '<' ? '>' : '<');
    text.remove_prefix(1);
  }
  text = sized_spelling(text);
  if (const std::optional<Dtype> named = dtype_named(text)) return *named;

  Dtype dtype;
  dtype.kind = static_cast<Kind>(text.empty() ? '?' : text[0]);
  const char* const last = text.data() + text.size();
  const auto [end, status] = std::from_chars(text.data() + (text.empty() ? 0 : 1), last, dtype.bytes);
  const bool known = dtype.kind == Kind::record || find_named(dtype.kind, dtype.bytes) != nullptr;
  if (status != std::errc() || end != last || !known) refuse_dtype(descr, text);
  dtype.swapped = swapped && dtype.kind != Kind::record && dtype.bytes > 1;
  return dtype;
}

std::string parse_field_name(const Literal& name) {
  const auto is_string = [](const Literal& literal) { return literal.kind == Literal::Kind::string; };
  if (is_string(name)) return name.text;
  const bool titled = name.items.size() == 2 && is_string(name.items[0]) && is_string(name.items[1]);
  if (!titled) throw std::runtime_error("a field's name is not a string");
  return "(" + name.items[0].text + ", " + name.items[1].text + ")";
}

void check_element_size(std::uint64_t bytes) {
  if (bytes == 0 || bytes > max_element_bytes) {
    throw std::runtime_error("an element of " + std::to_string(bytes) +
                             " bytes is outside the limits of 1 and " + std::to_string(max_element_bytes));
  }
}

Dtype parse_record(const Literal& descr) {
  Dtype record;
  for (const Literal& entry : descr.items) {
    if (entry.kind != Literal::Kind::tuple || entry.items.size() < 2 || entry.items.size() > 3) {
      throw std::runtime_error("a field of its dtype is not (name, type) or (name, type, shape)");
    }
    Field field{parse_field_name(entry.items[0]), parse_dtype(entry.items[1]), {}};
    if (entry.items.size() == 3) field.shape = parse_shape(entry.items[2]);
    const std::uint64_t end = record.bytes + array_bytes(field.shape, field.dtype.bytes);
    if (end != 0) check_element_size(end);
    record.bytes = static_cast<std::size_t>(end);
    record.swapped = record.swapped || field.dtype.swapped;
    record.fields.push_back(std::move(field));
  }
  return record;
}

template <std::size_t Bytes>
void reverse_each(std::span<std::byte> data) {
  for (std::size_t at = 0; at < data.size(); at += Bytes) std::reverse(&data[at], &data[at] + Bytes);
}

}  // namespace

Dtype parse_dtype(const Literal& descr) {
  if (descr.kind != Literal::Kind::string && descr.kind != Literal::Kind::list) {
    throw std::runtime_error("its dtype is neither a type string nor a list of fields");
  }
  Dtype dtype = descr.kind == Literal::Kind::string ? parse_plain(descr) : parse_record(descr);
  check_element_size(dtype.bytes);
  return dtype;
}

std::string format_dtype(const Dtype& dtype) {
  if (dtype.fields.empty()) {
    const char order = dtype.kind == Kind::record || dtype.bytes == 1 ? '|' : host_order;
    return std::string{'\'', order, static_cast<char>(dtype.kind)} + std::to_string(dtype.bytes) + "'";
  }
  std::string text;
  for (const Field& field : dtype.fields) {
    text += (text.empty() ? "[(" : ", (") + field.name + ", " + format_dtype(field.dtype);
    if (!field.shape.empty()) text += ", " + format_shape(field.shape);
    text += ")";
  }
  return text + "]";
}

std::string name_of(const Dtype& dtype) {
  const NamedType* const named = find_named(dtype.kind, dtype.bytes);
  return named != nullptr ? std::string(named->name) : "void" + std::to_string(dtype.bytes * 8);
}

std::optional<Dtype> dtype_named(std::string_view name) {
  for (const NamedType& type : named_types) {
    if (type.name == name) return Dtype{type.kind, type.bytes, false, {}};
  }
  return std::nullopt;
}

void to_host_order(const Dtype& dtype, std::span<std::byte> elements) {
  if (!dtype.swapped) return;
  if (dtype.kind != Kind::record) {
    const std::size_t unit = dtype.kind == Kind::complex ? dtype.bytes / 2 : dtype.bytes;
    if (unit == 2) reverse_each<2>(elements);
    if (unit == 4) reverse_each<4>(elements);
    if (unit == 8) reverse_each<8>(elements);
    return;
  }
  std::size_t offset = 0;
  for (const Field& field : dtype.fields) {
    const auto bytes = static_cast<std::size_t>(array_bytes(field.shape, field.dtype.bytes));
    for (std::size_t at = offset; bytes != 0 && at < elements.size(); at += dtype.bytes) {
      to_host_order(field.dtype, elements.subspan(at, bytes));
    }
    offset += bytes;
  }
}

Shape parse_shape(const Literal& tuple) {
  const auto is_size = [](const Literal& item) { return item.kind == Literal::Kind::integer; };
  if (tuple.kind != Literal::Kind::tuple || !std::all_of(tuple.items.begin(), tuple.items.end(), is_size)) {
    throw std::runtime_error("its shape is not a tuple of integers");
  }
  if (tuple.items.size() > max_dimensions) {
    throw std::runtime_error("it has " + std::to_string(tuple.items.size()) +
                             " dimensions, but the limit is " + std::to_string(max_dimensions));
  }
  Shape shape;
  for (const Literal& item : tuple.items) shape.push_back(item.number);
  return shape;
}

std::string format_shape(const Shape& shape) {
  std::string text;
  for (const std::uint64_t extent : shape) text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

std::uint64_t array_bytes(const Shape& shape, std::size_t element_bytes) {
  constexpr std::uint64_t limit = std::numeric_limits<std::int64_t>::max();
  // As in NumPy, the other extents of an empty array must still fit.
  std::uint64_t bytes = element_bytes;
  bool empty = false;
  for (const std::uint64_t extent : shape) {
    empty = empty || extent == 0;
    if (extent == 0) continue;
    if (bytes > limit / extent) {
      throw std::runtime_error("an array of shape " + format_shape(shape) + " exceeds 2^63 bytes");
    }
    bytes *= extent;
  }
  return empty ? 0 : bytes;
}

}  // namespace yoke::cli::npy
