// Prints IR with one statement to a line, and expressions as "(operator type operands)".
#include <inttypes.h>

#include "translator/ir/build.h"

static void dump_expr(GString *out, const IrExpr *expr, int depth);

static void dump_type(GString *out, const IrType *type, int depth) {
    if (type->is_const) g_string_append(out, "const ");
    if (type->is_volatile) g_string_append(out, "volatile ");
    if (type->is_atomic) g_string_append(out, "atomic ");
    if (type->is_restrict) g_string_append(out, "restrict ");
    int bits = 8 * (int)type->size;
    switch (type->kind) {
    case TYPE_VOID: g_string_append(out, "void"); break;
    case TYPE_BOOL: g_string_append(out, "bool"); break;
    case TYPE_INT: g_string_append_printf(out, "%c%d", type->is_signed ? 'i' : 'u', bits); break;
    case TYPE_FLOAT: g_string_append_printf(out, "f%d", bits); break;
    case TYPE_POINTER: g_string_append_c(out, '*'); break;
    case TYPE_FUNCTION: g_string_append(out, "()"); break;
    case TYPE_COMPLEX: g_string_append(out, "complex "); break;
    case TYPE_OTHER: g_string_append(out, "other"); break;
    case TYPE_RECORD:
        g_string_append_printf(out, "{%s}", type->record->name ? type->record->name : "");
        break;
    case TYPE_ARRAY:
        g_string_append_c(out, '[');
        if (type->extent) dump_expr(out, type->extent, depth);
        if (type->length >= 0) g_string_append_printf(out, "%" PRId64, type->length);
        g_string_append_c(out, ']');
        break;
    }
    if (type->base) dump_type(out, type->base, depth);
}

static const char *operator_name(const IrExpr *expr) {
    static const char *const names[] = {
        [EXPR_DEREF] = "deref",     [EXPR_INDEX] = "index",         [EXPR_LITERAL] = "literal",
        [EXPR_LOAD] = "load",       [EXPR_ADDRESS] = "address",     [EXPR_DECAY] = "decay",
        [EXPR_SELECT] = "select",   [EXPR_INIT] = "init",           [EXPR_SIZEOF] = "sizeof",
        [EXPR_SECTION] = "section", [EXPR_STATEMENT] = "statement",
    };
    switch (expr->kind) {
    case EXPR_UNARY:
    case EXPR_BINARY: return ir_op_spelling(expr->op);
    case EXPR_ASSIGN:
        return ir_format("%s%s=", expr->yields_old ? "post" : "", ir_op_spelling(expr->op));
    case EXPR_CAST: return expr->is_implicit ? "convert" : "cast";
    case EXPR_MEMBER: return ir_format(".%s", expr->field->name ? expr->field->name : "");
    case EXPR_CALL: return expr->function ? ir_format("call %s", expr->function->name) : "call";
    case EXPR_OTHER: return ir_format("other '%s'", expr->text);
    default: return names[expr->kind];
    }
}

static void dump_operand(GString *out, const IrExpr *operand, int depth) {
    g_string_append_c(out, ' ');
    dump_expr(out, operand, depth);
}

static void dump_operation(GString *out, const IrExpr *expr, int depth) {
    g_string_append_printf(out, "(%s ", operator_name(expr));
    dump_type(out, expr->type, depth);
    if (expr->computation) {
        g_string_append(out, expr->kind == EXPR_SIZEOF ? " of " : " in ");
        dump_type(out, expr->computation, depth);
    }
    if (expr->a) dump_operand(out, expr->a, depth);
    if (expr->b || expr->c) dump_operand(out, expr->b, depth);
    if (expr->c) dump_operand(out, expr->c, depth);
    IR_EACH(IrExpr, item, expr->items) dump_operand(out, item, depth);
    if (expr->body) {
        g_string_append_c(out, '\n');
        ir_dump_stmt(out, expr->body, depth + 1);
        g_string_append_printf(out, "%*s", 2 * depth, "");
    }
    g_string_append_c(out, ')');
}

static void dump_number(GString *out, const IrExpr *expr, int depth) {
    if (expr->kind == EXPR_FLOAT)
        g_string_append_printf(out, "%.17g:", expr->real);
    else if (expr->type->is_signed)
        g_string_append_printf(out, "%" PRId64 ":", expr->integer);
    else
        g_string_append_printf(out, "%" PRIu64 ":", (uint64_t)expr->integer);
    dump_type(out, expr->type, depth);
}

static void dump_string(GString *out, const IrExpr *expr) {
    g_autofree char *text = g_strndup(expr->text, MAX(expr->type->size, 0));
    g_autofree char *escaped = g_strescape(text, NULL);
    g_string_append_printf(out, "\"%s\"", escaped);
}

