#include "number.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace yoke::cli {
namespace {

template <class T, class... Format>
std::optional<T> parse_all(std::string_view text, Format... format) {
  T value{};
  const char* const last = text.data() + text.size();
  const auto [end, status] = std::from_chars(text.data(), last, value, format...);
  return status == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

std::uint64_t encode_integer(const Number& number, std::uint64_t lowest_magnitude, std::uint64_t highest) {
  // 1e6 and 3.0 are integers too, as far as a double counts exactly.
  std::optional<std::uint64_t> magnitude = number.magnitude;
  const double size = std::fabs(number.real);
  if (!magnitude && size < 0x1p53 && size == std::floor(size)) magnitude = static_cast<std::uint64_t>(size);
  if (!magnitude || *magnitude > (number.negative ? lowest_magnitude : highest)) {
    const std::string lowest = (lowest_magnitude == 0 ? "" : "-") + std::to_string(lowest_magnitude);
    throw std::runtime_error("an integer from " + lowest + " to " + std::to_string(highest));
  }
  return number.negative ? 0 - *magnitude : *magnitude;
}

// Rounds straight from the double, as NumPy does: going through float would round twice.
std::uint64_t encode_narrow(double value, int exponent_bits, int fraction_bits) {
  const std::uint64_t sign = std::signbit(value) ? std::uint64_t{1} << (exponent_bits + fraction_bits) : 0;
  const std::uint64_t infinity = ((std::uint64_t{1} << exponent_bits) - 1) << fraction_bits;
  if (std::isnan(value)) return sign | infinity | std::uint64_t{1} << (fraction_bits - 1);
  if (std::isinf(value)) return sign | infinity;

  const int least_exponent = 2 - (1 << (exponent_bits - 1));
  const int exponent = value == 0 ? least_exponent : std::max(std::ilogb(value), least_exponent);
  const double significand = std::nearbyint(std::ldexp(std::fabs(value), fraction_bits - exponent));
  // The significand's leading bit, and any carry from rounding, add to the exponent field.
  const std::uint64_t bits = (static_cast<std::uint64_t>(exponent - least_exponent) << fraction_bits) +
                             static_cast<std::uint64_t>(significand);
  if (bits >= infinity) throw std::runtime_error("a number within its range");
  return sign | bits;
}

}  // namespace

std::optional<Number> parse_number(std::string_view text) {
  Number number{std::string(text), text.starts_with('-'), std::nullopt, 0};
  if (text == "true" || text == "false") text = text == "true" ? "1" : "0";
  if (text.find_first_of("+-") == 0) text.remove_prefix(1);
  if (text.find_first_of("+-") == 0) return std::nullopt;

  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  number.magnitude = parse_all<std::uint64_t>(text.substr(hexadecimal ? 2 : 0), hexadecimal ? 16 : 10);
  const std::optional<double> size =
      number.magnitude ? static_cast<double>(*number.magnitude) : parse_all<double>(text);
  if (!size) return std::nullopt;
  number.real = number.negative ? -*size : *size;
  return number;
}

std::uint64_t encode(const Number& number, Encoding encoding) {
  const std::uint64_t all = std::numeric_limits<std::uint64_t>::max() >> (64 - 8 * encoding.bytes);
  switch (encoding.kind) {
    case Encoding::Kind::boolean:
      return encode_integer(number, 0, 1);
    case Encoding::Kind::signed_:
      return encode_integer(number, all / 2 + 1, all / 2) & all;
    case Encoding::Kind::unsigned_:
      return encode_integer(number, 0, all);
    case Encoding::Kind::bfloat:
      return encode_narrow(number.real, 8, 7);
    case Encoding::Kind::ieee:
      break;
  }
  if (encoding.bytes == 2) return encode_narrow(number.real, 5, 10);
  if (encoding.bytes == 4) return encode_narrow(number.real, 8, 23);
  return std::bit_cast<std::uint64_t>(number.real);
}

}  // namespace yoke::cli
