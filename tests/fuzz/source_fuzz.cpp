// sources: src/core/error.cpp src/runtime/source/text.cpp src/runtime/source/directives.cpp
// sources: src/runtime/source/declarations.cpp src/runtime/source/options.cpp src/runtime/source/render.cpp

#include <algorithm>
#include <cstdint>

#include <yoke/error.hpp>

#include "check.hpp"
#include "runtime/source/declarations.hpp"
#include "runtime/source/options.hpp"
#include "runtime/source/render.hpp"
#include "runtime/source/text.hpp"

namespace {

// Each include leads back to the file, or nowhere: the fuzzer must not open the files that its inputs name.
yoke::detail::Source source_of(const std::string& text) {
  using yoke::detail::IncludeTarget;
  yoke::detail::SourceFile file{"fuzz", text, yoke::detail::scan_directives(text)};
  for (const yoke::detail::Directive& directive : file.directives.list) {
    const bool is_include = directive.kind == yoke::detail::Directive::Kind::include;
    const auto kind = directive.quoted ? IncludeTarget::Kind::file : IncludeTarget::Kind::missing;
    file.targets.push_back(is_include ? IncludeTarget{kind, 0, directive.name} : IncludeTarget{});
  }
  yoke::detail::Source source;
  source.files.push_back(std::move(file));
  return source;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace detail = yoke::detail;
  using yoke::fuzz::check;
  const std::string bytes(data, data + size);
  try {
    const std::string text = detail::decode_source_text(bytes, "fuzz");
    check(text.ends_with('\n') && text.find('\r') == std::string::npos, "lines end in a newline alone");
    check(detail::blank_comments(text).size() == text.size(), "blanking keeps offsets");
    for (const detail::KernelDeclaration& kernel : detail::scan_declarations(text).kernels) {
      check(detail::is_identifier(kernel.name), "a kernel's name is an identifier");
      for (const std::string& parameter : kernel.parameters) detail::parameter_name(parameter);
    }

    const detail::Source source = source_of(text);
    const std::string header = detail::render_with_headers(source).header_texts.at(0);
    check(std::count(header.begin(), header.end(), '\n') == 1 + std::count(text.begin(), text.end(), '\n'),
          "rewriting includes keeps each line in its place");
    static_cast<void>(detail::FlatSource(source).relocate(text));

    const std::string define =
        detail::define_directives(detail::sort_flags({.flags = {"-D" + bytes}}).defines);
    check(std::count(define.begin(), define.end(), '\n') == 1, "a define is one line");
  } catch (const yoke::Error& error) {
    check(error.kind() == yoke::ErrorKind::invalid_argument, "bad text is an invalid argument");
  }
  return 0;
}
