// What the tests around an access say about the loop counters there.
#pragma once

#include "translator/analysis/values.h"

// Returns the limits with those added that follow from a condition's coming out one way.
const Limit *add_limits(const Limit *limits, Values *values, const IrExpr *condition, bool holds);
