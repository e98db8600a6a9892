#!/usr/bin/env bash
# Builds the library for another platform, and runs the loader's and the bindings' tests on the fake driver there.
#   scripts/cross.sh windows   mingw-w64, run under Wine
#   scripts/cross.sh aarch64   run under qemu
set -euo pipefail
cd "$(dirname "$0")/.."

folder=build-${1:-}
loader_filter='-*ARealDriver*'
case ${1:-} in
  windows)
    toolchain=mingw-w64 suffix=.exe emulator=(wine)
    driver=Z:$PWD/$folder/bin/libfake_cuda.dll
    export WINEPREFIX=$PWD/$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml='
    ;;
  aarch64)
    toolchain=aarch64 suffix='' emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
    driver=$PWD/$folder/bin/libfake_cuda.so
    # A program under qemu cannot start another Arm program.
    export YOKE_TEST_CANNOT_EXEC=1
    echo "Leaving out ATraceShowsArraysAsFarAsTheirCountsSay, which cannot capture stderr in a mere fork."
    loader_filter+=':*ATraceShowsArrays*'
    ;;
  *)
    echo "usage: scripts/cross.sh windows|aarch64" >&2
    exit 2
    ;;
esac

cmake --preset ci -B "$folder" --toolchain "$PWD/cmake/toolchains/$toolchain.cmake" \
  -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache || true)" \
  -DYOKE_BUILD_{CLI,GENERATOR,BENCH,EXAMPLES}=OFF >/dev/null
ninja -C "$folder" -j "${YOKE_JOBS:-$(nproc)}" -k 0 --quiet \
  {core,loader,structs,bindings,cu,fake_cuda}_test abi_{cu,cl,nvrtc}

failed=()
run() {
  echo "== $1"
  "${emulator[@]}" "$folder/bin/$1$suffix" --gtest_brief=1 "${@:2}" || failed+=("$1")
}

echo "Leaving out the tests that need NVRTC or an OpenCL driver, which this platform lacks here."
run abi_cu
run abi_cl
run abi_nvrtc
run core_test
run structs_test
run loader_test --gtest_filter="$loader_filter"
export YOKE_CUDA_LIBRARY=$driver YOKE_OPENCL_LIBRARY=no-such-library
run fake_cuda_test
run bindings_test --gtest_filter='-OpenCl*:Nvrtc*'
run cu_test

if ((${#failed[@]} > 0)); then
  echo "Failed on $1: ${failed[*]}" >&2
  exit 1
fi
echo "All passed on $1."
