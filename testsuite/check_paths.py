#!/usr/bin/env python3
"""Builds a program the ordinary way and with omp2cuda, and compares the outputs on every path.

Comments in the program steer the check:
  // expect: device       some region must run as a kernel on each forced device
  // expect: all          nor may any loop be left behind or take the original path
  // expect: any          only the output counts (the default)
  // max-bytes-moved: N   to a device and back
  // cflags: FLAGS
  // oclgrind: no-races   or "skip"
"""

import argparse
import contextlib
import difflib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DEVICES = ("opencl", "cuda")
PATHS = ("original", "auto", "cpu", *DEVICES)
RUN_SECONDS = 120
# Oclgrind interprets kernels, so a long program is checked only as far as it gets in this time.
OCLGRIND_SECONDS = 3
OCLGRIND_DRIVER = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")

Result = subprocess.CompletedProcess[bytes]


class Failure(Exception):
    pass


@dataclass
class Check:
    build: Path
    folder: Path
    sources: list[Path]
    cflags: list[str]
    settings: dict[str, str]

    @property
    def expectation(self) -> str:
        return self.settings.get("expect", "any")


def read_settings(sources: list[Path]) -> dict[str, str]:
    pattern = r"^\s*// (expect|max-bytes-moved|cflags|oclgrind): *(.*?)\s*$"
    text = "\n".join(source.read_text(errors="replace") for source in sources)
    settings = dict(re.findall(pattern, text, re.MULTILINE))
    for key, known in {"expect": "any device all", "oclgrind": "no-races skip"}.items():
        if key in settings and settings[key] not in known.split():
            raise Failure(f"'{key}: {settings[key]}' is none of: {known}")
    return settings


def text_of(data: bytes) -> str:
    return data.decode(errors="replace")


def skip(what: str) -> None:
    if os.environ.get("CI") == "true":
        raise Failure(f"{what}, and CI skips nothing")
    print(f"skipped: {what}")


def compile_with(command: Sequence[str | Path], **environment: str) -> None:
    """A warning of the driver's means that it fell back on the ordinary build."""
    result = subprocess.run(command, capture_output=True, env=os.environ | environment)
    if result.returncode != 0 or b"omp2cuda: warning" in result.stderr:
        raise Failure(f"{shlex.join(map(str, command))}\n{text_of(result.stderr)}")


def build_programs(check: Check) -> None:
    flags: list[str | Path] = ["-O2", *check.sources, *check.cflags, "-lm", "-o"]
    compile_with(["gcc", "-fopenmp", "-foffload=disable", *flags, check.folder / "ordinary"])
    ours = ["--verify-passes", f"--strict={check.expectation == 'all':d}", "-save-temps=obj"]
    compile_with(
        [check.build / "bin/omp2cuda", "cc", *ours, *flags, check.folder / "translated"],
        OMP2CUDA_NVCC=str(check.build / "cuda-double/nvcc"),
    )


def compile_for_real_gpu(check: Check) -> None:
    nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
    if not nvcc:
        skip("nvcc is missing, so only the test double compiles the CUDA")
        return
    for kernels in check.folder.glob("*.cu"):
        compile_with([nvcc, "-cubin", "-w", kernels, "-o", kernels.with_suffix(".cubin")])


def run(check: Check, program: str, name: str, seconds: int, **environment: str) -> Result:
    """Each run has an empty folder of its own."""
    folder = check.folder / f"run-{name}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return subprocess.run(
        [check.folder / program],
        cwd=folder,
        env={"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive", **os.environ, **environment},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=seconds,
    )


def compare(expected: Result, actual: Result) -> None:
    if (actual.returncode, actual.stdout) == (expected.returncode, expected.stdout):
        return
    lines = [text_of(each.stdout).splitlines()[:2000] for each in (expected, actual)]
    difference = difflib.unified_diff(lines[0], lines[1], "ordinary", "translated", lineterm="")
    raise Failure(
        f"the result differs (exit status {actual.returncode}, expected {expected.returncode})\n"
        + "\n".join([*list(difference)[:40], text_of(actual.stderr)[-2000:]])
    )


