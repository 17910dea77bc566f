"""Runs and times commands, and prints tables."""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_megabytes: float
    output: str


def run(command: Command) -> Run:
    """Times a whole process. A failure ends the benchmark with the command's messages."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            words = shlex.join(map(str, command))
            sys.exit(f"{errors.read()}bench: status {process.returncode} from {words}")
        return Run(seconds, usage.ru_maxrss / 1024, output.read())


def interleave(commands: Mapping[str, Command], repeats: int) -> dict[str, list[Run]]:
    """Takes the commands in turn, so that a slow spell of the machine falls on all of them."""
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    for _ in range(repeats):
        for name, command in commands.items():
            runs[name].append(run(command))
    return runs


def median(runs: Sequence[Run]) -> float:
    return statistics.median(each.seconds for each in runs)


def print_row(cells: Sequence[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(cells: Sequence[str]) -> None:
    print()
    print_row(cells)
    print_row(["---"] * len(cells))
