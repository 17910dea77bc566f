// Parts an innermost loop's interior from its borders, so that the interior has no tests on
// counters, clamps or wrap-arounds, and vectorises.
#pragma once

#include "rewriters/site.h"

// Rewrites a generated nest in place.
void split_borders(const Site *site, IrStmt *nest);
