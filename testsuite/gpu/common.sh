# shellcheck shell=sh
# What the scripts of an unpacked bundle share. They run in its top folder.

# shellcheck source=testsuite/gpu/settings.sh
. ./settings.sh
export BUNDLE="$PWD" NVCC="${NVCC:-nvcc}" JOBS="${JOBS:-$(nproc)}"
export DEADLINE="${DEADLINE:-$(($(date +%s) + ${TIME_LIMIT:-120}))}"
export PATH="$PATH:/usr/local/cuda/bin"

# Runs a command for some seconds at most, and never past the deadline. Status 124 is a timeout.
within() {
    left=$((DEADLINE - $(date +%s)))
    [ "$left" -gt 0 ] || return 124
    [ "$left" -lt "$1" ] || left=$1
    shift
    timeout -k 2 "$left" "$@" </dev/null
}

# Usage: require_programs NAME...
require_programs() {
    for name; do
        [ -d "programs/$name" ] || { echo "$0: no program is named $name" >&2 && exit 1; }
    done
}

# Takes one step for several programs at once. Usage: in_parallel STEP NAME...
in_parallel() {
    step=$1 began=$(date +%s)
    shift
    printf '%s\n' "$@" | xargs -n 1 -P "$JOBS" ./step.sh "$step"
    echo "$step: $(($(date +%s) - began)) s"
}

# Every translation's Makefile can build the runtime; the triad's does it for all.
build_programs() {
    within 60 make -s -j "$JOBS" -C programs/triad/translated obj/libomp2cuda.a
    in_parallel build "$@"
}

describe_machine() {
    nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
    echo "$(env -u OMP_NUM_THREADS nproc) cores of$(sed -n 's/^model name.*://p' /proc/cpuinfo | head -n 1)"
    gcc --version | head -n 1
    "$NVCC" --version | grep release
}
