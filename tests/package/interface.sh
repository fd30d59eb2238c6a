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

# A new function, and a change inside an opaque handle, break nobody.
sed -i 's/cop_decode_length;/& cop_added;/' src/libcop.map
echo 'int cop_added(void); int cop_added(void) { return 1; }' >>src/base/version.c
sed -i 's/^struct cop_probe {/& int added;/' src/probe/probe.h
quietly grep 'int added' src/probe/probe.h
quietly tools/check-interface.sh

# Each of these breaks somebody, and the report must name them all.
sed -i '/cop_decode_length;/s/cop_decode_length;//' src/libcop.map
sed -i 's/^#include.*//; s/cop_version(void)/cop_version(int kind)/' src/base/version.c
sed -i 's/double timeout/float timeout/' include/cop/run.h
sed -i 's/COP_NO_MEMORY = 7/COP_NO_MEMORY = 8/' include/cop/status.h
! tools/check-interface.sh >"$work/report" 2>&1 || fail "the check let four breaks through"
for name in cop_decode_length "parameter 1 of type 'int' was added" timeout COP_NO_MEMORY; do
    expect "$(cat "$work/report")" "*$name*The interface has changed*"
done
