// Prints statements and functions.
#include <stdarg.h>

#include "rewriters/print/printer.h"

enum { INDENT = 4 };

Printer *printer_new(Dialect dialect) {
    Printer *printer = IR_NEW(Printer);
    *printer = (Printer){.dialect = dialect,
                         .out = g_string_new(NULL),
                         .defined = g_hash_table_new(NULL, NULL),
                         .by_text = g_hash_table_new(g_str_hash, g_str_equal),
                         .taken = g_hash_table_new(g_str_hash, g_str_equal)};
    return printer;
}

FunctionText begin_function(Printer *printer) {
    FunctionText interrupted = printer->function;
    printer->function =
        (FunctionText){g_string_new(NULL), 0, g_hash_table_new(NULL, NULL), g_ptr_array_new()};
    return interrupted;
}

const char *end_function(Printer *printer, FunctionText interrupted) {
    FunctionText done = printer->function;
    printer->function = interrupted;
    g_hash_table_unref(done.names);
    g_ptr_array_unref(done.visible);
    return g_string_free(done.text, false);
}

static void G_GNUC_PRINTF(2, 0)
    write_line(Printer *printer, const char *format, va_list arguments) {
    GString *text = printer->function.text;
    g_string_append_printf(text, "%*s", *format == '#' ? 0 : INDENT * printer->function.depth, "");
    g_string_append_vprintf(text, format, arguments);
}

void print_line(Printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(printer, format, arguments);
    va_end(arguments);
    g_string_append_c(printer->function.text, '\n');
}

guint open_block(Printer *printer, const char *format, ...) {
    GString *text = printer->function.text;
    va_list arguments;
    va_start(arguments, format);
    write_line(printer, format, arguments);
    va_end(arguments);
    g_string_append(text, text->len && !g_ascii_isspace(text->str[text->len - 1]) ? " {\n" : "{\n");
    printer->function.depth++;
    return printer->function.visible->len;
}

void close_block(Printer *printer, guint scope) {
    g_ptr_array_set_size(printer->function.visible, (gint)scope);
    printer->function.depth--;
    print_line(printer, "}");
}

// An expression whose value nothing uses.
static const char *effect_text(Printer *printer, const IrExpr *expr) {
    if (!expr) return "";
    if (expr->kind == EXPR_BINARY && expr->op == OP_COMMA) {
        const char *first = effect_text(printer, expr->a);
        return ir_format("%s, %s", first, effect_text(printer, expr->b));
    }
    IrExpr postfix = *expr;
    postfix.yields_old |=
        expr->kind == EXPR_ASSIGN && expr->b->kind == EXPR_INT && expr->b->integer == 1;
    return expr_text(printer, &postfix);
}

static const char *simple_text(Printer *printer, const IrStmt *stmt) {
    if (!stmt || !stmt->vars) return effect_text(printer, stmt ? stmt->value : NULL);
    const IrVar *var = stmt->vars->pdata[0];
    const char *text = declaration_text(printer, var->type, declare_name(printer, var));
    return var->init
               ? ir_format("%s = %s", text, expr_text(printer, as_assigned(var->init, var->type)))
               : text;
}

static void print_directive(Printer *printer, const IrDirective *directive) {
    if (!directive || printer->dialect != DIALECT_C) return;
    g_autoptr(GString) text = g_string_new(directive->name);
    IR_EACH(IrClause, clause, directive->clauses)
        g_string_append_printf(text, " %s(%s : %s)", clause->name, clause->kind,
                               expr_text(printer, clause->items->pdata[0]));
    // A macro of the runtime's stands for a pragma that differs between compilers.
    print_line(printer, g_str_has_prefix(text->str, "OMP2CUDA_") ? "%s" : "#pragma %s", text->str);
}

void print_items(Printer *printer, const IrStmt *block) {
    if (block->kind != STMT_BLOCK || block->directive)
        print_stmt(printer, block);
    else
        IR_EACH(IrStmt, item, block->items) print_stmt(printer, item);
}

// Continues the line of the brace that was just closed.
static void join_closing_brace(Printer *printer, const char *text) {
    GString *out = printer->function.text;
    g_string_truncate(out, out->len - 1);
    g_string_append(out, text);
}

