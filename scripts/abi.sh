#!/usr/bin/env bash
# Builds libyoke.so from each release and from this tree with one compiler, and fails if they are not compatible.
# A release's source comes from git's history, and its build is kept in build-abi/.
set -euo pipefail
cd "$(dirname "$0")/.."

releases=(
  1.0:b0a89192bcd5eff48da173421fffc2da56cd3d83
  1.1:cc906b6727d1382214c04be361cb553f124880e2
)

# build SOURCE FOLDER
build() {
  cmake -S "$1" -B "$2" -G Ninja --log-level=WARNING -DBUILD_SHARED_LIBS=ON -DYOKE_BUILD_CLI=OFF -DYOKE_INSTALL=OFF \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache || true)" >/dev/null
  ninja -C "$2" -j "${YOKE_JOBS:-$(nproc)}" --quiet yoke
}

# unpack COMMIT FOLDER
unpack() {
  if ! git cat-file -e "$1^{commit}" 2>/dev/null; then
    echo "A release, commit $1, is not in this clone. Fetch the history: git fetch --unshallow" >&2
    exit 1
  fi
  rm -rf "$2.part"
  mkdir -p "$2.part"
  git archive "$1" | tar -x -C "$2.part"
  mv "$2.part" "$2"
}

# load_binaries_of FOLDER: one program of that release's stores a binary with its own library, and loads it with
# this tree's.
load_binaries_of() {
  local program=build-abi/stored_binary driver step
  c++ -std=c++20 -I"$1/include" -I"$1/generated/include" tests/compatibility/stored_binary.cpp \
    -L"$1/build/bin" -lyoke -o "$program"
  for driver in pocl fake; do
    for step in "$1/build/bin store" "build-abi/current/bin load"; do
      LD_LIBRARY_PATH=$PWD/${step% *} scripts/with-driver.sh "$driver" "$program" "${step#* }" "build-abi/$driver.binary"
    done
  done
}

build . build-abi/current
./dev build --preset ci fake_cuda
export YOKE_TEST_BIN=$PWD/build-ci/bin
for release in "${releases[@]}"; do
  released=build-abi/${release#*:}
  [[ -d $released ]] || unpack "${release#*:}" "$released"
  build "$released" "$released/build"
  scripts/compare-abi.sh "$released/build/bin/libyoke.so.1" build-abi/current/bin/libyoke.so.1
  load_binaries_of "$released"
  echo "libyoke.so.1 is compatible with that of ${release%:*}, whose binaries load on PoCL and on the fake CUDA driver."
done
