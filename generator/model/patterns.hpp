#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/annotations.hpp"

namespace yoke::gen {

/// Annotations that apply by glob: an array of globs, or a table whose keys are globs.
class Patterns {
 public:
  explicit Patterns(Note note);

  /// The first entry that `name` fits; absent if none does.
  Note find(std::string_view name);
  /// Reports each alternative of a glob that nothing has fitted.
  void report_unmatched(Diagnostics& diagnostics) const;

 private:
  struct Pattern {
    std::string glob;
    Note note;
    bool matched = false;
  };
  std::vector<Pattern> patterns_;
};

}  // namespace yoke::gen
