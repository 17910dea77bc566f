// Polynomials in loop counters and in values that do not change while a kernel runs.
#pragma once

#include "translator/ir/build.h"

typedef struct {
    int id;
    IrExpr *value;     // a long
    struct Loop *loop; // whose counter it is, or NULL if it is invariant
} Symbol;

enum { MAX_FACTORS = 4, MAX_TERMS = 24 };

typedef struct {
    int64_t coefficient;
    int count;
    const Symbol *factors[MAX_FACTORS]; // by id; at most one is a counter
} Term;

// Immutable. NULL stands for "no such polynomial", and every operation passes it on.
typedef struct {
    int count;
    Term terms[];
} Polynomial;

const Polynomial *poly_constant(int64_t value);
const Polynomial *poly_symbol(const Symbol *symbol);
const Polynomial *poly_term(const Term *term);
const Polynomial *poly_add(const Polynomial *a, const Polynomial *b);
const Polynomial *poly_subtract(const Polynomial *a, const Polynomial *b);
const Polynomial *poly_multiply(const Polynomial *a, const Polynomial *b);
const Polynomial *poly_scale(const Polynomial *a, int64_t factor);
// NULL unless every coefficient is a multiple.
const Polynomial *poly_divide(const Polynomial *a, int64_t divisor);

bool poly_is_constant(const Polynomial *poly, int64_t *value);
bool poly_equal(const Polynomial *a, const Polynomial *b);
// Whether no term has a counter.
bool poly_is_invariant(const Polynomial *poly);

// What a loop's counter is multiplied by, or with NULL, the part that has no counter.
const Polynomial *poly_stride(const Polynomial *poly, const struct Loop *loop);
bool poly_uses(const Polynomial *poly, const struct Loop *loop);

struct Loop *term_loop(const Term *term);
Term term_without_counter(const Term *term);
// Whether the divisor's symbols are all among the term's; the quotient keeps the coefficient.
bool term_divide_symbols(const Term *term, const Term *divisor, Term *quotient);

// As a long.
IrExpr *poly_expr(const Polynomial *poly);
