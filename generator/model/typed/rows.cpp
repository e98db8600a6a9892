#include "model/typed/rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace yoke::gen::typed {
namespace {

std::string identity_of(const Note& note) { return note.where() + note.key(); }

}  // namespace

int specificity(std::string_view pattern, std::string_view text) {
  constexpr int exact = 1000;
  int best = -1;
  for (const std::string& alternative : split(pattern, '|')) {
    if (!glob_match(alternative, text)) continue;
    const int wildcards = static_cast<int>(std::ranges::count(alternative, '*'));
    best = std::max(best, static_cast<int>(alternative.size()) - wildcards + (wildcards == 0 ? exact : 0));
  }
  return best;
}

Note Settings::operator[](std::string_view key) const {
  for (const Note& row : rows_) {
    if (const Note value = row[key]) return value;
  }
  return {};
}

Note Settings::parameter(std::string_view c_name) const {
  for (const Note& row : rows_) {
    for (const Note& entry : row["params"].items()) {
      if (!glob_match(entry.key(), c_name)) continue;
      matched_parameters_->insert(identity_of(entry));
      return entry;
    }
  }
  return {};
}

std::vector<Settings> Settings::forms() const {
  std::vector<Settings> all;
  for (const Note& form : (*this)["forms"].items()) {
    Settings& settings = all.emplace_back(*this);
    settings.rows_.insert(settings.rows_.begin(), form);
  }
  if (all.empty()) all.push_back(*this);
  return all;
}

Settings Rows::settings_of(const Function& function) {
  const auto score = [&](const Note& row) {
    return std::max(specificity(row.key(), function.c_name), specificity(row.key(), function.c_family));
  };
  std::vector<Note> matching;
  for (const Note& row : rows_) {
    if (score(row) < 0) continue;
    matching.push_back(row);
    matched_rows_.insert(row.key());
  }
  std::ranges::stable_sort(matching, [&](const Note& a, const Note& b) { return score(a) > score(b); });
  return {std::move(matching), matched_parameters_};
}

void Rows::report_unmatched(Diagnostics& diagnostics) const {
  for (const Note& row : rows_) {
    if (!matched_rows_.contains(row.key())) {
      diagnostics.error(row.where(), fmt::format("'{}' matches no function", row.key()));
      continue;
    }
    std::vector<Note> layers = row["forms"].items();
    layers.push_back(row);
    for (const Note& layer : layers) {
      for (const Note& entry : layer["params"].items()) {
        if (matched_parameters_.contains(identity_of(entry))) continue;
        diagnostics.error(entry.where(),
                          fmt::format("'{}' matches no parameter of {}", entry.key(), row.key()));
      }
    }
  }
}

}  // namespace yoke::gen::typed
