#!/usr/bin/env bash
# Remakes the code objects in blobs/ from blobs/probe.S, with LLVM 22.
#   tools/make-blobs.sh           writes them
#   tools/make-blobs.sh --check   fails unless it would write the same bytes
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

targets=$(sed -n 's/^TARGET("\([^"]*\)".*/\1/p' src/isa/targets.def)
for target in $targets; do
    clang-22 -E -P -undef -x assembler-with-cpp blobs/probe.S -o "$work/probe.s" \
        -DGFX="0x${target#gfx}" -DTARGET_ID="amdgcn-amd-amdhsa--$target"
    llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu="$target" -filetype=obj --fatal-warnings \
        "$work/probe.s" -o "$work/probe.o"
    ld.lld-22 -shared -T blobs/probe.ld "$work/probe.o" -o "$work/$target.co"
    if [ "${1-}" = --check ]; then
        cmp "$work/$target.co" "blobs/$target.co"
    else
        install -m 644 "$work/$target.co" blobs/
    fi
done
echo "$(wc -w <<<"$targets") blobs match blobs/probe.S"
