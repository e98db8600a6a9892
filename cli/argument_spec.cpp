#include "argument_spec.hpp"

#include <charconv>

#include "usage_error.hpp"

namespace yoke::cli {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != nowhere; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::optional<std::vector<std::uint64_t>> parse_counts(std::string_view text, char separator,
                                                       std::size_t most) {
  std::vector<std::uint64_t> counts;
  for (const std::string_view part : split(text, separator)) {
    const char* const last = part.data() + part.size();
    const auto [end, status] = std::from_chars(part.data(), last, counts.emplace_back());
    if (status != std::errc() || end != last || counts.size() > most) return std::nullopt;
  }
  return counts;
}

[[noreturn]] void refuse_text(std::string_view text, std::string_view expected) {
  throw UsageError("'" + std::string(text) + "' is not " + std::string(expected));
}

// The shape and dtype are taken from the end, so the file's name may hold commas.
std::optional<ArraySpec> parse_out(std::string_view text) {
  ArraySpec spec;
  std::size_t comma = text.rfind(',');
  if (comma != nowhere) spec.dtype = npy::dtype_named(text.substr(comma + 1));
  if (spec.dtype) {
    text = text.substr(0, comma);
    comma = text.rfind(',');
  }
  if (comma == nowhere || comma == 0) return std::nullopt;
  auto shape = parse_counts(text.substr(comma + 1), 'x', npy::max_dimensions);
  spec.result = text.substr(0, comma);
  // "y.npy,480,640" is a mistyped shape, not 640 elements for a file named "y.npy,480".
  if (!shape || spec.result.find(".npy,") != nowhere) return std::nullopt;
  spec.shape = std::move(*shape);
  return spec;
}

// Where the names hold commas, the one after ".npy" parts them.
std::optional<ArraySpec> parse_inout(std::string_view text) {
  const std::string_view mark = text.find(',') == text.rfind(',') ? "," : ".npy,";
  const std::size_t at = text.find(mark);
  if (at == nowhere || at != text.rfind(mark)) return std::nullopt;
  const std::size_t comma = at + mark.size() - 1;
  if (comma == 0 || comma + 1 == text.size()) return std::nullopt;
  return ArraySpec{std::string(text.substr(0, comma)), std::string(text.substr(comma + 1))};
}

}  // namespace

std::optional<ValueSpec> parse_value(std::string_view text) {
  ValueSpec value;
  for (const std::string_view part : split(text, ',')) {
    std::optional<Number> number = parse_number(part);
    if (!number) return std::nullopt;
    value.components.push_back(std::move(*number));
  }
  return value;
}

ArgumentSpec parse_argument(std::string_view text) {
  const std::string_view rest = text.substr(text.find('=') + 1);
  if (text.starts_with("in=")) {
    if (!rest.empty()) return ArraySpec{std::string(rest), {}};
    refuse_text(text, "in=FILE, as in in=x.npy");
  }
  if (text.starts_with("out=")) {
    if (auto spec = parse_out(rest)) return std::move(*spec);
    refuse_text(text, "out=FILE,SHAPE or out=FILE,SHAPE,DTYPE, as in out=image.npy,480x640");
  }
  if (text.starts_with("inout=")) {
    if (auto spec = parse_inout(rest)) return std::move(*spec);
    refuse_text(text, "inout=FILE,RESULT, as in inout=y.npy,result.npy");
  }
  if (text.starts_with("local=")) {
    if (const auto count = parse_counts(rest, ',', 1)) return LocalSpec{count->front()};
    refuse_text(text, "local=COUNT, as in local=256");
  }
  if (auto value = parse_value(text)) return std::move(*value);
  refuse_text(text, "a number, in=FILE, out=FILE,SHAPE, inout=FILE,RESULT or local=COUNT");
}

std::vector<std::uint64_t> parse_extents(std::string_view option, std::string_view text) {
  if (auto extents = parse_counts(text, ',', 3)) return std::move(*extents);
  refuse_text(text, "X[,Y[,Z]], as in " + std::string(option) + " 16,16");
}

std::uint64_t parse_count(std::string_view option, std::string_view text, std::uint64_t least) {
  if (const auto count = parse_counts(text, ',', 1); count && count->front() >= least) return count->front();
  refuse_text(
      text, "an integer of at least " + std::to_string(least) + ", which " + std::string(option) + " takes");
}

}  // namespace yoke::cli
