#!/usr/bin/env python3
"""Times the samples against other CPU compilers, and the compiler itself."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import compile_time
from measure import Command, Run, interleave, median, print_header, print_row, run

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CFLAGS = ["-O3", "-march=native"]
COMPILE_TIME = "compile-time"


@dataclass(frozen=True)
class Setup:
    omp2cuda: Path
    folder: Path
    repeats: int
    # For each column of the table, the compiler commands of which the fastest counts.
    peers: Mapping[str, list[Command]]
    with_translate: bool


def read_sizes() -> dict[str, list[list[str]]]:
    """The small and the large arguments of each sample."""
    lines = (HERE / "sizes.txt").read_text().splitlines()
    rows = [line.split("|") for line in lines if not line.startswith("#")]
    return {name.strip(): [small.split(), large.split()] for name, _, small, large, _ in rows}


def polly(*options: str) -> list[str]:
    """Without invariant load hoisting, Polly gives up on the variables that a region shares."""
    flags = ["-polly", "-polly-invariant-load-hoisting", *(f"-polly-{each}" for each in options)]
    return [word for flag in flags for word in ("-mllvm", flag)]


def prepare_peers(build: Path) -> dict[str, list[Command]]:
    libomp = build / "peers/libomp-22"
    subprocess.run([ROOT / "scripts/install-packages.sh", "clang-22"], check=True)
    subprocess.run([HERE / "unpack.sh", libomp, "libomp-22-dev", "libomp5-19"], check=True)
    headers = libomp / "usr/lib/llvm-22/lib/clang/22/include"
    libraries = libomp / "usr/lib/llvm-22/lib"
    serial = ["clang-22", f"-isystem{headers}", f"-L{libraries}", f"-Wl,-rpath,{libraries}"]
    # Without -fopenmp the pragmas are ignored, and Polly sees whole functions.
    serial.append("-lomp")
    openmp = [*serial, "-fopenmp"]
    tunings: list[list[str]] = [[], ["vectorizer=stripmine"]]
    return {
        "GCC": [["gcc", "-fopenmp", "-foffload=disable"]],
        "Clang 22": [openmp],
        "Polly": [[*base, *polly(*tuning)] for base in (openmp, serial) for tuning in tunings],
        "Polly parallel": [
            [*serial, *polly("parallel", "omp-backend=LLVM", *tuning)] for tuning in tunings
        ],
    }


def sources_of(name: str) -> list[Path]:
    return sorted((ROOT / "samples" / name).glob("*.c"))


def build_peer(name: str, compiler: Command, program: Path) -> Path:
    run([*compiler, *CFLAGS, *sources_of(name), "-lm", "-o", program])
    return program


def build_with_cc(setup: Setup, name: str) -> Path:
    folder = setup.folder / name / "cc"
    shutil.copytree(ROOT / "samples" / name, folder)
    compiler = shlex.join([str(setup.omp2cuda), "cc"])
    run(["make", "-B", "-C", folder, f"CC={compiler}", f"CFLAGS={shlex.join(CFLAGS)}"])
    return folder / name


def build_with_translate(setup: Setup, name: str) -> Path:
    folder = setup.folder / name / "translate"
    run([setup.omp2cuda, "translate", "-o", folder, *sources_of(name), "--", *CFLAGS, "-lm"])
    run(["make", "-C", folder])
    return folder / name


def build_sample(setup: Setup, name: str) -> dict[str, list[Path]]:
    programs = {"omp2cuda cc": [build_with_cc(setup, name)]}
    if setup.with_translate:
        programs["omp2cuda translate"] = [build_with_translate(setup, name)]
    for peer, compilers in setup.peers.items():
        programs[peer] = [
            build_peer(name, compiler, setup.folder / name / f"{peer} {k}")
            for k, compiler in enumerate(compilers)
        ]
    return programs


def fastest(programs: list[Path], arguments: list[str]) -> Command:
    """Chooses among one compiler's builds, and warms the caches on the way."""
    commands: dict[str, Command] = {str(each): [each, *arguments] for each in programs}
    trials = interleave(commands, 1 if len(programs) == 1 else 2)
    return commands[min(trials, key=lambda name: min(each.seconds for each in trials[name]))]


def check_outputs(title: str, runs: Mapping[str, list[Run]]) -> None:
    expected = runs["GCC"][0].output
    for column, repeats in runs.items():
        for each in repeats:
            if each.output != expected:
                sys.exit(f"bench: {title}: {column} printed\n{each.output}but GCC\n{expected}")


def time_samples(setup: Setup, sizes: Mapping[str, list[list[str]]]) -> None:
    ours = ["omp2cuda cc", *(["omp2cuda translate"] if setup.with_translate else [])]
    print_header(["Sample", *(f"{column} (s)" for column in [*setup.peers, *ours])])
    for name, argument_lists in sizes.items():
        programs = build_sample(setup, name)
        for arguments in argument_lists:
            title = " ".join([name, *arguments])
            commands = {column: fastest(each, arguments) for column, each in programs.items()}
            runs = interleave(commands, setup.repeats)
            check_outputs(title, runs)
            times = {column: median(each) for column, each in runs.items()}
            best_peer = min(times[peer] for peer in setup.peers)
            cells = [f"{times[peer]:.3f}" for peer in setup.peers]
            cells += [f"{times[each]:.3f} (**{best_peer / times[each]:.2f}x**)" for each in ours]
            print_row([title, *cells])
    print(f"\nMedians of {setup.repeats} runs. In bold, the fastest peer's time over omp2cuda's.")


def parse_arguments(known: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds bin/omp2cuda")
    parser.add_argument("names", nargs="*", default=known, help=f"any of {', '.join(known)}")
    parser.add_argument("--repeats", type=int, default=5, help="runs of each (default: 5)")
    parser.add_argument(
        "--translate", action="store_true", help="also time the output of omp2cuda translate"
    )
    arguments = parser.parse_intermixed_args()
    if unknown := [name for name in arguments.names if name not in known]:
        parser.error(f"no benchmark is named {unknown[0]}; choose from {', '.join(known)}")
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    if not (arguments.build / "bin/omp2cuda").exists():
        parser.error(f"{arguments.build} holds no bin/omp2cuda; run make first")
    return arguments


def main() -> None:
    sizes = read_sizes()
    arguments = parse_arguments([*sizes, COMPILE_TIME])
    build = arguments.build.resolve()
    omp2cuda, folder = build / "bin/omp2cuda", build / "bench"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    os.environ["OMP2CUDA_CC"] = "gcc"
    # A new thread may start on its parent's core, which costs a short run milliseconds.
    os.environ.setdefault("OMP_PROC_BIND", "true")
    if chosen := {name: sizes[name] for name in arguments.names if name in sizes}:
        peers = prepare_peers(build)
        time_samples(Setup(omp2cuda, folder, arguments.repeats, peers, arguments.translate), chosen)
    if COMPILE_TIME in arguments.names:
        compile_time.time_plain_files(omp2cuda, "gcc", folder, arguments.repeats)
        compile_time.time_translation(omp2cuda, folder, arguments.repeats)


if __name__ == "__main__":
    main()
