// What is known at a point of a launching function, and the guards that code there still needs.
#pragma once

#include "rewriters/data/plan.h"

enum { REMEMBERED_GUARDS = 12 };

// A zeroed one knows nothing.
typedef struct {
    bool is_unreachable;
    Use fetched;  // all memory is ready for this use
    bool is_idle; // no launch is in flight
    int guarded_count;
    HostAccess guarded[REMEMBERED_GUARDS];
    GSList *defined; // variables that have been given a value
} Knowledge;

// What holds where two paths join.
Knowledge knowledge_meet(const Knowledge *a, const Knowledge *b);
// What holds just after a launch.
Knowledge knowledge_after_launch(const Knowledge *before);
void knowledge_define(Knowledge *knowledge, IrVar *var);

// Returns the texts of the guards that must precede code with these effects, or NULL, and moves
// the knowledge to after the code.
GPtrArray *knowledge_guard(Knowledge *knowledge, const Plan *plan, const IrUnit *unit,
                           const Effects *effects);
