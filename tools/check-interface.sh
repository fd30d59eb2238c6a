#!/usr/bin/env bash
# Compares libcop's binary interface with its baseline, using libabigail.
#   tools/check-interface.sh             fails if a program built on the baseline could break
#   tools/check-interface.sh --refresh   makes the present interface the baseline
set -euo pipefail
cd -P "$(dirname "$0")/.."
baseline=tests/library/libcop.abi
build="build-interface"

if [ "$*" != "" ] && [ "$*" != --refresh ]; then
    echo "usage: $0 [--refresh]" >&2
    exit 2
fi

# Only types that the public headers define belong to the interface. abidw knows a header by its
# base name, which src/probe/probe.h shares with one, so it sees the public ones under other names.
mkdir -p $build/public
for header in include/cop/*.h; do
    cp "$header" "$build/public/public_${header##*/}"
done
rename=-fdebug-prefix-map public=include/cop/=/cop/public_ # ccache makes the paths relative
cmake -S "$PWD" -B $build -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_COMPILER=gcc \
    -DCMAKE_C_FLAGS="'$rename=$PWD/$public' $rename=../$public" >/dev/null
cmake --build $build --target cop_shared --parallel "$(nproc)" >/dev/null
abidw --headers-dir $build/public --drop-private-types --exported-interfaces-only \
    --drop-undefined-syms --no-architecture --no-corpus-path --no-comp-dir-path --no-elf-needed \
    --no-show-locs --short-locs --type-id-style hash --out-file $build/libcop.abi $build/libcop.so

if [ "$*" = --refresh ]; then
    cp $build/libcop.abi $baseline
elif ! abidiff --no-added-syms $baseline $build/libcop.abi; then
    echo "The interface has changed. If old programs still work, as after a new last field in" \
        "an option struct, run: $0 --refresh" >&2
    exit 1
fi
echo "The interface is compatible with $baseline"
