// The benchmarks that need no GPU. Run them from the repository's root.

#include <sys/resource.h>

#include <cstdlib>

#include <yoke/yoke.hpp>

#include "compare.hpp"
#include "peers.hpp"
#include "saxpy.hpp"

namespace yoke::bench {
namespace {

// The difference between two runs of different lengths leaves out the start and the end.
Runner counted(const std::string& name, const std::string& mode) {
  const auto instructions = [mode](int calls) {
    const std::string report = output_of("YOKE_CUDA_LIBRARY=" + shell_word(built_file("libnull_cuda.so")) +
                                         " valgrind --tool=callgrind --callgrind-out-file=/dev/null " +
                                         shell_word(built_file("yoke_bench_child")) + " " + mode + " " +
                                         std::to_string(calls) + " 2>&1");
    const std::string label = "Collected :";
    return std::stod(report.substr(report.find(label) + label.size()));
  };
  return {name, [instructions] { return (instructions(200'000) - instructions(100'000)) / 100'000; }};
}

void race_call(benchmark::State& state, const std::string& mode) {
  if (output_of("command -v valgrind || true").empty()) {
    throw Error(ErrorKind::unavailable, "valgrind is not installed");
  }
  race(state, {counted("yoke", mode), counted("pointer", "pointer-calls")}, {extra_at_most(12, "pointer")});
}

void race_null_launch(benchmark::State& state) {
  constexpr unsigned elements = 1024;
  constexpr int count = 100'000;
  setenv("YOKE_OPENCL_LIBRARY", built_file("libnull_opencl.so").c_str(), 1);
  const Queue queue(select_device("opencl"));
  unsetenv("YOKE_OPENCL_LIBRARY");
  const Kernel saxpy = compile(queue.device(), saxpy_opencl).kernel("saxpy");
  const Buffer<float> x = queue.alloc<float>(elements);
  const Buffer<float> y = queue.alloc<float>(elements);
  const auto ours = [&] {
    for (int i = 0; i < count; ++i) queue.launch(cover(elements), saxpy, 2.0F, x, y, elements);
    queue.sync();
  };
  const auto functor = launcher_of_opencl_hpp(elements);
  const auto boost = launcher_of_boost_compute(elements);
  race(state,
       {timed("yoke", ours, count),
        timed(
            "opencl.hpp", [&] { functor(count); }, count),
        timed(
            "Boost.Compute", [&] { boost(count); }, count)},
       {time_at_most(1, "opencl.hpp")});
}

void race_first_launch(benchmark::State& state) {
  race(state, {in_new_process("yoke", "cached-opencl"), in_new_process("source", "opencl-source")},
       {faster(5, "source")});
}

double processor_seconds_of_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

// In processor time, which other work on the machine disturbs least.
Runner compiling(const char* name, const std::string& file) {
  return {
      name, [file] {
        const double before = processor_seconds_of_children();
        output_of("${CXX:-g++} -std=c++20 -O2 -Iinclude -Igenerated/include -c -o /dev/null bench/saxpy/" +
                  file);
        return processor_seconds_of_children() - before;
      }};
}

void race_compile(benchmark::State& state) {
  race(state,
       {compiling("yoke", "yoke.cpp"), compiling("opencl.hpp", "opencl_hpp.cpp"),
        compiling("Boost.Compute", "boost_compute.cpp")},
       {time_at_most(0.45, "opencl.hpp")});
}

[[maybe_unused]] const bool cpu_added = [] {
  add("call_instructions/raw", 1, [](auto& state) { race_call(state, "raw-calls"); });
  add("call_instructions/typed", 1, [](auto& state) { race_call(state, "typed-calls"); });
  add("null_launch", 60, race_null_launch);
  add("first_launch", 6, race_first_launch);
  return add("compile_saxpy", 5, race_compile);
}();

}  // namespace
}  // namespace yoke::bench
