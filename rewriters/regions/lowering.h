// Copies the user's code into the subset of the IR that every dialect can print: no variable-length
// types, bit-fields, compound literals, nested initialisers, directives or outside variables.
#pragma once

#include "rewriters/regions/regions.h"

// One function body, or the loop itself.
typedef struct Lowering {
    Site *site;
    const struct Lowering *caller; // NULL for the loop itself
    const IrFunction *function;
    GHashTable *variables; // the source's IrVar to the lvalue that stands for it
    GHashTable *lengths;   // a variable-length type's extent to its value
    GHashTable *paths;     // a parameter to the caller's unchanging lvalue or pointer
    GHashTable *holders;   // the source's array or struct to an IrVar for each pointer in it
    GHashTable *strings;   // a parameter to the string literal that it is given
    IrStmt *temporaries;   // declarations for the top of the body
    IrExpr *iteration;     // its number, in the order of the collapsed loops
    int open_loops;        // "while", "do" and other loops with no count, around this point
    int conditions;        // tests around this point, and jumps before it, that may skip it
    int inner_loops;       // around this point, which a "continue" would not leave
    bool may_have_failed;  // a callee of the current statement has an error path
    bool jumps_to_end;     // an error path leaves inner loops
    bool has_jumps;        // C++ lets no jump pass an initialised declaration
} Lowering;

// After a refusal, all of these return harmless nodes.
Lowering new_lowering(Site *site, const Lowering *caller, const IrStmt *body);
IrStmt *lower_stmt(Lowering *lowering, const IrStmt *stmt);
// The body with its temporaries, as a block.
IrStmt *lower_body(Lowering *lowering, const IrStmt *body);
IrExpr *lower_expr(Lowering *lowering, const IrExpr *expr);
// Assigns a lowered value to a place in the source.
IrExpr *lower_store(Lowering *lowering, const IrExpr *place, IrExpr *value);
IrExpr *new_temporary(Lowering *lowering, const char *name, IrType *type);
IrExpr *refused_expr(void);
// The value, evaluated after a setup that may be NULL.
IrExpr *after(IrExpr *setup, IrExpr *value);
// Any value of the function's result type, or NULL if that is void.
IrExpr *unused_result(Lowering *lowering);

// ---- failures.c

// How many statements, from this one on, print and then end the program; 0 if they do not.
guint failure_length(const GPtrArray *items, guint first);
IrStmt *lower_failure(Lowering *lowering, const GPtrArray *items, guint first, guint count);
// The literal that an argument is, or NULL.
const IrExpr *string_of(const Lowering *lowering, const IrExpr *argument);
IrStmt *leave_after_failure(Lowering *lowering);
const IrStmt *unwrap_assertion(const IrStmt *stmt);

// ---- arrays.c: types, and arrays of variable length

// A pointer to such an array becomes a pointer to its largest part of fixed size.
IrType *lower_type(Lowering *lowering, IrType *type, const IrSpan *place);
// How many of those parts an array has; 1 for a type of fixed size.
IrExpr *part_count(Lowering *lowering, const IrType *type);
IrExpr *size_in_bytes(Lowering *lowering, IrType *type);
// Declares the lengths that a declarator fixes.
void declare_lengths(Lowering *lowering, const IrType *type, IrStmt *block);
// A variable of the kernel with the type of one in the source.
IrVar *lower_variable(Lowering *lowering, const IrVar *var);
IrExpr *array_start(IrExpr *array);
// The array that starts where a pointer points.
IrExpr *array_at(IrExpr *pointer, IrType *array);

// ---- aggregates.c

bool is_bit_field(const IrExpr *lvalue);
IrExpr *load_bit_field(IrExpr *record, const IrField *field);
// Yields the value as the field holds it.
IrExpr *store_bit_field(Lowering *lowering, IrExpr *record, const IrField *field, IrExpr *value);
// Appends the declaration of a kernel variable with an initialiser from the source.
void declare_initialised(Lowering *lowering, IrVar *var, const IrExpr *init, IrStmt *block);
// A kernel's copy of a static constant or string lasts only as long as the function that names it.
void check_lifetime(Lowering *lowering, const IrSpan *place);
// A compound or string literal, as a temporary.
IrExpr *lower_literal(Lowering *lowering, const IrExpr *literal);
// Copies a scalar, struct or array; "type" is the source's.
IrStmt *copy_object(Lowering *lowering, IrExpr *to, IrExpr *from, IrType *type);

// ---- complex.c. Values are lowered already, unless a function's name says that it lowers.

// A missing part is zero.
IrExpr *make_complex(IrType *type, IrExpr *real, IrExpr *imaginary);
// These two take values of any type.
IrExpr *as_test(Lowering *lowering, IrExpr *value);
IrExpr *convert(Lowering *lowering, IrType *type, IrExpr *value);
IrExpr *lower_complex_operand(Lowering *lowering, const IrExpr *operand);
// "type" is the complex type to compute in. One operand may be real.
IrExpr *complex_binary(Lowering *lowering, IrOp op, IrType *type, IrExpr *a, IrExpr *b);
IrExpr *complex_unary(Lowering *lowering, IrOp op, IrExpr *value);
IrExpr *lower_complex_call(Lowering *lowering, const IrExpr *call, const char *name);

// ---- holders.c

// Declares a variable of the source, if the pointers in it can be variables of their own.
bool declare_holder(Lowering *lowering, IrVar *var, const IrExpr *init, IrStmt *block);
// The one of those that a place certainly is, or NULL.
IrExpr *held_place(const Lowering *lowering, const IrExpr *place);
// Loads, or stores to, the one that a varying subscript chooses. NULL for any other place.
IrExpr *choose_held(Lowering *lowering, const IrExpr *place, const IrExpr *stored);

// ---- captures.c

// The lvalue for a variable that the kernel shares with the host code.
IrExpr *capture_variable(Lowering *lowering, IrVar *var, const IrSpan *place);
IrExpr *capture_object(Lowering *lowering, IrVar *var);
IrExpr *capture_value(Lowering *lowering, IrVar *var);
// The value of a member or pointee that the loop cannot change, or NULL.
IrExpr *capture_path(Lowering *lowering, const IrExpr *lvalue);
// Notes what a parameter stands for, if its argument is such a value or address.
void bind_path(Lowering *callee, const IrVar *parameter, const IrExpr *argument);
IrExpr *capture_length(Lowering *lowering, const IrExpr *extent);
// A loop bound or clause operand, as a value that the launcher has.
IrExpr *capture_operand(Lowering *lowering, const IrExpr *operand, const char *name);

// ---- calls.c, atomics.c, privates.c, combiners.c

IrExpr *lower_call(Lowering *lowering, const IrExpr *call);
IrStmt *lower_atomic(Lowering *lowering, const IrStmt *stmt);
IrStmt *lower_partial(Lowering *lowering, const IrStmt *stmt);
IrStmt *lower_callee_critical(Lowering *lowering, const IrStmt *stmt);
// Sets the reduction's "fold", and returns the value that each thread starts from.
IrExpr *lower_folding(Lowering *lowering, const PrivateVariable *private, Reduction *reduction);
// Maps a private variable, and adds what each thread or each iteration must do for it.
void lower_private(Lowering *lowering, const PrivateVariable *private, IrStmt *iteration,
                   IrExpr *ran_last);
// Hands a variable's last value to the host.
IrStmt *copy_back(Lowering *lowering, IrVar *var, IrExpr *copy);
