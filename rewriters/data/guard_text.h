// Prints guards as C89 expressions.
#pragma once

#include "rewriters/data/plan.h"

// Whether an edit can spell the formula.
bool guard_can_print(const Plan *plan, const Formula *formula);

// A static local of a function that is not edited has no name elsewhere, and no entry in the table.
bool guard_is_for_unregistered(const Plan *plan, const Formula *base);

const char *guard_access_text(const Plan *plan, const IrUnit *unit, const HostAccess *access);
const char *guard_all_text(Use use);
