#include "rewriters/host/editor.h"

#include <string.h>

#include "rewriters/host/editor_text.h"
#include "rewriters/translate.h"
#include "translator/ir/build.h"

typedef struct {
    int first, last;
    const char *before, *after;
} Wrap;

// What the editor knows of one inclusion of a file.
typedef struct {
    const IrFile *file;
    int number;
    const IrInclude *entry; // the directive that entered it; NULL for the main file and -include
    GPtrArray *skips;       // IrInclude: the directives that its "#pragma once" made void
    GArray *splices;        // Splice; NULL while the original serves
} Inclusion;

struct Editor {
    const IrUnit *unit;
    const IrSource *source;
    GHashTable *inclusions; // by IrFile
    Piece *pieces;          // by token
    bool *can_expand;       // by token
    GArray *wraps;
    GString *prologue, *epilogue;
    GHashTable *declared, *defined; // names of accessors
};

static Inclusion *inclusion_of(const Editor *editor, const IrFile *file) {
    return g_hash_table_lookup(editor->inclusions, file);
}

static bool is_included_once(const IrFile *file) {
    return g_regex_match_simple("pragma\\s+once|_Pragma\\s*\\(\\s*\"once", file->text, G_REGEX_RAW,
                                0);
}

static void index_files(Editor *editor) {
    g_autoptr(GHashTable) once = g_hash_table_new(g_str_hash, g_str_equal);
    IR_EACH(IrFile, file, editor->source->files) {
        Inclusion *inclusion = IR_NEW(Inclusion);
        *inclusion = (Inclusion){.file = file, .number = (int)file_at};
        g_hash_table_insert(editor->inclusions, file, inclusion);
        if (is_included_once(file)) g_hash_table_insert(once, (void *)file->path, inclusion);
    }
    for (guint at = 0; at < editor->source->includes->len; at++) {
        const IrInclude *include = &g_array_index(editor->source->includes, IrInclude, at);
        Inclusion *earlier = g_hash_table_lookup(once, include->target);
        if (include->entered)
            inclusion_of(editor, include->entered)->entry = include;
        else if (earlier)
            ir_append(&earlier->skips, include);
    }
}

static void index_tokens(Editor *editor) {
    int count = (int)editor->source->tokens->len;
    editor->pieces = g_new0(Piece, count);
    editor->can_expand = g_new0(bool, count);
    for (int index = 1; index < count;) {
        Piece piece = piece_from(editor->source, index);
        bool can_expand = piece.first == piece.last || piece_can_expand(editor->source, piece);
        for (; index <= piece.last; index++) {
            editor->pieces[index] = piece;
            editor->can_expand[index] = can_expand;
        }
    }
}

Editor *editor_new(const IrUnit *unit) {
    Editor *editor = IR_NEW(Editor);
    *editor = (Editor){
        .unit = unit,
        .source = &unit->source,
        .inclusions = g_hash_table_new(NULL, NULL),
        .wraps = g_array_new(false, false, sizeof(Wrap)),
        .prologue = g_string_new(NULL),
        .epilogue = g_string_new(NULL),
        .declared = g_hash_table_new(g_str_hash, g_str_equal),
        .defined = g_hash_table_new(g_str_hash, g_str_equal),
    };
    index_files(editor);
    index_tokens(editor);
    return editor;
}

// ---- Collecting edits

static bool is_reached_from_main(const Editor *editor, const IrFile *file) {
    const Inclusion *inclusion = inclusion_of(editor, file);
    while (inclusion->entry) inclusion = inclusion_of(editor, inclusion->entry->file);
    return inclusion->number == 0;
}

bool editor_can_edit(const Editor *editor, IrSpan span) {
    if (!span.first || span.last < span.first) return false;
    const IrFile *file = token_at(editor->source, span.first)->file;
    return file == token_at(editor->source, span.last)->file &&
           is_reached_from_main(editor, file) &&
           (editor->pieces[span.first].first == span.first || editor->can_expand[span.first]) &&
           (editor->pieces[span.last].last == span.last || editor->can_expand[span.last]);
}

void editor_wrap(Editor *editor, IrSpan span, const char *before, const char *after) {
    Wrap wrap = {span.first, span.last, g_intern_string(before), g_intern_string(after)};
    if (before || after) g_array_append_val(editor->wraps, wrap);
}

