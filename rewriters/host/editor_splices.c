// Turns insertions at tokens into changes to a file's bytes that keep every line's number.
#include <string.h>

#include "rewriters/host/editor_text.h"
#include "translator/ir/build.h"

static const char byte_order_mark[] = "\xEF\xBB\xBF";

const char *newline_of(const IrFile *file) {
    const char *end = memchr(file->text, '\n', file->size);
    return end && end > file->text && end[-1] == '\r' ? "\r\n" : "\n";
}

static int line_start(const IrFile *file, int at) {
    while (at > 0 && file->text[at - 1] != '\n') at--;
    return at;
}

static const char *indentation(const IrFile *file, int at) {
    const char *line = file->text + line_start(file, at);
    return ir_format("%.*s", (int)strspn(line, " \t"), line);
}

// Whether the line that starts at a byte holds a directive whose name starts with the word.
static bool is_directive(const IrFile *file, int at, const char *word) {
    const char *text = file->text + at + strspn(file->text + at, " \t");
    return *text == '#' && !strncmp(text + 1 + strspn(text + 1, " \t"), word, strlen(word));
}

static void add_splice(GArray *splices, int begin, int end, const char *text) {
    Splice splice = {begin, end, text};
    g_array_append_val(splices, splice);
}

// Puts text on a line of its own after the one that ends at a byte and has this number.
static void add_line_after(GArray *splices, const IrFile *file, int at, int line,
                           const char *indent, const char *text) {
    const char *newline = newline_of(file);
    add_splice(splices, at, at,
               ir_format("%s%s%s%s#line %d", newline, indent, text, newline, line + 1));
}

// The indentation of the code at a token, or after the pragmas that begin there.
static const char *code_indentation(const IrSource *source, int index) {
    int last = (int)source->tokens->len - 1;
    while (index < last && token_at(source, index)->kind == TOKEN_PRAGMA_BEGIN) {
        while (token_at(source, index)->kind != TOKEN_PRAGMA_END) index++;
        index = MIN(index + 1, last);
    }
    return indentation(token_at(source, index)->file, token_at(source, index)->begin);
}

// ---- Pragma lines

// Whether "#if..." and "#endif" stand right around a pragma, as "#ifdef _OPENMP" often does.
static bool is_fenced(const IrToken *begin, const IrToken *end) {
    const IrFile *file = begin->file;
    int start = line_start(file, begin->begin);
    const char *next_line = strchr(file->text + end->begin, '\n');
    return start > 0 && is_directive(file, line_start(file, start - 1), "if") && next_line &&
           is_directive(file, (int)(next_line + 1 - file->text), "endif");
}

// Text with a break after each statement, unless that would reach into a literal.
static const char *one_statement_a_line(const char *text, const char *line_break) {
    if (strpbrk(text, "\"'")) return text;
    g_autoptr(GString) lines = g_string_new(text);
    g_string_replace(lines, "); ", ir_format(");%s", line_break), 0);
    return g_intern_string(lines->str);
}

static void splice_before_pragma(GArray *splices, const IrSource *source, int index,
                                 const Insertion *insertions) {
    const IrToken *pragma = token_at(source, index);
    const IrFile *file = pragma->file;
    int end = index;
    while (token_at(source, end)->kind != TOKEN_PRAGMA_END) end++;
    int at = pragma->begin;
    int line = pragma->location.line;
    // Text whose other half follows the fence goes ahead of it, so a build without OpenMP has both.
    if (!insertions[end].after && is_fenced(pragma, token_at(source, end)) && line > 1) {
        at = line_start(file, line_start(file, at) - 1);
        line--;
    }
    const char *indent = code_indentation(source, index);
    const char *newline = newline_of(file);
    int start = line_start(file, at);
    if (start + (int)strlen(indentation(file, at)) >= at) at = start;
    const char *text =
        one_statement_a_line(insertions[index].before->str, ir_format("%s%s", newline, indent));
    add_splice(splices, at, at,
               ir_format("%s%s%s#line %d%s", indent, text, newline, line, newline));
}

