// The Makefile that "translate" writes. It needs only make, a C compiler and, if there is one,
// nvcc.
#pragma once

#include "cli/request.h"

// "base" is as layout_base gives it.
char *makefile_text(const Program *program, const Options *options, const char *base);
