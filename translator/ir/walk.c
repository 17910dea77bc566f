// Walking and copying IR trees.
#include "translator/ir/build.h"

static void walk_extents(const IrType *type, const IrVisitor *visitor) {
    for (; type && (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER); type = type->base)
        ir_walk_expr(type->extent, visitor);
}

void ir_walk_expr(const IrExpr *expr, const IrVisitor *visitor) {
    if (!expr || (visitor->expr && !visitor->expr((IrExpr *)expr, visitor->context))) return;
    ir_walk_expr(expr->a, visitor);
    ir_walk_expr(expr->b, visitor);
    ir_walk_expr(expr->c, visitor);
    IR_EACH(IrExpr, item, expr->items) ir_walk_expr(item, visitor);
    ir_walk_stmt(expr->body, visitor);
}

void ir_walk_stmt(const IrStmt *stmt, const IrVisitor *visitor) {
    if (!stmt || (visitor->stmt && !visitor->stmt((IrStmt *)stmt, visitor->context))) return;
    IR_EACH(IrVar, var, stmt->vars) {
        walk_extents(var->type, visitor);
        ir_walk_expr(var->init, visitor);
    }
    if (stmt->directive) {
        IR_EACH(IrClause, clause, stmt->directive->clauses) {
            IR_EACH(IrExpr, item, clause->items) ir_walk_expr(item, visitor);
            ir_walk_expr(clause->value, visitor);
        }
    }
    ir_walk_stmt(stmt->init, visitor);
    ir_walk_expr(stmt->value, visitor);
    ir_walk_expr(stmt->condition, visitor);
    ir_walk_stmt(stmt->body, visitor);
    ir_walk_expr(stmt->step, visitor);
    ir_walk_stmt(stmt->otherwise, visitor);
    IR_EACH(IrStmt, item, stmt->items) ir_walk_stmt(item, visitor);
}

typedef struct {
    const IrVar *var;
    int kind;
    bool found;
} Search;

static bool match_var(IrExpr *expr, void *context) {
    Search *search = context;
    search->found |= expr->kind == EXPR_VAR && expr->var == search->var;
    return !search->found;
}

static bool match_expr_kind(IrExpr *expr, void *context) {
    Search *search = context;
    search->found |= (int)expr->kind == search->kind;
    return !search->found;
}

static bool match_stmt_kind(IrStmt *stmt, void *context) {
    Search *search = context;
    search->found |= (int)stmt->kind == search->kind;
    return !search->found;
}

bool ir_stmt_uses(const IrStmt *stmt, const IrVar *var) {
    Search search = {.var = var};
    ir_walk_stmt(stmt, &(IrVisitor){.expr = match_var, .context = &search});
    return search.found;
}

bool ir_expr_uses(const IrExpr *expr, const IrVar *var) {
    Search search = {.var = var};
    ir_walk_expr(expr, &(IrVisitor){.expr = match_var, .context = &search});
    return search.found;
}

bool ir_stmt_has(const IrStmt *stmt, IrStmtKind kind) {
    Search search = {.kind = (int)kind};
    ir_walk_stmt(stmt, &(IrVisitor){.stmt = match_stmt_kind, .context = &search});
    return search.found;
}

bool ir_expr_has(const IrExpr *expr, IrExprKind kind) {
    Search search = {.kind = (int)kind};
    ir_walk_expr(expr, &(IrVisitor){.expr = match_expr_kind, .context = &search});
    return search.found;
}

IrExpr *ir_copy_expr(const IrExpr *expr, GHashTable *replacements) {
    if (!expr) return NULL;
    const void *key = expr->kind == EXPR_VAR ? (const void *)expr->var : expr;
    const IrExpr *replacement = replacements ? g_hash_table_lookup(replacements, key) : NULL;
    if (replacement) {
        IrExpr *copy = ir_copy_expr(replacement, NULL);
        copy->span = expr->span;
        return copy;
    }
    IrExpr *copy = IR_NEW(IrExpr);
    *copy = *expr;
    copy->a = ir_copy_expr(expr->a, replacements);
    copy->b = ir_copy_expr(expr->b, replacements);
    copy->c = ir_copy_expr(expr->c, replacements);
    copy->items = expr->items ? g_ptr_array_new() : NULL;
    IR_EACH(IrExpr, item, expr->items) ir_append(&copy->items, ir_copy_expr(item, replacements));
    if (expr->body) {
        g_autoptr(GHashTable) own = replacements ? NULL : g_hash_table_new(NULL, NULL);
        copy->body = ir_copy_stmt(expr->body, replacements ? replacements : own);
    }
    return copy;
}

static IrVar *copy_declared(const IrVar *var, GHashTable *replacements) {
    IrVar *copy = IR_NEW(IrVar);
    *copy = *var;
    copy->canonical = copy;
    g_hash_table_insert(replacements, (void *)var, ir_ref(copy));
    copy->init = ir_copy_expr(var->init, replacements);
    return copy;
}

IrStmt *ir_copy_stmt(const IrStmt *stmt, GHashTable *replacements) {
    if (!stmt) return NULL;
    IrStmt *copy = IR_NEW(IrStmt);
    *copy = *stmt;
    copy->vars = NULL;
    IR_EACH(IrVar, var, stmt->vars) ir_append(&copy->vars, copy_declared(var, replacements));
    copy->init = ir_copy_stmt(stmt->init, replacements);
    copy->value = ir_copy_expr(stmt->value, replacements);
    copy->condition = ir_copy_expr(stmt->condition, replacements);
    copy->step = ir_copy_expr(stmt->step, replacements);
    copy->body = ir_copy_stmt(stmt->body, replacements);
    copy->otherwise = ir_copy_stmt(stmt->otherwise, replacements);
    copy->items = stmt->items ? g_ptr_array_new() : NULL;
    IR_EACH(IrStmt, item, stmt->items) ir_append(&copy->items, ir_copy_stmt(item, replacements));
    return copy;
}
