#include "runtime/opencl/icd_files.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/os.hpp"

namespace yoke::detail::opencl {

std::vector<std::string> broken_icd_files(std::size_t platform_count) {
  // There the drivers are in the registry; and another library than the loader reads no such files.
  if (os::is_windows || !os::environment("YOKE_OPENCL_LIBRARY").empty()) return {};

  const std::string chosen = os::environment("OCL_ICD_VENDORS");
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(chosen.empty() ? "/etc/OpenCL/vendors" : chosen, error), end;
       !error && entry != end; entry.increment(error)) {
    if (entry->path().extension() == ".icd") files.push_back(entry->path());
  }
  if (files.size() <= platform_count) return {};
  std::sort(files.begin(), files.end());

  std::vector<std::string> problems;
  for (const std::filesystem::path& file : files) {
    std::string library;
    std::getline(std::ifstream(file), library);
    library.erase(library.find_last_not_of(" \t\r") + 1);
    std::string why = "the name is empty";
    // A driver that loads is left loaded, as the loader leaves it: few survive being unloaded.
    if (!library.empty() && os::open_library(library, why) != nullptr) continue;
    problems.push_back(file.string() + " names the OpenCL driver \"" + library + "\", which does not load (" +
                       why + "); reinstall that driver or remove the file");
  }
  return problems;
}

}  // namespace yoke::detail::opencl
