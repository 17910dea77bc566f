// The editor's lower half: tokens and a file's bytes, with insertions, as text.
#pragma once

#include "translator/ir/ir.h"

// What goes around one token.
typedef struct {
    GString *before, *after; // NULL where there is nothing
    int opening;             // the first token of the widest wrap that "after" closes
} Insertion;

// A run of tokens that stands for one piece of a file: a macro use, or a single token.
typedef struct {
    int first, last;
} Piece;

static inline const IrToken *token_at(const IrSource *source, int index) {
    return &g_array_index(source->tokens, IrToken, index);
}

Piece piece_from(const IrSource *source, int first);

// Whether a macro use can be replaced by its tokens.
bool piece_can_expand(const IrSource *source, Piece piece);

// Appends text, with a space first if C or the reader needs one.
void append_spaced(GString *out, const char *text);

// Appends tokens as one line. The insertions are indexed by token, and may be NULL.
void append_tokens(GString *out, const IrSource *source, Piece run, const Insertion *insertions);

// Bytes of a file and the text that takes their place.
typedef struct {
    int begin, end;
    const char *text;
} Splice;

// The file's own line ending.
const char *newline_of(const IrFile *file);

// Appends to a list of Splice what carries out the insertions at a piece's tokens.
void splice_piece(GArray *splices, const IrSource *source, Piece piece,
                  const Insertion *insertions);

// Appends a file's text, without its byte-order mark, with the splices made.
void append_spliced(GString *out, const IrFile *file, GArray *splices);

// Text as a C string literal.
const char *quoted(const char *text);
