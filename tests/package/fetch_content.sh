#!/usr/bin/env bash
# Another project takes cop from a git URL, with CMake's FetchContent.
set -euo pipefail
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
need_tools git

commit_sources

mkdir "$work/user"
cp docs/examples/run_probe.c "$work/user"
cd "$work/user"
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES C)
include(CTest)
include(FetchContent)
FetchContent_Declare(cop GIT_REPOSITORY file://$work/cop GIT_TAG main)
FetchContent_MakeAvailable(cop)
foreach(kind cop static)
    add_executable(with_\${kind} run_probe.c)
    target_link_libraries(with_\${kind} PRIVATE cop::\${kind})
endforeach()
END
quietly cmake -S . -B build
quietly cmake --build build

expect "$(build/with_cop)" '*v11: 42'
expect "$(build/with_static)" '*v11: 42'
expect_probe_runs build/_deps/cop-build/cop

# The other project's tests, build type and installation stay its own.
expect "$(ctest --test-dir build --show-only)" '*Total Tests: 0'
quietly grep -x CMAKE_BUILD_TYPE:STRING= build/CMakeCache.txt
quietly cmake --install build --prefix installed
[ ! -e installed ] || fail "cop installed itself with the other project"
