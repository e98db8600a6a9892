#pragma once

#include <string>
#include <string_view>

namespace yoke::detail {

// SHA-256 of FIPS 180-4, as 64 hexadecimal digits.
std::string sha256_hex(std::string_view bytes);

}  // namespace yoke::detail
