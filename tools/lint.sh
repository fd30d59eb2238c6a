#!/usr/bin/env bash
# Runs clang-format and clang-tidy on the given C files. With none it takes all, and also checks the
# shell scripts and the Python. It needs a build that is configured with the tests, by default in
# build/, or in $COP_BUILD.
set -euo pipefail
cd "$(dirname "$0")/.."
export build=${COP_BUILD:-build}
export passed=${XDG_CACHE_HOME:-${HOME:-/var/tmp}/.cache}/cop/tidy
if ! grep -qs cop_tests "$build/compile_commands.json"; then
    echo "$0: configure first: cmake -S . -B $build -DBUILD_TESTING=ON" >&2
    exit 2
fi

# All that clang-tidy's verdict on a file depends on, but for where the checkout lies.
tidy_inputs() {
    local command
    command=$(jq -r --arg file "$PWD/$1" 'first(.[] | select(.file == $file)).command' \
        "$build/compile_commands.json")
    [ -n "$command" ] || return 1
    echo "$tidy_version $command" && cat .clang-tidy &&
        eval "${command% -o *} -M $1" | sed 's/^.*://; s/\\$//' | xargs cat
}

# A file that passed before with the same inputs passes again.
tidy() {
    local digest
    set -o pipefail
    digest=$(tidy_inputs "$1" | sed "s|$PWD||g" | sha256sum) || digest=
    [ -z "$digest" ] || [ ! -e "$passed/${digest%% *}" ] || return 0
    clang-tidy-22 --quiet -p "$build" "$1" || return 1
    [ -z "$digest" ] || touch "$passed/${digest%% *}"
}

lint_c() {
    tidy_version=$(clang-tidy-22 --version | grep version)
    export tidy_version
    export -f tidy tidy_inputs
    mkdir -p "$passed"
    clang-format-22 --dry-run --Werror "$@" || status=1
    printf '%s\n' "$@" | { grep '\.c$' || true; } |
        xargs -r -n 1 -P "$(nproc)" bash -c 'tidy "$1"' - || status=1
}

lint_scripts() {
    find .ci tools tests \( -name run -o -name '*.sh' -o -name '*.bash' \) -type f \
        -exec shellcheck --external-sources --severity=warning {} + || status=1
    ruff check --quiet || status=1
    ruff format --quiet --diff || status=1
    mypy --no-error-summary || status=1
}

status=0
if [ $# -eq 0 ]; then
    mapfile -t files < <(find src include tests tools docs -name '*.[ch]' -not -path '*/generated/*')
    set -- "${files[@]}"
    lint_scripts
fi
lint_c "$@"
[ $status -ne 0 ] || echo "$# files are formatted and tidy"
exit $status
