// What YOKE_CHECK=1 costs, on the device that YOKE_DEVICE selects. `launch`, in launches.cpp, has it off.

#include <string>
#include <vector>

#include "compare.hpp"

namespace yoke::bench {
namespace {

double measured(const std::string& words, const std::string& arguments) {
  return std::stod(output_of("YOKE_CHECK=" + words + " " +
                             shell_word(built_file("yoke_bench_checker_child")) + " " + arguments));
}

void race_checker(benchmark::State& state, const std::string& arguments, const std::vector<Target>& targets) {
  race(state,
       {{"checked", [=] { return measured("1", arguments); }},
        {"unchecked", [=] { return measured("0", arguments); }}},
       targets);
}

void race_long_kernels(benchmark::State& state) {
  const auto rounds = static_cast<unsigned>(measured("0", "rounds-for 100e-6"));
  race_checker(state, "seconds 5000 " + std::to_string(rounds), {time_at_most(2, "unchecked")});
}

[[maybe_unused]] const bool checker_added = [] {
  add("checker/kernels_of_100us", 7, race_long_kernels);
  add("checker/empty_kernels", 5, [](auto& state) { race_checker(state, "seconds 20000 0", {}); });
  // The pinned pages of one queue's watches are at most 32 MiB.
  return add("checker/bytes_grown_in_a_million_launches", 1, [](auto& state) {
    race_checker(state, "growth 1000000", {extra_at_most(32 << 20, "unchecked")});
  });
}();

}  // namespace
}  // namespace yoke::bench
