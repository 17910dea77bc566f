// The host compiler's command line, with each argument sorted by what it bears on.
#pragma once

#include "cli/words.h"

typedef enum {
    ARG_C_SOURCE = 1 << 0,
    ARG_OTHER_SOURCE = 1 << 1,
    ARG_LINK_FILE = 1 << 2,
    ARG_LIBRARY = 1 << 3,
    ARG_LINK_FLAG = 1 << 4,
    ARG_OUTPUT = 1 << 5,
    ARG_LANGUAGE = 1 << 6,
    ARG_COMPILE_ONLY = 1 << 7,
    ARG_NO_OBJECT = 1 << 8,    // the command makes neither object nor program
    ARG_REPORT = 1 << 9,       // warnings and side outputs, which come from the ordinary run
    ARG_SEARCH_PATH = 1 << 10, // a folder of the user's headers
    ARG_SYSTEM_PATH = 1 << 11, // a folder of system headers
    ARG_FORCED_INCLUDE = 1 << 12,
    ARG_PREFIX_MAP = 1 << 13,
    ARG_CODE = 1 << 14,        // bears on generated loops too
    ARG_TOOL = 1 << 15,        // makes the compiler run other code
    ARG_COVERAGE = 1 << 16,    // counts the runs of source lines
    ARG_SOURCE_FLAG = 1 << 17, // any other option: bears on the user's files alone
    ARG_HEADER = 1 << 18,      // an input that is precompiled

    ARGS_INPUT = ARG_C_SOURCE | ARG_OTHER_SOURCE | ARG_LINK_FILE | ARG_LIBRARY,
    ARGS_LINK = ARG_LINK_FILE | ARG_LIBRARY | ARG_LINK_FLAG,
    ARGS_COMPILE = ARG_SEARCH_PATH | ARG_SYSTEM_PATH | ARG_FORCED_INCLUDE | ARG_PREFIX_MAP |
                   ARG_CODE | ARG_TOOL | ARG_COVERAGE | ARG_SOURCE_FLAG,
} ArgumentRole;

typedef struct {
    ArgumentRole role;
    const char *word;     // the option with any joined value, or a file's name
    const char *separate; // a value in a word of its own, or NULL
    const char *option;   // the option alone; "" for a file
    const char *value;    // joined or separate, or the file's name; else ""
    const char *language; // of a file: what -x says, or "none"
} Argument;

// Returns Argument items. Response files are expanded.
GPtrArray *arguments_parse(const char *const *words);

void argument_append(Words *words, const Argument *argument);
// The words of the arguments that have one of some roles.
Words *arguments_select(const GPtrArray *arguments, unsigned roles);
// The last argument that has one of some roles, or NULL.
const Argument *arguments_last(const GPtrArray *arguments, unsigned roles);
// The last option that matches as in word_matches, or "".
const char *arguments_find(const GPtrArray *arguments, const char *patterns);
bool arguments_have(const GPtrArray *arguments, const char *patterns);
// Whether a word that -Wl or -Xlinker hands to the linker matches.
bool arguments_tell_linker(const GPtrArray *arguments, const char *patterns);

// A word that stands for a list of any length.
char *write_response_file(const char *const *words);
