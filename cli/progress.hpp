#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace yoke::cli {

/// A progress bar on stderr. It shows only on a terminal, and only once the work has taken half a second;
/// destruction erases it.
class Progress {
 public:
  Progress(std::string label, std::uint64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(std::uint64_t steps = 1);

 private:
  void draw(std::string line);

  std::string label_;
  std::uint64_t total_;
  std::uint64_t done_ = 0;
  bool on_terminal_;
  std::size_t drawn_columns_ = 0;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace yoke::cli
