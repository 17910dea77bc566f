#!/bin/sh
# Usage: lint.sh BUILD
# Runs every linter on the project's files, and fails if any has a finding.
set -eu
build=$(realpath "$1")
cd "$(dirname "$0")/.."

tools=$build/lint-tools
if ! cmp -s scripts/lint-requirements.txt "$tools/requirements.txt"; then
    echo "Installing ruff and mypy into $tools" >&2
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet --disable-pip-version-check -r scripts/lint-requirements.txt
    cp scripts/lint-requirements.txt "$tools/requirements.txt"
fi

files() {
    git ls-files -z --cached --others --exclude-standard -- "$@"
}

status=0
files '*.c' '*.h' '*.cpp' '*.cu' '*.cuh' | xargs -0 clang-format-19 --dry-run -Werror || status=1
"$tools/bin/ruff" check --quiet --no-cache || status=1
"$tools/bin/ruff" format --quiet --no-cache --diff || status=1
"$tools/bin/mypy" --strict --cache-dir "$tools/mypy-cache" --no-error-summary \
    testsuite/check_paths.py testsuite/bench/*.py || status=1

run-clang-tidy-19 -quiet -p "$build" >"$build/clang-tidy.log" 2>&1 || {
    grep -Ev '^(\[ *[0-9]+/|[0-9]+ warnings? generated|$)' "$build/clang-tidy.log"
    status=1
}
exit $status
