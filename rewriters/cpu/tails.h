// Ends a vectorised loop with one more whole vector, which overlaps the one before, in place of a
// scalar remainder. That needs iterations that can run twice.
#pragma once

#include "rewriters/site.h"

// Rewrites a generated nest in place; the buffers must be disjoint. Returns whether any innermost
// loop looks as if it will vectorise.
bool overlap_tails(const Site *site, IrStmt *nest);
