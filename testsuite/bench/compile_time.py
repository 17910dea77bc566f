"""What omp2cuda costs a build."""

from pathlib import Path

from measure import Command, interleave, median, print_header, print_row, run

HEADER = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"

FUNCTION = """
static double stage_{k}(int n, int m, double *a, double *b) {{
    double total = 0.0;
    {loop}
    for (int i = 1; i < n - 1; i++) {{
        for (int j = 1; j < m - 1; j++) {{
            double across = a[i * m + j - 1] + a[i * m + j + 1];
            double down = a[(i - 1) * m + j] + a[(i + 1) * m + j];
            b[i * m + j] = (across + down) / {k}.5;
        }}
    }}
    if (b[m + 1] > {k}.0) memset(b, 0, sizeof(double) * m);
    {summing_loop}
    for (int i = 0; i < n; i++) {{
        double row = 0.0;
        for (int j = 0; j < m; j++) {{
            a[i * m + j] = sqrt(fabs(b[i * m + j])) + {k};
            row += a[i * m + j];
        }}
        total += row;
    }}
    printf("stage {k}: %g\\n", total);
    return total;
}}
"""

MAIN = """
int main(int argc, char **argv) {{
    int n = argc > 1 ? atoi(argv[1]) : 100;
    double *a = calloc(n * n, sizeof *a), *b = calloc(n * n, sizeof *b), total = 0.0;
{calls}    return total < 0.0;
}}
"""

LINES_PER_STAGE = FUNCTION.count("\n") + 1
REGIONS_PER_STAGE = 2


def write_program(path: Path, lines: int, with_regions: bool) -> None:
    stages = range(lines // LINES_PER_STAGE)
    loop = "#pragma omp parallel for" if with_regions else ""
    summing_loop = f"{loop} reduction(+ : total)" if with_regions else ""
    functions = "".join(FUNCTION.format(k=k, loop=loop, summing_loop=summing_loop) for k in stages)
    calls = "".join(f"    total += stage_{k}(n, n, a, b);\n" for k in stages)
    path.write_text(HEADER + functions + MAIN.format(calls=calls))


def time_plain_files(omp2cuda: Path, host: str, folder: Path, repeats: int) -> None:
    print_header(["File with no regions", f"{host} (s)", "omp2cuda cc (s)", "Ratio", "Added (ms)"])
    for lines in (100, 5000):
        source = folder / f"plain_{lines}.c"
        write_program(source, lines, with_regions=False)
        flags: Command = ["-O2", "-fopenmp", "-c", source, "-o", source.with_suffix(".o")]
        runs = interleave({"host": [host, *flags], "ours": [omp2cuda, "cc", *flags]}, repeats)
        alone, ours = median(runs["host"]), median(runs["ours"])
        cells = [
            f"{alone:.3f}",
            f"{ours:.3f}",
            f"{ours / alone:.2f}",
            f"{1e3 * (ours - alone):.0f}",
        ]
        print_row([f"{lines} lines", *cells])


def time_translation(omp2cuda: Path, folder: Path, repeats: int) -> None:
    print_header(["omp2cuda translate", "Regions", "Time (s)", "Peak memory (MB)"])
    for lines in (5000, 10000):
        source = folder / f"regions_{lines}.c"
        write_program(source, lines, with_regions=True)
        runs = [
            run([omp2cuda, "translate", "--strict", "-o", folder / f"out_{lines}_{k}", source])
            for k in range(repeats)
        ]
        regions = lines // LINES_PER_STAGE * REGIONS_PER_STAGE
        peak = max(each.peak_megabytes for each in runs)
        print_row([f"{lines} lines", str(regions), f"{median(runs):.2f}", f"{peak:.0f}"])
