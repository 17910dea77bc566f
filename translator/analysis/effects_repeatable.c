#include "translator/analysis/effects.h"
#include "translator/analysis/libc.h"
#include "translator/ir/build.h"

typedef struct {
    GHashTable *entered; // callees that are being checked or have been
    int call_depth;
    bool is_repeatable;
} Check;

static void check_callee(Check *check, const IrFunction *function);

static bool is_callee_local(const Check *check, const IrVar *var) {
    return var && check->call_depth > 0 && var_is_automatic(var);
}

static bool check_expr(IrExpr *expr, void *context) {
    Check *check = context;
    if (expr->kind == EXPR_CALL) check_callee(check, expr->function);
    if (expr->kind == EXPR_OTHER ||
        (expr->kind == EXPR_ASSIGN && !is_callee_local(check, ir_named_object(expr->a))) ||
        (expr->kind == EXPR_LOAD && (expr->a->type->is_volatile || expr->a->type->is_atomic)))
        check->is_repeatable = false;
    return check->is_repeatable;
}

static bool check_stmt(IrStmt *stmt, void *context) {
    Check *check = context;
    // Outside a callee, a statement is part of an expression and could jump out of it.
    if (!check->call_depth || stmt->kind == STMT_ASM || stmt->kind == STMT_OMP)
        check->is_repeatable = false;
    IR_EACH(IrVar, var, stmt->vars) check->is_repeatable &= !var->has_cleanup;
    return check->is_repeatable;
}

static void check_callee(Check *check, const IrFunction *function) {
    if (!function || !function->definition) {
        check->is_repeatable &= libc_has(function, LIBC_PURE);
    } else if (g_hash_table_add(check->entered, function->definition)) {
        check->call_depth++;
        ir_walk_stmt(function->definition->body, &(IrVisitor){check_stmt, check_expr, check});
        check->call_depth--;
    }
}

bool effects_is_repeatable(const IrExpr *expr) {
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    Check check = {.entered = entered, .is_repeatable = true};
    ir_walk_expr(expr, &(IrVisitor){check_stmt, check_expr, &check});
    return check.is_repeatable;
}
