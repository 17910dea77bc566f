#include "rewriters/host/launches.h"

#include "rewriters/host/editor.h"
#include "rewriters/print/files.h"
#include "translator/analysis/flow.h"

static const char *repair_clause(const PrivateVariable *private) {
    const char *name = private->var->name;
    if (private->is_reduction) return ir_format(" lastprivate(conditional: %s)", name);
    // Without the first, a loop with no iterations would hand back a value that was never set.
    if (private->copies_out) return ir_format(" firstprivate(%s) lastprivate(%s)", name, name);
    return ir_format(" private(%s)", name);
}

void repair_sharing(const Site *site, GHashTable *editors) {
    Editor *editor = g_hash_table_lookup(editors, site->unit);
    const IrDirective *directive = site->stmt->directive;
    IrSpan pragma_end = {site_location(site), directive->end_token, directive->end_token};
    IR_EACH(PrivateVariable, private, site->repairs) {
        const char *name = private->var->name;
        const IrStmt *innermost = site->nest->pdata[site->nest->len - 1];
        // A variable that the pragma lists as shared can be in no other clause, so it is hidden.
        if (clause_listing(directive, "shared", private->var))
            editor_wrap(editor, innermost->body->span,
                        ir_format("{ __typeof__(%s) %s;", name, name), "}");
        else
            editor_wrap(editor, pragma_end, repair_clause(private), NULL);
    }
}

// Appends to *tests the pointers that must be set for the path to be read.
static const char *path_text(const IrExpr *path, const char **tests) {
    if (path->kind == EXPR_VAR) return path->var->name;
    const IrExpr *base =
        path->kind == EXPR_MEMBER && path->a->kind == EXPR_DEREF ? path->a->a : path->a;
    const char *text = path_text(base, tests);
    if (base->kind == EXPR_LOAD && tests)
        *tests = ir_format("%s%somp2cuda_is_mapped(%s)", *tests, **tests ? " && " : "", text);
    switch (path->kind) {
    case EXPR_MEMBER:
        return ir_format("%s%s%s", text, base == path->a ? "." : "->", path->field->name);
    case EXPR_INDEX: return ir_format("%s[%d]", text, (int)path->b->integer);
    case EXPR_DEREF: return ir_format("(*%s)", text);
    case EXPR_ADDRESS: return ir_format("(&%s)", text);
    default: return text;
    }
}

static const char *argument_text(const Site *site, const Capture *capture, GHashTable *editors) {
    Editor *editor = g_hash_table_lookup(editors, site->unit);
    const IrExpr *source = capture->source;
    const char *tests = "", *text;
    switch (capture->kind) {
    case CAPTURE_EXPRESSION: return ir_format("(%s)", editor_text(editor, source->span));
    case CAPTURE_ADDRESS:
        if (!ir_contains(site->survey.variables, source->var))
            return editor_global_address(editor, g_hash_table_lookup(editors, source->var->unit),
                                         source->var);
        return ir_format(source->type->kind == TYPE_ARRAY ? "%s" : "&%s", source->var->name);
    case CAPTURE_LENGTH:
        text = path_text(source, NULL);
        return ir_format("(sizeof *%s ? sizeof %s / sizeof *%s : 0)", text, text, text);
    default:
        text = path_text(source, &tests);
        return *tests ? ir_format("(%s ? %s : 0)", tests, text) : text;
    }
}

// A launcher takes the variable's address. Several variables may share the keyword.
static void drop_register(const Site *site, Editor *editor, const IrVar *var) {
    static GHashTable *dropped;
    if (!dropped) dropped = g_hash_table_new(NULL, NULL);
    int at = var->register_token;
    if (at && g_hash_table_add(dropped, &g_array_index(site->unit->source.tokens, IrToken, at)))
        editor_wrap(editor, (IrSpan){var->location, at, at}, "/*", "*/");
}

// The threads keep what "copyin" gives them for later regions.
static const char *copyin_text(const Site *site) {
    const char *names = "";
    IR_EACH(IrVar, var, site->copied_in)
        names = ir_format("%s%s%s", names, var_at ? ", " : "", var->name);
    return *names ? ir_format(" else { _Pragma(\"omp parallel copyin(%s)\") {} }", names) : "";
}

LaunchPoint *insert_launch(const Site *site, GHashTable *editors) {
    Editor *editor = g_hash_table_lookup(editors, site->unit);
    LaunchPoint *point = IR_NEW(LaunchPoint);
    *point = (LaunchPoint){site->function, site->stmt, g_ptr_array_new(), g_ptr_array_new()};
    const char *arguments = "";
    IR_EACH(Capture, capture, site->kernel.captures) {
        if (capture->kind == CAPTURE_DERIVED) continue;
        arguments = ir_format("%s%s%s", arguments, *arguments ? ", " : "",
                              argument_text(site, capture, editors));
        if (capture->kind == CAPTURE_ADDRESS) drop_register(site, editor, capture->source->var);
        if (capture->kind == CAPTURE_ADDRESS)
            ir_append(&point->objects, capture->source->var->canonical);
        else if (capture->kind == CAPTURE_EXPRESSION)
            ir_append(&point->host_values, capture->source);
        else if (capture->kind == CAPTURE_PATH && capture->source->kind != EXPR_VAR)
            ir_append(&point->host_values, ir_load((IrExpr *)capture->source));
    }
    editor_add_prologue(editor, ir_format("%s;\n", launcher_prototype(site)));
    editor_wrap(editor, site->stmt->span,
                ir_format("{ if (!%s(%s)) {", launcher_name(site), arguments),
                ir_format("omp2cuda_loop_done(); }%s }", copyin_text(site)));
    return point;
}
