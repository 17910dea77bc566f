// The FLAGS that every subcommand takes.
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef enum { BACKEND_CUDA = 1, BACKEND_OPENCL = 2, BACKEND_CPU = 4 } Backend;
enum { ALL_BACKENDS = BACKEND_CUDA | BACKEND_OPENCL | BACKEND_CPU };

typedef struct {
    unsigned backends;     // a set of Backend; empty until a flag or the subcommand chooses
    const char *cuda_arch; // such as "sm_80,sm_90"; NULL for the GPUs that are present
    bool strict;
    const char *dump; // a pass's name or "all": print the state after it to stderr
    bool time_passes;
    bool verify_passes;
} Options;

// Applies one word, which must outlive the options. Returns NULL, or what is wrong with it.
char *options_apply(Options *options, const char *word);

// The name, without dashes, of the flag that a word is or probably meant, or NULL.
const char *options_nearest(const char *word);

void options_print_help(FILE *out);
