// Pointers that a kernel loads from memory.
#pragma once

#include "rewriters/site.h"

// The pointer, of this lowered type, that a lowered place holds.
IrExpr *load_stored_pointer(Site *site, IrExpr *place, IrType *type);
// Finds how far the kernel's chains of loads go, and where along them it writes.
void measure_reach(Site *site);
bool holds_followed_pointers(const Site *site, const Buffer *buffer);
