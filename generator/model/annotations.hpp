#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostics.hpp"

namespace yoke::gen {

struct AnnotationNode;

/// A value in the annotations, or the absence of one. A cheap handle, valid while its Annotations live.
/// Reading a value as the wrong type throws a Failure that names its file and line.
class Note {
 public:
  Note() = default;
  explicit Note(AnnotationNode* node) : node_(node) {}

  explicit operator bool() const { return node_ != nullptr; }
  bool is_table() const;
  bool is_array() const;
  bool is_string() const;
  bool is_integer() const;
  bool is_boolean() const;

  /// A table's member, which now counts as used. Absent if there is none, or if this is absent.
  Note operator[](std::string_view key) const;
  /// The same, but throws if it is absent.
  Note at(std::string_view key) const;
  /// A table's members or an array's elements, in the order written; none if this is absent. They count as
  /// used, so a caller that walks a table must itself report a key that matches nothing.
  std::vector<Note> items() const;

  /// Each gives `fallback` if this is absent.
  std::string string(std::string_view fallback = {}) const;
  std::int64_t integer(std::int64_t fallback = 0) const;
  bool boolean(bool fallback = false) const;
  /// An array of strings; a lone string counts as an array of one.
  std::vector<std::string> strings() const;

  /// Counts all below it as used.
  void ignore() const;
  /// Reports each key below it that nothing has looked up.
  void report_unused(Diagnostics& diagnostics) const;

  /// Its key in its table.
  const std::string& key() const;
  /// "api/cu/types.toml:12"
  std::string where() const;
  [[noreturn]] void fail(std::string_view message) const;

 private:
  AnnotationNode* node_ = nullptr;
};

/// All the TOML files of one library as one tree: tables merge, arrays of tables join (files in the order of
/// their names), and a value given twice fails.
class Annotations {
 public:
  Annotations();
  /// Adds every *.toml in `folder`.
  void add_folder(const std::string& folder);
  void add_text(std::string_view toml, const std::string& file_name);

  Note root() const { return Note(root_.get()); }
  Note operator[](std::string_view key) const { return root()[key]; }
  void report_unused(Diagnostics& diagnostics) const { root().report_unused(diagnostics); }

 private:
  std::shared_ptr<AnnotationNode> root_;
};

}  // namespace yoke::gen
