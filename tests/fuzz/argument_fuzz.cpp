// sources: cli/argument_spec.cpp cli/number.cpp cli/npy/dtype.cpp

#include <bit>
#include <cmath>
#include <cstdlib>

#include "argument_spec.hpp"
#include "check.hpp"
#include "usage_error.hpp"

namespace {

namespace cli = yoke::cli;
using Kind = cli::Encoding::Kind;
using yoke::fuzz::check;

std::optional<std::uint64_t> try_encode(const cli::Number& number, Kind kind, std::size_t bytes) {
  try {
    const std::uint64_t bits = encode(number, {kind, bytes});
    check(bytes == 8 || bits >> (8 * bytes) == 0, "an encoding fits its size");
    return bits;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

void check_number(const cli::Number& number) {
  if (std::isnan(number.real)) return;
  if (number.text != "true" && number.text != "false") {
    check(std::strtod(number.text.c_str(), nullptr) == number.real,
          "a number reads as the C library reads it");
  }
  const auto single = try_encode(number, Kind::ieee, 4);
  const bool overflows = std::isfinite(number.real) && std::fabs(number.real) >= 0x1.ffffffp127;
  check(overflows ? !single : single == std::bit_cast<std::uint32_t>(static_cast<float>(number.real)),
        "a float rounds as the compiler rounds it");

  const auto integer = try_encode(number, Kind::signed_, 4);
  const bool fits = number.real == std::floor(number.real) && number.real >= -0x1p31 && number.real < 0x1p31;
  check(fits ? integer == static_cast<std::uint32_t>(static_cast<std::int32_t>(number.real)) : !integer,
        "an int takes exactly the values that it holds");

  try_encode(number, Kind::ieee, 2);
  try_encode(number, Kind::bfloat, 2);
  try_encode(number, Kind::boolean, 1);
  try_encode(number, Kind::unsigned_, 8);
}

void check_argument(const std::string& text) {
  const cli::ArgumentSpec spec = cli::parse_argument(text);
  if (const auto* value = std::get_if<cli::ValueSpec>(&spec)) {
    for (const cli::Number& number : value->components) check_number(number);
  }
  if (const auto* array = std::get_if<cli::ArraySpec>(&spec)) {
    check(text == "in=" + array->input || text == "inout=" + array->input + "," + array->result ||
              (text.starts_with("out=" + array->result + ",") && !array->shape.empty()),
          "file names are kept as they were written");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string text(bytes, bytes + size);
  try {
    check_argument(text);
    check(cli::parse_extents("--cover", text).size() <= 3, "a launch has at most three dimensions");
  } catch (const cli::UsageError& error) {
    check(*error.what() != '\0', "a refusal has a message");
  }
  return 0;
}
