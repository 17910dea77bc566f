// Files and paths. What cannot be done ends in "fail".
#pragma once

#include <glib.h>
#include <stdbool.h>

// A private folder that is removed at exit. It is made on first use, which precedes any fork.
const char *scratch_root(void);
// A path that ends in this name, in a new folder under the root.
char *scratch_path(const char *name);
void scratch_remove(void);

GBytes *read_bytes(const char *path);
char *read_text(const char *path);
// These make the folders on the way.
void write_bytes(const char *path, GBytes *bytes);
void write_text(const char *path, const char *text);
void make_folder(const char *path);
// Gives "to" the bytes and mode of "from", all at once.
void install_file(const char *from, const char *to);
void remove_tree(const char *path);

bool is_regular_file(const char *path);
// A text that all names of one file share, and that is no relative path.
char *file_identity(const char *path);
// A text that changes when a file is written or replaced.
char *file_stamp(const char *path);
// Without symbolic links, so that ".." means what it does to the kernel.
const char *current_folder(void);
// The name without its folder and suffix.
char *path_stem(const char *path);
// What follows a folder and its slash in a path, or NULL if the path is not inside it.
const char *path_inside(const char *path, const char *folder);
