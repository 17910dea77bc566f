#include "testsuite/frontend/checks.h"

static void link_units(IrUnit *first, IrUnit *second, bool is_closed, const char *foreign) {
    IrProgram program = {.is_closed = is_closed,
                         .foreign_symbols = g_hash_table_new(g_str_hash, g_str_equal)};
    if (foreign) g_hash_table_add(program.foreign_symbols, (void *)foreign);
    ir_append(&program.units, first);
    if (second) ir_append(&program.units, second);
    ir_link(&program);
}

static bool escapes(const IrUnit *unit, const char *name) {
    return global_named(unit, name)->canonical->address_escapes;
}

static void test_variables(void) {
    IrUnit *user = parse("extern int a[]; static int s; int f(void) { return a[1] + s; }", NULL);
    IrUnit *home = parse("int a[4], s;", NULL);
    link_units(user, home, true, "s");
    g_assert_true(global_named(user, "a")->canonical == global_named(home, "a"));
    g_assert_true(global_named(user, "s")->canonical == global_named(user, "s"));
    g_assert_false(escapes(home, "a") || escapes(user, "s"));
    g_assert_true(escapes(home, "s"));
}

static void test_escapes(void) {
    IrUnit *unit = parse("int kept[2][2], row[2][2], early, *p = &early; struct { int x; } part;"
                         "extern int absent;"
                         "void f(void) { kept[1][1] = **kept; p = row[1]; p = &part.x; }",
                         NULL);
    link_units(unit, NULL, true, NULL);
    g_assert_false(escapes(unit, "kept") || escapes(unit, "p"));
    g_assert_true(escapes(unit, "row") && escapes(unit, "early") && escapes(unit, "part"));
    g_assert_true(escapes(unit, "absent"));
}

static void test_closed_program(void) {
    IrUnit *user = parse("void plain(void), weak(void), taken(void), (*p)(void) = taken;"
                         "double y1(double); int main(void) { plain(); weak(); y1(1); }",
                         NULL);
    IrUnit *home =
        parse("void plain(void) {} void taken(void) {} void named(void) {}"
              "__attribute__((weak)) void weak(void) {} double y1(double x) { return x; }",
              NULL);
    link_units(user, home, true, "named");
    g_assert_true(function_named(user, "plain")->definition == function_named(home, "plain"));
    g_assert_null(function_named(user, "weak")->definition);
    g_assert_false(function_named(user, "y1")->is_library);
    g_assert_false(function_named(home, "plain")->has_unknown_callers);
    g_assert_true(function_named(user, "main")->has_unknown_callers);
    for (const char **name = (const char *[]){"taken", "named", "weak", NULL}; *name; name++)
        g_assert_true(function_named(home, *name)->has_unknown_callers);
}

static void test_open_program(void) {
    IrUnit *unit = parse("int shared; static void own(void) {} void exported(void) { own(); }"
                         "__attribute__((visibility(\"hidden\"))) void hidden(void) {}"
                         "__attribute__((constructor)) static void early(void) {}",
                         NULL);
    unit->semantics.is_interposable = true;
    link_units(unit, NULL, false, NULL);
    g_assert_true(escapes(unit, "shared"));
    g_assert_null(function_named(unit, "exported")->definition);
    g_assert_nonnull(function_named(unit, "hidden")->definition);
    g_assert_true(function_named(unit, "hidden")->has_unknown_callers);
    g_assert_true(function_named(unit, "early")->has_unknown_callers);
    g_assert_false(function_named(unit, "own")->has_unknown_callers);
}

void add_link_tests(void) {
    g_test_add_func("/link/variables", test_variables);
    g_test_add_func("/link/escapes", test_escapes);
    g_test_add_func("/link/closed-program", test_closed_program);
    g_test_add_func("/link/open-program", test_open_program);
}
