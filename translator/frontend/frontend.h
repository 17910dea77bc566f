// Turns one C file into IR. No Clang type crosses this header.
#pragma once

#include "translator/ir/ir.h"

G_BEGIN_DECLS

typedef struct {
    const char *path;      // of the main file, as the host compiler would be given it
    const char *directory; // absolute; relative paths start here
    // Host compiler flags that bear on parsing (-I, -D, -std, -march and so on), ended by NULL.
    // Those that Clang does not know are ignored.
    const char *const *flags;
    // What the host compiler prints for "-dM -E" on an empty file with the same flags. The user's
    // own files are read with these macros in place of Clang's.
    const char *host_macros;
    // A folder that mirrors the file system's root, or NULL. It is cut from the start of file
    // names in __FILE__ and in locations.
    const char *mirror_root;
} FrontendInput;

// Returns NULL if Clang rejects the file or it is past a limit; *error then gives place and cause.
// The caller fills in the unit's name and semantics.
IrUnit *frontend_parse(const FrontendInput *input, IrLocation *error_location, const char **error);

G_END_DECLS
