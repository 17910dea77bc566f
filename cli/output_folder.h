// Writes a set of files into a folder without losing anything that is the user's.
#pragma once

#include "cli/words.h"

// A set of files: each relative path to its GBytes.
GHashTable *output_files_new(void);
// Fails if the set has other contents under this path.
void output_files_add(GHashTable *files, const char *path, GBytes *bytes);
void output_files_add_text(GHashTable *files, const char *path, const char *text);

// A new folder appears all at once. In one that exists, only files that an earlier run wrote, and
// that are unchanged and are none of the sources, are replaced or removed; else nothing is written.
void output_folder_write(const char *folder, GHashTable *files, const Words *sources);
