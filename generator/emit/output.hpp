#pragma once

#include <fmt/core.h>

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace yoke::gen {

/// The text of one generated file. C++ needs no indentation or wrapping: clang-format follows.
class Text {
 public:
  /// Adds a line, formatted by fmt, so a literal brace is doubled.
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    verbatim(fmt::format(format, std::forward<Args>(args)...));
  }
  /// Adds a line as it is.
  void verbatim(std::string_view text);
  void blank() { verbatim(""); }
  /// Adds a block of #include lines; each name comes with its <> or "".
  void includes(const std::vector<std::string>& names);
  void open_namespace(std::string_view name);
  void close_namespace(std::string_view name);

  const std::string& str() const { return text_; }

 private:
  std::string text_;
};

/// All the files of one run, by their paths under generated/.
class Output {
 public:
  /// Starts include/yoke/<path>, with the do-not-edit line and `#pragma once`.
  Text& header(const std::string& path);
  /// Starts src/<path>, with the do-not-edit line.
  Text& source(const std::string& path);
  /// Starts an empty file. All three throw Failure if the path is taken.
  Text& file(const std::string& path);

  const std::map<std::string, Text>& files() const { return files_; }
  /// Writes the files that changed under `folder`, and removes all others there.
  void write(const std::string& folder) const;

 private:
  std::map<std::string, Text> files_;
};

}  // namespace yoke::gen
