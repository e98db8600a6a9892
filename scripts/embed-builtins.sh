#!/usr/bin/env bash
# Writes the built-in kernels into the two backends: as OpenCL C, and as PTX that drivers from CUDA 11.8 load.
# Run it after changing builtins.cl. With --check, it fails if the files are stale and writes nothing.
set -euo pipefail
cd "$(dirname "$0")/../src/runtime"

# The kernels read each byte once, so their loads are marked to leave the cache first (.cs).
ptx() {
  clang-16 -x cl -cl-std=CL1.2 -DYOKE_TO_PTX --target=nvptx64-nvidia-cuda -march=sm_50 \
    --cuda-path=/nonexistent -Xclang -target-feature -Xclang +ptx60 -O2 -fno-unroll-loops -S -o - transfer/builtins.cl |
    sed -E 's|//.*||; s/[[:space:]]+/ /g; s/^ | $//g; /^$/d; s/^ld\.global\./&cs./'
}

as_literal() {
  echo '// Generated from transfer/builtins.cl by scripts/embed-builtins.sh. Do not edit.'
  echo 'R"builtins('
  cat
  echo ')builtins"'
}

deliver() {
  if [[ $mode != --check ]]; then
    printf '%s\n' "$2" >"$1"
  elif [[ $(<"$1") != "$2" ]]; then
    echo "src/runtime/$1 is stale: run scripts/embed-builtins.sh" >&2
    exit 1
  fi
}

mode=${1:-}
for_cuda=$(ptx | as_literal)
for_opencl=$(as_literal <transfer/builtins.cl)
deliver cuda/builtins_ptx.inc "$for_cuda"
deliver opencl/builtins_source.inc "$for_opencl"
