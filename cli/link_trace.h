// What a link really used, as the linker itself tells it.
#pragma once

#include "cli/object.h"

// Makes GNU ld, gold and lld list each file and archive member on the standard output.
#define LINK_TRACE_FLAG "-Wl,-t,-t"

typedef struct {
    Object *object;
    const char *path;   // of the object, or of its archive
    GPtrArray *members; // Object: all of that archive, else NULL
    bool is_certain;    // false if a member of the same name may have been used instead
    bool is_ours;       // the caller translates it with the rest of the program
} LinkInput;

typedef struct {
    GPtrArray *inputs; // LinkInput
    int missing_count; // files that are gone, such as the objects of sources on the command line
    Object *output;
} LinkTrace;

LinkTrace *link_trace_read(const char *trace_path, const char *output_path);
// Enters an object that the link is sure to use.
LinkInput *link_trace_add(LinkTrace *trace, const char *path);

// Whether the linker's options (Argument items) may send a call elsewhere than C's rules say.
bool link_redirects_symbols(const GPtrArray *arguments);

// The names that code outside our inputs may use, or NULL if they cannot be known.
GHashTable *link_foreign_symbols(const LinkTrace *trace);

// Whether the link uses a shared library other than the system's own.
bool link_has_foreign_code(const LinkTrace *trace);

// The flags that show an executable's allocations to the runtime. There are none if the program
// has its own version of a wrapped function.
Words *link_wrap_flags(const LinkTrace *trace, const GPtrArray *arguments);
