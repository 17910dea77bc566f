#include "testsuite/frontend/checks.h"

typedef struct {
    const char *name, *source, *flag, *expected;
} Example;

static const Example accepted[] = {
    {"largest-double", "#include <float.h>\ndouble x = -DBL_MAX;", NULL,
     "= -1.7976931348623157e+308:f64"},
    {"infinity", "#include <math.h>\ndouble x = INFINITY;", NULL, "= inf:f64"},
    {"sizes", "enum { N = 3 }; long x = +N * sizeof(int) - 1;", NULL, "= 11:i64"},
    {"division-by-zero", "int f(void) { return 1 / 0; }", NULL, "(/ i32 1:i32 0:i32)"},
    {"real-division-by-zero", "double f(void) { return 1. / 0; }", NULL, "(/ f64 1:f64 0:f64)"},
    {"expect", "long f(long x) { return __builtin_expect(x, 1); }", NULL, "return (load i64 x)"},
    {"bit-field", "struct { unsigned a : 3; } s; int f(void) { return -s.a; }", NULL,
     "(- i32 (convert i32 (load u32 (.a u32 s))))"},
    {"pointer-first", "int *f(int *p) { return 1 + p; }", NULL, "(+ *i32 (load *i32 p) 1:i32)"},
    {"increment", "void f(char c) { c++; }", "-funsigned-char", "(post+= u8 in i32 c 1:i32)"},
    {"old-definition", "g(x) float x; { return; } f() { g(1.f); }", NULL, "(call g i32 1:f64)"},
    {"own-declaration", "char *malloc(); f() { malloc(1); }", NULL, "function library malloc"},
    {"own-definition", "double y1(double x) { return x; }", NULL, "function y1"},
    {"type-generic", "#include <tgmath.h>\nfloat f(float x) { return sqrt(x); }", NULL,
     "(call sqrtf f32"},
    {"variable-length", "void f(int n) { typedef int row[n++]; typedef row same; f(0); }", NULL,
     "declare (post+= i32 in i32 n 1:i32)\n    declare\n"},
    {"host-branches",
     "#include <stdio.h>\n#if !defined __clang__ && !defined __has_feature\n"
     "int x = __GNUC__ + _OPENMP;\n#endif",
     NULL, "= 201523:i32"},
    {"own-macro", "#undef __GNUC__\n#define __GNUC__ 3\n#include <omp.h>\nint x = __GNUC__;", NULL,
     "= 3:i32"},
    {"short-enums", "enum { A } x;", "-fshort-enums", "x: u8"},
    {"unknown-flag", "int x = 1;", "-fno-such-flag", "= 1:i32"},
    {"preprocessor-flag", "int x = N;", "-Wp,-DN=4", "= 4:i32"},
    {"clauses",
     "void f(int n, int *p) {\n#pragma omp parallel for schedule(dynamic, n) reduction(max: p[:2])"
     "\nfor (int i = 0; i < 9; i++); }",
     NULL,
     "omp parallel for [schedule dynamic (load i32 n)] "
     "[reduction max (section i32 (load *i32 p) _ 2:i32)]\n      for"},
    {"implicit-clauses", "void f(int n) {\n#pragma omp task\nn++; }", NULL, "omp task\n"},
    {"threadprivate", "int x;\n#pragma omp threadprivate(x)\n", NULL, "thread-local x"},
};

static const Example rejected[] = {
    {"syntax", "int x;\nint y = ;", NULL, "main.c:2: expected expression"},
    {"changed-meaning", "int x;", "-fsingle-precision-constant", "-fsingle-precision-constant"},
    {"alias", "int x; extern int y __attribute__((alias(\"x\")));", NULL, "aliases of variables"},
};

static void test_accepted(const void *data) {
    const Example *example = data;
    g_autoptr(GString) dump = g_string_new(NULL);
    ir_dump_unit(dump, parse(example->source, example->flag));
    assert_holds(dump->str, example->expected);
}

static void test_rejected(const void *data) {
    const Example *example = data;
    const char *error = NULL;
    g_assert_null(try_parse(example->source, example->flag, &error));
    assert_holds(error, example->expected);
}

static void test_unused_declarations(void) {
    IrUnit *unit = parse("#include <stdio.h>\nvoid f(void) { fputs(\"\", stdout); }", NULL);
    g_assert_cmpuint(unit->functions->len, ==, 2);
    g_assert_cmpuint(unit->globals->len, ==, 1);
}

static void test_verifier(void) {
    IrUnit *unit = parse("int f(int x) { return x + x; }", NULL);
    IrStmt *result = function_named(unit, "f")->body->items->pdata[0];
    result->value->a = result->value->a->a;
    g_assert_cmpstr(ir_verify_unit(unit), ==, "main.c:1:23: an operator needs two values");
}

void add_parse_tests(void) {
    for (size_t at = 0; at < G_N_ELEMENTS(accepted); at++)
        g_test_add_data_func(ir_format("/parse/%s", accepted[at].name), &accepted[at],
                             test_accepted);
    for (size_t at = 0; at < G_N_ELEMENTS(rejected); at++)
        g_test_add_data_func(ir_format("/parse/%s", rejected[at].name), &rejected[at],
                             test_rejected);
    g_test_add_func("/parse/unused-declarations", test_unused_declarations);
    g_test_add_func("/parse/verifier", test_verifier);
}
