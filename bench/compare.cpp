#include "compare.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <sstream>
#include <stdexcept>

#include <benchmark/benchmark.h>

#include <yoke/error.hpp>

namespace yoke::bench {
namespace {

double median_of(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

std::string verdict(const Target& target, double ours, double theirs) {
  std::ostringstream text;
  text.precision(4);
  bool met = false;
  switch (target.kind) {
    case Target::Kind::speed_at_least:
      met = theirs / ours >= target.value;
      text << theirs / ours << "x the speed of " << target.rival << ", target at least ";
      break;
    case Target::Kind::time_at_most:
      met = ours / theirs <= target.value;
      text << ours / theirs << "x the time of " << target.rival << ", target at most ";
      break;
    case Target::Kind::extra_at_most:
      met = ours - theirs <= target.value;
      text << ours - theirs << " more than " << target.rival << ", target at most ";
      break;
  }
  text << target.value << (met ? ": met" : ": MISSED");
  return text.str();
}

}  // namespace

void race(benchmark::State& state, const std::vector<Runner>& runners, const std::vector<Target>& targets) {
  for (const Runner& runner : runners) runner.measure();
  std::map<std::string, std::vector<double>> samples;
  for (std::size_t round = 0; state.KeepRunning(); ++round) {
    for (std::size_t turn = 0; turn < runners.size(); ++turn) {
      const Runner& runner = runners[(round + turn) % runners.size()];
      samples[runner.name].push_back(runner.measure());
    }
    state.SetIterationTime(samples[runners.front().name].back());
  }
  for (const auto& [name, costs] : samples) state.counters[name] = median_of(costs);
  std::string label;
  for (const Target& target : targets) {
    label += label.empty() ? "" : "; ";
    label += verdict(target, state.counters.at(runners.front().name), state.counters.at(target.rival));
  }
  state.SetLabel(label);
}

bool add(const std::string& name, int rounds, const std::function<void(benchmark::State&)>& body) {
  const auto guarded = [name, body](benchmark::State& state) {
    try {
      body(state);
    } catch (const std::exception& failure) {
      const auto* error = dynamic_cast<const Error*>(&failure);
      if (error == nullptr || error->kind() != ErrorKind::unavailable) {
        std::fprintf(stderr, "%s failed: %s\n", name.c_str(), failure.what());
        std::exit(1);
      }
      state.SkipWithError(("skipped: " + std::string(failure.what())).c_str());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), guarded)->Iterations(rounds)->UseManualTime();
  return true;
}

void verify(bool right, const std::string& what) {
  if (!right) throw std::runtime_error("wrong result: " + what);
}

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::string output_of(const std::string& command) {
  std::FILE* pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot start: " + command);
  std::string text;
  std::array<char, 4096> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), pipe)) {
    text.append(block.data(), count);
  }
  if (pclose(pipe) != 0) throw std::runtime_error(command + " failed: " + text);
  return text;
}

std::string built_file(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name).string();
}

Runner in_new_process(std::string name, const std::string& mode) {
  return {std::move(name), [command = shell_word(built_file("yoke_bench_child")) + " " + mode] {
            const std::string text = output_of(command);
            if (text.starts_with("unavailable")) throw Error(ErrorKind::unavailable, text);
            return std::stod(text);
          }};
}

}  // namespace yoke::bench
