#include "runtime/opencl/nvidia_quirks.hpp"

#include <vector>

#include "runtime/source/text.hpp"

namespace yoke::detail::opencl {

std::string mend_empty_argument_lists(std::string_view ptx) {
  std::vector<std::string> lines = split(ptx, "\n");
  bool mended = false;
  for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
    if (!trim(lines[i]).starts_with("\"cl_kernel_arg_") || trim(lines[i + 1]) != "}") continue;
    lines[i] += ",\n\t\"\"";
    mended = true;
  }
  return mended ? join(lines, "\n") : std::string();
}

std::string without_routine_warnings(std::string_view log) {
  std::vector<std::string> lines = split(log, "\n");
  std::erase_if(lines, [](const std::string& line) {
    return line.find("is a kernel, so overriding noinline attribute") != std::string::npos;
  });
  return join(lines, "\n");
}

}  // namespace yoke::detail::opencl
