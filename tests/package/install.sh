#!/usr/bin/env bash
# Builds and installs cop as the manual says, makes its packages, and uses each with the sources gone.
set -euo pipefail
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
need_tools pkg-config c++ cpack dpkg dpkg-shlibdeps file "$python"

run_page docs/install.md
run_page docs/library.md

cp -R docs/examples build/cop_*.deb build/cop-*.tar.gz "$work"
mv "$HOME/.local" "$work/moved"
cd "$work"
rm -rf cop
unset PKG_CONFIG_PATH LD_LIBRARY_PATH

uses_prefix() {
    local prefix=$1 file flags
    expect_probe_runs "$prefix/bin/cop"
    for file in man/man1/cop.1 bash-completion/completions/cop doc/cop/copyright doc/cop/install.md; do
        [ -s "$prefix/share/$file" ] || fail "$prefix lacks share/$file"
    done

    while read -r file; do
        [ -e "$prefix/share/doc/cop/$file" ] || fail "the installed manual has a dead link to $file"
    done < <(grep -ohP '\]\(\K[^)#:]+(?=[)#])' "$prefix"/share/doc/cop/*.md)
    expect_python_runs env PYTHONPATH="$prefix/lib/python3/dist-packages" "$python"

    rm -rf built
    quietly cmake -S examples -B built -DCMAKE_PREFIX_PATH="$prefix"
    quietly cmake --build built
    expect "$(built/run_probe)" '*v11: 42'

    read -ra flags < <(PKG_CONFIG_PATH=$(dirname "$prefix"/lib*/pkgconfig/cop.pc) \
        pkg-config --static --cflags --libs cop)
    quietly cc examples/run_probe.c "${flags[@]/#-lcop/-l:libcop.a}" -o static_probe
    expect "$(./static_probe)" '*v11: 42'
}

uses_prefix "$work/moved"

mkdir tarball
tar -xf cop-*.tar.gz -C tarball --strip-components 1
uses_prefix "$work/tarball"

dpkg-deb --extract cop_*.deb deb
uses_prefix "$work/deb/usr"
expect "$(dpkg-deb --info cop_*.deb triggers)" 'activate-noawait ldconfig'
depends=$(dpkg-deb --field cop_*.deb Depends)
for package in libc6 libelf1 libjansson4 libmsgpack; do
    expect "$depends" "*$package*"
done
[[ $depends != *hip* && $depends != *hsa* ]] || fail "ROCm must only be suggested: $depends"
expect "$(dpkg-deb --field cop_*.deb Suggests)" '*libamdhip64*libhsa-runtime64*python3-numpy*'

# A C++ program links the installed static library through CMake.
mkdir cxx
cat >cxx/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES CXX)
find_package(cop 1.0 REQUIRED)
add_executable(user user.cpp)
target_link_libraries(user PRIVATE cop::static)
END
printf '%s\n' '#include <cop/cop.h>' '#include <iostream>' \
    'int main() { cop_patcher_free(cop_patcher_new()); std::cout << "cop " << cop_version(); }' \
    >cxx/user.cpp
quietly cmake -S cxx -B cxx/build -DCMAKE_PREFIX_PATH="$work/tarball"
quietly cmake --build cxx/build
expect "$(cxx/build/user)" "$(tarball/bin/cop --version)"
