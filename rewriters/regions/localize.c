// Splits a scalar into one variable for each stretch of code that passes a value along.
#include "rewriters/regions/regions.h"
#include "translator/analysis/flow.h"

static void sink(IrStmt *block, guint start, const IrVar *var);

typedef struct {
    const IrVar *from;
    IrVar *to;
} Renaming;

static bool rename_use(IrExpr *expr, void *context) {
    const Renaming *renaming = context;
    if (expr->kind == EXPR_VAR && expr->var == renaming->from) expr->var = renaming->to;
    return true;
}

// Turns "var = value" into a declaration.
static bool declare_at(IrStmt *stmt, IrVar *var) {
    if (!stmt || stmt->kind != STMT_EXPR || stmt->value->kind != EXPR_ASSIGN ||
        stmt->value->op != OP_NONE || stmt->value->a->var != var ||
        ir_expr_uses(stmt->value->b, var))
        return false;
    *stmt = *ir_declare(var, stmt->value->b);
    return true;
}

// The variable is dead before and after the statement.
static bool declare_inside(IrStmt *stmt, IrVar *var) {
    if (stmt->kind == STMT_BLOCK) {
        sink(stmt, 0, var);
        return true;
    }
    if (stmt->kind == STMT_FOR && declare_at(stmt->init, var)) return true;
    if (!stmt->body || stmt->body->kind != STMT_BLOCK || stmt->kind == STMT_SWITCH ||
        ir_stmt_uses(stmt->init, var) || ir_expr_uses(stmt->condition, var) ||
        ir_expr_uses(stmt->step, var))
        return false;
    sink(stmt->body, 0, var);
    if (stmt->otherwise) sink(stmt->otherwise, 0, var);
    return true;
}

// Declares the variable, which is dead after the block, for the block's items from "start" on.
static void sink(IrStmt *block, guint start, const IrVar *var) {
    GPtrArray *items = block->items;
    guint end = items->len; // of the stretch being gathered, going backwards
    guint first = end, users = 0;
    bool is_live = false;
    for (guint at = items->len; at-- > start;) {
        VarUse use = flow_of(items->pdata[at], var);
        if (use.is_read || use.is_written) {
            if (!users++) end = at + 1;
            first = at;
            is_live = use.is_exposed || (is_live && !use.is_assigned);
        }
        if (!users || (is_live && at > start)) continue;
        IrVar *own = ir_local(var->name, var->type);
        for (guint k = first; k < end; k++)
            ir_walk_stmt(items->pdata[k],
                         &(IrVisitor){.expr = rename_use, .context = &(Renaming){var, own}});
        if (!declare_at(items->pdata[first], own) &&
            !(users == 1 && !is_live && declare_inside(items->pdata[first], own)))
            g_ptr_array_insert(items, (gint)first, ir_declare(own, NULL));
        users = 0;
    }
}

static bool find_address(IrExpr *expr, void *addressed) {
    if (expr->kind == EXPR_ADDRESS && expr->a->kind == EXPR_VAR) ir_append(addressed, expr->a->var);
    return true;
}

static void localize(IrStmt *stmt, const GPtrArray *addressed) {
    if (!stmt || stmt->kind == STMT_SWITCH) return;
    localize(stmt->body, addressed);
    localize(stmt->otherwise, addressed);
    IR_EACH(IrStmt, item, stmt->items) localize(item, addressed);
    for (guint at = ir_count(stmt->items); at-- > 0;) {
        IrStmt *item = stmt->items->pdata[at];
        IrVar *var = item->kind == STMT_DECLARE ? item->vars->pdata[0] : NULL;
        if (!var || !ir_is_scalar(var->type) || ir_contains(addressed, var)) continue;
        if (var->init)
            *item = *ir_evaluate(ir_assign(ir_ref(var), var->init));
        else
            g_ptr_array_remove_index(stmt->items, at);
        sink(stmt, at, var);
    }
}

static void localize_body(IrStmt *body) {
    GPtrArray *addressed = NULL;
    ir_walk_stmt(body, &(IrVisitor){.expr = find_address, .context = &addressed});
    if (!ir_stmt_has(body, STMT_LABEL)) localize(body, addressed);
}

void localize_scalars(Site *site) {
    localize_body(site->kernel.body);
    IR_EACH(IrFunction, callee, site->kernel.callees) localize_body(callee->body);
}
