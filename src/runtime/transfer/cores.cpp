#include "runtime/transfer/cores.hpp"

#include <algorithm>
#include <fstream>
#include <locale>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

namespace yoke::detail::transfer {
namespace {

std::ifstream open_cgroup_file(const std::string& path) {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  return file;
}

// No quota is spelled "max" in version 2 and -1 in version 1.
std::optional<unsigned> quota_in(const std::string& folder) {
  long long quota = 0;
  long long period = 0;
  if (!(open_cgroup_file(folder + "/cpu.max") >> quota >> period)) {
    open_cgroup_file(folder + "/cpu.cfs_quota_us") >> quota;
    open_cgroup_file(folder + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<unsigned>(std::clamp(quota / period, 1LL, 1LL << 20));
}

unsigned affinity_cores() {
#ifdef __linux__
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) return static_cast<unsigned>(CPU_COUNT(&mask));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace

std::optional<unsigned> cgroup_cores(const std::string& membership, const std::string& mount) {
  std::optional<unsigned> tightest;
  std::ifstream file(membership);
  // Each line is "id:controllers:path"; version 2 names no controllers.
  for (std::string line; std::getline(file, line);) {
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    const std::string root = controllers.empty() ? mount : mount + "/cpu";
    for (std::string path = line.substr(second + 1);; path.resize(path.rfind('/'))) {
      if (const auto cores = quota_in(root + path)) tightest = std::min(*cores, tightest.value_or(*cores));
      if (path.find('/') == std::string::npos) break;
    }
  }
  return tightest;
}

unsigned usable_cores() {
  const unsigned cores = affinity_cores();
  return std::min(cores, cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup").value_or(cores));
}

}  // namespace yoke::detail::transfer
