// A file that appears whole or not at all. On failure these leave the reason in errno.
#pragma once

#include "base.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    const char *path;
    char *draft; // null where the path is written in place
} WholeFile;

INTERNAL bool omp2cuda_begin_file(WholeFile *file, const char *path, unsigned mode);
// Fails if any write to the stream did.
INTERNAL bool omp2cuda_commit_file(WholeFile *file);
