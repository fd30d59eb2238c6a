#!/usr/bin/env bash
# Runs clang-format and clang-tidy on the given C files, or on all. It needs a build that is
# configured with the tests, by default in build/, or in $COP_BUILD.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${COP_BUILD:-build}
if ! grep -qs cop_tests "$build/compile_commands.json"; then
    echo "$0: configure first: cmake -S . -B $build -DBUILD_TESTING=ON" >&2
    exit 2
fi
if [ $# -eq 0 ]; then
    mapfile -t files < <(find src include tests tools docs -name '*.[ch]' | sort)
    set -- "${files[@]}"
fi
clang-format-22 --dry-run --Werror "$@"
printf '%s\n' "$@" | { grep '\.c$' || true; } |
    xargs -r -n 1 -P "$(nproc)" clang-tidy-22 --quiet -p "$build"
echo "$# files are formatted and tidy"
