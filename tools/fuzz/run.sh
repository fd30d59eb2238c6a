#!/usr/bin/env bash
# Builds the fuzz targets with clang-22, ASan and UBSan, and runs them.
#
#   run.sh SECONDS [TARGET...]   each for that long, going on from the inputs of earlier runs
#   run.sh --smoke [TARGET...]   each for a fixed number of runs, from the seeds and a fixed seed
#
# All files go to build-fuzz/, or to $COP_FUZZ_BUILD. An input that fails is kept in findings/
# there; to see it fail again, give it to tools/fuzz/fuzz_TARGET of that folder.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
build=${COP_FUZZ_BUILD:-$root/build-fuzz}

# A target's longest input, and the runs of its smoke test.
declare -A longest=([assembly]=1024 [expressions]=600 [words]=256 [rows]=512 [model]=400
    [records]=1024 [objects]=12000 [metadata]=2048 [bundles]=16000 [analysis]=600 [instructions]=48)
declare -A smoke_runs=([assembly]=5000 [expressions]=30000 [words]=30000 [rows]=30000 [model]=1000
    [records]=20000 [objects]=5000 [metadata]=3000 [bundles]=3000 [analysis]=3000 [instructions]=30000)

usage() {
    echo "usage: $0 SECONDS|--smoke [TARGET...]" >&2
    echo "targets: ${!longest[*]}" >&2
    exit 2
}

# Each line of seeds/TARGET.txt is a seed, with printf's escapes. It is written once after each of
# the further arguments.
text_seeds() {
    local target=$1 folder=$2 count=0 line start
    shift 2
    while IFS= read -r line; do
        for start in "$@"; do
            count=$((count + 1))
            printf '%b' "$start$line" >"$folder/$count"
        done
    done <"$here/seeds/$target.txt"
}

# Any bytes are a valid list of choices.
random_seeds() {
    local folder=$1 count size bytes
    RANDOM=1
    for ((count = 0; count < 200; count++)); do
        bytes=
        for ((size = 0; size < 20 + count; size++)); do
            printf -v bytes '%s\\x%02x' "$bytes" $((RANDOM % 256))
        done
        printf '%b' "$bytes" >"$folder/$count"
    done
}

# A small code object from the compiler: compile TARGET VERSION FILE.
compile() {
    clang-22 --target=amdgcn-amd-amdhsa -mcpu="$1" -mcode-object-version="$2" -nogpulib -O2 \
        -I "$root/include" -c "$here/seeds/kernels.cl" -o "$3.o"
    ld.lld-22 -shared -z max-page-size=256 "$3.o" -o "$3"
}

make_objects() {
    compile gfx90a 4 "$1/gfx90a"
    compile gfx1100 5 "$1/gfx1100"
    compile gfx12-generic 6 "$1/generic"
    cp "$root"/blobs/gfx{90a,1010,1250}.co "$1"
}

# The msgpack of each note, after the 20 bytes of its header.
make_metadata() {
    local object
    compile gfx90a 4 "$1/compiled"
    for object in "$1/compiled" "$root/blobs/gfx90a.co"; do
        llvm-objcopy-22 --dump-section .note=- "$object" /dev/null | tail -c +21 >"$1/${object##*/}.note"
    done
    rm "$1"/compiled{,.o}
}

make_bundles() {
    local ids=hipv4-amdgcn-amd-amdhsa--gfx90a,hipv4-amdgcn-amd-amdhsa--gfx1100
    compile gfx90a 4 "$1/a"
    compile gfx1100 5 "$1/b"
    local bundle=(clang-offload-bundler-22 -type=o -input=/dev/null -input="$1/a" -input="$1/b"
        -targets="host-x86_64-unknown-linux-gnu,$ids" -bundle-align=8)
    "${bundle[@]}" -output="$1/plain"
    "${bundle[@]}" -output="$1/compressed" -compress
    cat "$1/compressed" "$1/plain" >"$1/both"
    printf '.section .hip_fatbin,"a"\n.incbin "%s"\n.zero 64\n' "$1/compressed" |
        clang-22 -x assembler -c - -o "$1/host"
    rm "$1"/{a,b}{,.o}
}

