// What validate() checks.
#include <fmt/core.h>

#include <algorithm>

#include "model/builder.hpp"
#include "support/text.hpp"

namespace yoke::gen {
namespace {

Record& record_to_edit(Library& library, const std::string& c_name, Note note) {
  for (Record& record : library.records) {
    if (record.c_name == c_name && record.is_input) return record;
  }
  note.fail("'" + c_name + "' matches no input struct");
}

struct FieldPath {
  const Field* field = nullptr;
  std::string union_member;  // the start of the path, up to a union's member, if it passes through one
};

FieldPath follow(const Library& library, const Record& start, const std::string& path, Note note) {
  FieldPath result;
  std::vector<std::string> walked;
  const Record* record = &start;
  for (const std::string& step : split(path, '.')) {
    result.field = record != nullptr ? spec::find_named(record->fields, step) : nullptr;
    if (result.field == nullptr) note.fail("'" + path + "' matches no field of " + start.name);
    walked.push_back(step);
    if (record->is_union && result.union_member.empty()) result.union_member = join(walked, ".");
    record = library.find_record(result.field->type.c_name);
  }
  return result;
}

// Calls `action` for each struct that an entry names, with a function that puts each of its `each` in place
// of `$`.
template <class Action>
void for_each_use(Library& library, Note entry, const Action& action) {
  std::vector<std::string> sides = entry["each"].strings();
  if (sides.empty()) sides.emplace_back();
  for (const Note c_name : entry.at("structs").items()) {
    for (const std::string& side : sides) {
      action(record_to_edit(library, c_name.string(), c_name),
             [&](const std::string& text) { return replace_all(text, "$", side); });
    }
  }
}

// "a is {s.a}" becomes the message "a is {}" and the value "s.a".
Rule make_rule(std::string condition, std::string_view text) {
  Rule rule{std::move(condition), "", {}};
  for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    const std::size_t close = std::min(text.find('}', open), text.size() - 1);
    rule.message.append(text.substr(0, open)).append("{}");
    rule.values.emplace_back(text.substr(open + 1, close - open - 1));
    text.remove_prefix(close + 1);
  }
  rule.message += text;
  return rule;
}

// A setter of a selected field also sets the tag, unless that selects the field already.
void link_setter(Field& field, const std::string& tag, const std::string& value) {
  field.also_sets = field.also_sets.empty() ? fmt::format("{} = {};", tag, value)
                                            : fmt::format("if ({} != {}) {}", tag, value, field.also_sets);
}

void add_tag(Library& library, Note entry) {
  for_each_use(library, entry, [&](Record& record, const auto& expand) {
    const std::string tag = expand(entry.at("tag").string());
    const Enum* values = library.find_enum(follow(library, record, tag, entry).field->type.c_name);
    if (values == nullptr) entry.fail("'" + tag + "' is not an enum");
    for (const Note selection : entry.at("selects").items()) {
      const Enumerator* value = spec::find_named(values->values, selection.key());
      if (value == nullptr) selection.fail("'" + selection.key() + "' matches nothing in " + values->name);
      const std::string enumerator = values->name + "::" + value->name;
      const std::string path = expand(selection.string());
      const FieldPath selected = follow(library, record, path, selection);
      if (!selected.union_member.empty())
        record.selections.push_back({tag, value->value, selected.union_member});
      if (Field* direct = spec::find_named(record.fields, path)) link_setter(*direct, tag, enumerator);
      if (selected.field->type.is_handle() || selected.field->type.is_pointer()) {
        record.rules.push_back({fmt::format("s.{} == {} && !s.{}", tag, enumerator, path),
                                fmt::format("{} is null, but {} is {}", path, tag, value->name),
                                {}});
      }
    }
  });
}

}  // namespace

void add_rules(Library& library, Note structs) {
  for (const Note entry : structs["unless"].items())
    record_to_edit(library, entry.key(), entry).unchecked_if = entry.string();
  for (const Note entry : structs["tags"].items()) add_tag(library, entry);
  for (const Note entry : structs["rules"].items()) {
    for_each_use(library, entry, [&](Record& record, const auto& expand) {
      record.rules.push_back(make_rule(expand(entry.at("when").string()), expand(entry.at("say").string())));
    });
  }
}

}  // namespace yoke::gen
