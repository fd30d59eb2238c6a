#!/usr/bin/env bash
# Installs what building needs, builds build/cop and runs a first probe. It needs no GPU.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/debian-packages.sh

install_packages "${build_packages[@]}"
cmake -S . -B build -DBUILD_TESTING=OFF
cmake --build build --parallel "$(nproc)"

probe='ds_swizzle_b32 v10, v4 offset:swizzle(SWAP,1)'
printf '\n%s\n' "\$ build/cop patch --insn '$probe' --run"
build/cop patch --insn "$probe" --run
