#!/usr/bin/env python3
"""Runs libgomp's C tests, from Debian's gcc-12-source, through omp2cuda.

Every test that passes with GCC must pass on the CPU and OpenCL paths, with no fallback warning.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

SUITES = ("libgomp.c", "libgomp.c-c++-common")
UNPACK = Path(__file__).parents[1] / "bench/unpack.sh"
BUILD_SECONDS = 300
# Tests that take longer with GCC are left out. Ours get longer, since they build their kernels.
ORDINARY_SECONDS = 2
SHARED_LOOP = re.compile(r"(pragma|Pragma \(\")\s*omp\b[\w ]*\b(for|distribute|loop)\b")
QUOTED = r'\s+"([^"]*)"'


class Failure(Exception):
    pass


@dataclass
class Test:
    source: Path
    text: str
    has_loop: bool
    passes_with_gcc: bool = False
    ran_kernel: bool = False
    failure: str = ""
    refusals: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        return f"{self.source.parent.name}/{self.source.name}"

    @property
    def flags(self) -> list[str]:
        """Options that name a target are left out."""
        options = re.findall(rf"dg-(?:additional-)?options{QUOTED}\s*}}", self.text)
        return ["-O2", "-w", f"-I{self.source.parents[1]}", *shlex.split(" ".join(options))]

    @property
    def inputs(self) -> list[str]:
        others = " ".join(re.findall(rf"dg-additional-sources{QUOTED}", self.text)).split()
        return [str(self.source), *(str(self.source.parent / other) for other in others)]

    @property
    def environment(self) -> dict[str, str]:
        settings = re.findall(rf"dg-set-target-env-var\s+(\w+){QUOTED}", self.text)
        return {"OMP_WAIT_POLICY": "passive", **dict(settings)}


def unpack(build: Path) -> Path:
    folder = build / "libgomp"
    subprocess.run([UNPACK, folder, "gcc-12-source"], check=True)
    if not (folder / "testsuite").exists():
        archive = next(folder.glob("usr/src/gcc-12/gcc-*.tar.xz"))
        members = ["--strip-components=2", "--wildcards", "*/libgomp/testsuite"]
        with tempfile.TemporaryDirectory(dir=folder) as partial:
            subprocess.run(["tar", "-xf", archive, "-C", partial, *members], check=True)
            Path(partial, "testsuite").rename(folder / "testsuite")
    return folder / "testsuite"


def find_tests(root: Path, pattern: str) -> list[Test]:
    tests = []
    for source in sorted(path for suite in SUITES for path in (root / suite).rglob("*.c")):
        text = source.read_text(errors="replace")
        included = [source.parent / name for name in re.findall(rf"#\s*include{QUOTED}", text)]
        whole = text + "".join(path.read_text() for path in included if path.exists())
        test = Test(source, text, bool(SHARED_LOOP.search(whole)))
        if re.search(pattern, test.name):
            tests.append(test)
    return sorted(tests, key=lambda test: not test.has_loop)


def run(step: str, command: Sequence[str | Path], seconds: int, settings: dict[str, str]) -> str:
    try:
        result = subprocess.run(
            command,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=seconds,
        )
    except subprocess.TimeoutExpired as timeout:
        raise Failure(f"{step}: not done in {seconds} s") from timeout
    if result.returncode != 0 or "omp2cuda: warning" in result.stderr:
        raise Failure(f"{step}: exit status {result.returncode}\n{result.stderr[:600]}")
    return result.stdout


def passes_with_gcc(test: Test, folder: Path) -> bool:
    program = folder / "ordinary"
    compiler = ["gcc", "-fopenmp", "-foffload=disable", *test.flags, *test.inputs, "-lm", "-o"]
    try:
        run("gcc", [*compiler, program], BUILD_SECONDS, {})
        run("ordinary", [program], ORDINARY_SECONDS, test.environment)
    except Failure:
        return False
    return True


def check_translated(test: Test, tool: Path, folder: Path, seconds: int) -> None:
    if test.has_loop:
        explain = ["explain", "--json", *test.inputs, "--", *test.flags]
        remarks = json.loads(run("explain", [tool, *explain], BUILD_SECONDS, {}))["remarks"]
        test.refusals = {remark["id"] for remark in remarks if remark["kind"] == "left-behind"}
    program, stats = folder / "translated", folder / "stats.json"
    compiler = ["cc", "--backend=opencl,cpu", "--verify-passes", *test.flags, *test.inputs, "-lm"]
    run("build", [tool, *compiler, "-o", program], BUILD_SECONDS, {})
    for device in ("cpu", "opencl"):
        settings = {"OMP2CUDA_DEVICE": device, "OMP2CUDA_STATS": str(stats)}
        run(device, [program], seconds, test.environment | settings)
    test.ran_kernel = stats.exists() and json.loads(stats.read_text())["kernel_launches"] > 0


def check(test: Test, tool: Path, seconds: int) -> Test:
    with tempfile.TemporaryDirectory() as folder:
        test.passes_with_gcc = passes_with_gcc(test, Path(folder))
        try:
            if test.passes_with_gcc:
                check_translated(test, tool, Path(folder), seconds)
        except Failure as failure:
            test.failure = str(failure)
    return test


def describe(test: Test) -> str:
    if not test.passes_with_gcc:
        return f"left out {test.name}"
    if test.failure:
        return f"FAILED {test.name}: {test.failure}"
    return f"{'kernel' if test.ran_kernel else 'passed'} {test.name} {' '.join(test.refusals)}"


def summarise(tests: list[Test]) -> None:
    valid = [test for test in tests if test.passes_with_gcc]
    looping = [test for test in valid if test.has_loop]
    print(f"{len(tests)} tests, of which {len(valid)} pass with GCC")
    print(f"{sum(not test.failure for test in valid)} of those pass with omp2cuda")
    kernels = sum(test.ran_kernel for test in looping)
    print(f"{len(looping)} have a work-sharing loop, and {kernels} of those ran a kernel")
    print("Tests with a loop left behind, by reason:")
    for reason, count in Counter(r for test in looping for r in test.refusals).most_common():
        print(f"{count:6} {reason}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with bin/omp2cuda")
    parser.add_argument("--match", default="", help="a regular expression for the tests' names")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--seconds", type=int, default=300, help="the limit for each run")
    parser.add_argument("--verbose", action="store_true", help="prints a line for every test")
    options = parser.parse_args()
    build = options.build.resolve()
    tests = find_tests(unpack(build), options.match)
    tool = build / "bin/omp2cuda"
    with ThreadPoolExecutor(options.jobs) as pool:
        for test in pool.map(lambda test: check(test, tool, options.seconds), tests):
            if test.failure or options.verbose:
                print(describe(test), flush=True)
    summarise(tests)
    sys.exit(any(test.failure for test in tests))


if __name__ == "__main__":
    main()
