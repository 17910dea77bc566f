#!/bin/sh
# Usage: run.sh BUILD FIRST_SEED LAST_SEED [REGIONS] [-- CFLAGS]
# Checks a generated program for each seed on every path, and keeps those that fail.
set -eu
here=$(dirname "$0")
build=$1 seeds=$(seq "$2" "$3") regions=20 status=0
shift 3
if [ "${1:---}" != -- ]; then
    regions=$1
    shift
fi
mkdir -p "$build/generated"
for seed in $seeds; do
    program=$build/generated/seed$seed.c
    "$here/generate.py" "$seed" --regions "$regions" >"$program"
    if "$here/../check_paths.py" --build "$build" "$program" "$@"; then
        rm "$program"
    else
        echo "Failed: $program"
        status=1
    fi
done
exit $status
