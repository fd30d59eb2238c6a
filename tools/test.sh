#!/usr/bin/env bash
# Installs what the tests need, builds everything in build/ and runs them. Arguments go to cmake.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/debian-packages.sh

install_packages "${build_packages[@]}" "${test_packages[@]}"
install_packages "${llvm_packages[@]}" ||
    echo "LLVM 22 cannot be installed, so the tests that compare cop with it will skip." >&2
cmake -S . -B build -DBUILD_TESTING=ON "$@"
cmake --build build --parallel "$(nproc)"

# ctest would hide Criterion's count of tests, and its reasons for skipping any.
build/tests/cop_tests
ctest --test-dir build --exclude-regex '^cop_tests$' --parallel "$(nproc)" --output-on-failure
