#include "rewriters/host/editor.h"
#include "rewriters/translate.h"
#include "testsuite/frontend/checks.h"

// The first statement of f.
static IrStmt *subject(const IrUnit *unit) {
    return function_named(unit, "f")->body->items->pdata[0];
}

static const EditedFile *file_at(const GPtrArray *files, guint index) {
    g_assert_cmpuint(index, <, files->len);
    return files->pdata[index];
}

// Wraps the subject, and gives it a clause if it is a directive.
static GPtrArray *edit(const char *source) {
    IrUnit *unit = parse(source, NULL);
    Editor *editor = editor_new(unit);
    IrStmt *stmt = subject(unit);
    g_assert_true(editor_can_edit(editor, stmt->span));
    editor_wrap(editor, stmt->span, "{ a();", "b(); }");
    if (stmt->directive && stmt->body) {
        int end = stmt->directive->end_token;
        editor_wrap(editor, (IrSpan){.first = end, .last = end}, "if(1)", NULL);
    }
    return editor_finish(editor);
}

typedef struct {
    const char *name, *source, *expected;
} Example;

static const Example examples[] = {
    {"same-line", "void f(int x) { x++; /* kept */ }",
     "#include \"omp2cuda.h\"\n#line 1 \"main.c\"\nvoid f(int x) { { a(); x++; b(); } /* kept */ "
     "}"},
    {"pragma-with-comment", "void f(int x) {\n#pragma omp \\\n parallel // why\n  x++;\n}",
     "{\n  { a();\n#line 2\n#pragma omp \\\n parallel if(1) // why\n  x++;\n  b(); }\n#line 5\n}"},
    {"closing-comment", "void f(int x) {\n while (x)\n  x--; /* why */\n}",
     " { a(); while (x)\n  x--; /* why */\n b(); }\n#line 4\n}"},
    {"open-comment", "void f(int x) {\n while (x)\n  x--; /* why\n */ }", "x--; b(); } /* why"},
    {"lone-pragma", "void f(void) {\n#pragma omp barrier // why\n}",
     "barrier // why\nb(); }\n#line 3\n}"},
    {"fenced-pragma", "void f(int x) {\n#ifdef _OPENMP\n#pragma omp parallel\n#endif\nx++;\n}",
     "{ a();\n#line 2\n#ifdef _OPENMP\n"},
    {"windows-file", "\xEF\xBB\xBFvoid f(int x) {\r\n#pragma omp parallel\r\nx++;\r\n}",
     "\"main.c\"\r\nvoid f(int x) {\r\n{ a();\r\n#line 2\r\n#pragma omp parallel if(1)\r\nx++;"},
    {"loop-hint", "void f(int x) {\n#pragma GCC ivdep\nwhile (x) x--;\n}",
     "{ a();\n#line 2\n#pragma GCC ivdep\nwhile"},
    {"whole-macro", "#define STEP(v) v++;\nvoid f(int x) { STEP(x) }", "{ a(); STEP(x) b(); }"},
    {"inside-macro",
     "#define ALL(v) _Pragma(\"omp parallel\") v++;\nvoid f(int x) { ALL(\nx) /* kept */ }",
     "{ a(); _Pragma(\"omp parallel if(1)\") x++; b(); }\n /* kept */"},
};

static void test_example(const void *data) {
    const Example *example = data;
    assert_holds(file_at(edit(example->source), 0)->text, example->expected);
}

static void test_nesting(void) {
    IrUnit *unit = parse("void f(int x) { x++; }", NULL);
    Editor *editor = editor_new(unit);
    g_assert_cmpuint(editor_finish(editor)->len, ==, 0);
    editor_wrap(editor, subject(unit)->span, "A", "a");
    editor_wrap(editor, subject(unit)->value->span, "B", "b");
    editor_wrap(editor, subject(unit)->span, "C", "c");
    assert_holds(file_at(editor_finish(editor), 0)->text, "C A B x++ b; a c");
}

static void test_statements_before_pragma(void) {
    IrUnit *unit = parse("void f(int x) {\n#pragma omp parallel\n  x++;\n}", NULL);
    Editor *editor = editor_new(unit);
    editor_wrap(editor, subject(unit)->span, "a(); b();", NULL);
    assert_holds(file_at(editor_finish(editor), 0)->text, "\n  a();\n  b();\n#line 2\n#pragma");
}