def check_stats(check: Check, path: str, stats: dict[str, Any]) -> None:
    regions = stats.get("regions", [])
    ran_here = any(region["runs"].get(path) for region in regions)
    if path in DEVICES and check.expectation != "any" and not ran_here:
        raise Failure(f"no region ran as a kernel: {stats}")
    stayed = [f"{each['file']}:{each['line']}" for each in regions if each["runs"]["original"]]
    if path in ("cpu", *DEVICES) and check.expectation == "all" and stayed:
        raise Failure(f"the original ran at {', '.join(stayed)}")
    moved = stats.get("bytes_to_device", 0) + stats.get("bytes_to_host", 0)
    if moved > int(check.settings.get("max-bytes-moved", moved)):
        raise Failure(f"{moved} bytes moved, more than {check.settings['max-bytes-moved']}")


def check_path(check: Check, path: str, expected: Result) -> None:
    stats = check.folder / f"{path}.json"
    stats.unlink(missing_ok=True)
    environment = {"OMP2CUDA_DEVICE": path}
    if path == "cuda":
        environment["LD_LIBRARY_PATH"] = str(check.build / "cuda-double")
        # Statistics make each launch wait, which would hide a missing wait for the device.
        compare(expected, run(check, "translated", path, RUN_SECONDS, **environment))
    environment["OMP2CUDA_STATS"] = str(stats)
    if path == "auto":  # a real GPU could not load what was built for the double
        environment["CUDA_VISIBLE_DEVICES"] = ""
    compare(expected, run(check, "translated", path, RUN_SECONDS, **environment))
    check_stats(check, path, json.loads(stats.read_text()) if stats.exists() else {})


def check_under_oclgrind(check: Check, expected: Result) -> None:
    if check.settings.get("oclgrind") == "skip" or not any(check.folder.glob("*.cl")):
        return
    if not OCLGRIND_DRIVER.exists():
        skip("Oclgrind is missing")
        return
    log = check.folder / "oclgrind.log"
    log.write_text("")
    environment = {
        "OMP2CUDA_DEVICE": "opencl",
        "OCL_ICD_VENDORS": str(OCLGRIND_DRIVER),
        "OCLGRIND_LOG": str(log),
        "OCLGRIND_MAX_ERRORS": "3",
        "OCLGRIND_DATA_RACES": "0" if check.settings.get("oclgrind") == "no-races" else "1",
    }
    result = None
    with contextlib.suppress(subprocess.TimeoutExpired):
        result = run(check, "translated", "oclgrind", OCLGRIND_SECONDS, **environment)
    if findings := log.read_text(errors="replace"):
        raise Failure(findings)
    if result:
        compare(expected, result)


def check_program(check: Check) -> list[str]:
    """Returns what went wrong, for each path."""
    build_programs(check)
    expected = run(check, "ordinary", "ordinary", RUN_SECONDS)
    if expected.returncode < 0:
        raise Failure(f"the ordinary build ends with signal {-expected.returncode}")
    problems = []
    for name in (*PATHS, "oclgrind", "nvcc"):
        try:
            if name == "nvcc":
                compile_for_real_gpu(check)
            elif name == "oclgrind":
                check_under_oclgrind(check, expected)
            else:
                check_path(check, name, expected)
        except (Failure, subprocess.TimeoutExpired) as problem:
            problems.append(f"{name}: {problem}")
    return problems


def main() -> None:
    parser = argparse.ArgumentParser(
        usage="%(prog)s --build DIR [--keep DIR] FILE.c... [-- CFLAGS]",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--build", type=Path, required=True, help="the folder with bin/omp2cuda")
    parser.add_argument("--keep", type=Path, help="a folder for the programs and generated code")
    parser.add_argument("sources", type=Path, nargs="+")
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments = parser.parse_args(sys.argv[1:end])
    with tempfile.TemporaryDirectory() as temporary:
        folder = (arguments.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        try:
            settings = read_settings(arguments.sources)
            cflags = shlex.split(settings.get("cflags", "")) + sys.argv[end + 1 :]
            check = Check(arguments.build.resolve(), folder, arguments.sources, cflags, settings)
            problems = check_program(check)
        except (Failure, OSError, subprocess.TimeoutExpired) as problem:
            problems = [str(problem)]
    if problems:
        sys.exit("\n".join(f"FAILED {problem}" for problem in problems))


if __name__ == "__main__":
    main()
