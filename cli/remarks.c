#include "cli/remarks.h"

#include "cli/report.h"

#include <cJSON.h>
#include <string.h>
#include <unistd.h>

enum { MAX_QUOTED_LINE = 1000 };

typedef struct {
    const char *json_name, *label, *colour;
} Style;

static const Style styles[] = {
    [REMARK_TRANSLATED] = {"translated", "remark", "\033[1;32m"},
    [REMARK_LEFT_BEHIND] = {"left-behind", "remark", "\033[1;34m"},
    [REMARK_NOTE] = {"note", "note", "\033[1;36m"},
    [REMARK_WARNING] = {"warning", "warning", "\033[1;35m"},
};
static const Style error_style = {.label = "error", .colour = "\033[1;31m"};

// The remark as the user sees it: with a file, and no word of the mirror.
static Remark outside_mirror(const Unit *unit, Remark remark) {
    const char *file = remark.location.file;
    remark.location.file = file ? unit_real_path(unit, file) : snapshot_path(unit->snapshot);
    remark.message = unit_without_mirror(unit, remark.message);
    return remark;
}

// ---- Source lines

static Words *split_lines(GBytes *bytes) {
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *text = g_strndup(size ? data : "", size);
    Words *lines = words_new();
    for (const char *line = text; *line;) {
        size_t length = strcspn(line, "\r\n");
        g_ptr_array_add(lines, g_strndup(line, length));
        line += length + (line[length] != '\0') + g_str_has_prefix(line + length, "\r\n");
    }
    return lines;
}

static Words *lines_of(const Unit *unit, const char *name) {
    g_autofree char *wanted = g_canonicalize_filename(name, unit->snapshot->directory);
    EACH(const SourceFile *, file, unit->snapshot->files) {
        g_autofree char *path = g_canonicalize_filename(file->name, unit->snapshot->directory);
        if (strcmp(path, wanted) == 0) return split_lines(file->bytes);
    }
    return words_new();
}

// "files" caches lines_of.
static void print_source_line(FILE *out, const Unit *unit, GHashTable *files, IrLocation at) {
    if (!g_hash_table_contains(files, at.file))
        g_hash_table_insert(files, (char *)at.file, lines_of(unit, at.file));
    const Words *lines = g_hash_table_lookup(files, at.file);
    if (at.line < 1 || (guint)at.line > lines->len) return;
    const char *line = lines->pdata[at.line - 1];
    if (strnlen(line, MAX_QUOTED_LINE) == MAX_QUOTED_LINE) return;
    int mark = g_str_has_prefix(line, "\xef\xbb\xbf") ? 3 : 0;
    bool is_utf8 = g_utf8_validate(line, -1, NULL);
    int margin = fprintf(out, "%5d", at.line);
    fprintf(out, " | %s\n%*s | ", line + mark, margin, "");
    for (int i = mark; i < at.column - 1 && line[i]; i++)
        if (!is_utf8 || (line[i] & 0xc0) != 0x80) fputc(line[i] == '\t' ? '\t' : ' ', out);
    fputs("^\n", out);
}

// ---- Compiler style

static bool wants_colour(FILE *out) {
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(fileno(out)) && !(no_colour && *no_colour) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void print_remark(FILE *out, const Unit *unit, GHashTable *files, Remark remark,
                         const Style *style) {
    IrLocation at = remark.location;
    fprintf(out, "%s:", at.file);
    if (at.line > 0) fprintf(out, "%d:%d:", at.line, at.column);
    bool has_colour = wants_colour(out);
    fprintf(out, " %s%s:%s %s", has_colour ? style->colour : "", style->label,
            has_colour ? "\033[0m" : "", remark.message);
    if (remark.id) fprintf(out, " [%s]", remark.id);
    fputc('\n', out);
    print_source_line(out, unit, files, at);
}

// A file with no OpenMP loses no loop if Clang rejects it.
static bool is_error(const Unit *unit, const Remark *remark, const Options *options) {
    if (unit->awaits_link && g_strcmp0(remark->id, "unknown-callee") == 0) return false;
    return options->strict && remark->kind == REMARK_LEFT_BEHIND && unit->snapshot->has_openmp;
}

bool remarks_fail_strict(const GPtrArray *units, const Options *options) {
    EACH(const Unit *, unit, units)
        EACH(const Remark *, remark, unit->translation.remarks)
            if (is_error(unit, remark, options)) return true;
    return false;
}

static void print_unit(FILE *out, const Unit *unit, const Options *options, bool prints_all) {
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    bool shows_warnings = unit->shows_warnings && report_shows_warnings();
    bool is_shown = prints_all; // a note goes with the remark before it
    EACH(const Remark *, remark, unit->translation.remarks) {
        if (remark->kind != REMARK_NOTE)
            is_shown = prints_all || is_error(unit, remark, options) ||
                       (remark->kind == REMARK_WARNING && shows_warnings);
        const Style *style = is_error(unit, remark, options) ? &error_style : &styles[remark->kind];
        if (is_shown) print_remark(out, unit, files, outside_mirror(unit, *remark), style);
    }
}

void remarks_print_problems(const GPtrArray *units, const Options *options) {
    EACH(const Unit *, unit, units) print_unit(stderr, unit, options, false);
}

void remarks_print_all(const GPtrArray *units, const Options *options) {
    EACH(const Unit *, unit, units) print_unit(stdout, unit, options, true);
}

// ---- JSON

static void add_text(cJSON *object, const char *key, const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    cJSON_AddItemToObject(object, key, valid ? cJSON_CreateString(valid) : cJSON_CreateNull());
}

static cJSON *json_of_remark(Remark remark) {
    cJSON *object = cJSON_CreateObject();
    add_text(object, "kind", styles[remark.kind].json_name);
    add_text(object, "file", remark.location.file);
    cJSON_AddNumberToObject(object, "line", remark.location.line);
    cJSON_AddNumberToObject(object, "column", remark.location.column);
    add_text(object, "function", remark.function);
    add_text(object, "id", remark.id);
    add_text(object, "message", remark.message);
    return object;
}

void remarks_print_json(const GPtrArray *units) {
    cJSON *document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "version", 1);
    cJSON *list = cJSON_AddArrayToObject(document, "remarks");
    EACH(const Unit *, unit, units)
        EACH(const Remark *, remark, unit->translation.remarks)
            cJSON_AddItemToArray(list, json_of_remark(outside_mirror(unit, *remark)));
    char *text = cJSON_Print(document);
    puts(text);
    cJSON_free(text);
    cJSON_Delete(document);
}
