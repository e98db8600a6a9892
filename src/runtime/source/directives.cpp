#include "runtime/source/directives.hpp"

#include <algorithm>
#include <optional>

#include "runtime/source/text.hpp"

namespace yoke::detail {
namespace {

struct DirectiveWords {
  std::string_view keyword;
  std::string_view rest;
};

DirectiveWords directive_words(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('#')) return {};
  line = trim(line.substr(1));
  const std::string_view keyword = leading_identifier(line);
  return {keyword, trim(line.substr(keyword.size()))};
}

std::optional<Directive> read_directive(const DirectiveWords& words) {
  using Kind = Directive::Kind;
  const auto [keyword, rest] = words;
  if (keyword == "if" || keyword == "ifdef" || keyword == "ifndef") return Directive{Kind::open_branch};
  if (keyword == "else" || keyword.starts_with("elif")) return Directive{Kind::next_branch};
  if (keyword == "endif") return Directive{Kind::close_branch};
  if (keyword == "pragma" && rest == "once") return Directive{Kind::pragma_once};
  if (keyword == "include_next") return Directive{Kind::computed_include};
  if (keyword != "include") return std::nullopt;

  const bool quoted = rest.starts_with('"');
  const std::size_t close = rest.find(quoted ? '"' : '>', 1);
  if ((!quoted && !rest.starts_with('<')) || close == std::string_view::npos) {
    return Directive{Kind::computed_include};
  }
  return Directive{.kind = Kind::include, .name = std::string(rest.substr(1, close - 1)), .quoted = quoted};
}

bool opens_guard(const DirectiveWords& first, const DirectiveWords& second) {
  if (second.keyword != "define") return false;
  const std::string macro(leading_identifier(second.rest));
  const std::string test = without_spaces(first.rest);
  return first.keyword == "ifndef"
             ? test == macro
             : first.keyword == "if" && (test == "!defined(" + macro + ")" || test == "!defined" + macro);
}

// Whether the branch that the first directive opens is closed by the last, and has no #else.
bool first_branch_spans_all(const std::vector<Directive>& list) {
  std::size_t depth = 0;
  for (const Directive& directive : list) {
    if (directive.kind == Directive::Kind::open_branch) ++depth;
    if (directive.kind == Directive::Kind::next_branch && depth == 1) return false;
    if (directive.kind == Directive::Kind::close_branch && --depth == 0) return &directive == &list.back();
  }
  return false;
}

}  // namespace

Directives scan_directives(std::string_view text) {
  const std::string blanked = blank_comments(text);
  const std::string_view code = blanked;
  Directives found;
  found.reads_unknown_files = code.find("__has_include") != std::string_view::npos;

  std::vector<DirectiveWords> first_lines;
  DirectiveWords last_line;
  std::size_t line_number = 1;
  for (std::size_t begin = 0, end = 0; begin < code.size(); begin = end) {
    end = std::min(code.find('\n', begin), code.size() - 1) + 1;
    const std::size_t line = line_number;
    line_number += static_cast<std::size_t>(std::count(text.data() + begin, text.data() + end, '\n'));
    const std::string_view content = trim(code.substr(begin, end - begin));
    if (content.empty()) continue;

    last_line = directive_words(content);
    if (first_lines.size() < 2) first_lines.push_back(last_line);
    if (last_line.keyword == "define" || last_line.keyword == "undef") {
      found.changed_macros.emplace_back(leading_identifier(last_line.rest));
    }
    std::optional<Directive> directive = read_directive(last_line);
    if (!directive) continue;
    directive->begin = begin;
    directive->end = end;
    directive->line = line;
    directive->next_line = line_number;
    found.has_pragma_once |= directive->kind == Directive::Kind::pragma_once;
    found.reads_unknown_files |= directive->kind == Directive::Kind::computed_include;
    found.list.push_back(std::move(*directive));
  }

  if (first_lines.size() == 2 && opens_guard(first_lines[0], first_lines[1]) &&
      last_line.keyword == "endif" && first_branch_spans_all(found.list)) {
    found.guard = found.changed_macros.front();
    found.list.pop_back();
    found.list.erase(found.list.begin());
  }
  return found;
}

}  // namespace yoke::detail
