#!/usr/bin/env bash
# Runs pytest on the package and the command of a build: run.sh BUILD [PYTEST OPTION...]
set -euo pipefail
build=$(realpath "$1")
shift
cd "$(dirname "$0")/../.."
# The system's own Python is the one that has Debian's NumPy.
python=${COP_PYTHON:-/usr/bin/python3}
if ! "$python" -c 'import numpy, pytest' && [ -z "${CI-}" ]; then
    echo "skipped: $python lacks NumPy or pytest; COP_PYTHON names another"
    exit 77
fi
export PYTHONPATH=$build/python PATH=$build:$PATH COP_BUILD=$build PYTHONDONTWRITEBYTECODE=1
"$python" -m pytest --quiet -p no:cacheprovider "$@"