static void append_lines(GString *out, const char *lines) {
    g_string_append(out, lines);
    if (*lines && !g_str_has_suffix(lines, "\n")) g_string_append_c(out, '\n');
}

void editor_add_prologue(Editor *editor, const char *lines) {
    append_lines(editor->prologue, lines);
}

void editor_add_epilogue(Editor *editor, const char *lines) {
    append_lines(editor->epilogue, lines);
}

// The source text of whole pieces, on one line, or NULL where their tokens have to serve.
static const char *written_text(const Editor *editor, Piece run) {
    const IrToken *first = token_at(editor->source, run.first);
    const IrToken *last = token_at(editor->source, run.last);
    bool is_whole = editor->pieces[run.first].first == run.first &&
                    editor->pieces[run.last].last == run.last && first->file == last->file;
    if (!is_whole) return NULL;
    g_autofree char *text = g_strndup(first->file->text + first->begin, last->end - first->begin);
    bool has_breaks = strpbrk(text, "\r\n");
    if (strchr(text, '#') || (has_breaks && (strchr(text, '\\') || strstr(text, "//"))))
        return NULL;
    g_auto(GStrv) lines = g_regex_split_simple("\\s*[\r\n]\\s*", text, G_REGEX_RAW, 0);
    g_autofree char *line = g_strjoinv(" ", lines);
    return g_intern_string(line);
}

const char *editor_text(const Editor *editor, IrSpan span) {
    Piece run = {span.first, span.last};
    const char *written = written_text(editor, run);
    if (written) return written;
    g_autoptr(GString) out = g_string_new(NULL);
    for (int index = run.first; index <= run.last; index++) {
        Piece part = {index, MIN(editor->pieces[index].last, run.last)};
        if (token_at(editor->source, index)->kind == TOKEN_PRAGMA_BEGIN)
            while (part.last < run.last &&
                   token_at(editor->source, part.last)->kind != TOKEN_PRAGMA_END)
                part.last++;
        if ((written = written_text(editor, part)))
            append_spaced(out, written);
        else
            append_tokens(out, editor->source, part, NULL);
        index = part.last;
    }
    return g_intern_string(out->str);
}

static void declare_accessor(Editor *editor, const char *accessor) {
    if (g_hash_table_add(editor->declared, (void *)accessor))
        g_string_append_printf(editor->prologue,
                               "__attribute__((__visibility__(\"hidden\"))) void *%s(void);\n",
                               accessor);
}

const char *editor_global_address(Editor *editor, Editor *home, const IrVar *var) {
    const char *accessor = ir_format("omp2cuda_address_of_%s__%s", var->name, home->unit->name);
    declare_accessor(editor, accessor);
    declare_accessor(home, accessor);
    // Going through an integer drops const and volatile without a warning.
    if (g_hash_table_add(home->defined, (void *)accessor))
        g_string_append_printf(
            home->epilogue, "#undef %s\nvoid *%s(void) { return (void *)(__UINTPTR_TYPE__)&%s; }\n",
            var->name, accessor, var->name);
    return ir_format("%s()", accessor);
}

// ---- Making the files

static int compare_widths(const void *a, const void *b) {
    const Wrap *left = a, *right = b;
    return (left->last - left->first) - (right->last - right->first);
}

static void extend(GString **insertion, const char *text) {
    if (!text || !*text) return;
    if (!*insertion) *insertion = g_string_new(NULL);
    append_spaced(*insertion, text);
}

static Insertion *nest_wraps(const Editor *editor) {
    Insertion *insertions = g_new0(Insertion, editor->source->tokens->len);
    // The sort is stable, which leaves the wraps ordered from the innermost outwards.
    g_array_sort(editor->wraps, compare_widths);
    for (guint at = 0; at < editor->wraps->len; at++) {
        const Wrap *inner = &g_array_index(editor->wraps, Wrap, at);
        const Wrap *outer = &g_array_index(editor->wraps, Wrap, editor->wraps->len - 1 - at);
        extend(&insertions[inner->last].after, inner->after);
        if (inner->after) insertions[inner->last].opening = inner->first;
        extend(&insertions[outer->first].before, outer->before);
    }
    return insertions;
}

// "dir/grid.h" becomes "dir/grid.UNIT-NUMBER.h".
static const char *renamed(const Editor *editor, const Inclusion *inclusion, const char *path) {
    const char *slash = strrchr(path, '/');
    const char *base = strrchr(inclusion->file->path, '/') + 1;
    const char *extension = strrchr(base, '.') ? strrchr(base, '.') : "";
    return ir_format("%.*s%.*s.%s-%d%s", slash ? (int)(slash + 1 - path) : 0, path,
                     (int)(strlen(base) - strlen(extension)), base, editor->unit->name,
                     inclusion->number, extension);
}

