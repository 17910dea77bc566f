#include "cli/output_folder.h"

#include "cli/files.h"
#include "cli/process.h"
#include "cli/report.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

// Lists what was written, as sha256sum does.
#define MANIFEST ".omp2cuda-files"

GHashTable *output_files_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

void output_files_add(GHashTable *files, const char *path, GBytes *bytes) {
    GBytes *known = g_hash_table_lookup(files, path);
    if (known && !g_bytes_equal(known, bytes))
        fail("two different files would be written as '%s'; rename the source", path);
    g_hash_table_insert(files, g_strdup(path), g_bytes_ref(bytes));
}

void output_files_add_text(GHashTable *files, const char *path, const char *text) {
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    output_files_add(files, path, bytes);
}

static GList *sorted_paths(GHashTable *files) {
    return g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)strcmp);
}

static char *manifest_line(const char *path, GBytes *bytes) {
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    return g_strconcat(digest, "  ", path, NULL);
}

static void add_manifest(GHashTable *files) {
    g_autoptr(GString) text = g_string_new("");
    g_autoptr(GList) paths = sorted_paths(files);
    for (const GList *path = paths; path; path = path->next) {
        g_autofree char *line = manifest_line(path->data, g_hash_table_lookup(files, path->data));
        g_string_append_printf(text, "%s\n", line);
    }
    output_files_add_text(files, MANIFEST, text->str);
}

// The paths of the files that an earlier run wrote and that are still as it left them.
static GHashTable *find_replaceable(const char *folder, const Words *sources) {
    GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *manifest = g_build_filename(folder, MANIFEST, NULL);
    if (!is_regular_file(manifest)) return paths;
    g_hash_table_add(paths, g_strdup(MANIFEST));
    g_autofree char *text = read_text(manifest), *real_folder = realpath(folder, NULL);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        const char *gap = strstr(line, "  ");
        g_autofree char *path = gap ? g_build_filename(folder, gap + 2, NULL) : NULL;
        g_autofree char *real = path && is_regular_file(path) ? realpath(path, NULL) : NULL;
        if (!real || !path_inside(real, real_folder)) continue;
        g_autoptr(GBytes) bytes = read_bytes(path);
        g_autofree char *current = manifest_line(gap + 2, bytes);
        if (strcmp(current, line) == 0 && !g_strv_contains(words_list(sources), real))
            g_hash_table_add(paths, g_strdup(gap + 2));
    }
    return paths;
}

static void require_free_places(const char *folder, const GList *paths, GHashTable *replaceable) {
    for (; paths; paths = paths->next) {
        g_autofree char *target = g_build_filename(folder, paths->data, NULL);
        if (g_file_test(target, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK) &&
            !g_hash_table_contains(replaceable, paths->data))
            fail("'%s' would be overwritten, and is not as omp2cuda wrote it, or is a source; "
                 "move it away or choose another folder",
                 target);
    }
}

static void move_files(const char *stage, const char *folder, const GList *paths) {
    for (; paths; paths = paths->next) {
        g_autofree char *from = g_build_filename(stage, paths->data, NULL);
        g_autofree char *to = g_build_filename(folder, paths->data, NULL);
        g_autofree char *parent = g_path_get_dirname(to);
        make_folder(parent);
        install_file(from, to);
    }
}

static void remove_stale_files(const char *folder, GHashTable *replaceable, GHashTable *files) {
    g_autoptr(GList) old = sorted_paths(replaceable);
    for (const GList *path = old; path; path = path->next) {
        g_autofree char *target = g_build_filename(folder, path->data, NULL);
        if (!g_hash_table_contains(files, path->data)) remove(target);
    }
}

typedef struct {
    const char *folder, *stage;
    bool exists;
    GHashTable *files, *replaceable;
    GList *paths;
} Delivery;

static int deliver(void *data) {
    const Delivery *delivery = data;
    for (const GList *path = delivery->paths; path; path = path->next) {
        g_autofree char *staged = g_build_filename(delivery->stage, path->data, NULL);
        write_bytes(staged, g_hash_table_lookup(delivery->files, path->data));
    }
    if (delivery->exists) {
        move_files(delivery->stage, delivery->folder, delivery->paths);
        remove_stale_files(delivery->folder, delivery->replaceable, delivery->files);
    } else if (rename(delivery->stage, delivery->folder) != 0) {
        fail("cannot make '%s': %s", delivery->folder, strerror(errno));
    }
    return EXIT_SUCCESS;
}

void output_folder_write(const char *folder, GHashTable *files, const Words *sources) {
    bool exists = g_file_test(folder, G_FILE_TEST_EXISTS);
    if (exists && !g_file_test(folder, G_FILE_TEST_IS_DIR)) fail("'%s' is no folder", folder);
    add_manifest(files);
    g_autoptr(GList) paths = sorted_paths(files);
    g_autoptr(GHashTable) replaceable = find_replaceable(folder, sources);
    require_free_places(folder, paths, replaceable);

    // The files are staged on the folder's own file system, and no interruption may split the rest.
    block_signals();
    g_autofree char *absolute = g_canonicalize_filename(folder, current_folder());
    g_autofree char *home = exists ? g_strdup(folder) : g_path_get_dirname(absolute);
    g_autofree char *stage = g_build_filename(home, ".omp2cuda-XXXXXX", NULL);
    make_folder(home);
    if (!g_mkdtemp_full(stage, 0777)) fail("cannot write in '%s': %s", home, strerror(errno));
    Outcome outcome =
        isolate(deliver, &(Delivery){folder, stage, exists, files, replaceable, paths});
    remove_tree(stage);
    if (outcome.cause) fail("%s", outcome.cause);
}
