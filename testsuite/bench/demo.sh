#!/bin/sh
# Usage: demo.sh BUILD
# Translates the gemm sample, runs it on the best device, and compares it with the ordinary build.
set -eu
[ $# -eq 1 ] || { echo "usage: demo.sh BUILD" >&2 && exit 1; }
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
# shellcheck source=testsuite/gpu/settings.sh
. "$root/testsuite/gpu/settings.sh"
cflags="-O3 -march=native"
arguments="1201 3"

# Runs a command with its output in NAME.out, and prints its seconds. Usage: timed NAME COMMAND...
timed() {
    name=$1 start=$(date +%s.%N)
    shift
    "$@" >"$name.out" 2>"$name.err" || { cat "$name.err" >&2 && exit 1; }
    echo "$start $(date +%s.%N)" | awk '{ printf "%.2f", $2 - $1 }'
}

rm -rf "$build/demo"
mkdir "$build/demo"
cd "$build/demo"
echo "Translating samples/gemm/gemm.c into $build/demo/translated and building it with $cflags"
# shellcheck disable=SC2086
"$build/bin/omp2cuda" translate -o translated "$root/samples/gemm/gemm.c" -- $cflags
make -s -j "$(nproc)" -C translated
# shellcheck disable=SC2086
gcc $cflags -fopenmp -foffload=disable "$root/samples/gemm/gemm.c" -o ordinary

echo "Running gemm $arguments"
# shellcheck disable=SC2086
before=$(timed ordinary ./ordinary $arguments)
# shellcheck disable=SC2086
after=$(timed translated env OMP2CUDA_STATS=stats.json translated/gemm $arguments)
diff ordinary.out translated.out || { echo "The outputs differ." >&2 && exit 1; }
echo "  ordinary OpenMP  $before s"
echo "  omp2cuda         $after s  (loops run: $(paths_taken stats.json))"
echo "Both print:"
sed 's/^/  /' ordinary.out
