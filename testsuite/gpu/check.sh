#!/bin/sh
# Usage: check.sh [NAME]...
# Compares each program on the GPU with its ordinary build. See docs/performance.md.
set -u
mkdir -p "${LOGS:=logs}" && LOGS=$(cd "$LOGS" && pwd) || exit
cd "$(dirname "$0")" || exit
# shellcheck source=testsuite/gpu/common.sh
. ./common.sh
# Many programs run at once.
export OMP_NUM_THREADS=4 OMP_WAIT_POLICY=passive
# Containers often have NVIDIA's OpenCL driver but not the file that announces it.
[ -d /etc/OpenCL/vendors ] || export OCL_ICD_FILENAMES="${OCL_ICD_FILENAMES:-libnvidia-opencl.so.1}"

# Prints why a step cannot be taken on this machine, if so.
obstacle() {
    case $1 in
    cuda) ;;
    opencl)
        ./step.sh build triad
        within 20 env OMP2CUDA_DEVICE=opencl programs/triad/omp2cuda 9 1 2>&1 | grep 'no such device'
        ;;
    *) command -v compute-sanitizer >/dev/null || echo "compute-sanitizer is not installed" ;;
    esac
}

log_failures() {
    for name; do
        for step in $taken; do
            stem=programs/$name/$step
            grep -qx -e ok -e - "$stem.result" && continue
            echo "==== $name, $step: $(cat "$stem.result")"
            head -n 60 "$stem.log"
            [ ! -f "$stem.sanitizer" ] || head -n 60 "$stem.sanitizer"
        done
    done
}

# A row for each program that failed, and the number that passed each step.
print_table() {
    for name; do
        printf '%s' "$name"
        for step in $taken; do printf ' %s' "$(cat "programs/$name/$step.result")"; done
        echo
    done | awk -v steps="$taken" '
        function print_row(cells, count,    k) {
            printf "%-34s", cells[1]
            for (k = 2; k <= count; k++) printf " %-12s", cells[k]
            print ""
        }
        BEGIN { columns = split("program " steps, cells); print_row(cells, columns) }
        {
            failed = 0
            for (k = 2; k <= columns; k++) if ($k == "ok") passed[k]++; else failed = 1
            if (failed) print_row(cells, split($0, cells))
        }
        END {
            cells[1] = "passed, of " NR
            for (k = 2; k <= columns; k++) cells[k] = passed[k] + 0
            print_row(cells, columns)
        }'
}

# shellcheck disable=SC2046
[ $# -gt 0 ] || set -- $(ls programs)
require_programs "$@"
describe_machine
build_programs "$@"
taken=build
for step in ${STEPS:-cuda opencl memcheck}; do
    reason=$(obstacle "$step")
    if [ -n "$reason" ]; then
        echo "$step: skipped: $reason"
    else
        in_parallel "$step" "$@"
        taken="$taken $step"
    fi
done
log_failures "$@" >"$LOGS/check.log"
print_table "$@" | tee "$LOGS/check.txt"
[ ! -s "$LOGS/check.log" ] || { echo "The reasons are in $LOGS/check.log" && exit 1; }
