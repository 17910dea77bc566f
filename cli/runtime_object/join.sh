#!/bin/sh
# Usage: join.sh ARCHIVE MAKE_GROUP OBJECT
# Joins the runtime, less what is for executables alone, into one object that is a COMDAT group of
# weak symbols. Each translated object carries it, so that any compiler driver can link that object,
# and the linker keeps only the first copy.
set -eu
archive=$1 make_group=$2 object=$3
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

nm --defined-only --extern-only --format=just-symbols "$archive" |
    grep -v -e '^__wrap_' -e '^omp2cuda_wrappers_' -e '^omp2cuda_checks_device$' >"$work/names"
sed 's/^/-u /' "$work/names" >"$work/wanted"
ld -r "@$work/wanted" "$archive" -o "$work/joined.o"
objcopy --strip-debug --weaken-symbols="$work/names" --add-section .group="$work/names" \
    "$work/joined.o"
"$make_group" "$work/joined.o" omp2cuda_place
# A group must precede its members, and ld writes it so.
ld -r "$work/joined.o" -o "$object"
