#!/bin/sh
# Usage: peers.sh BUILD
# Builds the omp target ports with Clang 19 and GCC 12 into BUILD/gpu-peers.tar.xz, together with
# the libraries that they load. PEER_ARCH is the GPU that Clang builds for.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
bench=$here/../bench
arch=${PEER_ARCH:-sm_90}
stage=$build/peers/$arch
peers=$stage/gpu-bundle/peers
llvm=$build/peers/libomp-19/usr/lib/llvm-19/lib
offload=$build/peers/gcc-12-offload/usr

# The ports say "simd" because GCC uses one thread of each warp without it. Clang needs none, and
# warns that it vectorised nothing.
compile_with_clang() {
    LIBRARY_PATH=$llvm clang-19 -O3 -fopenmp --offload-arch="$arch" -Wno-pass-failed \
        -isystem "$llvm/clang/19/include" -L"$llvm" --libomptarget-nvptx-bc-path="$llvm" "$@" -lm
}

# sm_80 is the newest that GCC 12 knows; the driver compiles its PTX for later GPUs.
compile_with_gcc() {
    PATH=$offload/bin:$PATH gcc-12 -B"$offload/lib/gcc/x86_64-linux-gnu/12/" -B"$offload/bin" \
        -O3 -fopenmp -foffload=nvptx-none -foffload-options=nvptx-none=-misa=sm_80 \
        -foffload-options=-lm -foffload-options=-latomic \
        -no-pie -fcf-protection=none -fno-stack-protector "$@" -lm
}

build_ports() {
    mkdir -p "$peers/$1/lib"
    "compile_with_$1" "$here/on_device.c" -o "$peers/$1/on_device"
    for port in "$bench"/ports/*; do
        "compile_with_$1" "$port"/*.c -o "$peers/$1/${port##*/}"
    done
}

# The C and C++ libraries stay those of the GPU machine, where its driver needs them.
copy_libraries() {
    LD_LIBRARY_PATH=$llvm ldd "$peers/$1/on_device" | sed -n 's/.* => \(.*\) (0x.*/\1/p' |
        grep -v '/lib\(c\|m\|gcc_s\|stdc++\)\.so[.0-9]*$' |
        while read -r library; do cp "$library" "$peers/$1/lib"; done
}

make_archive() {
    "$here/../../scripts/install-packages.sh" clang-19 clang-tools-19 gcc-12 xz-utils
    "$bench/unpack.sh" "$build/peers/libomp-19" libomp-19-dev libomp5-19
    "$bench/unpack.sh" "$build/peers/gcc-12-offload" \
        gcc-12-offload-nvptx libgomp-plugin-nvptx1 nvptx-tools
    rm -rf "$stage"
    for compiler in clang gcc; do
        build_ports $compiler
        copy_libraries $compiler
    done
    cp "$offload/lib/x86_64-linux-gnu/libgomp-plugin-nvptx.so.1" "$peers/gcc/lib"
    echo "Compressing the peers' libraries, which takes a minute or two" >&2
    tar -C "$stage" -I 'xz -T0 --x86 --lzma2' -cf "$stage/archive.part" gpu-bundle
    mv "$stage/archive.part" "$stage/archive"
}

if [ ! -f "$stage/archive" ] ||
    [ -n "$(find "$bench/ports" "$here/on_device.c" "$0" -newer "$stage/archive")" ]; then
    make_archive
fi
ln -f "$stage/archive" "$build/gpu-peers.tar.xz"
