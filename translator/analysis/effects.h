// What host code does to memory that a device might hold.
#pragma once

#include "translator/analysis/effects_formula.h"

// Whether evaluating the expression twice is the same as evaluating it once: it writes nothing,
// and has no volatile access, I/O or unknown call. The program must have been linked.
bool effects_is_repeatable(const IrExpr *expr);

// A write counts as a read too, since it may leave some of its bytes as they were.
typedef enum { USE_NONE, USE_READ, USE_WRITE } Use;

// Its formulas can be evaluated just before the code runs, once the accesses before it are guarded.
typedef struct {
    const Formula *base;
    const Formula *begin, *end; // bytes from the base; both NULL for any part of its object
    const Formula *when;        // a condition without which it does not happen, or NULL
    Use use;
    bool is_certain; // the code evaluates these formulas whenever it runs
    bool is_freed;   // the block is certain to be freed
} HostAccess;

enum {
    EFFECT_BOUNDARY = 1, // code that has no guards may see or change any memory
    EFFECT_CLOCK = 2,
    EFFECT_JUMPS = 4, // may abandon stack frames, as longjmp does
    EFFECT_STOPS = 8, // may not come back
    EFFECT_LAUNCHES = 16,
    EFFECT_PRINTS_VARIADICS = 32, // passes a va_list to a printing function
    EFFECT_MEETS_TEAM = 64,       // may then see what other threads of the team have stored
};

typedef struct EffectContext EffectContext;

typedef struct Effects {
    const EffectContext *context;
    int flags;
    Use anywhere;         // how it uses memory that no access describes
    GPtrArray *accesses;  // HostAccess
    GHashTable *assigned; // canonical variables that it may change by name
    int stores;           // the kinds of value that it may change otherwise
    GSList *defined;      // variables that it is certain to assign
    // Of a launching function: what the array lengths among its parameters use, before any guard.
    struct Effects *on_entry;
} Effects;

struct EffectContext {
    // Filled by the caller. These functions guard their own accesses, which callers then ignore.
    GHashTable *launching;
    GHashTable *kernel_objects; // canonical variables that kernels name
    int64_t small_object;       // no object of up to this size stays on a device

    // Filled by effects_analyse.
    GHashTable *exposed;         // canonical variables that a pointer in a kernel might reach
    GHashTable *changed;         // canonical variables that are assigned by name somewhere
    GHashTable *changed_by_team; // those of them that an OpenMP thread might assign
    GHashTable *summaries;
    int punned_kinds;      // what a store may change besides its own kind of value
    bool may_get_handler;  // code that is not in the program may install a signal handler
    bool abandons_frames;  // longjmp or the like is called
    bool catches_jumps;    // setjmp is called, so unknown code may call longjmp
    bool is_concurrent;    // there may be threads or processes other than OpenMP's
    bool is_exit_observed; // memory may be looked at after exit is called
    bool has_data_handler; // a signal handler or a stream may use memory that a device can hold
};

void effects_analyse(EffectContext *context, const IrProgram *program);

// In bytes; -1 if it is variable or not known.
int64_t effects_object_size(const IrVar *var);
bool effects_may_reach_kernel(const EffectContext *context, const IrVar *var);
bool effects_may_stay_on_device(const EffectContext *context, const IrVar *var);

// A piece of code; any part may be NULL.
typedef struct {
    const IrStmt *stmt;
    const IrExpr *expr;
    const GPtrArray *exprs;
    const IrExpr *finished; // a call within the code, whose arguments' accesses are left out
    bool is_boundary;       // it is to be taken as one, whatever it holds
} Code;

Effects *effects_of(const EffectContext *context, Code code);
void effects_free(Effects *effects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Effects, effects_free)

// Whether the formula has the same value after the code as before it.
bool effects_preserve(const Effects *effects, const Formula *formula);

// Whether guarding the first access also guards the second.
bool effects_covers(const HostAccess *first, const HostAccess *second);

// Lists of IrVar that share their tails, and are never changed or freed.
GSList *var_list_add(GSList *list, IrVar *var);
GSList *var_list_common(GSList *a, GSList *b);

static inline bool var_is_automatic(const IrVar *var) {
    return var->storage == STORAGE_AUTO || var->storage == STORAGE_PARAMETER;
}
