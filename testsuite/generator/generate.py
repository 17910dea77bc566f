#!/usr/bin/env python3
"""Prints a random OpenMP program that has no races and whose output is exact.

An iteration of a shared-out loop owns a slice of the cubes a and b, which may be the same memory,
and does what it likes in there. The cubes x and y are only read.
"""

import argparse
import random
from dataclasses import dataclass, field, replace

SIDE = 44
# Counters and subscripts stray up to two steps from these, and a counter's last step may be three.
LOWEST, HIGHEST = 4, SIDE - 5
COUNTER_NAMES = "ijkl"
COUNTER_TYPES = ["int"] * 5 + ["long", "unsigned", "size_t", "short"]
ELEMENT_TYPES = ["double", "float", "unsigned"]
SCHEDULES = ["", "", "", " schedule(dynamic)", " schedule(static, 3)", " schedule(guided)"]
REDUCTIONS = " reduction(+ : sum) reduction(max : top)"

PROLOGUE = f"""// expect: device
#include <stdio.h>
#include <string.h>
#define SIDE {SIDE}
#define COUNT (SIDE * SIDE * SIDE)
#define CUBES(T) static T T##_a[SIDE][SIDE][SIDE], T##_b[SIDE][SIDE][SIDE], \\
    T##_x[SIDE][SIDE][SIDE], T##_y[SIDE][SIDE][SIDE];
#define FILL(T, cube, period) \\
    for (int at = 0; at < COUNT; at++) ((T *)T##_##cube)[at] = 1 + at % period;
#define RESET(T) FILL(T, a, 7) FILL(T, b, 11) FILL(T, x, 13) FILL(T, y, 5)
CUBES(double) CUBES(float) CUBES(unsigned)

static unsigned hash(const void *data, size_t size) {{
    unsigned all = 0, word;
    for (size_t at = 0; at < size; at += sizeof word) {{
        memcpy(&word, (const char *)data + at, sizeof word);
        all = (all ^ all >> 15 ^ word) * 16777619;
    }}
    return all;
}}
"""


@dataclass(frozen=True)
class Scope:
    counters: tuple[str, ...] = ()
    temporaries: tuple[str, ...] = ()


