#!/usr/bin/env bash
# A library whose archive does not link, as Debian 13's libelf.a, is linked as a shared library.
set -euo pipefail
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
need_tools pkg-config ar

mkdir "$work/lib"
cp "$(cc -print-file-name=libelf.so)" "$work/lib"
echo 'void absent(void); void elf_version(void) { absent(); }' | cc -c -x c - -o "$work/broken.o"
ar rc "$work/lib/libelf.a" "$work/broken.o"
printf '%s\n' 'Name: libelf' 'Description: broken' 'Version: 0.192' "Libs: -L$work/lib -lelf" \
    >"$work/lib/libelf.pc"

expect "$(PKG_CONFIG_PATH=$work/lib cmake --preset minimal -G 'Unix Makefiles')" \
    '*cop will need libelf.so when it runs*'
expect "$(cat build-minimal/CMakeFiles/cop_cli.dir/link.txt)" '*libjansson.a*libelf.so*'
