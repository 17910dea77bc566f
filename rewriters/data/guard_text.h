// Prints guards as C89 expressions.
#pragma once

#include "rewriters/data/plan.h"

// Whether an edit can spell the formula.
bool guard_can_print(const Plan *plan, const Formula *formula);

const char *guard_access_text(const Plan *plan, const IrUnit *unit, const HostAccess *access);
const char *guard_all_text(Use use);
