# shellcheck shell=sh
# Reads the small files that describe a program and its run.

# The value of "// KEY: value" for a program. Usage: setting FOLDER KEY
setting() {
    sed -n "s/ *$//; s|^// $2: *||p" "$1/settings"
}

# How many loops took a path. Usage: runs_on STATS.json PATH
runs_on() {
    grep -o "\"$2\": [0-9]*" "$1" | awk '{ total += $2 } END { print total + 0 }'
}

# The paths that loops took, as in "cuda 200, cpu 3". Usage: paths_taken STATS.json
paths_taken() {
    for path in cuda opencl cpu original; do echo "$path $(runs_on "$1" $path)"; done |
        awk '$2 > 0 { printf "%s%s", count++ ? ", " : "", $0 }'
}
