#!/usr/bin/env python3
"""Prints a program of random host code between kernels. Usage: generate.py SEED [FUNCTIONS]"""

import random
import sys
from collections.abc import Callable

# Each pointer has room for N elements, at any offset that the statements add.
PRELUDE = """\
// expect: device
// oclgrind: skip
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
enum { N = 300, ROOM = N + 64 };
typedef struct { int at; unsigned *data; } View;
static unsigned first[ROOM], second[ROOM], *shared = first, sum;
static int cursor;

static void advance(unsigned *p, unsigned k) {
#pragma omp parallel for
    for (int i = 0; i < N; i++) p[i] = p[i] * 5 + k + i;
}
static unsigned advance_and_sum(unsigned *p) {
    unsigned total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < N; i++) total += p[i] = p[i] * 3 + 1;
    return total;
}
static void redirect(unsigned *p) { advance(p, 1); shared = p; cursor = (cursor + 37) % N; }
static unsigned peek(const unsigned *p, int at) { return p[at]; }
static void poke(unsigned *p, int at) { p += at; *p ^= sum; }
static void poke_shared(void) { shared[cursor] += sum; }
static void poke_next(void) { cursor = (cursor + 101) % N; shared[cursor] += 3; }
static void poke_when(unsigned *p, int k, int every) {
    if (every == 0 || k % every != 0) return;
    p[k] += 5;
    if (cursor > 150 && !(k & 4)) sum += shared[k]; else p[cursor]++;
}
static void poke_by_case(unsigned *p, int k) {
    switch (k % 3) { case 0: if (k % 2) return; case 1: p[k] += 7; break; default: k /= 2; }
    if (k % 5 == 0) goto inside;
    if (k < 100) { inside: p[1] += p[k]; }
}
static void exchange(unsigned **p, unsigned **q) { unsigned *old = *p; *p = *q; *q = old; }
static unsigned look(const View *view) { return view->data[view->at]; }
static void retarget(View *view, unsigned *p) { view->data = p; view->data[view->at]++; }
static unsigned fold(const unsigned *p, int n) { return n ? *p + 3 * fold(p + 9, n - 1) : 0; }
static unsigned *pick(unsigned *p, unsigned *q) { return sum % 2 ? p : q; }
static unsigned digest(const unsigned *p, int n) {
    unsigned hash = 0;
    for (int i = 0; i < n; i++) hash = hash * 31 + p[i];
    return hash;
}
static int ascending(const void *p, const void *q) {
    unsigned x = *(const unsigned *)p, y = *(const unsigned *)q;
    return (x > y) - (x < y);
}
static unsigned (*indirect)(const unsigned *, int) = peek;
"""

OPENING = """\
static void test_{number}(unsigned *heap, unsigned *p, unsigned *q) {{
    unsigned stack[ROOM] = {{{number}}}, *r = stack, *scratch;
    View view = {{7, q}};
    int k = {number} % N, i;
"""

LAUNCHES = [
    "advance({p}, {c});",
    "advance({p}, {p}[{i}]);",
    "redirect({v});",
    "\n#pragma omp parallel for\nfor (int j = 0; j < N; j++) {v}[j] += j;",
    "{v}[{c}] = advance_and_sum({p});",
    "scratch = {p}; sum = (advance(scratch, 2), scratch[{i}]);",
    "{{ unsigned x = advance_and_sum({p}), y = {p}[{i}]; sum += x ^ y; }}",
    "if (advance_and_sum({p}) % 2 && {p}[{i}] % 2) sum++;",
    "sum = (redirect({v}), shared[cursor]);",
]

