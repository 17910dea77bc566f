#!/bin/sh
# Usage: bundle.sh BUILD [FILE.c | FOLDER]...
# Translates the cases, the samples and any further programs into BUILD/gpu-bundle.tar.gz, and
# builds their peers into BUILD/gpu-peers.tar.xz. See docs/performance.md.
set -eu
[ $# -gt 0 ] || { echo "usage: bundle.sh BUILD [FILE.c | FOLDER]..." >&2 && exit 1; }
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
build=$(cd "$1" && pwd)
shift
bundle=$build/gpu-bundle
# shellcheck source=testsuite/gpu/settings.sh
. "$here/settings.sh"
export OMP2CUDA_CC=gcc

fail() {
    echo "bundle.sh: $*" >&2
    exit 1
}

# Sets "program" to a new folder that holds a copy of the sources in "$1".
add_sources() {
    [ -e "$1" ] || fail "$1 does not exist"
    program=$bundle/programs/$(basename "$1" .c | tr -c 'A-Za-z0-9_.\n-' _)
    [ ! -e "$program" ] || fail "$1 has the name of another program"
    mkdir -p "$program/original"
    if [ -d "$1" ]; then
        cp -RL "$1/." "$program/original"
    else
        find -L "$(dirname "$1")" -maxdepth 1 -name '*.h' -exec cp {} "$program/original" \;
        cp "$1" "$program/original"
        # A case of several files names the others in its RUN line.
        grep -a '^// RUN:' "$1" | grep -o '%S/[^" ]*\.c' | while read -r other; do
            cp "$(dirname "$1")${other#%S}" "$program/original"
        done
    fi
    find "$program/original" -maxdepth 1 \( -name '*.c' -o -name settings \) \
        -exec grep -ahE '^// [a-z]+: ' {} + | tr -d '\r' >"$program/settings"
    [ -n "$(find "$program/original" -maxdepth 1 -name '*.c')" ] || fail "$1 holds no .c file"
}

add_sample() {
    add_sources "$root/samples/$1"
    find "$program/original" -type f ! -name '*.[ch]' -delete
    printf '// %s\n' "expect: all" "cflags: -O3 -march=native" "arguments: $2" "benchmark: $3" \
        >"$program/settings"
}

# A program that fails here stays in the bundle, where check.sh reports it.
translate() {
    # shellcheck disable=SC2046
    if (cd "$1/original" && "$build/bin/omp2cuda" translate --backend=cuda,opencl,cpu \
        -o ../translated ./*.c -- -O2 $(setting "$1" cflags)) 2>"$1/translate.log"; then
        rm -rf "$bundle/rt"
        mv "$1/translated/rt" "$bundle/rt"
        ln -s ../../../rt "$1/translated/rt"
    else
        echo "bundle.sh: ${1##*/} does not translate; see $1/translate.log" >&2
    fi
}

[ -x "$build/bin/omp2cuda" ] || fail "$build holds no bin/omp2cuda; run make first"
rm -rf "$bundle"
for source in "$root"/testsuite/cases/*/*.c "$@"; do add_sources "$source"; done
grep -v '^#' "$here/../bench/sizes.txt" | while IFS='|' read -r name small _ _ large; do
    add_sample "${name%% *}" "$small" "$large"
done
for program in "$bundle"/programs/*; do translate "$program"; done
for file in check.sh bench.sh step.sh common.sh settings.sh bench_table.awk ceilings.cu; do
    cp "$here/$file" "$bundle"
done
tar -C "$build" -czf "$bundle.part" gpu-bundle
mv "$bundle.part" "$bundle.tar.gz"
"$here/peers.sh" "$build"
du -h "$bundle.tar.gz" "$build/gpu-peers.tar.xz"
