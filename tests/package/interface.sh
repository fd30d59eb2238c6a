#!/usr/bin/env bash
# libcop's interface is that of the baseline, and the check notices each kind of break.
set -euo pipefail
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
need_tools abidw abidiff gcc
if [ "$(getconf LONG_BIT)" -ne 64 ]; then
    echo "skipped: the baseline is that of 64-bit machines"
    exit 77
fi

run_page docs/library.md

# With the sed script $2 applied to the file $1, the check must fail and name $3.
expect_break() {
    cp "$1" "$work/original"
    sed -i "$2" "$1"
    ! tools/check-interface.sh >"$work/report" 2>&1 || fail "the check let '$2' through"
    expect "$(cat "$work/report")" "*$3*The interface has changed*"
    cp "$work/original" "$1"
}

expect_break src/libcop.map '/cop_decode_length;/d' cop_decode_length
expect_break src/base/version.c \
    's/^#include.*//; s/(void)/(int kind)/' "parameter 1 of type 'int' was added"
expect_break include/cop/run.h 's/double timeout/float timeout/' timeout
expect_break include/cop/status.h 's/COP_NO_MEMORY = 7/COP_NO_MEMORY = 8/' COP_NO_MEMORY

# A new function, and a change inside an opaque handle, break nobody.
sed -i 's/cop_decode_length;/& cop_added;/' src/libcop.map
echo 'int cop_added(void); int cop_added(void) { return 1; }' >>src/base/version.c
sed -i 's/^struct cop_probe {/& int added;/' src/probe/probe.h
quietly grep 'int added' src/probe/probe.h
quietly tools/check-interface.sh
