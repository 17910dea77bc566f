// Writes tokens out as readable C.
#include <string.h>

#include "rewriters/host/editor_text.h"
#include "translator/ir/build.h"

Piece piece_from(const IrSource *source, int first) {
    const IrToken *start = token_at(source, first);
    Piece piece = {first, first};
    while (start->from_macro && piece.last + 1 < (int)source->tokens->len) {
        const IrToken *next = token_at(source, piece.last + 1);
        if (!next->from_macro || next->file != start->file || next->begin != start->begin) break;
        piece.last++;
    }
    return piece;
}

bool piece_can_expand(const IrSource *source, Piece piece) {
    for (int index = piece.first; index <= piece.last; index++)
        if (!*token_at(source, index)->spelling) return false;
    // A directive among a macro's arguments would be lost.
    const IrToken *use = token_at(source, piece.first);
    g_autofree char *text = g_strndup(use->file->text + use->begin, use->end - use->begin);
    return !g_regex_match_simple("[\r\n][ \t]*#", text, G_REGEX_RAW, 0);
}

static bool is_word(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80);
}

static bool needs_space(const GString *out, const char *text) {
    char left = out->len ? out->str[out->len - 1] : ' ';
    char right = *text;
    if (!right || g_ascii_isspace(left) || g_ascii_isspace(right)) return false;
    if (left == '(' || left == '[' || strchr(")],;", right)) return false;
    if (left == '.' && is_word(right)) return g_ascii_isdigit(right);
    if (out->len >= 2 && out->str[out->len - 2] == '-' && left == '>') return !is_word(right);
    if (!is_word(left) && left != ')' && left != ']') return true;
    if (!strcmp(text, ".")) return g_ascii_isdigit(left);
    return right != '(' && right != '[' && strcmp(text, "->") && strcmp(text, "++") &&
           strcmp(text, "--");
}

void append_spaced(GString *out, const char *text) {
    if (needs_space(out, text)) g_string_append_c(out, ' ');
    g_string_append(out, text);
}

const char *quoted(const char *text) {
    g_autoptr(GString) literal = g_string_new("\"");
    for (const char *at = text; *at; at++) {
        // Two question marks could start a trigraph.
        if (*at == '"' || *at == '\\' || (*at == '?' && at > text && at[-1] == '?'))
            g_string_append_printf(literal, "\\%c", *at);
        else if (g_ascii_iscntrl(*at))
            g_string_append_printf(literal, "\\%03o", *at);
        else
            g_string_append_c(literal, *at);
    }
    return ir_format("%s\"", literal->str);
}

static void append_insertion(GString *out, const GString *text) {
    if (text) append_spaced(out, text->str);
}

void append_tokens(GString *out, const IrSource *source, Piece run, const Insertion *insertions) {
    g_autoptr(GString) pragma = g_string_new(NULL);
    GString *target = out;
    for (int index = run.first; index <= run.last; index++) {
        const IrToken *token = token_at(source, index);
        if (insertions) append_insertion(target, insertions[index].before);
        if (token->kind == TOKEN_PRAGMA_BEGIN) {
            target = g_string_assign(pragma, token->spelling + strlen("#pragma "));
        } else if (token->kind == TOKEN_PRAGMA_END) {
            target = out;
            append_spaced(out, ir_format("_Pragma(%s)", quoted(pragma->str)));
        } else {
            append_spaced(target, token->spelling);
        }
        if (insertions) append_insertion(target, insertions[index].after);
    }
}
