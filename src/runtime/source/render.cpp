#include "runtime/source/render.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include <yoke/error.hpp>

#include "core/text.hpp"

namespace yoke::detail {
namespace {

constexpr const char* defines_name = "<defines>";

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') literal += '\\';
    literal += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return literal + '"';
}

std::string line_directive(std::size_t line, std::string_view name) {
  return "#line " + std::to_string(line) + " " + string_literal(name) + "\n";
}

// The include may be in a branch that is not taken, so only the compiler can tell whether it is an error.
std::string error_directive(std::string_view problem) { return "#error " + string_literal(problem) + "\n"; }

std::string memory_header_name(std::size_t file) { return "yoke/include/" + std::to_string(file) + ".h"; }

std::string with_exact_includes(const SourceFile& file) {
  std::string text = line_directive(1, file.name);
  std::size_t copied = 0;
  for (std::size_t i = 0; i < file.targets.size(); ++i) {
    const Directive& directive = file.directives.list[i];
    const IncludeTarget& target = file.targets[i];
    if (target.kind == IncludeTarget::Kind::system) continue;
    text.append(file.text, copied, directive.begin - copied);
    text.append(std::max(directive.next_line - directive.line, std::size_t{1}) - 1, '\n');
    text += target.kind == IncludeTarget::Kind::file
                ? "#include \"" + memory_header_name(target.file) + "\"\n"
                : error_directive(target.problem);
    copied = directive.end;
  }
  return text.append(file.text, copied);
}

// Whether each file's guard is one that nothing else sets or clears. Any other is just a condition.
std::vector<bool> find_sure_guards(const Source& source) {
  std::map<std::string, std::size_t> changes;
  for (const std::string& macro : scan_directives(source.defines).changed_macros) ++changes[macro];
  for (const SourceFile& file : source.files) {
    for (const std::string& macro : file.directives.changed_macros) ++changes[macro];
  }
  const std::string flags = join(source.flags, " ");
  std::vector<bool> sure;
  for (const SourceFile& file : source.files) {
    const std::string& guard = file.directives.guard;
    sure.push_back(!guard.empty() && changes[guard] == 1 && flags.find(guard) == std::string::npos);
  }
  return sure;
}

}  // namespace

SourceWithHeaders render_with_headers(const Source& source) {
  SourceWithHeaders result;
  for (std::size_t file = 0; file < source.files.size(); ++file) {
    result.header_names.push_back(memory_header_name(file));
    result.header_texts.push_back(with_exact_includes(source.files[file]));
  }
  result.text = line_directive(1, defines_name) + source.defines + result.header_texts.front();
  return result;
}

// Puts each included file in its include's place. It cannot evaluate conditions, so it leaves a guarded file
// out only where the compiler is sure to have seen it.
class FlatSource::Writer {
 public:
  Writer(const Source& source, FlatSource& flat)
      : source_(source),
        flat_(flat),
        sure_guard_(find_sure_guards(source)),
        open_(source.files.size()),
        seen_(source.files.size()) {}

  void write_all() {
    mark(defines_name, 1);
    write(source_.defines);
    write_file(0);
  }

 private:
  void write(std::string_view text) {
    flat_.text_ += text;
    line_ += static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n'));
    if (flat_.text_.size() > max_source_total_bytes) {
      refuse("grows past the limit of " + std::to_string(max_source_total_bytes >> 20) + " MiB");
    }
  }

  void mark(const std::string& name, std::size_t line) {
    write(line_directive(line, name));
    flat_.origins_.push_back({line_, name, line});
  }

  [[noreturn]] void refuse(const std::string& problem) const {
    throw Error(ErrorKind::invalid_argument, source_.name() + ", with its includes in place, " + problem);
  }

  void write_file(std::size_t index) {
    const SourceFile& file = source_.files[index];
    if (++depth_ > max_include_depth)
      refuse("nests deeper than the limit of " + std::to_string(max_include_depth));
    open_[index] = true;
    const std::string once = "YOKE_ONCE_" + std::to_string(index);
    if (file.directives.has_pragma_once) write("#ifndef " + once + "\n");
    mark(file.name, 1);

    const std::string_view text = file.text;
    std::size_t copied = 0;
    for (std::size_t i = 0; i < file.targets.size(); ++i) {
      const Directive& directive = file.directives.list[i];
      write(text.substr(copied, directive.begin - copied));
      copied = directive.end;
      if (directive.kind == Directive::Kind::pragma_once) {
        write("#define " + once + "\n");
      } else if (file.targets[i].kind != IncludeTarget::Kind::system) {
        write_include(file.targets[i]);
      } else {
        write(text.substr(directive.begin, directive.end - directive.begin));
        follow_branch(directive.kind);
      }
      // Also after a branch, since one that is not taken hides the #line of an include inside it.
      mark(file.name, directive.next_line);
    }
    write(text.substr(copied));

    write(file.directives.has_pragma_once ? "\n#endif\n" : "\n");
    open_[index] = false;
    --depth_;
  }

  void write_include(const IncludeTarget& target) {
    if (target.kind == IncludeTarget::Kind::missing) return write(error_directive(target.problem));
    const SourceFile& file = source_.files[target.file];
    const bool sure_guard = sure_guard_[target.file];
    const bool conditional = !file.directives.guard.empty() && !sure_guard;
    if ((sure_guard || file.directives.has_pragma_once) && (open_[target.file] || seen_[target.file])) return;
    if (conditional && open_[target.file]) return;
    if (open_[target.file]) return write(error_directive(file.name + " includes itself, and has no guard"));
    seen_[target.file] = true;
    seen_in_branch_.back().push_back(target.file);
    if (conditional) follow_branch(Directive::Kind::open_branch);
    write_file(target.file);
    if (conditional) follow_branch(Directive::Kind::close_branch);
  }

  void follow_branch(Directive::Kind kind) {
    using enum Directive::Kind;
    if ((kind == next_branch || kind == close_branch) && seen_in_branch_.size() > 1) {
      for (const std::size_t file : seen_in_branch_.back()) seen_[file] = false;
      seen_in_branch_.pop_back();
    }
    if (kind == next_branch || kind == open_branch) seen_in_branch_.emplace_back();
  }

  const Source& source_;
  FlatSource& flat_;
  std::vector<bool> sure_guard_;
  std::vector<bool> open_;
  std::vector<bool> seen_;
  std::vector<std::vector<std::size_t>> seen_in_branch_{1};
  std::size_t line_ = 1;
  std::size_t depth_ = 0;
};

FlatSource::FlatSource(const Source& source) { Writer(source, *this).write_all(); }

std::string FlatSource::relocate(std::string_view log) const {
  std::vector<std::string> lines = split(log, "\n");
  for (std::string& line : lines) {
    // What Oclgrind and NVIDIA's OpenCL call the text that they were given.
    for (const std::string_view prefix : {"input.cl:", "<kernel>:"}) {
      if (!line.starts_with(prefix)) continue;
      std::size_t flat_line = 0;
      const char* end =
          std::from_chars(line.data() + prefix.size(), line.data() + line.size(), flat_line).ptr;
      const auto after = std::partition_point(origins_.begin(), origins_.end(), [&](const Origin& origin) {
        return origin.flat_line <= flat_line;
      });
      if (after == origins_.begin()) break;
      const Origin& origin = *(after - 1);
      line = origin.name + ":" + std::to_string(origin.line + (flat_line - origin.flat_line)) + end;
      break;
    }
  }
  return join(lines, "\n");
}

}  // namespace yoke::detail
