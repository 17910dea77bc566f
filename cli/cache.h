// Files that were costly to make, kept in a folder that is private to the user. The cache never
// fails: an entry that is damaged, or cannot be read or written, is merely absent.
#pragma once

#include <glib.h>

// A key is a digest in hexadecimal. Returns NULL if there is no such entry.
GBytes *cache_find(const char *key);
// Makes room by removing the entries that were used least recently.
void cache_store(const char *key, GBytes *bytes);
