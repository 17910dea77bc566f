// Building OpenCL programs, and the cache of them.
#include "rt/program_cache.h"
#include "testsuite/runtime/launches.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { N = 1000 };
static const unsigned char binary[] = "not really a program";

typedef struct {
    char *home, *folder;
} Cache;

static void set_up(Cache *cache, const void *data G_GNUC_UNUSED) {
    if (g_test_subprocess()) return;
    // The driver's own cache stays where it was, to save time.
    g_autofree char *drivers = g_build_filename(g_get_user_cache_dir(), "pocl", NULL);
    g_setenv("POCL_CACHE_DIR", drivers, FALSE);
    cache->home = g_dir_make_tmp("omp2cuda cache XXXXXX", NULL);
    cache->folder = g_build_filename(cache->home, "omp2cuda", NULL);
    g_setenv("XDG_CACHE_HOME", cache->home, TRUE);
}

static void tear_down(Cache *cache, const void *data G_GNUC_UNUSED) {
    if (g_test_subprocess()) return;
    char *command[] = {"rm", "-r", cache->home, NULL};
    g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL);
    g_free(cache->folder);
    g_free(cache->home);
}

static char *only_entry(const Cache *cache) {
    g_autoptr(GDir) folder = g_dir_open(cache->folder, 0, NULL);
    char *path = g_build_filename(cache->folder, g_dir_read_name(folder), NULL);
    g_assert_true(g_file_test(path, G_FILE_TEST_IS_REGULAR));
    g_assert_null(g_dir_read_name(folder));
    return path;
}

static bool is_cached(const char *key) {
    size_t size = 0;
    unsigned char *found = omp2cuda_read_cached(key, &size);
    bool is_found = found != NULL;
    if (is_found) g_assert_cmpmem(found, size, binary, sizeof binary);
    free(found);
    return is_found;
}

static void overwrite(const char *path, const char *bytes, size_t size) {
    g_assert_true(g_file_set_contents_full(path, bytes, (gssize)size, 0, 0600, NULL));
    g_assert_cmpint(truncate(path, (off_t)size), ==, 0);
}

static void test_damage(Cache *cache, const void *data G_GNUC_UNUSED) {
    omp2cuda_write_cached("key", binary, sizeof binary);
    g_assert_true(is_cached("key"));
    g_assert_false(is_cached("other key"));
    g_autofree char *path = only_entry(cache);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    for (size_t i = 0; i < size; i++) {
        overwrite(path, bytes, i);
        g_assert_false(is_cached("key"));
        bytes[i] ^= 0x40;
        overwrite(path, bytes, size);
        g_assert_false(is_cached("key"));
        bytes[i] ^= 0x40;
    }
}

static void test_privacy(Cache *cache, const void *data G_GNUC_UNUSED) {
    omp2cuda_write_cached("key", binary, sizeof binary);
    g_assert_true(is_cached("key"));
    g_chmod(cache->folder, 0777);
    g_assert_false(is_cached("key"));
}

static void run_kernel(bool is_on_device) {
    unsigned *a = new_words(N);
    g_assert_cmpint(run_mix((Mix){.out = a, .count = N}) == OMP2CUDA_RAN_ON_DEVICE, ==,
                    is_on_device);
    assert_multiples(a, N, 1);
    free(a);
}

// A rebuilt entry is a new file.
static ino_t rerun_and_identify_entry(const Cache *cache) {
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_passed();
    g_autofree char *path = only_entry(cache);
    GStatBuf status;
    g_assert_cmpint(g_stat(path, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 0777, ==, 0600);
    return status.st_ino;
}

static void test_reuse(Cache *cache, const void *data G_GNUC_UNUSED) {
    IN_RERUN(run_kernel(true));
    ino_t built = rerun_and_identify_entry(cache);
    g_assert_cmpuint(rerun_and_identify_entry(cache), ==, built);
    g_autofree char *path = only_entry(cache);
    overwrite(path, "", 0);
    g_assert_cmpuint(rerun_and_identify_entry(cache), !=, built);
}

static void test_failed_build(void) {
    IN_RERUN(test_module.opencl_source = "__kernel void sum() { nonsense; }"; run_kernel(false));
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_passed();
    g_test_trap_assert_stderr("*mix.c:12 runs on the CPU, not on opencl: *nonsense*");
}

void add_cache_tests(void) {
    g_test_add_func("/cache/failed-build", test_failed_build);
    g_test_add("/cache/damage", Cache, NULL, set_up, test_damage, tear_down);
    g_test_add("/cache/privacy", Cache, NULL, set_up, test_privacy, tear_down);
    g_test_add("/cache/reuse", Cache, NULL, set_up, test_reuse, tear_down);
}
