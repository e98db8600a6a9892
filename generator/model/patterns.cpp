#include "model/patterns.hpp"

#include "support/text.hpp"

namespace yoke::gen {

Patterns::Patterns(Note note) {
  for (const Note item : note.items()) {
    for (std::string& glob : split(note.is_table() ? item.key() : item.string(), '|')) {
      patterns_.push_back({std::move(glob), item});
    }
  }
}

Note Patterns::find(std::string_view name) {
  for (Pattern& pattern : patterns_) {
    if (glob_match(pattern.glob, name)) {
      pattern.matched = true;
      return pattern.note;
    }
  }
  return {};
}

void Patterns::report_unmatched(Diagnostics& diagnostics) const {
  for (const Pattern& pattern : patterns_) {
    if (!pattern.matched) diagnostics.error(pattern.note.where(), "'" + pattern.glob + "' matches nothing");
  }
}

}  // namespace yoke::gen
