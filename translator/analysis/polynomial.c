#include "translator/analysis/polynomial.h"

#include <stdlib.h>
#include <string.h>

// Keeps the run-time arithmetic on bounds far from overflow.
static const int64_t MAX_COEFFICIENT = INT64_C(1) << 44;

static int compare_terms(const void *left, const void *right) {
    const Term *a = left, *b = right;
    if (a->count != b->count) return b->count - a->count;
    for (int k = 0; k < a->count; k++)
        if (a->factors[k] != b->factors[k]) return a->factors[k]->id - b->factors[k]->id;
    return 0;
}

// Sorts the terms and joins like ones.
static const Polynomial *collect(Term *terms, int count) {
    qsort(terms, (size_t)count, sizeof *terms, compare_terms);
    int kept = 0;
    for (int k = 0; k < count; k++) {
        if (kept && !compare_terms(&terms[kept - 1], &terms[k]))
            terms[kept - 1].coefficient += terms[k].coefficient;
        else
            terms[kept++] = terms[k];
        int64_t sum = terms[kept - 1].coefficient;
        if (sum > MAX_COEFFICIENT || sum < -MAX_COEFFICIENT) return NULL;
        if (!sum) kept--;
    }
    if (kept > MAX_TERMS) return NULL;
    Polynomial *poly = ir_allocate(sizeof *poly + (size_t)kept * sizeof *terms);
    poly->count = kept;
    memcpy(poly->terms, terms, (size_t)kept * sizeof *terms);
    return poly;
}

const Polynomial *poly_term(const Term *term) {
    Term copy = *term;
    return collect(&copy, 1);
}

const Polynomial *poly_constant(int64_t value) {
    return poly_term(&(Term){.coefficient = value});
}

const Polynomial *poly_symbol(const Symbol *symbol) {
    return poly_term(&(Term){1, 1, {symbol}});
}

const Polynomial *poly_add(const Polynomial *a, const Polynomial *b) {
    if (!a || !b) return NULL;
    Term terms[2 * MAX_TERMS];
    memcpy(terms, a->terms, (size_t)a->count * sizeof *terms);
    memcpy(terms + a->count, b->terms, (size_t)b->count * sizeof *terms);
    return collect(terms, a->count + b->count);
}

const Polynomial *poly_subtract(const Polynomial *a, const Polynomial *b) {
    return poly_add(a, poly_scale(b, -1));
}

static bool multiply_terms(const Term *a, const Term *b, Term *product) {
    if (a->count + b->count > MAX_FACTORS || (term_loop(a) && term_loop(b)) ||
        __builtin_mul_overflow(a->coefficient, b->coefficient, &product->coefficient) ||
        product->coefficient > MAX_COEFFICIENT || product->coefficient < -MAX_COEFFICIENT)
        return false;
    product->count = 0;
    for (int i = 0, j = 0; i < a->count || j < b->count;) {
        bool takes_a = j == b->count || (i < a->count && a->factors[i]->id < b->factors[j]->id);
        product->factors[product->count++] = takes_a ? a->factors[i++] : b->factors[j++];
    }
    return true;
}

const Polynomial *poly_multiply(const Polynomial *a, const Polynomial *b) {
    if (!a || !b || a->count * b->count > 2 * MAX_TERMS) return NULL;
    Term terms[2 * MAX_TERMS];
    int count = 0;
    for (int i = 0; i < a->count; i++)
        for (int j = 0; j < b->count; j++)
            if (!multiply_terms(&a->terms[i], &b->terms[j], &terms[count++])) return NULL;
    return collect(terms, count);
}

const Polynomial *poly_scale(const Polynomial *a, int64_t factor) {
    return poly_multiply(a, poly_constant(factor));
}

const Polynomial *poly_divide(const Polynomial *a, int64_t divisor) {
    Term terms[MAX_TERMS];
    for (int k = 0; k < a->count; k++) {
        terms[k] = a->terms[k];
        if (terms[k].coefficient % divisor) return NULL;
        terms[k].coefficient /= divisor;
    }
    return collect(terms, a->count);
}

bool poly_is_constant(const Polynomial *poly, int64_t *value) {
    if (!poly || poly->count > 1 || (poly->count && poly->terms[0].count)) return false;
    *value = poly->count ? poly->terms[0].coefficient : 0;
    return true;
}

bool poly_equal(const Polynomial *a, const Polynomial *b) {
    if (!a || !b || a->count != b->count) return false;
    for (int k = 0; k < a->count; k++)
        if (compare_terms(&a->terms[k], &b->terms[k]) ||
            a->terms[k].coefficient != b->terms[k].coefficient)
            return false;
    return true;
}

bool poly_is_invariant(const Polynomial *poly) {
    for (int k = 0; poly && k < poly->count; k++)
        if (term_loop(&poly->terms[k])) return false;
    return poly != NULL;
}

const Polynomial *poly_stride(const Polynomial *poly, const struct Loop *loop) {
    if (!poly) return NULL;
    Term terms[MAX_TERMS];
    int count = 0;
    for (int k = 0; k < poly->count; k++)
        if (term_loop(&poly->terms[k]) == loop)
            terms[count++] = term_without_counter(&poly->terms[k]);
    return collect(terms, count);
}

bool poly_uses(const Polynomial *poly, const struct Loop *loop) {
    for (int k = 0; poly && k < poly->count; k++)
        if (term_loop(&poly->terms[k]) == loop) return true;
    return !poly;
}

struct Loop *term_loop(const Term *term) {
    for (int k = 0; k < term->count; k++)
        if (term->factors[k]->loop) return term->factors[k]->loop;
    return NULL;
}

Term term_without_counter(const Term *term) {
    Term rest = {.coefficient = term->coefficient};
    for (int k = 0; k < term->count; k++)
        if (!term->factors[k]->loop) rest.factors[rest.count++] = term->factors[k];
    return rest;
}

bool term_divide_symbols(const Term *term, const Term *divisor, Term *quotient) {
    Term rest = {.coefficient = term->coefficient};
    int matched = 0;
    for (int k = 0; k < term->count; k++) {
        if (matched < divisor->count && term->factors[k] == divisor->factors[matched])
            matched++;
        else
            rest.factors[rest.count++] = term->factors[k];
    }
    *quotient = rest;
    return matched == divisor->count;
}

IrExpr *poly_expr(const Polynomial *poly) {
    IrExpr *sum = ir_long(0);
    for (int k = 0; k < poly->count; k++) {
        const Term *term = &poly->terms[k];
        bool subtracts = k > 0 && term->coefficient < 0;
        IrExpr *product = ir_long(subtracts ? -term->coefficient : term->coefficient);
        for (int f = 0; f < term->count; f++)
            product = ir_binary(OP_MUL, product, term->factors[f]->value);
        sum = ir_binary(subtracts ? OP_SUB : OP_ADD, sum, product);
    }
    return sum;
}
