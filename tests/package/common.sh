# What the package tests share. Sourcing it enters a copy of the sources, outside the checkout.
# shellcheck shell=bash disable=SC2164,SC2034
test_name=tests/package/$(basename "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/cop" "$work/home"
cd "$(dirname "$0")/../.."
cp -R CMakeLists.txt CMakePresets.json LICENSE README.md blobs docs include pyproject.toml python \
    src tests tools "$work/cop"
cd "$work/cop"

CMAKE_BUILD_PARALLEL_LEVEL=$(nproc)
export CMAKE_BUILD_PARALLEL_LEVEL HOME=$work/home LC_ALL=C CCACHE_BASEDIR=$work/cop
unset COP_BACKEND PYTHONPATH
python=${COP_PYTHON:-/usr/bin/python3}

fail() {
    printf '%s: %s\n' "$test_name" "$*" >&2
    exit 1
}

# Skips the test without the tools, or with CI set fails it.
need_tools() {
    local tool
    for tool; do
        command -v "$tool" >/dev/null && continue
        [ -z "${CI-}" ] || fail "CI must have $tool"
        echo "skipped: $tool is not installed"
        exit 77
    done
}

# Runs a command, and shows its output only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 || fail "$* failed: $(tail -n 40 "$work/log")"
}

# The text $1 must match the pattern $2, in which only * is special.
expect() {
    local pattern=${2//\\/\\\\}
    pattern=${pattern//\[/\\[}
    # shellcheck disable=SC2053
    [[ $1 == ${pattern//\?/\\?} ]] || fail "expected:"$'\n'"$2"$'\n'"but got:"$'\n'"$1"
}

# cop's main job, done by the command "$@": swapping neighbours gives lane 0 the value of lane 1.
expect_probe_runs() {
    expect "$("$@" patch --target gfx1100 --insn 'ds_swizzle_b32 v10, v4 offset:swizzle(SWAP,1)' \
        --run --backend model --format hex)" $'a0000001\na0000000\n*'
}

# The same job, done by the Python that "$@" starts.
expect_python_runs() {
    expect "$("$@" -c 'import cop
print(cop.run("ds_swizzle_b32 v10, v4 offset:swizzle(SWAP,1)", [5, 6], backend="model").out.tolist())')" \
        '[[6], [5]]'
}

# Makes the copy a git repository, with the branch main.
commit_sources() {
    unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
    quietly git init --initial-branch main
    quietly git add .
    quietly git -c user.name=test -c user.email=test@example.org commit --message cop
}

# Runs the page's blocks that are marked as run by this test, in this shell. Each command must
# succeed and print the lines below it, where "..." stands for any.
run_page() {
    local line command='' shown='' lines
    mapfile -t lines < <(awk -v mark="<!-- run by: $test_name -->" '
        $0 == mark { getline; inside = 1; next } /^```/ { inside = 0 } inside' "$1")
    [ ${#lines[@]} -gt 0 ] || fail "$1 has no block for this test"
    for line in "${lines[@]}" '$ '; do
        if [[ $command == *\\ ]]; then
            command+=$'\n'$line
        elif [[ $line == '$ '* ]]; then
            quietly eval "$command"
            expect "$(cat "$work/log")" "${shown%$'\n'}"
            command=${line#'$ '} shown=
        elif [ "$line" = ... ]; then
            shown="${shown%$'\n'}*"
        else
            shown+=$line$'\n'
        fi
    done
}
