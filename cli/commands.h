// The subcommands. Each takes the words after its name, and returns the exit status.
#pragma once

#include "config/options.h"

int run_cc(Options *options, const char *const *words);
int run_translate(Options *options, const char *const *words);
int run_explain(Options *options, const char *const *words);

// Applies one of the FLAGS, or fails.
void apply_flag(Options *options, const char *word);
int print_help(void);
