#!/usr/bin/env bash
# Runs a command on one driver, with kernel caches that start empty.
#   scripts/with-driver.sh fake|pocl|oclgrind|cuda|any COMMAND...
# YOKE_TEST_BIN is the folder with the test drivers (default: build/bin).
set -euo pipefail

driver=$1
shift
export YOKE_TEST_BIN=${YOKE_TEST_BIN:-$PWD/build/bin}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export YOKE_CACHE_DIR=$scratch/yoke POCL_CACHE_DIR=${POCL_CACHE_DIR:-$scratch/pocl}
support=$(cd "$(dirname "$0")/.." && pwd)/tests/support
export TSAN_OPTIONS=${TSAN_OPTIONS:-suppressions=$support/tsan.supp}
export LSAN_OPTIONS=${LSAN_OPTIONS:-suppressions=$support/lsan.supp:print_suppressions=0}
# The CUDA driver maps memory in the shadow gap, and the leak check can crash on a loaded library's thread-locals.
export ASAN_OPTIONS=${ASAN_OPTIONS:-protect_shadow_gap=0:intercept_tls_get_addr=0}

# Makes one OpenCL implementation the only one.
only_opencl() {
  mkdir "$scratch/vendors"
  echo "$1" >"$scratch/vendors/only.icd"
  unset OCL_ICD_FILENAMES
  export OCL_ICD_VENDORS=$scratch/vendors YOKE_DEVICE=opencl
}

case $driver in
  fake)
    export YOKE_CUDA_LIBRARY=$YOKE_TEST_BIN/libfake_cuda.so YOKE_DEVICE=cuda
    [[ -e $YOKE_CUDA_LIBRARY ]] || YOKE_CUDA_LIBRARY=$YOKE_TEST_BIN/libfake_cuda.dll
    ;;
  pocl) only_opencl "$(cat /etc/OpenCL/vendors/pocl.icd)" ;;
  oclgrind)
    only_opencl "$(find /usr/lib -name liboclgrind-rt-icd.so -print -quit)"
    ASAN_OPTIONS+=:new_delete_type_mismatch=0 # Oclgrind deletes an image as a buffer.
    ;;
  cuda)
    if [[ ! -e /dev/nvidiactl && ! -e /dev/dxg ]]; then
      echo "skipped: this machine has no NVIDIA GPU"
      exit 77
    fi
    export YOKE_DEVICE=cuda
    ;;
  any) ;;
  *)
    echo "with-driver.sh: no driver is named '$driver'" >&2
    exit 2
    ;;
esac
"$@"
