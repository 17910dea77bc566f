// Where the user's files go in the folder that "translate" writes. They keep their places relative
// to each other; headers from distant -I folders go under "external".
#pragma once

#include "cli/unit.h"

// The user's folder that the output stands for.
char *layout_base(const GPtrArray *units);

// The place in the output of a unit's file or folder.
char *layout_place(const char *base, const Unit *unit, const char *path);

// The unit's flags that have one of some roles, as they must be in the output.
Words *layout_flags(const char *base, const Unit *unit, unsigned roles);
