#!/bin/sh
# Usage: build-both.sh ARGUMENTS...
# Builds ./translated, and leaves the ordinary build's output in ./expected.
set -eu
gcc -O2 -fopenmp -foffload=disable "$@" -lm -o ordinary
./ordinary >expected
omp2cuda cc --strict -O2 "$@" -lm -o translated
