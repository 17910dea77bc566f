// compile_commands.json.
#pragma once

#include "cli/words.h"

typedef struct {
    const char *path, *directory; // the compiler runs in the directory
    Words *flags;
} Source;

// Returns a Source for each of some files or, if none is given, for each C file of the database.
// "place" is the database or its folder. Of several entries for a file, the first counts.
GPtrArray *database_sources(const char *place, const Words *files);
