#include "rewriters/cpu/simd.h"

#include "rewriters/loops/schedule.h"
#include "rewriters/regions/math.h"
#include "rewriters/regions/updates.h"

void request_simd(IrStmt *loop) {
    IrDirective *directive = ir_directive("omp simd");
    IR_EACH(IrVar, var, assigned_in(loop)) {
        IrClause *clause = IR_NEW(IrClause);
        *clause = (IrClause){.name = "reduction", .kind = accumulation_name(loop->body, var)};
        if (!clause->kind || !ir_is_arithmetic(var->type) || var->type->kind == TYPE_BOOL) return;
        ir_append(&clause->items, ir_ref(var));
        ir_append(&directive->clauses, clause);
    }
    loop->directive = directive;
}

static bool find_scalar_work(IrExpr *expr, void *found) {
    *(bool *)found |= expr->kind == EXPR_CALL && !is_vectorizable_call(expr);
    return true;
}

static bool find_long_loop(IrStmt *stmt, void *found) {
    bool is_loop = stmt->loop || stmt->kind == STMT_FOR;
    *(bool *)found |= is_loop && !(stmt->loop && loop_is_short(stmt->loop));
    return true;
}

bool has_long_loop(const IrStmt *code) {
    bool found = false;
    ir_walk_stmt(code, &(IrVisitor){.stmt = find_long_loop, .context = &found});
    return found;
}

static bool is_user_simd(const Site *site, const Loop *loop) {
    const IrDirective *directive = site->stmt->directive;
    if (!ir_contains(site->kernel.loops, loop->stmt))
        return ir_contains(site->kernel.simd_loops, loop->stmt);
    return ir_directive_has(directive, "simd") && !ir_clause(directive, "safelen");
}

// Lanes would share the thread's arrays.
static bool writes_own_memory(const Site *site, const Loop *loop) {
    for (guint k = loop->first_access; k < loop->end_access; k++) {
        const Access *access = site->kernel.accesses->accesses->pdata[k];
        if (access->is_write && !access->is_shared &&
            (site->kernel.pool || !access->scope || !loop_encloses(loop, access->scope)))
            return true;
    }
    return false;
}

bool wants_simd(const Site *site, const Loop *loop) {
    if (!loop->is_counted || loop->has_exit || writes_own_memory(site, loop)) return false;
    if (is_user_simd(site, loop)) return true;
    bool sums_floats = false, stays_scalar = loop_is_short(loop);
    IR_EACH(Reduction, reduction, site->kernel.reductions)
        sums_floats |= reduction->is_order_free &&
                       reduction->accumulator->type->kind == TYPE_FLOAT &&
                       ir_contains(loop->assigned, reduction->accumulator);
    ir_walk_stmt(loop->stmt->body, &(IrVisitor){find_long_loop, find_scalar_work, &stays_scalar});
    return sums_floats && !stays_scalar;
}

typedef struct {
    const Site *site;
    GPtrArray **tests;
} Requests;

static bool visit(IrStmt *stmt, void *context) {
    const Requests *requests = context;
    const Site *site = requests->site;
    LoopForm form;
    if (!stmt->loop || !wants_simd(site, stmt->loop) || !loop_form(stmt, &form) ||
        stmt->condition->op == OP_NE || stmt->condition->a->kind == EXPR_CAST)
        return true;
    if (is_user_simd(site, stmt->loop) ||
        (requests->tests && is_parallel(site, stmt->loop, requests->tests)))
        request_simd(stmt);
    return !stmt->directive;
}

void request_inner_simd(const Site *site, IrStmt *code, GPtrArray **tests) {
    ir_walk_stmt(code, &(IrVisitor){.stmt = visit, .context = &(Requests){site, tests}});
}
