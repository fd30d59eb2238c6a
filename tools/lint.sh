#!/usr/bin/env bash
# Runs clang-format and clang-tidy on the given C files, or on all. It needs a configured build, by
# default in build/, or in $COP_BUILD.
set -euo pipefail
cd "$(dirname "$0")/.."
if [ $# -eq 0 ]; then
    mapfile -t files < <(find src include tests tools docs -name '*.[ch]' | sort)
    set -- "${files[@]}"
fi
clang-format-22 --dry-run --Werror "$@"
printf '%s\n' "$@" | { grep '\.c$' || true; } |
    xargs -r -n 4 -P "$(nproc)" clang-tidy-22 --quiet -p "${COP_BUILD:-build}"
echo "$# files are formatted and tidy"
