#!/usr/bin/env bash
# Builds cop and times it beside its peers. It needs llvm-22, lld-22 and libamd-comgr-dev.
#   tools/bench/run.sh [LIBRARY]
# LIBRARY is a host library with code objects, such as Debian's librocsparse.so.0, for cop inspect.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=${COP_BUILD:-$root/build}
library=${1:+$(realpath "$1")}
cmake -S "$root" -B "$build" >/dev/null
cmake --build "$build" --target cop_bench -j "$(nproc)" >/dev/null
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$root/tools/bench/peer.s" .
PATH=$build:$PATH "$build/tools/bench/cop_bench" ${library:+"$library"}
