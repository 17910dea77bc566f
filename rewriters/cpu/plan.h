// Builds the functions that run a range of a site's iterations on one CPU thread.
#pragma once

#include "rewriters/site.h"

typedef struct CpuPlan {
    // Both take the same parameters, the last two being the numbers of the first iteration and of
    // the one after the last. They return the site's result, if it has one.
    IrFunction *plain; // NULL if the tuned one always serves
    IrFunction *tuned; // NULL if it would gain nothing
    // The tuned one needs disjoint buffers, these tests, and, unless it is NULL, this condition.
    GPtrArray *tests; // RowTest
    IrExpr *condition;
    IrVar *vector_bytes;  // set if the tuned one is built for each vector width, which this holds
    bool has_vector_loop; // otherwise, it is built for wider vectors too if it can use them
    GPtrArray *tiles;     // Tile

    // How the iterations are dealt out: by an OpenMP schedule, in pieces of whole units.
    const char *schedule;
    bool is_fixed;      // each thread must get what it would in the original
    IrExpr *outer_unit; // iterations in one of the outermost loop, if tiles need those whole
    int rows_per_unit;
    IrExpr *chunk;         // the least units in a piece, or NULL for one even piece a thread
    int pieces_per_thread; // above which pieces grow; 0 keeps them at the chunk
} CpuPlan;

// Leaves site->cpu NULL if only the original code can keep the schedule's promises.
void plan_cpu(Site *site);
