// Symbolic values of a kernel's integer and pointer variables, at the point that a walk has
// reached.
#pragma once

#include "translator/analysis/accesses.h"

typedef struct {
    IrVar *root;                  // what a pointer points into, if that is known
    const Polynomial *polynomial; // the number, or the pointer's offset in bytes
    IrExpr *invariant;            // the same value in terms of parameters alone, or NULL
    int size;                     // of that expression
    bool may_have_wrapped;        // the polynomial is right only modulo 2^32
    GPtrArray *assumptions;       // Assumption
} Value;

typedef struct {
    GHashTable *variables; // IrVar to Value; absent if unknown
    GPtrArray *symbols;
    Loop *loop;
    bool signed_wraps;
} Values;

void values_add_parameter(Values *values, IrVar *parameter);
void values_add_counter(Values *values, Loop *loop);
void values_set(Values *values, const IrVar *var, Value value);
void values_forget(Values *values, const IrVar *var);

// An expression with side effects has no value.
Value value_of(Values *values, const IrExpr *expr);
// The same, with the assumption added that makes its polynomial exact.
Value exact_value_of(Values *values, const IrExpr *expr);
Value address_of(Values *values, const IrExpr *lvalue);
