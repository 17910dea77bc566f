// Shows what the translator had to say about some units.
#pragma once

#include "cli/unit.h"

#include <stdio.h>

// Whether --strict makes an error of any remark.
bool remarks_fail_strict(const GPtrArray *units, const Options *options);

// Prints warnings, and under --strict the loops left behind as errors, to the standard error.
void remarks_print_problems(const GPtrArray *units, const Options *options);

// Print every remark to the standard output.
void remarks_print_all(const GPtrArray *units, const Options *options);
void remarks_print_json(const GPtrArray *units);
