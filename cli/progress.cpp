#include "progress.hpp"

#include <algorithm>

#include "os.hpp"

namespace yoke::cli {

Progress::Progress(std::string label, std::uint64_t total)
    : label_(std::move(label)),
      total_(std::max<std::uint64_t>(total, 1)),
      on_terminal_(os::is_terminal(stderr)),
      next_draw_(std::chrono::steady_clock::now() + std::chrono::milliseconds(500)) {}

Progress::~Progress() {
  if (drawn_columns_ != 0) draw({});
}

void Progress::advance(std::uint64_t steps) {
  done_ = std::min(done_ + steps, total_);
  if (!on_terminal_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);

  constexpr std::size_t width = 30;
  const auto percent =
      static_cast<std::size_t>(100 * static_cast<double>(done_) / static_cast<double>(total_));
  std::string bar(percent * width / 100, '#');
  bar.resize(width, '.');
  draw(label_ + " [" + bar + "] " + std::to_string(percent) + "%");
}

void Progress::draw(std::string line) {
  drawn_columns_ = std::max(drawn_columns_, line.size());
  line.resize(drawn_columns_, ' ');
  static_cast<void>(std::fprintf(stderr, "\r%s\r", line.c_str()));
}

}  // namespace yoke::cli
