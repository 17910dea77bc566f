// The FLAGS that every subcommand takes.
#pragma once

#include <stdbool.h>

typedef enum { BACKEND_CUDA = 1, BACKEND_OPENCL = 2, BACKEND_CPU = 4 } Backend;

typedef struct {
    unsigned backends; // a set of Backend
    bool strict;
    const char *dump; // a pass's name or "all": print the state after it to stderr
    bool time_passes;
    bool verify_passes;
} Options;
