#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace yoke::cli {

/// Keeps its keys in the order in which they were added.
using Json = nlohmann::ordered_json;

/// Writes to stdout. Bytes that are not UTF-8 become U+FFFD, so the output is always valid JSON.
void print_json(const Json& value);

/// Three significant digits, in the unit that suits: "3.31 us", "1.40 s".
std::string format_seconds(double seconds);

/// "512 B", "48 KiB", "79.2 GiB".
std::string format_bytes(std::uint64_t bytes);

/// `text` with `margin` after each line break.
std::string indent(std::string_view text, std::string_view margin);

std::string lower_case(std::string_view text);

}  // namespace yoke::cli