static void print_if(Printer *printer, const IrStmt *stmt) {
    guint scope = open_block(printer, "if (%s)", expr_text(printer, stmt->condition));
    for (;;) {
        print_items(printer, stmt->body);
        close_block(printer, scope);
        if (!stmt->otherwise) return;
        const IrStmt *next = stmt->otherwise;
        if (ir_count(next->items) == 1) next = next->items->pdata[0];
        if (next->kind != STMT_IF) break;
        stmt = next;
        join_closing_brace(printer,
                           ir_format(" else if (%s) {\n", expr_text(printer, stmt->condition)));
        printer->function.depth++;
    }
    join_closing_brace(printer, " else {\n");
    printer->function.depth++;
    print_items(printer, stmt->otherwise);
    close_block(printer, scope);
}

static void print_compound(Printer *printer, const IrStmt *stmt) {
    guint scope = printer->function.visible->len;
    const char *init = simple_text(printer, stmt->init);
    const char *condition = stmt->condition ? expr_text(printer, stmt->condition) : "";
    switch (stmt->kind) {
    case STMT_FOR:
        open_block(printer, "for (%s; %s; %s)", init, condition, effect_text(printer, stmt->step));
        break;
    case STMT_WHILE: open_block(printer, "while (%s)", condition); break;
    case STMT_SWITCH: open_block(printer, "switch (%s)", condition); break;
    default: open_block(printer, "%s", stmt->kind == STMT_DO ? "do" : "");
    }
    if (stmt->body) print_items(printer, stmt->body);
    IR_EACH(IrStmt, item, stmt->items) print_stmt(printer, item);
    close_block(printer, scope);
    if (stmt->kind == STMT_DO) join_closing_brace(printer, ir_format(" while (%s);\n", condition));
}

static const char *case_text(Printer *printer, const IrStmt *stmt) {
    if (!stmt->value) return "default";
    const char *text = ir_format("case %s", expr_text(printer, stmt->value));
    return stmt->step ? ir_format("%s ... %s", text, expr_text(printer, stmt->step)) : text;
}

void print_stmt(Printer *printer, const IrStmt *stmt) {
    print_directive(printer, stmt->directive);
    switch (stmt->kind) {
    case STMT_EMPTY: break;
    case STMT_EXPR:
    case STMT_DECLARE: print_line(printer, "%s;", simple_text(printer, stmt)); break;
    case STMT_IF: print_if(printer, stmt); break;
    case STMT_CASE: print_line(printer, "%s:;", case_text(printer, stmt)); break;
    case STMT_LABEL: print_line(printer, "%s:;", safe_name(stmt->label)); break;
    case STMT_GOTO: print_line(printer, "goto %s;", safe_name(stmt->label)); break;
    case STMT_BREAK: print_line(printer, "break;"); break;
    case STMT_CONTINUE: print_line(printer, "continue;"); break;
    case STMT_RETURN:
        print_line(printer, "return%s%s;", stmt->value ? " " : "",
                   stmt->value ? expr_text(printer, stmt->value) : "");
        break;
    default: print_compound(printer, stmt);
    }
}

const char *parameters_text(Printer *printer, const GPtrArray *parameters,
                            const GPtrArray *restricted) {
    const char *text = ir_count(parameters) ? "" : "void";
    IR_EACH(IrVar, var, parameters) {
        const char *name = declare_name(printer, var);
        text = ir_format("%s%s%s", text, var_at ? ", " : "",
                         (ir_contains(restricted, var) ? restricted_text : declaration_text)(
                             printer, var->type, name));
    }
    return text;
}

const char *function_name(Printer *printer, const IrFunction *function) {
    static const char *const prefixes[] = {[DIALECT_C] = "static inline",
                                           [DIALECT_CUDA] = "static __device__ inline",
                                           [DIALECT_OPENCL] = "static inline"};
    const char *name = g_hash_table_lookup(printer->defined, function);
    if (name) return name;
    FunctionText interrupted = begin_function(printer);
    if (function->location.file) print_line(printer, "%s", place_comment(function->location));
    const char *head =
        ir_format(NAME_MARK "(%s)", parameters_text(printer, function->parameters, NULL));
    guint scope = open_block(printer, "%s %s", prefixes[printer->dialect],
                             declaration_text(printer, function->result, head));
    print_items(printer, function->body);
    close_block(printer, scope);
    // The user's functions have a place; the others are the translator's own.
    name = ir_format(function->location.file ? "user_%s" : "loop_%s", safe_name(function->name));
    name = define_once(printer, name, end_function(printer, interrupted));
    g_hash_table_insert(printer->defined, (void *)function, (void *)name);
    return name;
}
