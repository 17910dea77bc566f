// The loops of a kernel, and the memory that it touches as polynomials in their counters.
#pragma once

#include "translator/analysis/loop_form.h"
#include "translator/analysis/pointers.h"
#include "translator/analysis/polynomial.h"

typedef struct Loop {
    IrStmt *stmt;
    struct Loop *parent;
    int depth; // 1 for an outermost loop
    // The form is valid, the step is constant, and the body changes neither counter nor bounds.
    bool is_counted;
    LoopForm form;
    Symbol symbol;
    // Bounds on the counter, both included; NULL where they are no polynomials.
    const Polynomial *low, *high;
    bool has_exit;          // the body can leave it early
    bool takes_both_bounds; // the counter starts at one bound and steps by one to the other
    bool may_be_skipped;    // an unsigned bound may wrap below zero, which "low" does not show
    GPtrArray *assigned;    // IrVar: variables from outside that the body assigns
    guint first_access, end_access;
} Loop;

// "counter test bound" holds, where the test is OP_GE, OP_LE or OP_NE and the bound is invariant.
typedef struct Limit {
    const struct Limit *next;
    const Loop *loop;
    IrOp test;
    const Polynomial *bound;
} Limit;

typedef struct Access {
    const IrExpr *place;
    IrVar *root;              // a pointer parameter, or a variable of the thread
    const Polynomial *offset; // in bytes; NULL if unknown
    int64_t size;
    bool is_shared, is_read, is_write;
    bool commutes;       // an atomic addition whose result nothing uses
    bool is_certain;     // it happens in every iteration of its loops
    Loop *loop;          // the innermost around it, or NULL
    Loop *scope;         // for a variable of the thread, the innermost loop around its declaration
    const Limit *limits; // from the tests around it
} Access;

// What the polynomials take for granted and the launcher must test: that 32-bit arithmetic does
// not wrap, or that the bound of an unsigned comparison is not negative.
typedef struct {
    const Polynomial *value;
    Loop *loop;
    bool is_signed, is_bound;
} Assumption;

typedef struct {
    GPtrArray *loops, *accesses, *assumptions;
    // IrVar to IrExpr: the length of each variable-length array, if the launcher can compute it.
    GHashTable *lengths;
    GPtrArray *objects; // IrVar: all variables that the code declares, callees included
    // A call whose result depends on the order in which its arguments are evaluated, or NULL.
    const IrExpr *unordered_call;
} Accesses;

// The parameters are invariant. Fills in the "loop" and "access" fields of the code's nodes.
Accesses *analyze_accesses(IrStmt *code, const GPtrArray *parameters, Pointers *pointers,
                           bool signed_wraps);

// The variables from outside a statement that it assigns as a whole.
GPtrArray *assigned_in(const IrStmt *stmt);

bool loop_encloses(const Loop *outer, const Loop *inner);
// Whether the bounds are the same each time that the loop runs.
bool loop_is_rectangular(const Loop *loop);
// Whether the trip count is a constant too small to be worth spreading.
bool loop_is_short(const Loop *loop);
// An invariant bound on a polynomial in the counters of a loop and those around it, or NULL.
const Polynomial *extreme_value(const Polynomial *poly, const Loop *innermost, bool largest);
