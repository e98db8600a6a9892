#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::detail {

// What looks like a `__global__` or `KERNEL` function in text that has not been preprocessed. It is a hint,
// which saves a compile and supplies parameter names; only the compiler says what a kernel takes.
struct KernelDeclaration {
  std::vector<std::string> namespaces;
  std::string name;
  // Each parameter's text.
  std::vector<std::string> parameters;
  std::size_t offset = 0;
  bool is_template = false;
  bool in_macro = false;

  std::string qualified_name() const;
};

struct Declarations {
  std::vector<KernelDeclaration> kernels;
  // Each named namespace that the text opens, outermost name first.
  std::vector<std::vector<std::string>> namespaces;
};

Declarations scan_declarations(std::string_view text);

// The name that a parameter's text declares, or nothing.
std::string parameter_name(std::string_view parameter);

// Whether `word` stands in `text` as a whole identifier.
bool has_word(std::string_view text, std::string_view word);

}  // namespace yoke::detail
