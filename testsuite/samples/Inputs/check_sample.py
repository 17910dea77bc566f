"""Builds a sample from its Makefile, the ordinary way and with omp2cuda, and compares the runs."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[3] / "samples"


def make(name: str, folder: Path, compiler: str, **environment: str) -> Path:
    shutil.copytree(SAMPLES / name, folder)
    command = ["make", "--always-make", "-C", str(folder), f"CC={compiler}"]
    subprocess.run(command, check=True, env=os.environ | environment)
    return folder / name


def output_of(program: Path, arguments: list[str], **environment: str) -> str:
    settings = os.environ | {"OMP_NUM_THREADS": "3"} | environment
    return subprocess.check_output([program, *arguments], text=True, env=settings, timeout=120)


def check_stats(device: str, path: Path, array_bytes: int | None) -> None:
    stats = json.loads(path.read_text())
    runs = [region["runs"] for region in stats["regions"]]
    if not runs or any(each[device] != sum(each.values()) for each in runs):
        sys.exit(f"{device}: a loop ran elsewhere: {stats}")
    moved = stats["bytes_to_device"] + stats["bytes_to_host"]
    if array_bytes and moved > 3 * array_bytes:
        sys.exit(f"{device}: {moved} bytes moved, more than 3 times the arrays' {array_bytes}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--array-bytes", type=int, help="at most three times this may be moved")
    parser.add_argument("--cpu-runs", default="cpu", choices=["cpu", "original"])
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path, help="a scratch folder, which is replaced")
    parser.add_argument("name")
    parser.add_argument("arguments", nargs="*")
    options = parser.parse_args()
    folder, double = options.folder, options.build / "cuda-double"
    shutil.rmtree(folder, ignore_errors=True)

    expected = output_of(make(options.name, folder / "ordinary", "gcc"), options.arguments)
    program = make(
        options.name, folder / "ours", "omp2cuda cc --strict", OMP2CUDA_NVCC=str(double / "nvcc")
    )
    for device in ("cpu", "opencl", "cuda"):
        stats = folder / f"{device}.json"
        actual = output_of(
            program,
            options.arguments,
            OMP2CUDA_DEVICE=device,
            OMP2CUDA_STATS=str(stats),
            LD_LIBRARY_PATH=str(double),
        )
        if actual != expected:
            sys.exit(f"{device} printed\n{actual}but the ordinary build\n{expected}")
        check_stats(options.cpu_runs if device == "cpu" else device, stats, options.array_bytes)


if __name__ == "__main__":
    main()
