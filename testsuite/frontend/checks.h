// Shared by the tests of the front end, the linker and the editor.
#pragma once

#include "translator/frontend/frontend.h"
#include "translator/ir/build.h"

// Writes a file into the running test's own folder.
void write_file(const char *name, const char *text);

// Parses text as "main.c", with one flag or NULL. On failure *error is "file:line: cause".
IrUnit *try_parse(const char *text, const char *flag, const char **error);
// The same for text that must parse and verify.
IrUnit *parse(const char *text, const char *flag);

IrFunction *function_named(const IrUnit *unit, const char *name);
IrVar *global_named(const IrUnit *unit, const char *name);
void assert_holds(const char *text, const char *part);

void add_parse_tests(void);
void add_link_tests(void);
void add_editor_tests(void);
