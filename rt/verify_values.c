// Whether two paths left the same number in a place, or in the threads' parts together.
#include "verify_values.h"

#include "verify.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { WORD_BITS = 64 };

// "real" holds every integer exactly too, and so orders both kinds.
typedef struct {
    unsigned long word;
    long double real;
} Number;

static Number integer(const omp2cuda_shape *shape, unsigned long word) {
    int unused = WORD_BITS - (int)shape->bits;
    word <<= unused;
    if (shape->kind != OMP2CUDA_SIGNED) return (Number){word >> unused, word >> unused};
    long value = (long)word >> unused;
    return (Number){(unsigned long)value, value};
}

// Bit-fields are laid out from the lowest bit.
static Number read_number(const omp2cuda_shape *shape, const unsigned char *bytes) {
    union {
        __extension__ unsigned __int128 bits;
        float narrow;
        double wide;
        long double widest;
    } value = {0};
    memcpy(&value, bytes, bytes_of(shape));
    if (shape->kind != OMP2CUDA_FLOATING)
        return integer(shape, (unsigned long)(value.bits >> shape->bit_offset % CHAR_BIT));
    if (bytes_of(shape) == sizeof(float)) return (Number){0, value.narrow};
    return (Number){0, bytes_of(shape) == sizeof(double) ? value.wide : value.widest};
}

static Number combine(omp2cuda_comparison how, const omp2cuda_shape *shape, Number a, Number b) {
    Number both;
    switch (how) {
    case OMP2CUDA_BY_MIN: return b.real < a.real ? b : a;
    case OMP2CUDA_BY_MAX: return b.real > a.real ? b : a;
    case OMP2CUDA_BY_ALL: return a.real != 0 && b.real != 0 ? (Number){1, 1} : (Number){0, 0};
    case OMP2CUDA_BY_ANY: return a.real != 0 || b.real != 0 ? (Number){1, 1} : (Number){0, 0};
    case OMP2CUDA_BY_AND: return integer(shape, a.word & b.word);
    case OMP2CUDA_BY_OR: return integer(shape, a.word | b.word);
    case OMP2CUDA_BY_XOR: return integer(shape, a.word ^ b.word);
    case OMP2CUDA_BY_PRODUCT: both = (Number){a.word * b.word, a.real * b.real}; break;
    default: both = (Number){a.word + b.word, a.real + b.real};
    }
    return shape->kind == OMP2CUDA_FLOATING ? both : integer(shape, both.word);
}

typedef struct {
    Number tried, original;
} Pair;

// False if the place is not saved.
static bool read_pair(const Walk *walk, const Step *step, long distance, Pair *pair) {
    Range range = range_at(step->address + (uintptr_t)distance, bytes_of(step->shape));
    const unsigned char *saved = omp2cuda_saved_bytes(walk->snapshot, range);
    if (saved)
        *pair = (Pair){read_number(step->shape, saved),
                       read_number(step->shape, pointer_at(range.begin))};
    return saved;
}

static Pair read_parts(const Walk *walk, const Step *step) {
    omp2cuda_comparison how = walk->variable->comparison;
    Pair all = {0};
    read_pair(walk, step, 0, &all);
    Pair part;
    for (size_t i = 0; i < walk->part_count; i++)
        if (walk->parts[i] && read_pair(walk, step, walk->parts[i], &part))
            all = (Pair){combine(how, step->shape, all.tried, part.tried),
                         combine(how, step->shape, all.original, part.original)};
    return all;
}

static long double magnitude(long double value) {
    return value < 0 ? -value : value;
}

static bool are_close(long double a, long double b, Tolerance tolerance) {
    if (!isfinite(a) || !isfinite(b)) return a == b || (isnan(a) && isnan(b));
    long double size = magnitude(a) > magnitude(b) ? magnitude(a) : magnitude(b);
    return magnitude(a - b) <= tolerance.relative * size + tolerance.absolute;
}

static void write_number(char text[MAX_NUMBER], const omp2cuda_shape *shape, Number number) {
    int digits = bytes_of(shape) == sizeof(float) ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    if (shape->kind == OMP2CUDA_POINTER)
        snprintf(text, MAX_NUMBER, "%#lx", number.word);
    else if (shape->kind == OMP2CUDA_FLOATING)
        snprintf(text, MAX_NUMBER, "%.*Lg", digits, number.real);
    else
        snprintf(text, MAX_NUMBER, "%.0Lf", number.real);
}

static bool differs(const Walk *walk, const Step *step) {
    Pair pair = read_parts(walk, step);
    bool is_floating = step->shape->kind == OMP2CUDA_FLOATING;
    Tolerance tolerance = omp2cuda_tolerance(
        bytes_of(step->shape), walk->outputs->flags,
        walk->variable->flags & OMP2CUDA_ACCUMULATES ? walk->outputs->iterations : 0);
    if (is_floating ? are_close(pair.tried.real, pair.original.real, tolerance)
                    : pair.tried.word == pair.original.word)
        return false;
    Difference *difference = walk->context;
    *difference = (Difference){.is_combined = walk->part_count > 1, .tolerance = "no tolerance"};
    omp2cuda_name_place(walk, step, difference->place);
    write_number(difference->tried, step->shape, pair.tried);
    write_number(difference->original, step->shape, pair.original);
    if (is_floating)
        snprintf(difference->tolerance, sizeof difference->tolerance,
                 "tolerance: %.3g relative + %.3g absolute", tolerance.relative,
                 tolerance.absolute);
    return true;
}

static bool is_identical(const Walk *walk, const omp2cuda_shape *shape, Range bytes) {
    (void)shape;
    const unsigned char *saved = omp2cuda_saved_bytes(walk->snapshot, bytes);
    return walk->part_count <= 1 && saved &&
           memcmp(saved, pointer_at(bytes.begin), size_of(bytes)) == 0;
}

bool omp2cuda_compare_values(Walk walk, Difference *difference) {
    walk.skips = is_identical;
    walk.visit = differs;
    walk.context = difference;
    return !is_identical(&walk, NULL, walk.range) && omp2cuda_walk(&walk);
}
