// Runs a libFuzzer target without libFuzzer: on each file of a folder, then on a fixed series of mutations.

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size);

namespace {

using Input = std::vector<std::uint8_t>;

Input current_input;

void report_input(int signal) {
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::fputs("failing input, in hexadecimal: ", stderr));
  for (const std::uint8_t byte : current_input) static_cast<void>(std::fprintf(stderr, "%02x", byte));
  static_cast<void>(std::raise(signal));
}

std::vector<Input> read_seeds(const std::filesystem::path& folder) {
  std::vector<Input> seeds;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::ifstream file(entry.path(), std::ios::binary);
    seeds.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
  }
  std::sort(seeds.begin(), seeds.end());
  return seeds;
}

void mutate(Input& input, const Input& donor, std::mt19937& random) {
  const auto up_to = [&](std::size_t most) { return static_cast<std::ptrdiff_t>(random() % (most + 1)); };
  const auto at = input.begin() + up_to(input.size());
  switch (at == input.end() ? 0 : random() % 6) {
    case 0: {
      const auto from = donor.begin() + up_to(donor.size());
      input.insert(at, from, from + std::min(up_to(16), donor.end() - from));
      break;
    }
    case 1:
      input.erase(at, at + std::min(up_to(8), input.end() - at));
      break;
    case 2:
      input.erase(at, input.end());
      break;
    case 3:
      *at = static_cast<std::uint8_t>(*at ^ 1U << up_to(7));
      break;
    case 4:
      *at = static_cast<std::uint8_t>('0' + up_to(9));
      break;
    default:
      *at = static_cast<std::uint8_t>(random());
  }
}

void run_input(const Input& input) {
  current_input = Input(input);  // Exactly sized, so that a sanitizer sees a read past the end.
  LLVMFuzzerTestOneInput(current_input.data(), current_input.size());
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<Input> seeds = argc == 3 ? read_seeds(argv[1]) : std::vector<Input>();
  if (seeds.empty()) {
    static_cast<void>(std::fputs("usage: NAME_fuzz FOLDER_WITH_SEEDS MUTATIONS\n", stderr));
    return 2;
  }
  for (const int signal : {SIGABRT, SIGSEGV, SIGFPE}) static_cast<void>(std::signal(signal, report_input));

  for (const Input& seed : seeds) run_input(seed);
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run tries the same inputs.
  const unsigned long mutations = std::stoul(argv[2]);
  for (unsigned long run = 0; run < mutations; ++run) {
    Input input = seeds[run % seeds.size()];
    for (auto edits = 1 + random() % 3; edits > 0; --edits)
      mutate(input, seeds[random() % seeds.size()], random);
    run_input(input);
  }
  std::printf("%zu seeds and %lu mutations passed\n", seeds.size(), mutations);
}
