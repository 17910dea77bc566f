#include "cli/cache.h"

#include "cli/words.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

// Keys spread evenly over shelves, so a store has to survey only one.
enum { CACHE_BYTES = 512 << 20, SHELVES = 16, BLOCK_BYTES = 512 };

typedef struct {
    char *path;
    gint64 bytes, last_use;
} Entry;

static bool is_private_folder(const char *path) {
    GStatBuf status;
    return g_mkdir_with_parents(path, S_IRWXU) == 0 && g_stat(path, &status) == 0 &&
           status.st_uid == geteuid() && !(status.st_mode & (S_IRWXG | S_IRWXO));
}

// NULL if others could write there, since what it holds ends up in programs.
static char *entry_path(const char *key) {
    g_autofree char *home = g_build_filename(g_get_user_cache_dir(), "omp2cuda", NULL);
    if (!g_path_is_absolute(home) || !is_private_folder(home)) return NULL;
    g_autofree char *shelf = g_strdup_printf("%s/objects/%c", home, key[0]);
    return is_private_folder(shelf) ? g_build_filename(shelf, key, NULL) : NULL;
}

// An entry starts with this line, which ties its contents to its key.
static char *seal_of(const char *key, GBytes *bytes) {
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, bytes);
    return g_strdup_printf("%s %s\n", key, digest);
}

GBytes *cache_find(const char *key) {
    g_autofree char *path = entry_path(key), *data = NULL;
    gsize size;
    if (!path || !g_file_get_contents(path, &data, &size, NULL)) return NULL;
    gsize seal_size = MIN(strcspn(data, "\n") + 1, size);
    g_autoptr(GBytes) bytes = g_bytes_new(data + seal_size, size - seal_size);
    g_autofree char *seal = seal_of(key, bytes);
    if (!g_str_has_prefix(data, seal)) return NULL;
    g_utime(path, NULL);
    return g_steal_pointer(&bytes);
}

static int compare_newest_first(const void *a, const void *b) {
    gint64 left = ((const Entry *)a)->last_use, right = ((const Entry *)b)->last_use;
    return (left < right) - (left > right);
}

static GArray *survey_shelf(const char *shelf) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autoptr(GDir) names = g_dir_open(shelf, 0, NULL);
    for (const char *name; names && (name = g_dir_read_name(names));) {
        char *path = g_build_filename(shelf, name, NULL);
        GStatBuf status = {0};
        g_lstat(path, &status);
        Entry entry = {path, MAX(status.st_size, status.st_blocks * BLOCK_BYTES), status.st_mtime};
        g_array_append_val(entries, entry);
    }
    g_array_sort(entries, compare_newest_first);
    return entries;
}

static void trim_shelf(const char *shelf) {
    g_autoptr(GArray) entries = survey_shelf(shelf);
    gint64 kept = 0;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        if (kept + entry->bytes <= CACHE_BYTES / SHELVES)
            kept += entry->bytes;
        else
            g_unlink(entry->path);
        g_free(entry->path);
    }
}

void cache_store(const char *key, GBytes *bytes) {
    g_autofree char *path = entry_path(key), *seal = seal_of(key, bytes);
    if (!path) return;
    g_autoptr(GString) entry = g_string_new(seal);
    g_string_append_len(entry, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT;
    g_file_set_contents_full(path, entry->str, (gssize)entry->len, flags, S_IRUSR | S_IWUSR, NULL);
    g_autofree char *shelf = g_path_get_dirname(path);
    trim_shelf(shelf);
}
