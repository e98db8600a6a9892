#pragma once

// A benchmark here is a race: yoke and its rivals do the same work in turns, and their medians are compared.

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace benchmark {
class State;
}  // namespace benchmark

namespace yoke::bench {

struct Runner {
  std::string name;
  /// Does the work once, to its end on the device, and gives what one unit of it cost.
  std::function<double()> measure;
};

/// What yoke, the first runner, must reach against another.
struct Target {
  enum class Kind { speed_at_least, time_at_most, extra_at_most };
  Kind kind;
  double value;
  std::string rival;
};

inline Target faster(double factor, std::string rival) {
  return {Target::Kind::speed_at_least, factor, std::move(rival)};
}
inline Target time_at_most(double factor, std::string rival) {
  return {Target::Kind::time_at_most, factor, std::move(rival)};
}
inline Target extra_at_most(double cost, std::string rival) {
  return {Target::Kind::extra_at_most, cost, std::move(rival)};
}

/// After one round to warm up, runs one round for each iteration of `state`, starting each with another
/// runner. Each median becomes a counter, and the verdict on each target goes into the label.
void race(benchmark::State& state, const std::vector<Runner>& runners, const std::vector<Target>& targets);

/// Registers a benchmark of so many rounds. It is skipped aloud if `body` throws `unavailable`; any other
/// exception also makes the program fail.
bool add(const std::string& name, int rounds, const std::function<void(benchmark::State&)>& body);

/// Throws unless the work gave the right result.
void verify(bool right, const std::string& what);

/// A runner whose cost is the seconds of `work`, over the `units` that it does.
template <class Work>
Runner timed(std::string name, Work work, double units = 1) {
  return {std::move(name), [work, units] {
            const auto start = std::chrono::steady_clock::now();
            work();
            return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / units;
          }};
}

/// The text as one word for the shell.
std::string shell_word(const std::string& text);

/// What a shell command prints. Throws if it fails.
std::string output_of(const std::string& command);

/// The path of a file that is built beside this program.
std::string built_file(const std::string& name);

/// A runner that starts yoke_bench_child in this mode, and takes the seconds that it prints.
Runner in_new_process(std::string name, const std::string& mode);

}  // namespace yoke::bench
