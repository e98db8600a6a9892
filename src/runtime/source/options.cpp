#include "runtime/source/options.hpp"

#include <string_view>

#include <yoke/error.hpp>

#include "runtime/source/text.hpp"

namespace yoke::detail {
namespace {

[[noreturn]] void refuse_option(const char* what, const std::string& text, const char* problem) {
  const std::string shown = text.substr(0, text.find('\0'));  // A NUL would end what() early.
  throw Error(ErrorKind::invalid_argument, std::string(what) + " '" + shown + "' " + problem);
}

void require_one_line(const char* what, const std::string& text) {
  if (text.find_first_of(std::string_view("\n\r\0", 3)) != std::string::npos) {
    refuse_option(what, text, "holds a line break or a zero byte");
  }
}

bool is_macro_head(std::string_view head) {
  const std::string_view name = leading_identifier(head);
  const std::string_view parameters = head.substr(name.size());
  return is_identifier(name) &&
         (parameters.empty() || (parameters.front() == '(' && parameters.back() == ')'));
}

}  // namespace

CompileOptions sort_flags(const CompileOptions& options) {
  CompileOptions sorted{options.defines, options.include_dirs, {}, options.instantiate};
  const std::vector<std::string>& flags = options.flags;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    require_one_line("the flag", flags[i]);
    const std::string_view flag = trim(flags[i]);
    const auto take = [&](std::string_view prefix, std::vector<std::string>& list) {
      if (!flag.starts_with(prefix)) return false;
      const std::string_view value = trim(flag.substr(prefix.size()));
      if (value.empty() && i + 1 == flags.size()) refuse_option("the flag", flags[i], "needs a value");
      list.emplace_back(value.empty() ? flags[++i] : value);
      return true;
    };
    if (take("-D", sorted.defines) || take("--define-macro=", sorted.defines)) continue;
    if (take("-I", sorted.include_dirs) || take("--include-path=", sorted.include_dirs)) continue;
    if (!flag.empty()) sorted.flags.emplace_back(flag);
  }
  for (const std::string& folder : sorted.include_dirs) require_one_line("the include folder", folder);
  return sorted;
}

std::string define_directives(const std::vector<std::string>& defines) {
  std::string text;
  for (const std::string& define : defines) {
    require_one_line("the define", define);
    const std::size_t equals = define.find('=');
    const std::string_view head = trim(std::string_view(define).substr(0, equals));
    const std::string value = equals == std::string::npos ? "1" : define.substr(equals + 1);
    if (!is_macro_head(head)) refuse_option("the define", define, "is not NAME or NAME=value");

    const std::string line = "#define " + std::string(head) + " " + std::string(trim(value)) + "\n";
    if (blank_comments(line).back() != '\n') {
      refuse_option("the define", define, "ends in a backslash or an open comment");
    }
    text += line;
  }
  return text;
}

bool flag_reads_files(const std::string& flag) {
  for (const char* word : {"-include", "-imacros", "-isystem", "-iquote", "-use-pch", " -I"}) {
    if (flag.find(word) != std::string::npos) return true;
  }
  return flag.starts_with('@');
}

}  // namespace yoke::detail
