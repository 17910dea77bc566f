// Picks, from the host compiler's flags, those that change what a C file means.
#pragma once

#include <glib.h>

G_BEGIN_DECLS

// Appends Clang's form of them to the list. Returns a flag that Clang cannot follow, or NULL.
const char *frontend_select_flags(const char *const *flags, GPtrArray *selected);

G_END_DECLS