@dataclass
class Region:
    """One function, and the calls to it."""

    rng: random.Random
    name: str
    element: str
    layout: str
    counter_types: dict[str, str]
    declares_first: bool  # as C89 must, so the counters are in a "private" clause
    owners: dict[int, str] = field(default_factory=dict)  # an axis, and the counter that picks it
    owns_slabs: bool = True  # only then may rows overlap, or b be shifted against a
    reduces: bool = False
    temporary_count: int = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def place(self, cube: str, subscripts: list[str]) -> str:
        if self.layout == "flat":
            slab, row, column = subscripts
            return f"{cube}[({slab}) * slab + ({row}) * pitch + {column}]"
        name = f"{self.element}_{cube}" if self.layout == "static" else cube
        return name + "".join(f"[{subscript}]" for subscript in subscripts)

    def subscript(self, counter: str) -> str:
        unusual = [f"{counter} - 1", f"{counter} + 1", f"SIDE - 1 - {counter}", f"{counter} / 2"]
        return self.rng.choice(unusual) if self.chance(0.15) else counter

    def access(self, scope: Scope, cubes: str) -> str:
        owners = self.owners if cubes == "ab" else {}
        free = [counter for counter in scope.counters if counter not in owners.values()]
        if self.chance(0.3):
            self.rng.shuffle(free)
        subscripts: list[str] = []
        for axis in reversed(range(3)):
            if axis in owners:
                subscripts.insert(0, owners[axis])
            else:
                subscripts.insert(0, self.subscript(free.pop()) if free else "5")
        return self.place(self.rng.choice(cubes), subscripts)

    def value(self, scope: Scope) -> str:
        """Values stay positive, so no NaN can arise."""
        terms = [
            self.access(scope, "xy"),
            f"{self.access(scope, 'xy')} * {self.access(scope, 'xy')}",
            f"{self.access(scope, 'ab')} {'* 3' if self.element == 'unsigned' else '/ 2'}",
            self.rng.choice(scope.counters),
            *scope.temporaries,
        ]
        return " + ".join(self.rng.sample(terms, self.rng.choice([1, 1, 2])))

    def header(self, counter: str, outer: tuple[str, ...]) -> str:
        low, high = self.rng.choice([str(LOWEST), "first"]), self.rng.choice(["n", "m", "last"])
        if outer and self.chance(0.35):
            other, window = self.rng.choice(outer), (f"{outer[0]} - 1", f"{outer[0]} + 1")
            low, high = self.rng.choice([(low, other), (other, high), window])
        kind = "" if self.declares_first else f"{self.counter_types[counter]} "
        step = self.rng.choice([1] * 7 + [2, 3])
        if self.chance(0.15):
            return f"for ({kind}{counter} = {high}; {counter} >= {low}; {counter} -= {step})"
        test = self.rng.choice(["<", "<", "<="])
        return f"for ({kind}{counter} = {low}; {counter} {test} {high}; {counter} += {step})"

    def condition(self, scope: Scope) -> str:
        counter, other = self.rng.choice(scope.counters), self.rng.choice(scope.counters)
        loaded = self.access(scope, self.rng.choice(["ab", "xy"]))
        return self.rng.choice([f"{counter} % 3", f"{counter} + {other} > n", f"{loaded} > 4"])

    def inner(self, scope: Scope) -> tuple[str, Scope]:
        counter = COUNTER_NAMES[len(scope.counters)]
        inside = replace(scope, counters=(*scope.counters, counter))
        return self.header(counter, scope.counters), inside

    def new_temporary(self) -> str:
        self.temporary_count += 1
        return f"t{self.temporary_count}"

    def product(self, scope: Scope) -> str:
        """A matrix product, summed in a scalar or in place."""
        header, inside = self.inner(scope)
        row, column = scope.counters[0], scope.counters[-1]
        factors = [[row, inside.counters[-1]], [inside.counters[-1], column]]
        for factor in factors:
            self.rng.shuffle(factor)
        term = f"{self.place('x', ['1', *factors[0]])} * {self.place('y', ['2', *factors[1]])}"
        target, total = self.access(scope, "ab"), self.new_temporary()
        if self.chance(0.4):
            return f"{target} *= 2;\n{header} {target} += {term};"
        return f"{self.element} {total} = 0;\n{header} {total} += {term};\n{target} += {total};"

    def simple_statement(self, scope: Scope) -> str:
        if self.reduces and self.chance(0.25):
            term = f"(long){self.access(scope, 'xy')} * (long){scope.counters[-1]}"
            return self.rng.choice([f"sum += {term};", f"if ({term} > top) top = {term};"])
        is_temporary = scope.temporaries and self.chance(0.25)
        target = self.rng.choice(scope.temporaries) if is_temporary else self.access(scope, "ab")
        return f"{target} {self.rng.choice(['=', '+='])} {self.value(scope)};"

    def statement(self, scope: Scope) -> str:
        depth = len(scope.counters)
        if depth in (2, 3) and self.chance(0.35 if depth == 2 else 0.05):
            return self.product(scope)
        if self.chance([0, 0.8, 0.45, 0.05, 0][depth]):
            header, inside = self.inner(scope)
            return f"{header} {self.block(inside)}"
        if self.chance(0.1):
            return f"if ({self.condition(scope)}) {self.block(scope)}"
        if self.chance(0.06):
            jump = "break" if depth > len(self.owners) and self.chance(0.4) else "continue"
            return f"if ({self.condition(scope)}) {jump};"
        return self.simple_statement(scope)

    def block(self, scope: Scope) -> str:
        lines = []
        for _ in range(self.rng.choice([1, 1, 1, 2, 3])):
            if self.chance(0.15):
                name = self.new_temporary()
                lines.append(f"{self.element} {name} = {self.value(scope)};")
                scope = replace(scope, temporaries=(*scope.temporaries, name))
            lines.append(self.statement(scope))
        return "{\n" + "\n".join(lines) + "\n}"

    def nest(self, construct: str) -> str:
        counters = tuple(COUNTER_NAMES[: self.rng.choice([1, 1, 1, 2])])
        axes = [0, 1] if self.chance(0.6) else self.rng.sample(range(3), 2)
        self.owners = dict(zip(axes, counters, strict=False))
        self.owns_slabs &= list(self.owners) == [0]
        self.reduces = self.chance(0.3)
        # GCC 12 skips a dynamic or guided loop whose unsigned counter goes down.
        is_safe = self.counter_types["i"] != "unsigned"
        clauses = f" collapse({len(counters)}){self.rng.choice(SCHEDULES) if is_safe else ''}"
        clauses += REDUCTIONS if self.reduces else ""
        clauses += f" private({', '.join(COUNTER_NAMES)})" if self.declares_first else ""
        headers = "\n".join(self.header(counter, ()) for counter in counters)
        return f"#pragma omp {construct}{clauses}\n{headers} {self.block(Scope(counters))}"

    def host_access(self) -> str:
        places = [[str(self.rng.randint(LOWEST, 12)) for _ in range(3)] for _ in range(2)]
        return f"{self.place('a', places[0])} += {self.place('b', places[1])};"

    def body(self) -> str:
        if self.chance(0.75):
            return self.nest("parallel for")
        parts = [self.nest("for"), f"#pragma omp single\n{self.host_access()}", self.nest("for")]
        return "#pragma omp parallel\nfor (int t = 0; t < 2; t++) {\n" + "\n".join(parts) + "\n}"

    def definition(self) -> str:
        shape = {"static": "", "flat": "*{}", "vla": "{}[][pitch][pitch]"}[self.layout]
        cubes = "".join(f", {self.element} {shape.format(cube)}" for cube in "abxy" if shape)
        size = self.rng.choice(["int", "int", "long", "unsigned", "size_t"])
        sizes = ", ".join(f"{size} {name}" for name in ("first", "last", "n", "m", "slab", "pitch"))
        counters = [f"{kind} {name};" for name, kind in self.counter_types.items()]
        return (
            f"static void {self.name}({sizes}{cubes}) {{\nlong sum = 1, top = 0;\n"
            f"{' '.join(counters) if self.declares_first else ''}\n{self.body()}\n"
            f'{self.host_access()}\nprintf("{self.name} %ld %ld\\n", sum, top);\n}}\n'
        )

    def call(self) -> str:
        sizes = [self.rng.choice([LOWEST, LOWEST, 7])]
        sizes += [self.rng.randint(LOWEST if self.chance(0.2) else 20, HIGHEST) for _ in range(3)]
        squeezes = self.owns_slabs and self.layout == "flat" and self.chance(0.4)
        pitch = self.rng.choice([0, 1, 9, 30, SIDE - 2]) if squeezes else SIDE
        arguments = [*map(str, sizes), "SIDE * SIDE", str(pitch)]
        if self.layout != "static":
            a, b, x, y = (f"{self.element}_{cube}" for cube in "abxy")
            aliases = [b, b, a] + ([f"(({self.element} *){a} + 1)"] if self.owns_slabs else [])
            cubes = [a, self.rng.choice(aliases), x, self.rng.choice([x, y])]
            arguments += [f"(void *){cube}" for cube in cubes]
        return f"{self.name}({', '.join(arguments)});"

    def calls(self) -> str:
        hashes = ", ".join(f"hash({self.element}_{c}, sizeof {self.element}_{c})" for c in "ab")
        calls = "\n".join(self.call() for _ in range(3))
        return f'RESET({self.element})\n{calls}\nprintf("{self.name} %x %x\\n", {hashes});\n'


def new_region(rng: random.Random, name: str) -> Region:
    uniform = rng.choice(COUNTER_TYPES)
    types = {c: uniform if rng.random() < 0.8 else rng.choice(COUNTER_TYPES) for c in COUNTER_NAMES}
    layout = rng.choice(["flat", "flat", "vla", "static"])
    return Region(rng, name, rng.choice(ELEMENT_TYPES), layout, types, rng.random() < 0.3)


def program(seed: int, region_count: int) -> str:
    rng = random.Random(seed)
    regions = [new_region(rng, f"region{number}") for number in range(region_count)]
    definitions = "\n".join(region.definition() for region in regions)
    calls = "".join(region.calls() for region in regions)
    return f"{PROLOGUE}\n{definitions}\nint main(void) {{\n{calls}return 0;\n}}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("--regions", type=int, default=20)
    options = parser.parse_args()
    print(program(options.seed, options.regions), end="")


if __name__ == "__main__":
    main()
