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
    testsuite/check_paths.py testsuite/bench/*.py testsuite/libgomp/run.py testsuite/generator/generate.py ||
    status=1

# CMake knows the flags of what it builds. The rest are OpenMP programs that stand alone.
log=$build/clang-tidy.log
run-clang-tidy-19 -quiet -p "$build" >"$log" 2>&1 || status=1
files 'samples/*.c' 'testsuite/bench/*.c' 'testsuite/cases/*.c' 'testsuite/gpu/*.c' |
    xargs -0 -P "$(nproc)" -I FILE clang-tidy-19 --quiet FILE -- \
        -fopenmp -w -isystem translator/frontend/include >>"$log" 2>&1 || status=1
if grep -E ': error: ' "$log" | sort -u | grep .; then echo "The details are in $log"; fi
exit $status
