#!/usr/bin/env bash
# The minimal preset: its size, what it needs, and a probe in a root that holds only that.
#   minimal.sh STANDIN_HIP STANDIN_HSA
set -euo pipefail
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
need_tools readelf ldd

count_targets() {
    build-minimal/cop targets | grep -c '^gfx'
}

configured=$(cmake --preset minimal)
quietly cmake --build --preset minimal
size=$(stat -c %s build-minimal/cop)
echo "the minimal cop has $size bytes"
((size <= 1280 * 1024)) || fail "$size bytes are more than 1.25 MiB"
expect "$(count_targets)" 33
# Beside libc, it needs only what configuring said that it would, and on Debian 12 nothing.
! grep -qs bookworm /etc/os-release || [[ $configured != *"will need"* ]] || fail "$configured"
expect "$(readelf -d build-minimal/cop | sed -n 's/.*(NEEDED).*\[\(lib.*\)\.so.*/\1/p' | sort)" \
    "$(sed -n '1i libc
        s/.*will need \(.*\)\.so .*/\1/p' <<<"$configured" | sort)"

# The packed tables come back whole.
expect "$(build-minimal/cop encode --target gfx1100 --insn 'v_add_f32 v10, v4, v5')" 06140b04
expect "$(build-minimal/cop explain v_xor_b32 --target gfx1250 --format json)" '*"modelled":true*'

# It can still open the GPU runtimes, or here their stand-ins.
for backend in hip hsa; do
    expect "$(STANDIN_GPUS=gfx1100 STANDIN_LOG=$work/calls COP_HIP_LIBRARY=$1 COP_HSA_LIBRARY=$2 \
        build-minimal/cop patch --insn 'v_mov_b32 v10, 7' --run --backend $backend --format json)" \
        "*\"backend\":\"$backend\"*[[7],[7],*"
done

# A compressed bundle's header (version 1, zstd, 64 bytes, a hash), then a frame of zstd 0.5 to 0.7.
for magic in 25 26 27; do
    printf "CCOB\1\0\1\0@\0\0\0hashhash\x$magic\xb5\x2f\xfd%32s" '' >old.hipfb
    expect "$(build-minimal/cop inspect old.hipfb 2>&1 || echo $?)" '*zstd cannot decompress*2'
done

# It reads a zstd bundle, and LLVM reads the one that it packs.
if command -v clang-offload-bundler-22 >/dev/null; then
    bundler=(clang-offload-bundler-22 --type=o --targets=hipv4-amdgcn-amd-amdhsa--gfx1100)
    quietly "${bundler[@]}" --targets=host-x86_64-unknown-linux-gnu --compress \
        --input=blobs/gfx1100.co --input=/dev/null --output=in.hipfb
    expect "$(build-minimal/cop inspect in.hipfb)" '*zstd*'
    quietly build-minimal/cop patch --in in.hipfb --insn 'v_mov_b32 v10, 7' -o out.hipfb
    quietly "${bundler[@]}" --unbundle --input=out.hipfb --output=out.co
    expect "$(build-minimal/cop run out.co --backend model --outs 1 --format hex)" '00000007*'
fi

mkdir "$work/root"
cp build-minimal/cop "$work/root"
ldd build-minimal/cop | grep -o '/[^ ]*' | xargs cp --parents --target-directory "$work/root"

run_page docs/install.md
expect "$(count_targets)" 2
expect_probe_runs build-minimal/cop
status=0
build-minimal/cop patch --target gfx900 --insn 's_nop 0' -o left-out.co 2>"$work/error" || status=$?
expect "$status $(cat "$work/error")" '2 *gfx900*'

enter=(env "PATH=$PATH:/usr/sbin" chroot "$work/root")
if [ "$(id -u)" -ne 0 ]; then
    enter=(unshare --map-root-user "${enter[@]}")
    if ! unshare --map-root-user true; then
        echo "skipped the chroot: it takes root or user namespaces"
        exit 77
    fi
fi
expect_probe_runs "${enter[@]}" /cop
expect "$("${enter[@]}" /cop patch --insn 'v_mov_b32 v10, 7' --run --format hex)" '00000007*'
quietly "${enter[@]}" /cop doctor --self-test
