#include <algorithm>

#include "emit/emitters.hpp"
#include "support/text.hpp"

namespace yoke::gen {

void emit_validation(const Library& library, Output& output) {
  const auto has_rules = [](const Record& record) { return !record.rules.empty(); };
  if (std::none_of(library.records.begin(), library.records.end(), has_rules)) return;

  Text& text = output.source(library.name + "/validate.cpp");
  text.includes({"<algorithm>"});
  text.includes({public_header(library, "to_string"), public_header(library, "types")});
  text.includes({"\"core/faults.hpp\""});
  text.open_namespace("yoke::" + library.name);
  text.verbatim("using yoke::detail::exceeds;\nusing yoke::detail::product_overflows;");
  for (const Record& record : library.records) {
    if (!has_rules(record)) continue;
    text.line("\nvoid {}::validate() const {{", record.name);
    text.line("const {}& s = *this;", record.name);
    if (!record.unchecked_if.empty()) text.line("if ({}) return;", record.unchecked_if);
    text.verbatim("yoke::detail::Faults faults;");
    for (const Rule& rule : record.rules) {
      std::vector<std::string> arguments = {quote(rule.message)};
      arguments.insert(arguments.end(), rule.values.begin(), rule.values.end());
      text.line("if ({}) faults.add({});", rule.condition, join(arguments, ", "));
    }
    text.line("faults.check(\"{}::{}\");\n}}", library.name, record.name);
  }
  text.close_namespace("yoke::" + library.name);
}

}  // namespace yoke::gen
