#!/bin/sh
# Usage: step.sh STEP NAME
# Takes one step for one program. Leaves the verdict in STEP.result and the reasons in STEP.log.
set -u
# shellcheck source=testsuite/gpu/common.sh
. ./common.sh
step=$1
program=$BUNDLE/programs/$2
cd "$program/original" || exit
exec >"../$step.log" 2>&1

verdict() {
    echo "$1" >"$program/$step.result"
    exit 0
}

# Usage: require STATUS VERDICT
require() {
    [ "$1" -ne 124 ] || verdict timeout
    [ "$1" -eq 0 ] || { echo "status $1" && verdict "$2"; }
}

# Runs a command with the program's arguments. What is to be compared goes to STEP.out.
run() {
    # shellcheck disable=SC2046
    within 30 "$@" $(setting .. arguments) >"../$step.stdout" 2>"../$step.stderr"
    status=$?
    tail -n 40 "../$step.stderr"
    pattern=$(setting .. compare)
    if [ -n "$pattern" ]; then
        grep -ahE -e "$pattern" "../$step.stdout" "../$step.stderr"
    else
        cat "../$step.stdout"
    fi >"../$step.out"
    return $status
}

build() {
    [ -d ../translated ] || { cat ../translate.log && verdict untranslated; }
    # shellcheck disable=SC2046
    within 60 gcc -O2 -fopenmp -foffload=disable -fmacro-prefix-map=./= -w ./*.c \
        $(setting .. cflags) -lm -o ../ordinary
    require $? invalid
    mkdir -p ../translated/obj
    [ -e ../translated/obj/libomp2cuda.a ] ||
        cp "$BUNDLE/programs/triad/translated/obj/libomp2cuda.a" ../translated/obj
    within 60 make -s -C ../translated -o obj/libomp2cuda.a TARGET=../omp2cuda
    require $? unbuilt
    run ../ordinary
    echo $? >../build.status
    [ "$(cat ../build.status)" -ne 124 ] || verdict timeout
    [ -z "$pattern" ] || [ -s ../build.out ] || verdict no-output
}

# Usage: check DEVICE [WRAPPER...]
check() {
    [ "$(cat ../build.result)" = ok ] || verdict -
    device=$1 stats=$program/$step.json
    shift
    rm -f "$stats"
    run env OMP2CUDA_DEVICE="$device" OMP2CUDA_STATS="$stats" "$@" ../omp2cuda
    status=$?
    [ "$status" -eq "$(cat ../build.status)" ] || require $((status ? status : 1)) failed
    diff ../build.out "../$step.out" || verdict differs
    # A program that is meant to abort writes no statistics.
    [ -e "$stats" ] || [ "$status" -eq 0 ] || verdict ok
    cat "$stats"
    expected=$(setting .. expect)
    [ "${expected:-device}" = any ] || [ "$(runs_on "$stats" "$device")" -gt 0 ] || verdict no-kernel
    [ "$expected" != all ] || [ "$(runs_on "$stats" original)" -eq 0 ] || verdict fell-back
}

case $step in
build) build ;;
cuda | opencl) check "$step" ;;
*)
    # The runtime checks its own calls, and some fail by design.
    check cuda compute-sanitizer --tool "$step" --error-exitcode 99 --require-cuda-init no \
        --report-api-errors no --print-limit 5 --log-file "../$step.sanitizer"
    ;;
esac
verdict ok
