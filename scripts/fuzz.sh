#!/usr/bin/env bash
# Fuzzes parsers with libFuzzer, AddressSanitizer and UBSan.
#
#   scripts/fuzz.sh [SECONDS [NAME...]]      default: 600 seconds for each tests/fuzz/NAME_fuzz.cpp
#
# A target names the files that it needs on "// sources:" lines, so that only those are built. It starts from
# tests/fuzz/seeds/NAME/. The corpus grows in build/fuzz/NAME/, where a failing input is also left.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-600}
names=("${@:2}")
if [[ ${#names[@]} -eq 0 ]]; then
  for target in tests/fuzz/*_fuzz.cpp; do names+=("$(basename "$target" _fuzz.cpp)"); done
fi
compiler=${FUZZ_CXX:-$(command -v clang++-16 || echo clang++)}

for name in "${names[@]}"; do
  target=tests/fuzz/${name}_fuzz.cpp
  out=build/fuzz/$name
  read -ra sources <<<"$(sed -n 's|^// sources:||p' "$target" | tr '\n' ' ')"
  mkdir -p "$out/corpus"
  # One translation unit reads the standard headers once.
  printf '#include "%s"\n' "${sources[@]}" "$target" >"$out/all.cpp"
  "$compiler" -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    -D_GLIBCXX_ASSERTIONS -I. -Iinclude -Igenerated/include -Isrc -Icli "$out/all.cpp" -o "$out/fuzz"
  "$out/fuzz" -max_total_time="$seconds" -timeout=10 -malloc_limit_mb=256 -print_final_stats=1 \
    -artifact_prefix="$out/" "$out/corpus" "tests/fuzz/seeds/$name"
done
