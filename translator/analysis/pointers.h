// What a kernel's pointers may point into. Pointers that meet share a class.
#pragma once

#include "translator/ir/build.h"

typedef struct {
    GPtrArray *shared; // IrVar: pointer parameters of the kernel
    GPtrArray *own;    // IrVar: the thread's own variables
    bool is_compared;  // two of its pointers are compared or subtracted
} PointerClass;

typedef struct Pointers Pointers;

// Every callee must be a copy made for its one call. Returns NULL, with the offending expression,
// if a pointer is kept in memory or made from an integer.
Pointers *analyze_pointers(const IrStmt *code, const GPtrArray *parameters,
                           const IrExpr **offender);

// An intrinsic that returns a pointer adds to its first argument, and does not access it.
bool moves_pointer(const IrExpr *call);

const PointerClass *pointers_of_value(Pointers *pointers, const IrExpr *pointer);
const PointerClass *pointers_of_place(Pointers *pointers, const IrExpr *lvalue);
// The class that a pointer parameter, or a variable's own address, belongs to.
const PointerClass *pointers_of_root(Pointers *pointers, const IrVar *root);

// Sets is_thread_memory on the types of the pointers whose class has no shared member and none of
// the excepted variables.
void pointers_mark_thread_memory(Pointers *pointers, const GPtrArray *excepted);