static void splice_pragma_end(GArray *splices, const IrSource *source, int index,
                              const Insertion *insertion) {
    const IrToken *end = token_at(source, index);
    const IrToken *word = token_at(source, index - 1);
    // Clauses follow the last word, since a comment may take up the rest of the line.
    if (insertion->before)
        add_splice(
            splices, word->end, word->end,
            ir_format("%s%s", *insertion->before->str == ' ' ? "" : " ", insertion->before->str));
    if (insertion->after)
        add_line_after(splices, end->file, end->begin, end->location.line,
                       indentation(end->file, word->begin), insertion->after->str);
}

// ---- Macro uses

static bool is_edited_inside(Piece piece, const Insertion *insertions) {
    for (int index = piece.first; index < piece.last; index++)
        if (insertions[index].after || insertions[index + 1].before) return true;
    return false;
}

static void splice_expansion(GArray *splices, const IrSource *source, Piece piece,
                             const Insertion *insertions) {
    const IrToken *use = token_at(source, piece.first);
    const char *text = use->file->text;
    GString *out = g_string_new(NULL);
    append_tokens(out, source, piece, insertions);
    for (int at = use->begin; at < use->end; at++) {
        if (text[at] != '\n') continue;
        // The use may stand in a pragma, which a bare line break would end.
        if (text[at - 1 - (text[at - 1] == '\r')] == '\\') g_string_append(out, " \\");
        g_string_append(out, newline_of(use->file));
    }
    add_splice(splices, use->begin, use->end, g_string_free(out, false));
}

// ---- Code

// The end of a token's line if no more than a comment follows the token, else 0.
static int bare_line_end(const IrToken *token) {
    const char *rest = token->file->text + token->end;
    g_autofree char *tail = g_strndup(rest, strcspn(rest, "\r\n"));
    const char *comment = "^\\s*(//[^\\\\]*|/\\*[^*]*\\*/\\s*)?$";
    return g_regex_match_simple(comment, tail, G_REGEX_RAW, 0) ? token->end + (int)strlen(tail) : 0;
}

// Statements that close a wrap of several lines go below it, lined up with its start.
static void splice_after(GArray *splices, const IrSource *source, int index,
                         const Insertion *insertion) {
    const IrToken *token = token_at(source, index);
    const char *text = insertion->after->str;
    bool goes_below = !token->from_macro && g_str_has_suffix(text, "}") && strchr(text, ';') &&
                      token_at(source, insertion->opening)->location.line != token->location.line;
    int line_end = goes_below ? bare_line_end(token) : 0;
    if (line_end)
        add_line_after(splices, token->file, line_end, token->location.line,
                       code_indentation(source, insertion->opening), text);
    else
        add_splice(splices, token->end, token->end, text);
}

void splice_piece(GArray *splices, const IrSource *source, Piece piece,
                  const Insertion *insertions) {
    const IrToken *token = token_at(source, piece.first);
    const GString *before = insertions[piece.first].before;
    const GString *after = insertions[piece.last].after;
    if (is_edited_inside(piece, insertions)) {
        splice_expansion(splices, source, piece, insertions);
    } else if (token->kind == TOKEN_PRAGMA_BEGIN && !token->from_macro) {
        if (before) splice_before_pragma(splices, source, piece.first, insertions);
    } else if (token->kind == TOKEN_PRAGMA_END && !token->from_macro) {
        splice_pragma_end(splices, source, piece.first, &insertions[piece.first]);
    } else {
        if (before) add_splice(splices, token->begin, token->begin, before->str);
        if (after) splice_after(splices, source, piece.last, &insertions[piece.last]);
    }
}

// ---- Whole files

static int compare_splices(const void *a, const void *b) {
    return ((const Splice *)a)->begin - ((const Splice *)b)->begin;
}

static void append_original(GString *out, const IrFile *file, int begin, int end) {
    if (begin >= end) return;
    append_spaced(out, (char[]){file->text[begin], '\0'});
    g_string_append_len(out, file->text + begin + 1, end - begin - 1);
}

void append_spliced(GString *out, const IrFile *file, GArray *splices) {
    int at = g_str_has_prefix(file->text, byte_order_mark) ? (int)strlen(byte_order_mark) : 0;
    // The sort is stable, so splices at one byte stay in the order of their tokens.
    g_array_sort(splices, compare_splices);
    for (guint index = 0; index < splices->len; index++) {
        const Splice *splice = &g_array_index(splices, Splice, index);
        append_original(out, file, at, splice->begin);
        append_spaced(out, splice->text);
        at = MAX(at, splice->end);
    }
    append_original(out, file, at, file->size);
}
