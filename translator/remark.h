// What the translator has to say about a loop.
#pragma once

#include "translator/ir/source.h"

typedef enum {
    REMARK_TRANSLATED,  // a loop has kernels
    REMARK_LEFT_BEHIND, // a loop, or a whole file, stays ordinary OpenMP; --strict makes it an
                        // error
    REMARK_NOTE,        // more about the remark before it
    REMARK_WARNING,     // shown by every subcommand
} RemarkKind;

typedef struct {
    RemarkKind kind;
    IrLocation location;
    const char *function; // or NULL
    const char *id;       // a stable name for the cause, such as "unknown-callee"
    const char *message;
} Remark;
