// Symbolic addresses and integers. Integers have 64 bits, offsets count bytes, and a NULL formula
// is an unknown value. Formulas are never changed or freed.
#pragma once

#include "translator/ir/ir.h"

typedef enum {
    FORMULA_CONSTANT,
    FORMULA_VALUE,     // of var
    FORMULA_ADDRESS,   // of var
    FORMULA_ROW_SIZE,  // of var after "constant" subscripts, where that is a variable-length array
    FORMULA_LOAD,      // the value of this type at pointer a
    FORMULA_OPERATION, // a op b; a division has the type that it is done in, and gives 0 if b is 0
    FORMULA_CONVERT,   // a, wrapped into this type
    FORMULA_SHIFT,     // pointer a plus b bytes; b alone may be unknown
    FORMULA_EITHER,    // pointer a or pointer b
    FORMULA_REACHED,   // a pointer of this type that is loaded from somewhere in a's object
    FORMULA_BOTH,      // conditions a and b; an unknown one is taken to hold
    FORMULA_FRESH,     // null, or a pointer to memory that no device holds
} FormulaKind;

typedef struct Formula Formula;
struct Formula {
    FormulaKind kind;
    IrOp op;
    int64_t constant;
    IrVar *var;
    const IrType *type;
    const Formula *a, *b;
    int nodes;
    bool is_doubtful;   // the code may not get to this load, so its address need not be valid
    bool is_remote;     // the variable is named by a callee, not by the code itself
    bool is_reassigned; // the code has given the variable a value by this point
};

// Folds constants and joins shifts. The result is unknown if an operand is, or if it is very large.
const Formula *formula_make(Formula formula);
const Formula *formula_constant(int64_t value);
const Formula *formula_fresh(void);
const Formula *formula_operation(IrOp op, const Formula *a, const Formula *b);
const Formula *formula_shift(const Formula *pointer, const Formula *bytes);
const Formula *formula_both(const Formula *a, const Formula *b);
const Formula *formula_not(const Formula *condition);
// The value that a conversion between two C types gives.
const Formula *formula_convert(const Formula *formula, const IrType *from, const IrType *to);

// Take a pointer apart into a base and an offset.
const Formula *formula_base(const Formula *pointer);
const Formula *formula_offset(const Formula *pointer);

// The table that a pointer is reached from, and through how many loads. With none, it is itself.
const Formula *formula_root(const Formula *pointer, int *depth);

bool formula_equal(const Formula *a, const Formula *b);
// Whether a - b is a constant, which is then stored.
bool formula_difference(const Formula *a, const Formula *b, int64_t *difference);
bool formula_is_division(const Formula *formula);

// Whether the test holds for every node.
bool formula_all(const Formula *formula, bool (*test)(const Formula *node, const void *context),
                 const void *context);
// Rebuilds a formula from the leaves up. "change" gets each node with its new operands.
const Formula *formula_map(const Formula *formula,
                           const Formula *(*change)(Formula node, void *context), void *context);

typedef struct {
    const IrVar *counter;
    const Formula *low, *high; // inclusive
} CounterRange;

// A bound on the formula for all values of the counter.
const Formula *formula_bound(const Formula *formula, const CounterRange *range, bool is_upper);