HOST = [
    "sum = sum * 7 + {p}[{i}];",
    "{p}[{i}] += sum;",
    "k = {p}[k] % N;",
    "k = (k + {c}) % N;",
    "{v} = {p};",
    "{{ unsigned *old = p; p = q; q = old; }}",
    "exchange(&r, &shared);",
    "view.data = {p}, view.at = {i};",
    "sum += look(&view);",
    "retarget(&view, {p});",
    "sum += peek({p}, {i});",
    "poke({p}, {i});",
    "poke_when({p}, {i}, {s} % 4);",
    "poke_by_case({p}, {i});",
    "for (i = 0; i < 4; i++) {{ if (k % 2) {p}[i] += 1; else sum += {p}[k]; }}",
    "for (i = 0; i < 4; i++) {{ if (k % 2) {p}[N - 1] += 1; k = (k + 1) % N; }}",
    "for (i = 0; i < k % 3; i++) sum += look(&view) + view.data[i];",
    "poke_shared();",
    "poke_next();",
    "sum += fold({p}, 30);",
    "sum += digest({p}, {i});",
    "sum += indirect({p}, {i});",
    "pick({p}, {p})[{i}] += 1;",
    "(k % 2 ? {p} : {p})[{i}] += 2;",
    "memmove({p} + 3, {p}, {s} * sizeof *p);",
    "memset({p} + {s}, {s}, {s});",
    "qsort({p} + {s}, {s}, sizeof *p, ascending);",
    "for (i = {s}; i < {c}; i++) sum += {p}[i];",
    "for (i = {s}; i >= 0; i -= 2) {p}[N - 1 - 3 * i] += sum;",
    "for (i = 0; i <= {s}; i++) for (int j = 0; j < i; j++) sum += {p}[2 * i + j];",
    "for (i = 0; i < 4; i++) {{ {v}[{i}] += 1; {v} = {p}; }}",
    "for (i = 0; i < 3; i++) {{ scratch = {p} + i; sum += scratch[{s}]; }}",
    "for (i = 0; i < 3; i++) {{ sum += r[{i}]; exchange(&r, &shared); }}",
    "for (i = 0; i < 5; i++) {{ k = (k + 61) % N; sum += {p}[k]; }}",
    "for (i = 0; i < {s}; i++) {{ if (i == 3) i = 200; sum += {p}[i]; }}",
    "for (scratch = {p}, i = 0; i < 90; i++) sum += *scratch++;",
    "\n#pragma omp parallel\n#pragma omp single\n{p}[{i}] += 9;",
]

COMPOUND = [
    "if ({p}[{i}] % 2) {{ {body} }} else {{ {body} }}",
    "for (int t = 0; t < 3; t++) {{ {body} if (sum % 5 == 0) continue; {body} }}",
    "for (int t = 0; t < 2 && {p}[{i}] % 7; t++, {p}[{i}]++) {{ {body} }}",
    "do {{ {body} if (sum % 3 == 0) break; {body} }} while (0);",
    "switch (sum % 3) {{ case 0:; {body} case 1:; {body} break; default:; {body} }}",
    "if (sum % 2) goto {label}; {body} {label}:;",
    "if (sum % 13 == 0) {{ shared = first; return; }}",
]

VARIABLES = ["p", "q", "r", "shared"]
POINTERS = [*VARIABLES, "first", "second", "heap", "stack", "view.data"]
INTERIOR = ["(first + 20)", "(&second[33])", "(heap + 60)", "(stack + 1)"]


class Fields(dict[str, str]):
    """Fills a template. The variable and the label are drawn once, and the rest at each use."""

    def __init__(self, generator: random.Random, depth: int) -> None:
        super().__init__(v=generator.choice(VARIABLES), label=f"skip_{generator.getrandbits(40)}")
        self.draws: dict[str, Callable[[], object]] = {
            "p": lambda: generator.choice(POINTERS + INTERIOR),
            "c": lambda: generator.randrange(300),
            "s": lambda: generator.randrange(1, 60),
            "i": lambda: generator.choice(["k", "cursor", "N - 1 - k", "k / 2", "0", "N - 1"]),
            "body": lambda: statements(generator, generator.randint(1, 3), depth + 1),
        }

    def __missing__(self, name: str) -> str:
        return str(self.draws[name]())


def statements(generator: random.Random, count: int, depth: int) -> str:
    weights = [4, 6, 2 if depth < 2 else 0]
    kinds = generator.choices([LAUNCHES, HOST, COMPOUND], weights, k=count)
    return "\n".join(generator.choice(kind).format_map(Fields(generator, depth)) for kind in kinds)


def program(seed: int, functions: int) -> str:
    generator = random.Random(seed)
    parts = [PRELUDE]
    for number in range(functions):
        parts.append(OPENING.format(number=number) + statements(generator, 14, 0))
        parts.append("sum += digest(stack, ROOM);\nshared = first;\n}")
    parts.append("int main(void) {\nunsigned *heap = calloc(ROOM, sizeof *heap);")
    for number in range(functions):
        parts.append(f'test_{number}(heap, second, heap + 9);\nprintf("{number} %u\\n", sum);')
    parts.append('printf("%u %u %u\\n", digest(first, N), digest(second, N), digest(heap, N));')
    parts.append("free(heap);\n}")
    return "\n".join(parts)


if __name__ == "__main__":
    print(program(int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 20))
