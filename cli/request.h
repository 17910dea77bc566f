// The command line that "translate" and "explain" share, and the program that it names.
#pragma once

#include "cli/unit.h"

typedef struct {
    Options *options;
    const char *output;   // -o
    const char *database; // -p
    bool wants_json, wants_help;
    Words *files;
    Words *cflags;
} Request;

// "accepted" lists the subcommand's own options.
Request request_parse(Options *options, const char *const *words, const char *accepted);

typedef struct {
    GPtrArray *units;      // Unit
    GPtrArray *mains;      // the units that define main
    GPtrArray *link_flags; // Argument
    Words *wrap_flags;     // for an executable
} Program;

// Has the host compiler check the files, then translates them. Returns that compiler's status.
int program_translate(Program *program, const Request *request);

// Runs work in isolation and reports its failure. Returns the exit status.
int run_isolated(int (*work)(void *data), void *data);
