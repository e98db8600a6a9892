#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace yoke::gen {

std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// The non-empty pieces of `text`.
std::vector<std::string> split(std::string_view text, char separator);
std::string to_lower(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// Whether `text` fits `pattern`, in which `*` stands for any run of characters and `|` parts alternatives.
bool glob_match(std::string_view pattern, std::string_view text);
/// `text` as a C++ string literal.
std::string quote(std::string_view text);

/// Both throw Failure. write_file makes missing folders, and leaves a file that is already right untouched.
std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view text);

}  // namespace yoke::gen
