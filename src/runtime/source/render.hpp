#pragma once

// The two forms in which a loaded source goes to a compiler.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/source/source.hpp"

namespace yoke::detail {

/// For a compiler that takes headers from memory. Each include names its header exactly.
struct SourceWithHeaders {
  std::string text;
  std::vector<std::string> header_names;
  std::vector<std::string> header_texts;
};

SourceWithHeaders render_with_headers(const Source& source);

/// For a compiler that takes one text.
class FlatSource {
 public:
  /// Throws `invalid_argument` past the limits on depth and size.
  explicit FlatSource(const Source& source);

  [[nodiscard]] const std::string& text() const noexcept { return text_; }

  /// The log of a compiler that ignores `#line`, with the user's own file names and lines.
  [[nodiscard]] std::string relocate(std::string_view log) const;

 private:
  class Writer;

  /// From `flat_line` on, the text is `name`'s, from `line` on.
  struct Origin {
    std::size_t flat_line;
    std::string name;
    std::size_t line;
  };

  std::string text_;
  std::vector<Origin> origins_;
};

}  // namespace yoke::detail
