#!/bin/sh
# Usage: unpack.sh FOLDER PACKAGE...
# Unpacks Debian packages into FOLDER, once, without installing them. Installing a libomp would
# remove the user's own, and installing GCC's offload compiler changes what "gcc -fopenmp" does.
set -eu
folder=$1
shift
[ -d "$folder" ] && exit
echo "Unpacking $* into $folder" >&2
rm -rf "$folder.part"
mkdir -p "$folder.part"
(
    cd "$folder.part"
    apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$@"
    for package in *.deb; do dpkg -x "$package" .; done
    rm ./*.deb
)
mv "$folder.part" "$folder"
