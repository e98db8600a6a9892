#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::detail {

// A preprocessor directive that the source loader acts on.
struct Directive {
  enum class Kind { include, computed_include, pragma_once, open_branch, next_branch, close_branch };

  Kind kind;
  // Its whole logical line in the file's text, with the newline.
  std::size_t begin = 0;
  std::size_t end = 0;
  // The line on which it starts, and the one after it.
  std::size_t line = 0;
  std::size_t next_line = 0;
  // For an include: the name between its quotes or angle brackets.
  std::string name{};
  bool quoted = false;
};

struct Directives {
  std::vector<Directive> list;
  // X, if `#ifndef X`, `#define X` ... `#endif` encloses all of the file. Those are not in the list.
  std::string guard;
  // The macro of each `#define` and `#undef`.
  std::vector<std::string> changed_macros;
  bool has_pragma_once = false;
  // Whether the file may look at other files by means that the loader does not follow.
  bool reads_unknown_files = false;
};

// `text` comes from decode_source_text.
Directives scan_directives(std::string_view text);

}  // namespace yoke::detail
