// The state that the files of this folder share. Edits are collected first, so that they can all be
// withdrawn if the editor cannot make one of them.
#pragma once

#include "rewriters/data/guards.h"
#include "rewriters/host/editor.h"
#include "translator/analysis/effects.h"

typedef struct {
    const IrProgram *program;
    GHashTable *editors;
    EffectContext effects;
    GHashTable *launch_points; // IrStmt to LaunchPoint
    GHashTable *editable;      // units
    GHashTable *called;        // launching functions that the program calls by name
    GHashTable *fetching; // launching functions that leave nothing on a device when they return
    GHashTable *sealed;   // launching functions that fetch everything after each launch
    GHashTable *advanced; // kinds of element whose pointers the program moves up and then keeps
    GArray *wraps;
    bool is_unworkable; // the editor cannot make one of the wraps
} Plan;

// ---- plan.c

Editor *plan_editor(const Plan *plan, const IrUnit *unit);
void plan_wrap(Plan *plan, const IrUnit *unit, IrSpan span, const char *before, const char *after);
void plan_clear(Plan *plan);
void plan_apply(Plan *plan);
// Puts declarations at the start of a function's or a construct's body.
void plan_declare_in(Plan *plan, const IrUnit *unit, const IrStmt *body, const char *declarations);
void plan_fetch_after(Plan *plan, const LaunchPoint *point);

// ---- launching.c

// Fills the sets of editable units and of launching, called and fetching functions.
void find_launching_functions(Plan *plan);
bool is_launching(const Plan *plan, const IrFunction *function);
bool is_launching_call(const Plan *plan, const IrExpr *expr);

// ---- offsets.c

// Has the runtime told of pointers that move down, and notes those that move up.
void watch_pointer_arithmetic(Plan *plan);
bool may_have_end_pointer(const Plan *plan, const IrVar *var);

// ---- objects.c

// Also marks the function as sealed or fetching, if it has storage that cannot be registered.
void register_locals(Plan *plan, IrFunction *function);
void register_globals(const Plan *plan, const IrUnit *unit);
// Returns false if a private copy that the construct makes needs registering, but cannot have it.
bool can_register_private_copies(const Plan *plan, const IrDirective *directive);
void register_private_copies(Plan *plan, const IrUnit *unit, const IrStmt *construct);

// ---- placement.c

void place_guards(Plan *plan, IrFunction *function);
