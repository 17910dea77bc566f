#include "cli/files.h"

#include "cli/report.h"

#include <errno.h>
#include <ftw.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *scratch;

const char *scratch_root(void) {
    if (scratch) return scratch;
    // Like the compilers, go on if TMPDIR is stale.
    g_autofree char *chosen = realpath(g_get_tmp_dir(), NULL);
    const char *parent = chosen && access(chosen, W_OK) == 0 ? chosen : P_tmpdir;
    scratch = g_mkdtemp(g_build_filename(parent, "omp2cuda-XXXXXX", NULL));
    if (!scratch) fail("cannot make a folder in '%s': %s", parent, strerror(errno));
    atexit(scratch_remove);
    return scratch;
}

char *scratch_path(const char *name) {
    g_autofree char *folder = g_build_filename(scratch_root(), "XXXXXX", NULL);
    if (!g_mkdtemp(folder)) fail("cannot make a folder in '%s': %s", scratch, strerror(errno));
    return g_build_filename(folder, name, NULL);
}

// A compiler that outlives its parent finds no folder to add files to once that is renamed.
void scratch_remove(void) {
    if (!scratch) return;
    g_autofree char *renamed = g_strconcat(scratch, ".old", NULL);
    remove_tree(rename(scratch, renamed) == 0 ? renamed : scratch);
}

GBytes *read_bytes(const char *path) {
    char *data;
    gsize size;
    GError *error = NULL;
    if (!g_file_get_contents(path, &data, &size, &error)) fail("%s", error->message);
    return g_bytes_new_take(data, size);
}

char *read_text(const char *path) {
    gsize size;
    return g_bytes_unref_to_data(read_bytes(path), &size); // GLib ends the contents with a NUL
}

void make_folder(const char *path) {
    if (g_mkdir_with_parents(path, 0777) != 0) fail("cannot make '%s': %s", path, strerror(errno));
}

static void write_with(const char *path, GBytes *bytes, GFileSetContentsFlags flags, int mode) {
    g_autofree char *folder = g_path_get_dirname(path);
    make_folder(folder);
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    GError *error = NULL;
    if (!g_file_set_contents_full(path, size ? data : "", (gssize)size, flags, mode, &error))
        fail("%s", error->message);
}

void write_bytes(const char *path, GBytes *bytes) {
    write_with(path, bytes, G_FILE_SET_CONTENTS_NONE, 0666);
}

void write_text(const char *path, const char *text) {
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    write_bytes(path, bytes);
}

void install_file(const char *from, const char *to) {
    if (rename(from, to) == 0) return;
    struct stat status;
    if (errno != EXDEV || stat(from, &status) != 0)
        fail("cannot write '%s': %s", to, strerror(errno));
    g_autoptr(GBytes) bytes = read_bytes(from);
    write_with(to, bytes, G_FILE_SET_CONTENTS_CONSISTENT, (int)(status.st_mode & 0777));
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place) {
    remove(path);
    return 0;
}

void remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

bool is_regular_file(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

char *file_identity(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    return g_strdup_printf("/%ju/%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

char *file_stamp(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    return g_strdup_printf("%ju/%jd/%jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                           (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

const char *current_folder(void) {
    static char *folder;
    if (!folder) folder = realpath(".", NULL);
    if (!folder) fail("cannot find the current folder: %s", strerror(errno));
    return folder;
}

char *path_stem(const char *path) {
    char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    if (dot && dot != name) *dot = '\0';
    return name;
}

const char *path_inside(const char *path, const char *folder) {
    if (!g_str_has_prefix(path, folder)) return NULL;
    const char *rest = path + strlen(folder);
    if (*rest != '/' && !g_str_has_suffix(folder, "/")) return NULL;
    return rest + strspn(rest, "/");
}
