#!/usr/bin/env bash
# Builds cop and times it beside its peers: every job of jobs.def, or those that are named.
#   tools/bench/run.sh [JOB...]
# It needs llvm-22, lld-22, libamd-comgr-dev, libmpfr-dev, python3-numpy and jq. The compiled code
# comes from Debian's librocsparse0, or from the library that $COP_BENCH_LIBRARY names. The build is in build/,
# or in $COP_BUILD. Inputs are made in a temporary folder, or kept in $COP_BENCH_FOLDER.
set -euo pipefail
BENCH=$(cd "$(dirname "$0")" && pwd)
build=$(realpath "${COP_BUILD:-$BENCH/../../build}")
library=$(realpath -m "${COP_BENCH_LIBRARY:-/usr/lib/$(cc -dumpmachine)/librocsparse.so.0}")
cmake -S "$BENCH/../.." -B "$build" >/dev/null
cmake --build "$build" --target cop_bench -j "$(nproc)" >/dev/null

work=${COP_BENCH_FOLDER-}
if [ -z "$work" ]; then
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
fi
mkdir -p "$work"
cd "$work"
cp "$BENCH/peer.s" .
ln -sf "$library" library
export BENCH PATH=$build:$PATH PYTHONPATH=$build/python
"$build/tools/bench/cop_bench" "$@"
