#include "core/install_layouts.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/files.hpp"
#include "core/os.hpp"
#include "core/text.hpp"

namespace yoke::detail {
namespace {

#ifdef __aarch64__
constexpr const char* multiarch_name = "aarch64-linux-gnu";
constexpr const char* toolkit_target = "targets/sbsa-linux";
#else
constexpr const char* multiarch_name = "x86_64-linux-gnu";
constexpr const char* toolkit_target = "targets/x86_64-linux";
#endif

// Keeps the absolute folders that exist, each once.
std::vector<std::string> existing_folders(const std::vector<std::string>& folders) {
  std::vector<std::string> kept;
  for (const std::string& folder : folders) {
    std::error_code error;
    const std::filesystem::path path = to_path(folder);
    if (!path.is_absolute() || !std::filesystem::is_directory(path, error)) continue;
    if (std::find(kept.begin(), kept.end(), folder) == kept.end()) kept.push_back(folder);
  }
  return kept;
}

std::vector<std::string> path_list(const char* variable) {
  return split(os::environment(variable), os::is_windows ? ";" : ":");
}

std::string parent_folder(const std::string& path) { return to_utf8(to_path(path).parent_path()); }

void add_site_packages(std::vector<std::string>& folders, const std::string& python_prefix) {
  if (python_prefix.empty()) return;
  folders.push_back(python_prefix + "/Lib/site-packages");
  for (const std::string& python : entries_starting_with(python_prefix + "/lib", "python3")) {
    folders.push_back(python + "/site-packages");
    folders.push_back(python + "/dist-packages");
  }
}

std::vector<unsigned long> numbers_in(const std::string& text) {
  std::vector<unsigned long> numbers;
  for (std::size_t at = 0; (at = text.find_first_of("0123456789", at)) != std::string::npos;) {
    numbers.push_back(std::strtoul(text.c_str() + at, nullptr, 10));
    at = text.find_first_not_of("0123456789", at);
  }
  return numbers;
}

}  // namespace

std::vector<std::string> entries_starting_with(const std::string& folder, const std::string& prefix) {
  std::vector<std::string> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(to_path(folder), error), end; !error && entry != end;
       entry.increment(error)) {
    if (to_utf8(entry->path().filename()).starts_with(prefix)) entries.push_back(to_utf8(entry->path()));
  }
  std::sort(entries.begin(), entries.end(), [](const std::string& a, const std::string& b) {
    return std::pair(numbers_in(a), a) > std::pair(numbers_in(b), b);
  });
  return entries;
}

std::vector<std::string> chosen_prefixes() {
  std::vector<std::string> folders;
  for (const char* variable : {"CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX"}) {
    const std::string prefix = os::environment(variable);
    if (prefix.empty()) continue;
    folders.insert(folders.end(), {prefix, prefix + "/" + toolkit_target, prefix + "/Library"});
  }
  return existing_folders(folders);
}

std::vector<std::string> default_prefixes() {
  if (os::is_windows) {
    return existing_folders(
        entries_starting_with(os::environment("ProgramFiles") + "/NVIDIA GPU Computing Toolkit/CUDA", "v"));
  }
  std::vector<std::string> folders = entries_starting_with("/usr/local", "cuda-");
  folders.insert(folders.begin(), "/usr/local/cuda");
  folders.insert(folders.end(), {"/opt/cuda", "/usr/lib/cuda"});
  return existing_folders(folders);
}

std::vector<std::string> chosen_site_packages() {
  std::vector<std::string> folders = path_list("PYTHONPATH");
  add_site_packages(folders, os::environment("VIRTUAL_ENV"));
  add_site_packages(folders, os::environment("CONDA_PREFIX"));
  return existing_folders(folders);
}

std::vector<std::string> site_packages() {
  std::vector<std::string> folders = chosen_site_packages();
  std::vector<std::string> program_folders = path_list("PATH");
  program_folders.insert(program_folders.begin(), parent_folder(os::executable_path()));
  for (const std::string& folder : existing_folders(program_folders)) {
    add_site_packages(folders, os::is_windows ? folder : parent_folder(folder));
  }
  if (const std::string home = os::environment("HOME"); !home.empty()) {
    add_site_packages(folders, home + "/.local");
  }
  return existing_folders(folders);
}

std::vector<std::string> driver_folders() {
  if (os::is_windows) return {};
  return existing_folders({"/usr/local/nvidia/lib64", "/usr/local/nvidia/lib", "/usr/lib/wsl/lib",
                           "/.singularity.d/libs", "/run/opengl-driver/lib",
                           std::string("/usr/lib/") + multiarch_name, "/usr/lib64", "/usr/lib"});
}

}  // namespace yoke::detail
