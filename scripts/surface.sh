#!/usr/bin/env bash
# Keeps api/surface.txt, the list of all that users may depend on. Fails if a listed entry has changed or gone.
#   (no option)  also adds the new entries to the list
#   --check      changes nothing
#   --reset      starts the list afresh; only for names that were never released
# YOKE_GEN names a yoke-gen that is already built.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C

listing=api/surface.txt
mode=${1:-}
if [[ -n $mode && $mode != --check && $mode != --reset ]]; then
  echo "usage: scripts/surface.sh [--check | --reset]" >&2
  exit 2
fi

generator=${YOKE_GEN:-}
if [[ -z $generator ]]; then
  ./dev build yoke-gen
  generator=build/bin/yoke-gen
fi

# found KIND PATTERN PATH...: one entry for each match of a Perl pattern.
found() {
  grep -rhoP "$2" "${@:3}" | sed "s/^/$1 /"
}

current=$(mktemp)
trap 'rm -f "$current"' EXIT
{
  "$generator" surface include:generated/include
  find include generated/include -type f -not -path '*/detail/*' -printf 'header <%P>\n'
  found macro '^#\s*define \K\w+' include/yoke/version.hpp
  found kernel-macro '^#\s*define \K(?!YOKE_)\w+' include/yoke/kernel.h
  found environment '"\KYOKE_[A-Z_]*[A-Z](?=")' src generated/src cli
  found cli-option '["|,]\K(--[a-z][-a-z]*|-[A-Z])(?=[",])' cli/main.cpp
  found cli-command 'add_(sub)?command\(([\w*]+, )?"\K\w+' cli/main.cpp
  found cmake-option '^option\(\KYOKE_\w+' CMakeLists.txt
  grep -rhoP '^function\(\Kyoke_embed\w*' cmake | sed 's/^/cmake-function /' || true
} | sort -u >"$current"

if [[ $mode != --reset ]]; then
  gone=$(comm -23 "$listing" "$current")
  if [[ -n $gone ]]; then
    printf '%s\n' "$gone" | sed 's/^/changed or gone: /' >&2
    echo "A released name or signature never changes. Keep it, and add the new form beside it." >&2
    exit 1
  fi
fi

if [[ $mode != --check ]]; then
  cp "$current" "$listing"
elif ! cmp -s "$listing" "$current"; then
  echo "$(comm -13 "$listing" "$current" | wc -l) new entries are not guarded yet: run scripts/surface.sh." >&2
fi
