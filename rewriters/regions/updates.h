// Updates of the form x = x op e: what reductions and atomics have in common.
#pragma once

#include "rewriters/site.h"

typedef struct {
    IrExpr *place, *operand;
    Combiner op;         // any binary operator; OP_NONE stores the operand
    bool is_swapped;     // x = e op x
    IrType *computation; // the type that x is converted to
} Update;

// Reads an assignment, which may not be an update of its place at all.
Update read_update(const IrExpr *assignment);
Update combining_update(IrExpr *place, Combiner combiner, IrExpr *operand);
// The new value, given the old one. Both that and the operand are evaluated more than once.
IrExpr *update_result(const Update *update, IrExpr *old);

bool combiner_named(const char *name, Combiner *combiner);
IrExpr *combiner_identity(Combiner combiner, IrType *type, bool finite_only);

// Whether all uses of a variable fold values into it, so that their order does not matter.
bool only_accumulates(const IrStmt *code, const IrVar *var, Combiner combiner);
// The reduction operator for which that holds, or NULL.
const char *accumulation_name(const IrStmt *code, const IrVar *var);
// Finds the combiner of a variable that no clause gives one. With "needs_exclusion", each use must
// be in an atomic or critical construct.
bool find_combiner(const IrStmt *code, const IrVar *var, bool needs_exclusion, Combiner *combiner);
// Reads a statement that folds a value into any place, where the order does not matter.
bool read_accumulation(const IrStmt *stmt, Update *update);
// The variable that a place is reached from, or NULL.
IrVar *base_variable(const IrExpr *place);

// Yields the value that was there.
IrExpr *compare_and_swap(IrExpr *place, IrExpr *expected, IrExpr *value);
// Appends statements that make an update atomically. If asked for, *old and *new then hold the
// values before and after.
void add_atomic_update(IrStmt *block, Update update, IrExpr **old, IrExpr **new);
// Whether the call is to one of the atomic operations that this puts in kernels.
bool is_atomic_call(const IrExpr *expr);
