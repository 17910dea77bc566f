// Where a function launches and jumps, by token, so that asking about a span takes no walk.
#pragma once

#include "rewriters/data/plan.h"

typedef struct {
    GArray *launches; // tokens of launch points and launching calls, in order
    GArray *jumps;    // of gotos and switches, in the order of their targets
    bool has_computed_goto;
    bool mixes_declarations; // with statements, so the function is not C89
} Landmarks;

Landmarks *landmarks_new(const Plan *plan, const IrFunction *function);
void landmarks_free(Landmarks *landmarks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Landmarks, landmarks_free)

bool holds_launch(const Landmarks *landmarks, IrSpan span);
// Whether a goto or a switch outside the span can jump into it.
bool is_jumped_into(const Landmarks *landmarks, IrSpan span);
