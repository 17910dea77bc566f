// Plain loops over a stage's dimensions.
#pragma once

#include "rewriters/site.h"

IrExpr *plus(IrExpr *value, int64_t more);
IrExpr *smaller(IrExpr *a, IrExpr *b);
IrExpr *larger(IrExpr *a, IrExpr *b);
// Appends a declaration, and returns its value.
IrExpr *add_value(IrStmt *block, const char *name, IrExpr *value);

// A new variable that stands for a counter in the copies made with this table.
IrVar *own_counter(const IrVar *counter, GHashTable *copies);
// The bounds are longs, and "stop" is the first value that the counter does not take.
IrStmt *stepping_loop(IrVar *counter, IrExpr *first, IrExpr *stop, int64_t step, IrStmt *body);

// A loop with an empty block, over the indices from "begin" to before "end". With NULL for those,
// it covers the whole dimension.
IrStmt *dimension_loop(const Dimension *dimension, IrExpr *begin, IrExpr *end, GHashTable *copies);

// Runs the iterations with these numbers of the loops that the pragma shares out. Returns the nest,
// and its innermost loop.
IrStmt *range_nest(const Stage *stage, IrExpr *begin, IrExpr *end, IrStmt **innermost);
