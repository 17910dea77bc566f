// Recognises the program's own allocators, whose results no device holds yet.
#include "translator/analysis/effects_walk.h"
#include "translator/analysis/libc.h"
#include "translator/ir/build.h"

enum { MAX_WRAPPERS = 4 };

typedef struct {
    const IrStmt *body;
    const IrVar *var; // whose values are being checked, or NULL for those returned
    int depth;
    bool is_fresh;
} Freshness;

static bool gives_fresh(const IrFunction *function, int depth);
static bool holds_fresh(Freshness check);

static bool is_fresh(const Freshness *check, const IrExpr *value) {
    value = ir_strip_casts(value);
    if (value->kind == EXPR_INT) return value->integer == 0;
    if (value->kind == EXPR_CALL) return gives_fresh(value->function, check->depth + 1);
    const IrVar *var = ir_loaded_var(value);
    return var && !check->var && var->storage == STORAGE_AUTO && !var->address_escapes &&
           holds_fresh((Freshness){check->body, var, check->depth, true});
}

static bool check_stmt(IrStmt *stmt, void *context) {
    Freshness *check = context;
    if (check->var && check->var->init && ir_contains(stmt->vars, check->var))
        check->is_fresh &= is_fresh(check, check->var->init);
    if (!check->var && stmt->kind == STMT_RETURN && stmt->value)
        check->is_fresh &= is_fresh(check, stmt->value);
    return check->is_fresh;
}

static bool check_expr(IrExpr *expr, void *context) {
    Freshness *check = context;
    if (check->var && expr->kind == EXPR_ASSIGN && expr->a->var == check->var)
        check->is_fresh &= expr->op == OP_NONE && is_fresh(check, expr->b);
    return check->is_fresh;
}

static bool holds_fresh(Freshness check) {
    ir_walk_stmt(check.body, &(IrVisitor){check_stmt, check_expr, &check});
    return check.is_fresh;
}

static bool gives_fresh(const IrFunction *function, int depth) {
    if (!function || depth > MAX_WRAPPERS) return false;
    if (function->definition)
        return holds_fresh((Freshness){function->definition->body, NULL, depth, true});
    const LibcFunction *known = libc_lookup(function);
    return known && known->flags & LIBC_FRESH;
}

bool returns_fresh_memory(const IrFunction *function) {
    return gives_fresh(function, 0);
}
