#include "testsuite/runtime/launches.h"

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    load_test_module();
    add_auto_tests();
    add_cache_tests();
    add_failure_tests();
    add_grid_tests();
    add_interposed_tests();
    add_model_tests();
    add_movement_tests();
    add_ranges_tests();
    add_reach_tests();
    add_settings_tests();
    add_threads_tests();
    return g_test_run();
}
