#!/bin/sh
# Usage: expect-loop-on.sh PATH PROGRAM
# Runs a build of Inputs/project, and checks its answer and that its loop took that path.
set -eu
output=$(OMP2CUDA_DEVICE=$1 OMP2CUDA_STATS=/dev/stdout "$2" | cat)
echo "$output"
echo "$output" | grep -q '^sum 1498500$'
echo "$output" | grep -q "\"$1\": [1-9]"
