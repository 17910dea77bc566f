// Proves that a loop's iterations touch different memory, with isl.
#pragma once

#include "translator/analysis/accesses.h"

// One access's part of a subscript, in bytes.
typedef struct {
    const Access *access;
    const Polynomial *offset;
} Subscript;

// A flat offset was read as a row and a column. That holds if all columns lie within one row's
// length of each other, which the launcher must test.
typedef struct {
    GPtrArray *columns; // Subscript
    const Polynomial *row_bytes;
} RowTest;

typedef struct {
    bool is_independent;
    GPtrArray *tests;    // RowTest, on which that rests
    const IrVar *reason; // otherwise, the memory that iterations may share
} Independence;

// Whether, in one run of "scope", accesses with different counters of "loop" never conflict. The
// scope is the loop itself or one around it. Different pointer parameters are taken not to
// overlap, and variables that are not in memory are the caller's business.
Independence prove_independent(const Accesses *accesses, const Loop *scope, const Loop *loop);
