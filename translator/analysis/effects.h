// What host code does to memory that a device might hold.
#pragma once

#include "translator/ir/ir.h"

// Whether evaluating the expression twice is the same as evaluating it once: it writes nothing,
// and has no volatile access, I/O or unknown call. The program must have been linked.
bool effects_is_repeatable(const IrExpr *expr);
