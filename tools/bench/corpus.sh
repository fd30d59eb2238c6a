#!/usr/bin/env bash
# Takes the benchmark's input from the gfx1030 code of ./library.
#   corpus.sh objects   writes its code objects to objects/
#   corpus.sh lines     also a million of its instructions: as text (lines.s), and as llvm-mc
#                       encodes that, in byte lists (bytes) and in words (words)
set -eu
target=gfx1030
if [ ! -d objects ]; then
    mkdir objects
    cop inspect library --target $target --brief --format json | jq '.members[].index' |
        xargs -I{} cop inspect library --member {} --extract -o objects/{}.co
fi
[ "$1" = lines ] && [ ! -e words ] || exit 0

# Every fifth instruction, so that the sample spans the library. Padding is left out.
llvm-objdump-22 -d --no-leading-addr objects/* | grep $'^\t[a-z]' | grep -v s_code_end |
    awk 'NR % 5 == 0 { sub(/^\t/, ""); sub(/ *\/\/.*/, ""); print } NR == 5000000 { exit }' >lines.s
if [ "$(wc -l <lines.s)" -ne 1000000 ]; then
    echo "$0: the library has fewer than five million instructions for $target" >&2
    exit 1
fi
llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=$target --show-encoding lines.s |
    sed -n 's/.*encoding: //p' >bytes
tr -d '[]' <bytes | sed 's/0x//g' |
    awk -F, '{ for (i = 1; i < NF; i += 4) printf "%s%s", $(i+3) $(i+2) $(i+1) $i, i + 4 < NF ? " " : "\n" }' >words
