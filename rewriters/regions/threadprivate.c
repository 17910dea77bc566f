// Decides whether a threadprivate variable is only scratch, which a kernel's threads can each have.
#include "rewriters/regions/regions.h"
#include "translator/analysis/flow.h"

typedef enum { UNSEEN, WRITES, READS } Use;

typedef struct {
    const IrVar *var;
    GHashTable *entered; // IrFunction
    Use use;
} Search;

static bool names(const Search *search, const IrExpr *place) {
    const IrVar *object = ir_named_object(place);
    return object && object->canonical == search->var->canonical;
}

static void enter(Search *search, const IrFunction *function, IrVisitor visitor) {
    visitor.context = search;
    if (function && function->definition && g_hash_table_add(search->entered, function->definition))
        ir_walk_stmt(function->definition->body, &visitor);
}

static bool find_first_use(IrExpr *expr, void *context) {
    Search *search = context;
    IrVisitor visitor = {.expr = find_first_use, .context = search};
    if (expr->kind == EXPR_ASSIGN) ir_walk_expr(expr->b, &visitor);
    if (expr->kind == EXPR_CALL) {
        IR_EACH(IrExpr, argument, expr->items) ir_walk_expr(argument, &visitor);
        enter(search, expr->function, visitor);
        return false;
    }
    if (search->use != UNSEEN || !expr->a || !names(search, expr->a)) return search->use == UNSEEN;
    // A callee that is given the address may fill it; the kernel's own analysis checks that.
    bool fills = expr->kind == EXPR_ASSIGN ? expr->op == OP_NONE : expr->kind != EXPR_LOAD;
    search->use = fills ? WRITES : READS;
    return false;
}

static Use first_use(const IrStmt *stmt, const IrVar *var) {
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    Search first = {var, entered, UNSEEN};
    ir_walk_stmt(stmt, &(IrVisitor){.expr = find_first_use, .context = &first});
    return first.use;
}

// A shared-out loop that writes before it reads needs nothing that another has left.
static bool is_scratch_loop(const IrStmt *stmt, const IrVar *var) {
    if (!ir_directive_has(stmt->directive, "for")) return false;
    return first_use(stmt->body, var) == WRITES &&
           !(ir_is_scalar(var->type) && flow_of(stmt->body, var).is_exposed);
}

static bool find_read(IrExpr *expr, void *context);

static bool skip_scratch_loop(IrStmt *stmt, void *context) {
    Search *search = context;
    if (stmt->kind != STMT_OMP) return true;
    if (!is_scratch_loop(stmt, search->var))
        ir_walk_stmt(stmt->body, &(IrVisitor){skip_scratch_loop, find_read, search});
    return false;
}

static bool find_read(IrExpr *expr, void *context) {
    Search *search = context;
    IrVisitor visitor = {skip_scratch_loop, find_read, search};
    if (expr->kind == EXPR_ASSIGN && expr->op == OP_NONE && names(search, expr->a)) {
        ir_walk_expr(expr->b, &visitor);
        return false;
    }
    if (expr->kind == EXPR_CALL) enter(search, expr->function, visitor);
    if (expr->kind == EXPR_VAR && names(search, expr)) search->use = READS;
    return true;
}

static bool enter_callee(IrExpr *expr, void *context) {
    if (expr->kind == EXPR_CALL)
        enter(context, expr->function, (IrVisitor){skip_scratch_loop, find_read, NULL});
    return true;
}

static bool skip_scratch_calls(IrStmt *stmt, void *context) {
    return stmt->kind != STMT_OMP || !is_scratch_loop(stmt, ((Search *)context)->var);
}

// main runs once, so what it does before the loop cannot see what the loop leaves.
static bool is_over_before_loop(const Site *site, const IrFunction *function, const IrVar *var) {
    return function == site->function && g_str_equal(function->name, "main") &&
           !flow_is_live_after(function->body, site->stmt, var, false);
}

// A loop that only fills the variable does so for another that reads it.
static bool is_read_in_loop(const Site *site, const IrVar *var) {
    bool is_read = flow_of(site->stmt->body, var).is_read;
    IR_EACH(IrFunction, callee, site->survey.callees) is_read |= flow_of(callee->body, var).is_read;
    return is_read;
}

static bool may_be_exposed_in_callee(const Site *site, const IrVar *var) {
    bool is_exposed = false;
    IR_EACH(IrFunction, callee, site->survey.callees)
        is_exposed |= flow_of(callee->body, var).is_exposed;
    if (!is_exposed || !ir_is_scalar(var->type)) return false;
    const IrStmt *innermost = site->nest->pdata[site->nest->len - 1];
    IR_EACH(IrStmt, item, innermost->body->items)
        if (first_use(item, var) != UNSEEN)
            return item->kind != STMT_EXPR || item->value->kind != EXPR_ASSIGN ||
                   item->value->a->var != var;
    return true;
}

bool is_threadprivate_scratch(const Site *site, const IrVar *var) {
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    Search elsewhere = {var, entered, UNSEEN};
    IR_EACH(IrUnit, unit, site->program->units)
        IR_EACH(IrFunction, function, unit->functions) {
            if (!function->has_unknown_callers) continue;
            ir_walk_stmt(function->body,
                         is_over_before_loop(site, function, var)
                             ? &(IrVisitor){skip_scratch_calls, enter_callee, &elsewhere}
                             : &(IrVisitor){skip_scratch_loop, find_read, &elsewhere});
        }
    bool is_all_seen = var->canonical->storage == STORAGE_STATIC || site->program->is_closed;
    return is_all_seen && elsewhere.use == UNSEEN && is_scratch_loop(site->stmt, var) &&
           is_read_in_loop(site, var) && !may_be_exposed_in_callee(site, var);
}
