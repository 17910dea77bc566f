// Decides whether a threadprivate variable is only scratch, which a kernel's threads can each have.
#include "rewriters/regions/regions.h"
#include "translator/analysis/flow.h"

typedef struct {
    const IrVar *var;
    bool is_read_elsewhere;
} Uses;

static bool names(const Uses *uses, const IrExpr *place) {
    const IrVar *object = ir_named_object(place);
    return object && object->canonical == uses->var->canonical;
}

static bool note_use(IrExpr *expr, void *context) {
    Uses *uses = context;
    if (expr->kind == EXPR_ASSIGN && expr->op == OP_NONE && names(uses, expr->a)) {
        ir_walk_expr(expr->b, &(IrVisitor){.expr = note_use, .context = uses});
        return false;
    }
    uses->is_read_elsewhere |= expr->kind == EXPR_VAR && names(uses, expr);
    return true;
}

typedef struct {
    const Uses *uses;
    enum { UNSEEN, WRITES, READS } first;
} FirstUse;

static bool find_first_use(IrExpr *expr, void *context) {
    FirstUse *search = context;
    if (expr->kind == EXPR_ASSIGN)
        ir_walk_expr(expr->b, &(IrVisitor){.expr = find_first_use, .context = search});
    if (search->first != UNSEEN || !expr->a || !names(search->uses, expr->a))
        return search->first == UNSEEN;
    // A callee that is given the address may fill it; the kernel's own analysis checks that.
    bool fills = expr->kind == EXPR_ASSIGN ? expr->op == OP_NONE : expr->kind != EXPR_LOAD;
    search->first = fills ? WRITES : READS;
    return false;
}

// A shared-out loop that writes before it reads needs nothing that another has left.
static bool skip_scratch_loop(IrStmt *stmt, void *context) {
    Uses *uses = context;
    if (stmt->kind != STMT_OMP) return true;
    FirstUse search = {uses, UNSEEN};
    if (ir_directive_has(stmt->directive, "for"))
        ir_walk_stmt(stmt->body, &(IrVisitor){.expr = find_first_use, .context = &search});
    bool is_exposed = ir_is_scalar(uses->var->type) && flow_of(stmt->body, uses->var).is_exposed;
    if (search.first != WRITES || is_exposed)
        ir_walk_stmt(stmt->body, &(IrVisitor){skip_scratch_loop, note_use, uses});
    return false;
}

// main runs once, so what it does before the loop cannot see what the loop leaves.
static bool is_over_before_loop(const Site *site, const IrFunction *function, const IrVar *var) {
    return function == site->function && g_str_equal(function->name, "main") &&
           !flow_is_live_after(function->body, site->stmt, var, false);
}

bool is_threadprivate_scratch(const Site *site, const IrVar *var) {
    const IrVar *shared = var->canonical;
    Uses uses = {.var = var};
    IR_EACH(IrUnit, unit, site->program->units)
        IR_EACH(IrFunction, function, unit->functions)
            ir_walk_stmt(is_over_before_loop(site, function, var) ? site->stmt : function->body,
                         &(IrVisitor){skip_scratch_loop, note_use, &uses});
    bool is_all_seen = shared->storage == STORAGE_STATIC || site->program->is_closed;
    return is_all_seen && !uses.is_read_elsewhere && flow_of(site->stmt->body, var).is_read;
}