# Puts each file after several choices of a patch; see file_properties.h.
file_seeds() {
    local target=$1 folder=$2 file choices count=0
    mkdir "$folder.files"
    case $target in
    objects) make_objects "$folder.files" ;;
    metadata) make_metadata "$folder.files" ;;
    bundles) make_bundles "$folder.files" ;;
    esac
    for file in "$folder.files"/*; do
        for choices in '\0\0\0\2\0\2\5' '\0\1\1\3\1\7\3' '\xf0\0\0\0\0\13\2' '\0\0\0\2\41\11\1' \
            '\7\0\0\0\0\0\0'; do
            count=$((count + 1))
            printf '%b' "$choices" | cat - "$file" >"$folder/$count"
        done
    done
}

make_seeds() {
    local target=$1 folder=$2
    case $target in
    assembly | words) text_seeds "$target" "$folder" '\x00' '\x0c' '\x14' '\x21' '\x2a' '\x3a' '\x3e' ;;
    objects | metadata | bundles) file_seeds "$target" "$folder" ;;
    model | analysis | instructions) random_seeds "$folder" ;;
    *) text_seeds "$target" "$folder" '' ;;
    esac
}

# The words of the seeds, and for assembly every mnemonic.
make_dictionary() {
    local target=$1
    {
        echo 0xffffffff
        [ ! -f "$here/seeds/$target.txt" ] ||
            sed 's/\\[nrt]/ /g' "$here/seeds/$target.txt" | grep -oE '[A-Za-z_.][A-Za-z_0-9]+'
        [ "$target" != assembly ] || grep -ohE '^[a-z][a-z0-9_]+' "$root"/src/isa/tables/opcodes/*
    } | sort -u | sed 's/.*/"&"/'
}

prepare() {
    local target=$1 work=$build/work/$1
    rm -rf "$work"
    mkdir -p "$work/seeds" "$build/findings"
    make_seeds "$target" "$work/seeds"
    make_dictionary "$target" >"$work/dictionary"
    # Given the folder, libFuzzer would take the seeds in the file system's order.
    find "$work/seeds" -type f | LC_ALL=C sort | paste -sd , | tr -d '\n' >"$work/seed-list"
}

fuzz() {
    local target=$1 work=$build/work/$1 started=$SECONDS corpus extent
    if [ "$duration" = --smoke ]; then
        # Mutating with compared values would bring in addresses, which differ in each run.
        corpus=$work/corpus extent=(-seed=1 -runs="${smoke_runs[$target]}" -reload=0 -use_cmp=0)
    else
        corpus=$build/corpus/$target extent=(-max_total_time="$duration")
    fi
    mkdir -p "$corpus"
    if ! "$build/tools/fuzz/fuzz_$target" "${extent[@]}" -max_len="${longest[$target]}" \
        -dict="$work/dictionary" -timeout=60 -print_final_stats=1 -seed_inputs="@$work/seed-list" \
        -artifact_prefix="$build/findings/$target-" "$corpus" >"$work/log" 2>&1; then
        grep -v '^#[0-9]' "$work/log" | tail -n 80 | cut -c 1-2000 >&2
        echo "$target: FAILED; the log is $work/log"
        return 1
    fi
    echo "$target: $(sed -n 's/^stat::number_of_executed_units: *//p' "$work/log") runs in" \
        "$((SECONDS - started)) s, no fault"
}

[[ ${1:-} =~ ^(--smoke|[1-9][0-9]*)$ ]] || usage
duration=$1
shift
[ $# -gt 0 ] || mapfile -t all < <(printf '%s\n' "${!longest[@]}" | sort)
targets=("$@" "${all[@]}")
for target in "${targets[@]}"; do
    [ -n "${longest[$target]:-}" ] || usage
done

flags="-O1 -g1 -fsanitize=fuzzer-no-link '-fsanitize-coverage-ignorelist=$here/unguided.txt'"
cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang-22 \
    -DCMAKE_BUILD_TYPE=Fuzz -DCMAKE_C_FLAGS_FUZZ="$flags" \
    -DCOP_SANITIZE=address,undefined -DCOP_FUZZ=ON -DBUILD_TESTING=OFF >/dev/null
cmake --build "$build" --target "${targets[@]/#/fuzz_}" -- --quiet

export UBSAN_OPTIONS=print_stacktrace=1
status=0 running=0
for target in "${targets[@]}"; do
    if ((running++ >= $(nproc))); then
        wait -n || status=1
    fi
    { prepare "$target"; fuzz "$target"; } &
done
for ((running = running < $(nproc) ? running : $(nproc); running > 0; running--)); do
    wait -n || status=1
done
exit $status
