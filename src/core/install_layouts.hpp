#pragma once

#include <string>
#include <vector>

// Where NVIDIA's user-space files may be installed. Each list is best first and holds only absolute folders
// that exist, so the working directory is never among them.
namespace yoke::detail {

/// Prefixes that the environment names: CUDA_PATH, CUDA_HOME, the active conda environment, and each one's
/// folders for this target. Their libraries are in lib64, lib or bin, and their headers in include.
std::vector<std::string> chosen_prefixes();

/// Prefixes of toolkits in their usual places.
std::vector<std::string> default_prefixes();

/// The site-packages folders that the environment names: the active virtual or conda one, and PYTHONPATH.
std::vector<std::string> chosen_site_packages();

/// Those, then the site-packages of the running program, of the Pythons on PATH, and of the user.
std::vector<std::string> site_packages();

/// Where containers and WSL mount the host's driver, then the system's own library folders.
std::vector<std::string> driver_folders();

/// The entries of `folder` whose names start with `prefix`, highest version first.
std::vector<std::string> entries_starting_with(const std::string& folder, const std::string& prefix);

}  // namespace yoke::detail
