#!/usr/bin/env bash
# pip installs the Python package from a git URL, and it works with the sources gone.
set -euo pipefail
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
need_tools git "$python"

commit_sources
quietly "$python" -m venv --system-site-packages "$work/venv"
# With the clone in the work folder, a compiler cache sees the usual relative paths.
TMPDIR=$work CCACHE_BASEDIR=$work quietly "$work/venv/bin/pip" install --no-index "git+file://$work/cop"
quietly "$python" -c 'import sys; sys.path += ["python"]
import build_backend; build_backend.build_sdist("..")'
expect "$(tar -tf "$work"/cop-*.tar.gz)" '*/PKG-INFO*/CMakeLists.txt*/python/cop/__init__.py*'
cd "$work"
rm -rf cop

expect_python_runs venv/bin/python
quietly venv/bin/pip uninstall --yes cop
expect "$(find venv -ipath '*site-packages/cop*')" ''
