// Edits to the user's text. Comments, macros and line numbers survive; a macro use is expanded
// only where an edit falls inside it.
#pragma once

#include "translator/ir/ir.h"

typedef struct Editor Editor;

Editor *editor_new(const IrUnit *unit);

// Whether text can be put before a span's first token and after its last.
bool editor_can_edit(const Editor *editor, IrSpan span);

// Puts one-line texts before and after a span; either may be NULL. Wraps nest: of two that share
// an end the wider is outside, and of two equal ones the later. A span of one pragma end token
// takes further clauses as its "before" text.
void editor_wrap(Editor *editor, IrSpan span, const char *before, const char *after);

// Whole lines for the top of the main file, after the runtime's header, and for its end.
void editor_add_prologue(Editor *editor, const char *lines);
void editor_add_epilogue(Editor *editor, const char *lines);

// A span as one line of C that means the same at that place.
const char *editor_text(const Editor *editor, IrSpan span);

// A call that gives the address of a file-scope variable, as "void *", anywhere in this unit, even
// where the name is hidden or not declared. "home" edits the variable's own unit.
const char *editor_global_address(Editor *editor, Editor *home, const IrVar *var);

// Returns EditedFile items, as TranslationUnit describes them.
GPtrArray *editor_finish(Editor *editor);
