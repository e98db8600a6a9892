#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::cli::npy {

struct Literal;
struct Field;

using Shape = std::vector<std::uint64_t>;

/// The type of an array's elements.
struct Dtype {
  /// The values are NumPy's kind characters. A record without fields is plain bytes.
  enum class Kind : char {
    boolean = 'b',
    signed_ = 'i',
    unsigned_ = 'u',
    real = 'f',
    complex = 'c',
    record = 'V'
  };

  Kind kind = Kind::record;
  std::size_t bytes = 0;
  bool swapped = false;  ///< The file's byte order is not the host's, here or in a field.
  std::vector<Field> fields;
};

struct Field {
  std::string name;  ///< A Python literal, as the file had it.
  Dtype dtype;
  Shape shape;
};

inline constexpr std::size_t max_dimensions = 64;
inline constexpr std::size_t max_element_bytes = std::size_t{1} << 20;

/// Reads a header's 'descr'. Throws std::runtime_error, naming the type, for one that no kernel can take.
Dtype parse_dtype(const Literal& descr);

/// The 'descr' of `dtype` in the host's byte order.
std::string format_dtype(const Dtype& dtype);

/// NumPy's name, such as "float32" or "void96".
std::string name_of(const Dtype& dtype);

/// The inverse of name_of, for numbers and bool.
std::optional<Dtype> dtype_named(std::string_view name);

/// Turns whole elements from the file's byte order into the host's.
void to_host_order(const Dtype& dtype, std::span<std::byte> elements);

/// Reads a tuple of sizes. Throws std::runtime_error for anything else.
Shape parse_shape(const Literal& tuple);

/// As Python prints it: "()", "(5,)", "(2, 3)".
std::string format_shape(const Shape& shape);

/// The size of an array. Throws std::runtime_error if it exceeds 2^63 - 1.
std::uint64_t array_bytes(const Shape& shape, std::size_t element_bytes);

}  // namespace yoke::cli::npy