// A path as seen from the folder of another file.
static const char *relative_path(const char *path, const char *from) {
    size_t shared = 0;
    for (size_t at = 0; path[at] && path[at] == from[at]; at++)
        if (path[at] == '/') shared = at + 1;
    const char *relative = path + shared;
    for (const char *at = from + shared; *at; at++)
        if (*at == '/') relative = ir_format("../%s", relative);
    return relative;
}

static GArray *splices_of(const Editor *editor, const IrFile *file);

// Keeps the folder part of a relative name, so that the same search finds the edited copy.
static void repoint(const Editor *editor, const IrInclude *include, const Inclusion *target) {
    const char *written = include->file->text + include->begin;
    int length = include->end - include->begin;
    bool is_spelled = (*written == '"' || *written == '<') && written[1] != '/';
    const char *name = is_spelled ? ir_format("%.*s", length - 2, written + 1)
                                  : relative_path(target->file->path, include->file->path);
    Splice splice = {include->begin, include->end,
                     ir_format(is_spelled && *written == '<' ? "<%s>" : "\"%s\"",
                               renamed(editor, target, name))};
    GArray *splices = splices_of(editor, include->file);
    g_array_append_val(splices, splice);
}

// From the first call on, the file is replaced by a copy, and so are those that include it.
static GArray *splices_of(const Editor *editor, const IrFile *file) {
    Inclusion *inclusion = inclusion_of(editor, file);
    if (inclusion->splices) return inclusion->splices;
    inclusion->splices = g_array_new(false, false, sizeof(Splice));
    if (inclusion->entry) {
        repoint(editor, inclusion->entry, inclusion);
        IR_EACH(IrInclude, skip, inclusion->skips) repoint(editor, skip, inclusion);
    }
    return inclusion->splices;
}

static void splice_wraps(const Editor *editor) {
    g_autofree Insertion *insertions = nest_wraps(editor);
    for (int index = 1; index < (int)editor->source->tokens->len; index++) {
        if (!insertions[index].before && !insertions[index].after) continue;
        Piece piece = editor->pieces[index];
        GArray *splices = splices_of(editor, token_at(editor->source, index)->file);
        splice_piece(splices, editor->source, piece, insertions);
        index = piece.last;
    }
}

static void append_own_lines(GString *out, const char *lines, const IrFile *file) {
    g_autoptr(GString) text = g_string_new(lines);
    g_string_replace(text, "\n", newline_of(file), 0);
    g_string_append(out, text->str);
}

static EditedFile *edited_file(const Editor *editor, const Inclusion *inclusion) {
    const IrFile *file = inclusion->file;
    bool is_main = inclusion->number == 0;
    GString *out = g_string_new(NULL);
    if (is_main)
        append_own_lines(out, ir_format("#include \"omp2cuda.h\"\n%s", editor->prologue->str),
                         file);
    append_own_lines(out, ir_format("#line 1 %s\n", quoted(file->name)), file);
    append_spliced(out, file, inclusion->splices);
    // The blank line ends a last line that has no break, or that ends in a backslash.
    if (is_main && editor->epilogue->len)
        append_own_lines(out, ir_format("\n%s", editor->epilogue->str), file);
    EditedFile *edited = IR_NEW(EditedFile);
    edited->path = is_main ? file->path : renamed(editor, inclusion, file->path);
    edited->text = g_string_free(out, false);
    return edited;
}

GPtrArray *editor_finish(Editor *editor) {
    GPtrArray *edited = g_ptr_array_new();
    if (!editor->wraps->len && !editor->prologue->len && !editor->epilogue->len) return edited;
    const IrFile *main_file = editor->source->files->pdata[0];
    // A main file that includes itself must not find its own edited text.
    IR_EACH(IrFile, file, editor->source->files)
        if (!strcmp(file->path, main_file->path)) splices_of(editor, file);
    splice_wraps(editor);
    IR_EACH(IrFile, file, editor->source->files) {
        const Inclusion *inclusion = inclusion_of(editor, file);
        if (inclusion->splices) g_ptr_array_add(edited, edited_file(editor, inclusion));
    }
    return edited;
}
