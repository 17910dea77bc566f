// Shared by the files of the effect analysis. A walk notes what code does in terms of the values
// that variables have at each point; resolving restates that in terms of their values at the start.
#pragma once

#include "translator/analysis/effects.h"

// Bits of Effects.stores.
enum {
    STORE_INTEGER = 1,
    STORE_POINTER = 2,
    STORE_BYTES = STORE_INTEGER | STORE_POINTER,
    STORE_GLOBALS = 4, // any variable that is not automatic
    STORE_FREES = 8,
    STORE_SHARED = 16, // pointer variables that another thread of the team may assign
    STORE_ALL = 31,
};

// An entry of Effects.assigned.
typedef struct {
    GPtrArray *values; // Formula, one for each assignment
    bool is_declared;  // the code declares it, so it has no value at the start
} Assignments;

typedef struct {
    GSList *defined;
    const Formula *path;
    int conditions;
} SwitchEntry;

typedef struct {
    const EffectContext *context;
    Effects *effects;
    GArray *accesses;    // HostAccess, not yet resolved
    GSList *privates;    // variables that an enclosing construct has made a copy of
    const Formula *path; // what the tests on the way here imply
    SwitchEntry at_switch;
    bool has_stray_label; // control may arrive without passing the tests before it
    bool is_in_own_team;  // the code has started the team that runs this point
    int meetings;
    guint first_after_meeting; // of the accesses, if there are meetings
    const IrExpr *finished;
    bool is_muted;
    int conditions;
    bool may_have_left;   // a return, goto or label has been passed
    bool may_have_broken; // likewise a break or continue of an enclosing loop
    int exits;            // how many of either kind have been passed
} Walk;

// ---- effects_note.c

// How many tests stand before this point; very many if a jump may avoid it.
int walk_conditions(const Walk *walk);
void note_exit(Walk *walk);
void note_boundary(Walk *walk);
// The accesses from this index on may follow a barrier, a critical section or the like.
void note_meeting(Walk *walk, guint first);
void note_raw_access(Walk *walk, HostAccess access);
void note_unknown_code(Walk *walk);
// "bytes" is NULL for any part of the object.
void note_access(Walk *walk, const Formula *pointer, const Formula *bytes, Use use);
void note_store(Walk *walk, const Formula *pointer, int kinds);
void note_assignment(Walk *walk, IrVar *var, const Formula *value);
void note_declaration(Walk *walk, IrVar *var);
// The variable is certain to have been assigned at this point.
void note_definition(Walk *walk, IrVar *var);
// A load that happens at this point.
const Formula *walk_load_formula(const Walk *walk, const Formula *pointer, const IrType *type);
int store_kinds(const IrType *type);
guint assignment_count(const Effects *effects, const IrVar *var);

// ---- effects_expr.c, effects_call.c, effects_stmt.c. These return values and addresses.

const Formula *walk_value(Walk *walk, const IrExpr *expr);
const Formula *walk_condition(Walk *walk, const IrExpr *expr);
const Formula *walk_address(Walk *walk, const IrExpr *lvalue);
void walk_extents(Walk *walk, const IrType *type, IrSpan written);
bool returns_fresh_memory(const IrFunction *function);
const Formula *walk_call(Walk *walk, const IrExpr *call);
void walk_stmt(Walk *walk, const IrStmt *stmt);

// An assignment whose operands have been evaluated.
typedef struct {
    const IrExpr *target;
    const Formula *address, *value;
} PendingStore;

PendingStore walk_operands(Walk *walk, const IrExpr *assignment);
void walk_store(Walk *walk, PendingStore store);

// ---- effects_resolve.c

void resolve_accesses(Walk *walk);

// ---- effects.c

// What a call does, in terms of the parameters and of variables that outlive it. A coarse summary
// has no ranges or conditions.
Effects *effects_of_function(const EffectContext *context, const IrFunction *function,
                             bool is_coarse);

// ---- effects_program.c

// Whether every pointer in the variable is always null or a string literal.
bool holds_only_literals(const EffectContext *context, const IrVar *var);

// ---- effects_punning.c

// The kinds of value that the program's casts let a store of another type change.
int find_punned_kinds(const IrProgram *program);
