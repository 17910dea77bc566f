#!/bin/sh
# Usage: bench.sh [SAMPLE]...
# Times the samples against the ordinary build and the omp target ports. See docs/performance.md.
set -u
mkdir -p "${LOGS:=logs}" && LOGS=$(cd "$LOGS" && pwd) || exit
cd "$(dirname "$0")" || exit
# shellcheck source=testsuite/gpu/common.sh
. ./common.sh
log=$LOGS/bench.log size=${SIZE:-benchmark}
: >"$log"

# Usage: run_peer COMPILER PROGRAM ARGUMENT...
run_peer() {
    folder=$BUNDLE/peers/$1 port=$2
    shift 2
    within "${RUN_LIMIT:-15}" env LD_LIBRARY_PATH="$folder/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
        OMP_TARGET_OFFLOAD=mandatory "$folder/$port" "$@"
}

# Usage: run_sample BUILD NAME ARGUMENT...
run_sample() {
    kind=$1 sample=$2
    shift 2
    case $kind in
    clang | gcc) run_peer "$kind" "$sample" "$@" ;;
    ordinary) within "${RUN_LIMIT:-15}" "programs/$sample/ordinary" "$@" ;;
    *) within "${RUN_LIMIT:-15}" env OMP2CUDA_DEVICE="$kind" "programs/$sample/omp2cuda" "$@" ;;
    esac
}

# The driver compiles GCC's PTX on the first run and keeps the result, so that run is not timed.
warm_up() {
    compiler=$1
    shift
    run_peer "$compiler" on_device || return
    for name; do
        # shellcheck disable=SC2046
        run_peer "$compiler" "$name" $(setting "programs/$name" arguments) &
    done
    wait
}

# Prints a line for bench_table.awk. Usage: measure BUILD NAME
measure() {
    stem=programs/$2/bench-$1
    arguments=$(setting "programs/$2" "$size")
    start=$(date +%s.%N)
    # shellcheck disable=SC2086
    run_sample "$1" "$2" $arguments >"$stem.out" 2>"$stem.err"
    status=$? end=$(date +%s.%N)
    case $status in
    0) cmp -s "$stem.out" "programs/$2/bench-ordinary.out" && verdict=ok || verdict=differs ;;
    124) verdict=timeout ;;
    *) verdict=failed ;;
    esac
    { echo "==== $2, $1: $verdict" && cat "$stem.out" "$stem.err"; } >>"$log"
    compute=$(sed -n 's/^time: //p' "$stem.err") rate=$(sed -n 's/^rate: //p' "$stem.err")
    echo "run|$2 $arguments|$1|$verdict|$start|$end|$compute|$rate"
}

# Statistics make every launch wait, so they get a run of their own. Usage: trace DEVICE NAME
trace() (
    export OMP2CUDA_STATS="programs/$2/bench-$1.json"
    arguments=$(setting "programs/$2" "$size")
    # shellcheck disable=SC2086
    run_sample "$1" "$2" $arguments >/dev/null 2>&1 || exit
    { echo "==== $2, $1: statistics" && cat "$OMP2CUDA_STATS"; } >>"$log"
    echo "paths|$2 $arguments|$1|$(paths_taken "$OMP2CUDA_STATS")"
)

first_argument() {
    setting "programs/$1" benchmark | cut -d ' ' -f 1
}

# shellcheck disable=SC2046
[ $# -gt 0 ] || set -- $(grep -l '^// benchmark:' programs/*/settings | cut -d / -f 2)
require_programs "$@"
describe_machine 2>&1 | tee "$LOGS/bench.md"
within 60 "$NVCC" -O2 ceilings.cu -lcublas -o ceilings >>"$log" 2>&1 &
build_programs "$@"
for name; do grep -qx ok "programs/$name/build.result" || cat "programs/$name/build.log"; done
wait

builds=ordinary
for build in ${BUILDS:-cuda auto clang cpu gcc}; do
    case $build in clang | gcc)
        warm_up "$build" "$@" >>"$log" 2>&1 ||
            { echo "$build: skipped: its ports are absent or do not reach the GPU" && continue; }
        ;;
    esac
    builds="$builds $build"
done

{
    within 20 ./ceilings "$(first_argument triad)" "$(first_argument gemm)" 2>>"$log" | tr ' ' '|'
    for _ in $(seq "${REPEATS:-1}"); do
        for build in $builds; do
            for name; do measure "$build" "$name"; done
        done
    done
    for build in $builds; do
        case $build in cuda | auto | opencl) for name; do trace "$build" "$name"; done ;; esac
    done
} >"$LOGS/bench.txt"
awk -F '|' -v builds="$builds" -f bench_table.awk "$LOGS/bench.txt" | tee -a "$LOGS/bench.md"
! grep '^run|' "$LOGS/bench.txt" | grep -qv '|ok|'