static void dump_expr(GString *out, const IrExpr *expr, int depth) {
    if (!expr) {
        g_string_append_c(out, '_');
        return;
    }
    switch (expr->kind) {
    case EXPR_INT:
    case EXPR_FLOAT: dump_number(out, expr, depth); break;
    case EXPR_STRING: dump_string(out, expr); break;
    case EXPR_VAR: g_string_append(out, expr->var->name); break;
    case EXPR_FUNCTION: g_string_append_printf(out, "&%s", expr->function->name); break;
    default: dump_operation(out, expr, depth); break;
    }
}

static void dump_var(GString *out, const IrVar *var, int depth) {
    if (var->storage == STORAGE_STATIC) g_string_append(out, "static ");
    if (var->storage == STORAGE_EXTERN && !var->is_definition) g_string_append(out, "extern ");
    if (var->is_thread_local) g_string_append(out, "thread-local ");
    g_string_append_printf(out, "%s: ", var->name);
    dump_type(out, var->type, depth);
    if (!var->init) return;
    g_string_append(out, " =");
    dump_operand(out, var->init, depth);
}

static void dump_vars(GString *out, const GPtrArray *vars, int depth) {
    IR_EACH(IrVar, var, vars) {
        if (var_at > 0) g_string_append(out, ", ");
        dump_var(out, var, depth);
    }
}

static void dump_directive(GString *out, const IrDirective *directive, int depth) {
    g_string_append_printf(out, " %s", directive->name);
    IR_EACH(IrClause, clause, directive->clauses) {
        g_string_append_printf(out, " [%s", clause->name);
        if (clause->modifier) g_string_append_printf(out, " %s", clause->modifier);
        if (clause->is_user_defined) g_string_append(out, " user-defined");
        if (clause->kind) g_string_append_printf(out, " %s", clause->kind);
        IR_EACH(IrExpr, item, clause->items) dump_operand(out, item, depth);
        if (clause->value) dump_operand(out, clause->value, depth);
        g_string_append_c(out, ']');
    }
}

void ir_dump_stmt(GString *out, const IrStmt *stmt, int depth) {
    static const char *const names[] = {
        [STMT_EMPTY] = "empty",   [STMT_EXPR] = "evaluate", [STMT_DECLARE] = "declare",
        [STMT_BLOCK] = "block",   [STMT_IF] = "if",         [STMT_FOR] = "for",
        [STMT_WHILE] = "while",   [STMT_DO] = "do",         [STMT_SWITCH] = "switch",
        [STMT_CASE] = "case",     [STMT_LABEL] = "label",   [STMT_GOTO] = "goto",
        [STMT_BREAK] = "break",   [STMT_ASM] = "asm",       [STMT_CONTINUE] = "continue",
        [STMT_RETURN] = "return", [STMT_OMP] = "omp",
    };
    if (!stmt) return;
    g_string_append_printf(out, "%*s%s", 2 * depth, "", names[stmt->kind]);
    if (stmt->label) g_string_append_printf(out, " %s", stmt->label);
    if (stmt->directive) dump_directive(out, stmt->directive, depth);
    if (stmt->vars) g_string_append_c(out, ' ');
    dump_vars(out, stmt->vars, depth);
    if (stmt->value) dump_operand(out, stmt->value, depth);
    if (stmt->condition || stmt->kind == STMT_FOR) dump_operand(out, stmt->condition, depth);
    if (stmt->step) dump_operand(out, stmt->step, depth);
    g_string_append_c(out, '\n');
    ir_dump_stmt(out, stmt->init, depth + 1);
    ir_dump_stmt(out, stmt->body, depth + 1);
    if (stmt->otherwise) g_string_append_printf(out, "%*selse\n", 2 * depth, "");
    ir_dump_stmt(out, stmt->otherwise, depth + 1);
    IR_EACH(IrStmt, item, stmt->items) ir_dump_stmt(out, item, depth + 1);
}

static void dump_function(GString *out, const IrFunction *function) {
    g_string_append_printf(out, "function %s%s%s%s(", function->is_static ? "static " : "",
                           function->is_library ? "library " : "", function->is_weak ? "weak " : "",
                           function->name);
    dump_vars(out, function->parameters, 0);
    g_string_append(out, "): ");
    dump_type(out, function->result, 0);
    g_string_append_c(out, '\n');
    ir_dump_stmt(out, function->body, 1);
}

void ir_dump_unit(GString *out, const IrUnit *unit) {
    IR_EACH(IrVar, var, unit->globals) {
        g_string_append(out, "global ");
        dump_var(out, var, 0);
        g_string_append_c(out, '\n');
    }
    IR_EACH(IrFunction, function, unit->functions) dump_function(out, function);
}
