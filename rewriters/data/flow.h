// The walk that places guards in one launching function.
#pragma once

#include "rewriters/data/knowledge.h"
#include "rewriters/data/landmarks.h"

typedef struct {
    Plan *plan;
    IrFunction *function;
    const Landmarks *landmarks;
    Knowledge known;
    const Knowledge *at_switch;
    GHashTable *at_labels;   // the variables that are defined at every goto so far, by label
    const IrExpr *discarded; // the value of the latest expression statement
    bool is_sealed;          // everything is fetched after each launch
} Flow;

// Where a statement stands. One that is alone needs braces to share its place with guards.
typedef enum { PLACE_IN_BLOCK, PLACE_ALONE } Place;

// ---- placement.c

void guard_stmt(Flow *flow, const IrStmt *stmt, Place place);
// Guards the code just before the statement, which is the code or starts with it.
void guard_before(Flow *flow, const IrStmt *stmt, Place place, Code code);

// ---- constructs.c

void guard_construct(Flow *flow, const IrStmt *stmt, Place place);

// ---- expressions.c. The lists of guards may be NULL.

// Returns the guards to put before the code, and guards again after the launching calls in it.
GPtrArray *guard_code(Flow *flow, Code code);
// Guards an expression in place.
void guard_operand(Flow *flow, const IrExpr *expr);
// For code that may not be edited: has each launch within it leave nothing on a device.
void contain_launches(Flow *flow, const IrStmt *stmt);
const char *join_guards(const GPtrArray *guards, const char *separator);
