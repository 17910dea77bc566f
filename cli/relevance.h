// Chooses the objects that a link reads again. Reading one costs about as much as compiling it, so
// a large program is not read in full. What is left out is linked as it stands, which is safe.
#pragma once

#include "cli/object.h"
#include "cli/unit.h"

typedef struct {
    Unit *unit;
    const Object *object; // NULL for a source with OpenMP on the command line
} Candidate;

// Returns the set of chosen Unit: those with OpenMP, those with code that runs inside its
// constructs, and a limited number of others that are nearest to them.
GHashTable *choose_relevant_units(const GPtrArray *candidates);
