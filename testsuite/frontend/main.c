#include <string.h>

#include "testsuite/frontend/checks.h"

static const char host_macros[] = "#define __GNUC__ 12\n#define _OPENMP 201511\n"
                                  "#define __UINTPTR_TYPE__ unsigned long\n"
                                  "#define __DBL_MAX__ ((double)1.79769313486231570815e+308L)\n";

void write_file(const char *name, const char *text) {
    g_autofree char *path = g_build_filename(g_get_user_data_dir(), name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

IrUnit *try_parse(const char *text, const char *flag, const char **error) {
    write_file("main.c", text);
    FrontendInput input = {.path = "main.c",
                           .directory = g_get_user_data_dir(),
                           .flags = (const char *[]){flag, NULL},
                           .host_macros = host_macros};
    IrLocation place;
    IrUnit *unit = frontend_parse(&input, &place, error);
    if (unit)
        unit->name = "unit";
    else
        *error = ir_format("%s:%d: %s", place.file, place.line, *error);
    return unit;
}

IrUnit *parse(const char *text, const char *flag) {
    const char *error = NULL;
    IrUnit *unit = try_parse(text, flag, &error);
    g_assert_cmpstr(error, ==, NULL);
    g_assert_cmpstr(ir_verify_unit(unit), ==, NULL);
    return unit;
}

IrFunction *function_named(const IrUnit *unit, const char *name) {
    IR_EACH(IrFunction, function, unit->functions)
        if (!strcmp(function->name, name)) return function;
    g_assert_not_reached();
}

IrVar *global_named(const IrUnit *unit, const char *name) {
    IR_EACH(IrVar, var, unit->globals)
        if (!strcmp(var->name, name)) return var;
    g_assert_not_reached();
}

void assert_holds(const char *text, const char *part) {
    if (!text || !strstr(text, part))
        g_error("missing: %s\nfrom: %s", part, text ? text : "nothing");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    add_parse_tests();
    add_link_tests();
    add_editor_tests();
    return g_test_run();
}
