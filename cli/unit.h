// A snapshot on its way through the translator. Its files are laid out in a private mirror of the
// file system, where the compiler runs in the mirrored folder, so relative names mean the same.
#pragma once

#include "cli/snapshot.h"
#include "rewriters/translate.h"

typedef struct {
    Snapshot *snapshot;
    TranslationUnit translation;
    bool shows_warnings; // false at a link, if they were shown when the object was compiled
    bool awaits_link;    // which may yet find the functions that its loops call

    // Set by units_unpack.
    const char *root, *folder; // of the mirror; where the compiler runs
    Words *flags;              // the snapshot's, for the mirror
    const char *mismatch;      // why the mirror cannot stand for the original, or NULL

    const char *object; // set by units_build
} Unit;

// A name that is unique to the file and its flags.
Unit *unit_new(Snapshot *snapshot);
// The main file's name as an identifier.
char *unit_stem(const Unit *unit);

// Lays out the mirrors, and checks that each preprocesses as the original did. Units that
// are already unpacked stay as they are.
void units_unpack(const GPtrArray *units);
// Unpacks a unit and returns its IR, or NULL if it has a mismatch or Clang rejects it.
IrUnit *unit_parse(Unit *unit);

// Translates unpacked units as one program. "foreign_symbols" is NULL unless it is closed.
void units_translate(GPtrArray *units, const Options *options, GHashTable *foreign_symbols);
// Translates each as an open program of its own.
void units_translate_each(const GPtrArray *units, const Options *options);

// Where a file of the user's lies in the mirror, and the other way round.
char *unit_mirror_path(const Unit *unit, const char *path);
const char *unit_real_path(const Unit *unit, const char *path);
// A text in which paths of the mirror are the user's again.
char *unit_without_mirror(const Unit *unit, const char *text);
// The flags that keep the mirror out of __FILE__ and debug information.
Words *unit_prefix_maps(const Unit *unit);
