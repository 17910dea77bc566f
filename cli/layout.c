#include "cli/layout.h"

#include "cli/arguments.h"
#include "cli/files.h"

#include <string.h>

static char *absolute_path(const Unit *unit, const char *path) {
    return g_canonicalize_filename(path, unit->snapshot->directory);
}

static bool is_within(const char *path, const char *folder) {
    return strcmp(path, folder) == 0 || path_inside(path, folder);
}

// Moves the base up until it holds a folder of a unit's.
static void widen(char **base, const Unit *unit, const char *folder) {
    g_autofree char *absolute = absolute_path(unit, folder);
    if (!*base) *base = g_strdup(absolute);
    while (!is_within(absolute, *base)) {
        g_autofree char *narrow = *base;
        *base = g_path_get_dirname(narrow);
    }
}

// System headers are in the snapshot only if their folder's name is relative.
static bool is_users_folder(const Argument *argument) {
    return argument->role == ARG_SEARCH_PATH ||
           (argument->role == ARG_SYSTEM_PATH && !g_path_is_absolute(argument->value));
}

static bool is_included_by_full_name(const Unit *unit, const char *name) {
    EACH(const SourceFile *, file, unit->snapshot->files) {
        gsize size;
        const void *text = g_bytes_get_data(file->bytes, &size);
        if (size && memmem(text, size, name, strlen(name))) return true;
    }
    return false;
}

// Such a header is found again wherever its -I folder is put.
static bool is_movable(const Unit *unit, const char *name) {
    if (!g_path_is_absolute(name) || strstr(name, "/../")) return false;
    EACH(const Argument *, argument, unit->snapshot->arguments)
        if (argument->role == ARG_SEARCH_PATH && path_inside(name, argument->value))
            return !is_included_by_full_name(unit, name);
    return false;
}

static void widen_for_files(char **base, const Unit *unit) {
    EACH(const SourceFile *, file, unit->snapshot->files) {
        if (file_index > 0 && is_movable(unit, file->name)) continue;
        g_autofree char *folder = g_path_get_dirname(file->name);
        widen(base, unit, folder);
        const char *turn = strstr(file->name, "/../");
        g_autofree char *passed = turn ? g_strndup(file->name, turn - file->name) : NULL;
        if (passed) widen(base, unit, passed);
    }
}

static bool has_header_in(const Unit *unit, const char *folder, const char *other_folder) {
    EACH(const SourceFile *, file, unit->snapshot->files) {
        g_autofree char *path = absolute_path(unit, file->name);
        if (file_index > 0 && is_within(path, folder) && is_within(path, other_folder)) return true;
    }
    return false;
}

// A folder that holds the base may be how a header in the base is found.
static void widen_for_search(char **base, const Unit *unit) {
    EACH(const Argument *, argument, unit->snapshot->arguments) {
        if (!is_users_folder(argument)) continue;
        g_autofree char *folder = absolute_path(unit, argument->value);
        if (has_header_in(unit, folder, *base)) widen(base, unit, folder);
    }
}

char *layout_base(const GPtrArray *units) {
    char *base = NULL;
    EACH(const Unit *, unit, units) widen_for_files(&base, unit);
    EACH(const Unit *, unit, units) widen_for_search(&base, unit);
    return base;
}

char *layout_place(const char *base, const Unit *unit, const char *path) {
    g_autofree char *absolute = absolute_path(unit, unit_real_path(unit, path));
    if (strcmp(absolute, base) == 0) return g_strdup(".");
    const char *inside = path_inside(absolute, base);
    return inside ? g_strdup(inside) : g_strconcat("external", absolute, NULL);
}

static bool is_in_snapshot(const Unit *unit, const char *name) {
    g_autofree char *path = unit_mirror_path(unit, name);
    return is_regular_file(path);
}

Words *layout_flags(const char *base, const Unit *unit, unsigned roles) {
    Words *flags = words_new();
    EACH(const Argument *, argument, unit->snapshot->arguments) {
        if (!(argument->role & roles)) continue;
        g_autofree char *absolute = absolute_path(unit, argument->value);
        bool is_folder = is_users_folder(argument);
        if (is_folder && !has_header_in(unit, absolute, absolute)) continue;
        if (is_folder ||
            (argument->role == ARG_FORCED_INCLUDE && is_in_snapshot(unit, argument->value))) {
            words_add(flags, argument->option);
            g_ptr_array_add(flags, layout_place(base, unit, argument->value));
        } else {
            argument_append(flags, argument);
        }
    }
    return flags;
}
