#!/bin/sh
# Usage: install-packages.sh GROUP-OR-PACKAGE...
# Installs the Debian packages that are missing, and removes none. Groups: build, test, lint.
set -eu

packages_of() {
    case $1 in
    build) echo binutils cmake g++ gcc libcjson-dev libclang-19-dev libclang-cpp19-dev \
        libelf-dev libglib2.0-dev libgmp-dev libisl-dev llvm-19-dev make ninja-build pkg-config \
        python3 ;;
    test) echo autoconf clang-19 gfortran llvm-19-tools ocl-icd-libopencl1 oclgrind \
        pocl-opencl-icd ;;
    lint) echo clang-format-19 clang-tidy-19 git python3-venv ;;
    *) echo "$1" ;;
    esac
}

wanted=$(for name; do packages_of "$name"; done | xargs)
if ! command -v apt-get >/dev/null; then
    echo "This is not Debian; the build needs the equivalents of: $wanted" >&2
    exit 0
fi

missing=''
for package in $wanted; do
    case $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) in
    installed*) ;;
    *) missing="$missing $package" ;;
    esac
done
[ -n "$missing" ] || exit 0

echo "Installing:$missing" >&2
as_root=''
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get -qq update
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-remove --no-install-recommends $missing
