// Recognises loops whose trip count is known when they start.
#pragma once

#include "translator/ir/build.h"

// for (counter = first; counter test limit; counter += step)
typedef struct {
    IrVar *counter;
    IrExpr *first, *limit;
    IrExpr *step; // a long
    IrOp test;    // OP_LT, OP_LE, OP_GT or OP_GE
} LoopForm;

// Reads the header alone, in any of OpenMP's canonical spellings.
bool loop_form(const IrStmt *loop, LoopForm *form);

bool loop_counts_up(const LoopForm *form);

// A long that is never negative. The form's operands are evaluated more than once.
IrExpr *loop_trip_count(const LoopForm *form);

// The counter's value in the iteration with this number.
IrExpr *loop_counter_at(const LoopForm *form, IrExpr *index);

// Whether a statement can leave the loop whose body it is, or with "by_continue", skip to its end.
bool loop_body_jumps(const IrStmt *body, bool by_continue);

// How many loops a loop construct applies to.
int64_t collapse_count(const IrDirective *directive);

// The statement inside any braces that hold nothing else.
IrStmt *sole_statement(const IrStmt *stmt);
