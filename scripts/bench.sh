#!/usr/bin/env bash
# Builds the benchmarks with optimisation and runs them. Arguments go to Google Benchmark:
#   ./dev bench --benchmark_filter=upload
# The results, and a plot if there is a GPU, are left in build-release/.
set -euo pipefail
cd "$(dirname "$0")/.."

./dev build --preset release yoke_bench_{cpu,opencl,gpu,checker,programs}
for part in cpu opencl gpu checker programs; do
  scripts/with-driver.sh any "build-release/bin/yoke_bench_$part" "--benchmark_out=build-release/$part.json" "$@"
done
# Nothing may be slower than the plain driver on a smaller machine either.
if [[ $# -eq 0 ]]; then
  for limit in "taskset -c 0-1" "taskset -c 0-3" "env YOKE_BENCH_NO_HUGE_PAGES=1"; do
    echo "With $limit, where only the target against the driver applies:"
    read -ra prefix <<<"$limit"
    scripts/with-driver.sh any "${prefix[@]}" build-release/bin/yoke_bench_programs \
      '--benchmark_filter=^(threads_.*/8|download_vector|read_file/disk)/'
  done
fi
if [[ -s build-release/gpu.json ]]; then
  python3 bench/plot.py build-release/gpu.json build-release/transfer-rates.svg
fi
python3 bench/frameworks.py
./dev build --preset release gpt2
scripts/with-driver.sh any python3 bench/gpt2.py build-release/bin/gpt2

if ! grep -q yoke_bench_algorithms build-release/build.ninja; then
  echo "skipped: the algorithms' benchmarks need nvcc"
  exit
fi
./dev build --preset release yoke_bench_algorithms
scripts/with-driver.sh any build-release/bin/yoke_bench_algorithms --benchmark_out=build-release/algorithms.json "$@"
python3 bench/algorithm_frameworks.py | tee build-release/frameworks.json
if [[ -s build-release/algorithms.json ]]; then
  python3 bench/algorithm_plot.py build-release/{algorithms.json,frameworks.json,algorithm-speeds.svg}
fi
