# Turns the lines that bench.sh measures into Markdown, keeping the best of repeated runs.
#     run|sample and arguments|build|verdict|start|end|the program's own time|its rate
#     paths|sample and arguments|build|the paths that its loops took
#     copy|GB/s|...    dgemm|GFLOP/s|...

$1 == "copy" { ceiling["triad"] = $2; ceiling_name["triad"] = "device copy, " $2 " GB/s" }
$1 == "dgemm" { ceiling["gemm"] = $2; ceiling_name["gemm"] = "cuBLAS dgemm, " $2 " GFLOP/s" }

$1 == "paths" { paths[$2] = paths[$2] (paths[$2] ? "; " : "") $3 ": " $4 }

$1 == "run" {
    if (!($2 in is_listed)) titles[++title_count] = $2
    is_listed[$2] = 1
    key = $2 SUBSEP $3
    # A repeat that ran out of time does not undo an earlier result.
    if (!(key in verdict) || ($4 != "ok" && $4 != "timeout")) verdict[key] = $4
    if ($4 != "ok") next
    if (!(key in whole) || $6 - $5 < whole[key]) whole[key] = $6 - $5
    if (!(key in compute) || $7 + 0 < compute[key]) compute[key] = $7 + 0
    if ($8 + 0 > rate[key]) rate[key] = $8 + 0
}

function print_header(first, last,    b, rule) {
    printf "\n| %s |", first
    for (b = 1; b <= build_count; b++) {
        printf " %s |", build[b]
        rule = rule " --- |"
    }
    printf " %s |\n| --- |%s --- |\n", last, rule
}

function print_times(title,    b, key) {
    printf "| %s |", title
    for (b = 1; b <= build_count; b++) {
        key = title SUBSEP build[b]
        if (verdict[key] == "ok") printf " %.2f (%.2f) |", whole[key], compute[key]
        else printf " %s |", verdict[key]
    }
    printf " %s |\n", paths[title]
}

function print_rates(title, name,    b, key) {
    printf "| %s |", name
    for (b = 1; b <= build_count; b++) {
        key = title SUBSEP build[b]
        if (verdict[key] == "ok") printf " %.0f (%.0f%%) |", rate[key], 100 * rate[key] / ceiling[name]
        else printf " %s |", verdict[key]
    }
    printf " %s |\n", ceiling_name[name]
}

END {
    build_count = split(builds, build, " ")
    print_header("Seconds: process (compute)", "Loops run")
    for (t = 1; t <= title_count; t++) print_times(titles[t])
    print_header("Best rate", "Ceiling")
    for (t = 1; t <= title_count; t++) {
        split(titles[t], words, " ")
        if (words[1] in ceiling) print_rates(titles[t], words[1])
    }
}
