#!/bin/sh
# Usage: verify-on.sh DEVICE
# Verifies ./translated, whose output must be ./expected and which must have used the device.
# Prints its messages and its exit status.
set -eu
status=0
OMP2CUDA_VERIFY=1 OMP2CUDA_DEVICE=$1 OMP2CUDA_STATS=stats.json ./translated 2>&1 >actual || status=$?
echo "status $status"
diff expected actual
grep -q "\"$1\": [1-9]" stats.json
