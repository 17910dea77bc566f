// OMP2CUDA_DEVICE and OMP2CUDA_STATS.
#include "testsuite/runtime/launches.h"

#include <cjson/cJSON.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1000 };

static void print_placements(void) {
    static const char *const names[] = {"original", "cpu", "device"};
    static omp2cuda_site sites[] = {
        {"a.c", 1, 0, &test_module, NULL},
        {"a.c", 2, OMP2CUDA_HAS_CPU, &test_module, NULL},
        {"a.c", 3, OMP2CUDA_HAS_CPU | OMP2CUDA_PREFERS_ORIGINAL, &test_module, NULL},
    };
    unsigned *a = new_words(N);
    for (size_t i = 0; i < G_N_ELEMENTS(sites); i++)
        printf("%s ", names[run_mix((Mix){.out = a, .count = N, .keep = 1, .site = &sites[i]})]);
    assert_multiples(a, N, 3);
    free(a);
}

static void test_devices(void) {
    IN_RERUN(print_placements());
    const char *cases[][2] = {
        {"", "original cpu original "},         {"auto", "original cpu original "},
        {"cpu", "original cpu cpu "},           {"Original", "original original original "},
        {" CUDA\r\n", "device device device "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        rerun_with("OMP2CUDA_DEVICE", cases[i][0]);
        g_test_trap_assert_passed();
        g_test_trap_assert_stdout(cases[i][1]);
        g_test_trap_assert_stderr("");
    }
}

static void test_bad_devices(void) {
    IN_RERUN(print_placements());
    const char *values[] = {"gpu", "cu", "cuda opencl", "share"};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        rerun_with("OMP2CUDA_DEVICE", values[i]);
        g_test_trap_assert_failed();
        g_test_trap_assert_stderr("omp2cuda: error: OMP2CUDA_DEVICE is '*', but must be auto, *");
    }
    rerun_with("CUDA_VISIBLE_DEVICES", "-1");
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr("*OMP2CUDA_DEVICE is cuda, but no such device*");
}

static cJSON *rerun_for_stats(void) {
    g_autofree char *path = g_strdup_printf("stats %d.json", getpid());
    g_autofree char *text = NULL;
    rerun_with("OMP2CUDA_STATS", path);
    g_test_trap_assert_passed();
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_remove(path);
    g_assert_true(g_utf8_validate(text, -1, NULL));
    cJSON *stats = cJSON_Parse(text);
    g_assert_nonnull(stats);
    return stats;
}

static double number_in(const cJSON *object, const char *name) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, name));
}

static void run_for_stats(void) {
    static omp2cuda_site site = {"a \"b\"\\\n\xc3\xa9\xe9\xff.c", 9,
                                 OMP2CUDA_IN_TEAM | OMP2CUDA_HAS_CPU, &test_module, NULL};
    unsigned *a = new_words(N);
#pragma omp parallel
    {
        assert_on_device(.out = a, .count = N, .site = &site);
        assert_on_cpu(.out = a, .in = a, .count = N, .site = &site,
                      .variant_flags = OMP2CUDA_NEEDS_DISJOINT);
    }
    omp2cuda_decline(&site);
    omp2cuda_loop_done();
    g_assert_cmpint(g_chdir("/"), ==, 0);
}

static void test_stats(void) {
    IN_RERUN(run_for_stats());
    cJSON *stats = rerun_for_stats();
    g_assert_cmpint(number_in(stats, "kernel_launches"), ==, 1);
    g_assert_cmpint(number_in(stats, "bytes_to_device"), ==, N * WORD);
    g_assert_cmpint(number_in(stats, "bytes_to_host"), ==, N * WORD);
    g_assert_cmpint(number_in(stats, "tasks"), ==, 0);
    const cJSON *region = cJSON_GetArrayItem(cJSON_GetObjectItem(stats, "regions"), 0);
    g_assert_cmpstr(cJSON_GetStringValue(cJSON_GetObjectItem(region, "file")), ==,
                    "a \"b\"\\\nééÿ.c");
    g_assert_cmpint(number_in(region, "line"), ==, 9);
    g_assert_cmpfloat(number_in(region, "seconds"), >, 0);
    for (Path path = 0; path < PATH_AUTO; path++)
        g_assert_cmpint(number_in(cJSON_GetObjectItem(region, "runs"), omp2cuda_path_names[path]),
                        ==, path != PATH_OPENCL);
    cJSON_Delete(stats);
}

static void fork_and_exit(void) {
    if (fork() == 0) exit(0);
    wait(NULL);
    g_assert_false(g_file_test(g_getenv("OMP2CUDA_STATS"), G_FILE_TEST_EXISTS));
}

static void test_stats_without_loops(void) {
    IN_RERUN(fork_and_exit());
    cJSON *stats = rerun_for_stats();
    g_assert_cmpint(number_in(stats, "kernel_launches"), ==, 0);
    g_assert_true(cJSON_IsArray(cJSON_GetObjectItem(stats, "regions")));
    cJSON_Delete(stats);
}

static void test_stats_elsewhere(void) {
    IN_RERUN(print_placements());
    rerun_with("OMP2CUDA_STATS", "no such folder/stats.json");
    g_test_trap_assert_passed();
    g_test_trap_assert_stderr("*OMP2CUDA_STATS: cannot write *no such folder/stats.json: No such*");
    rerun_with("OMP2CUDA_STATS", "/dev/stdout");
    g_test_trap_assert_stdout("device device device {\"kernel_launches\": 3,*");
}

void add_settings_tests(void) {
    g_test_add_func("/settings/devices", test_devices);
    g_test_add_func("/settings/bad-devices", test_bad_devices);
    g_test_add_func("/settings/stats", test_stats);
    g_test_add_func("/settings/stats-without-loops", test_stats_without_loops);
    g_test_add_func("/settings/stats-elsewhere", test_stats_elsewhere);
}
