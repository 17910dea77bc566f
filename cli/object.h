// What the driver needs to know of ELF files and archives.
#pragma once

#include "cli/snapshot.h"

typedef struct {
    const char *name; // a file's path, or a member's name
    GBytes *bytes;
    bool is_relocatable;
    bool is_linked;    // a shared library or a program
    bool has_bytecode; // made with -flto, so the symbols below are not all
    // Sets of global names: those defined, and those defined or used. Of a linked file, only the
    // dynamic symbols.
    GHashTable *definitions, *symbols;
    GBytes *snapshot; // encoded, or NULL
} Object;

// Any file may be read; one that is no object has no symbols.
Object *object_read(const char *path);
// The members in order, as Object items. NULL unless the file is an archive that holds them.
GPtrArray *archive_read(const char *path);
// Returns the path of a new archive with this name and these members.
char *archive_write(const char *name, const GPtrArray *members);

// NULL unless the object has a snapshot that still describes it and suits the host compiler.
Snapshot *object_snapshot(const Object *object);
// Returns the path of a copy that has the snapshot. NULL for what binutils cannot edit, such as
// Clang's bitcode or another machine's code; a link then takes that as foreign.
char *object_with_snapshot(const char *path, Snapshot *snapshot);