static void test_headers(void) {
    write_file("lib/work.h", "#pragma once\nvoid f(int x) { x++; }");
    write_file("again.h", "#define WORK \"lib/work.h\"\n#include WORK\n");
    GPtrArray *files = edit("#include \"lib/work.h\"\n#include \"again.h\"\n");
    assert_holds(file_at(files, 0)->text, "\"lib/work.unit-1.h\"\n#include \"again.unit-2.h\"");
    assert_holds(file_at(files, 1)->path, "/lib/work.unit-1.h");
    assert_holds(file_at(files, 1)->text, "#line 1 \"lib/work.h\"\n#pragma once");
    assert_holds(file_at(files, 2)->text, "#include \"lib/work.unit-1.h\"");
}

static void test_refusals(void) {
    write_file("forced.h", "void f(int x) { x++; }");
    write_file("half.h", "x++;");
    IrUnit *units[] = {
        parse("", "-includeforced.h"),
        parse("void f(int x) { if (x)\n#include \"half.h\"\n}", NULL),
        parse("int x, y;\n#define x (x + 1)\n#define TWO y = x; y++;\nvoid f(void) { TWO }", NULL),
    };
    for (size_t at = 0; at < G_N_ELEMENTS(units); at++)
        g_assert_false(editor_can_edit(editor_new(units[at]), subject(units[at])->span));
}

static void test_text(void) {
    IrUnit *unit = parse("#define N 4\nvoid f(int x) { x = // why\n N + x; }", NULL);
    g_assert_cmpstr(editor_text(editor_new(unit), subject(unit)->value->span), ==, "x = N + x");
}

static void test_global_address(void) {
    IrUnit *unit = parse("static int table[4]; // no line break", NULL);
    Editor *editor = editor_new(unit);
    const char *call = editor_global_address(editor, editor, global_named(unit, "table"));
    g_assert_cmpstr(call, ==, editor_global_address(editor, editor, global_named(unit, "table")));
    write_file("omp2cuda.h", "");
    const char *text = file_at(editor_finish(editor), 0)->text;
    g_assert_nonnull(function_named(parse(text, NULL), "omp2cuda_address_of_table__unit")->body);
}

static bool collect_line(IrStmt *stmt, void *lines) {
    if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_EMPTY)
        g_string_append_printf(lines, "%d ", stmt->span.location.line);
    return true;
}

static const char *statement_lines(const IrUnit *unit) {
    GString *lines = g_string_new(NULL);
    ir_walk_stmt(function_named(unit, "f")->body, &(IrVisitor){collect_line, NULL, lines});
    return g_string_free(lines, false);
}

static bool wrap_some(IrStmt *stmt, void *editor) {
    if (g_test_rand_bit()) editor_wrap(editor, stmt->span, "{", "; }");
    return true;
}

// Whichever statements are put in braces, each stays on its line.
static void test_lines_hold(void) {
    static const char *const parts[] = {
        "x++;",
        "\n",
        "// note\n",
        "if(x)x--;else{}",
        "BOTH(x,\nx);",
        "\n#pragma omp parallel \\\n if(x) // note\nx--;",
        "\n#ifdef _OPENMP\n#pragma omp parallel\n#endif\nx--;",
        "\n#pragma omp barrier\n",
        "_Pragma(\"omp parallel\") x++;",
    };
    write_file("omp2cuda.h", "");
    for (int round = 0; round < 20; round++) {
        g_autoptr(GString) source = g_string_new("#define BOTH(a, b) a++; b--\nvoid f(int x) {");
        for (int count = 0; count < 12; count++)
            g_string_append(source, parts[g_test_rand_int_range(0, G_N_ELEMENTS(parts))]);
        IrUnit *unit = parse(g_string_append(source, "}")->str, NULL);
        Editor *editor = editor_new(unit);
        editor_add_epilogue(editor, "int last;");
        ir_walk_stmt(function_named(unit, "f")->body, &(IrVisitor){wrap_some, NULL, editor});
        IrUnit *edited = parse(file_at(editor_finish(editor), 0)->text, NULL);
        g_assert_cmpstr(statement_lines(edited), ==, statement_lines(unit));
    }
}

void add_editor_tests(void) {
    for (size_t at = 0; at < G_N_ELEMENTS(examples); at++)
        g_test_add_data_func(ir_format("/editor/%s", examples[at].name), &examples[at],
                             test_example);
    g_test_add_func("/editor/nesting", test_nesting);
    g_test_add_func("/editor/statements-before-pragma", test_statements_before_pragma);
    g_test_add_func("/editor/headers", test_headers);
    g_test_add_func("/editor/refusals", test_refusals);
    g_test_add_func("/editor/text", test_text);
    g_test_add_func("/editor/global-address", test_global_address);
    g_test_add_func("/editor/lines-hold", test_lines_hold);
}
