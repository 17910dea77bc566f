// Guards within expressions: in loop headers, after && and ||, and after calls that launch.
#include "rewriters/data/flow.h"
#include "rewriters/data/guard_text.h"
#include "translator/ir/build.h"

const char *join_guards(const GPtrArray *guards, const char *separator) {
    g_autoptr(GString) text = g_string_new(NULL);
    IR_EACH(const char, guard, guards)
        g_string_append_printf(text, "%s%s", guard_at ? separator : "", guard);
    return g_intern_string(text->str);
}

static bool contain_launch_point(IrStmt *stmt, void *context) {
    Flow *flow = context;
    const LaunchPoint *point = g_hash_table_lookup(flow->plan->launch_points, stmt);
    if (point) plan_fetch_after(flow->plan, point);
    return !point;
}

static bool contain_call(IrExpr *expr, void *context) {
    Flow *flow = context;
    if (is_launching_call(flow->plan, expr))
        g_hash_table_add(flow->plan->fetching, expr->function->definition);
    return true;
}

void contain_launches(Flow *flow, const IrStmt *stmt) {
    ir_walk_stmt(stmt, &(IrVisitor){contain_launch_point, contain_call, flow});
}

typedef struct {
    Flow *flow;
    Code code;
} FullExpression;

// The rest of the expression may be evaluated after the call has left data on a device.
static GPtrArray *guards_after_call(const FullExpression *full, const IrExpr *call) {
    const Flow *flow = full->flow;
    GPtrArray *guards = NULL;
    if (flow->is_sealed) {
        ir_append(&guards, guard_all_text(USE_WRITE));
        return guards;
    }
    Code rest = full->code;
    rest.finished = call;
    g_autoptr(Effects) effects = effects_of(&flow->plan->effects, rest);
    Knowledge known = knowledge_after_launch(&flow->known);
    return knowledge_guard(&known, flow->plan, flow->function->unit, effects);
}

static void guard_after_call(const FullExpression *full, IrExpr *call) {
    Flow *flow = full->flow;
    g_autoptr(GPtrArray) guards = guards_after_call(full, call);
    if (!guards) return;
    const IrUnit *unit = flow->function->unit;
    int id = call->span.first;
    if (call->type->kind == TYPE_VOID || call == flow->discarded)
        plan_wrap(flow->plan, unit, call->span, "(", ir_format(", %s)", join_guards(guards, ", ")));
    else if (ir_expr_has(call, EXPR_LITERAL)) // braces would end its lifetime
        contain_call(call, flow);
    else
        plan_wrap(flow->plan, unit, call->span,
                  ir_format("__extension__({ __auto_type omp2cuda_result_%d = ", id),
                  ir_format("; %s; omp2cuda_result_%d; })", join_guards(guards, "; "), id));
}

static bool visit_operand(IrExpr *expr, void *context) {
    const FullExpression *full = context;
    if (expr->kind == EXPR_STATEMENT) contain_launches(full->flow, expr->body);
    if (is_launching_call(full->flow->plan, expr)) guard_after_call(full, expr);
    return expr->kind != EXPR_STATEMENT;
}

static bool is_short_circuit(const IrExpr *expr) {
    return expr && expr->kind == EXPR_BINARY &&
           (expr->op == OP_LOGICAL_AND || expr->op == OP_LOGICAL_OR);
}

static GPtrArray *guard_short_circuit(Flow *flow, const IrExpr *expr) {
    GPtrArray *guards = guard_code(flow, (Code){.expr = expr->a});
    Knowledge skipped = flow->known;
    guard_operand(flow, expr->b);
    flow->known = knowledge_meet(&flow->known, &skipped);
    return guards;
}

GPtrArray *guard_code(Flow *flow, Code code) {
    if (is_short_circuit(code.expr)) return guard_short_circuit(flow, code.expr);
    bool is_simple = !code.stmt || code.stmt->kind == STMT_DECLARE;
    if (is_simple) {
        IrVisitor visitor = {.expr = visit_operand, .context = &(FullExpression){flow, code}};
        ir_walk_stmt(code.stmt, &visitor);
        ir_walk_expr(code.expr, &visitor);
    } else {
        contain_launches(flow, code.stmt);
    }
    g_autoptr(Effects) effects = effects_of(&flow->plan->effects, code);
    return knowledge_guard(&flow->known, flow->plan, flow->function->unit, effects);
}

void guard_operand(Flow *flow, const IrExpr *expr) {
    if (!expr) return;
    g_autoptr(GPtrArray) guards = guard_code(flow, (Code){.expr = expr});
    if (guards)
        plan_wrap(flow->plan, flow->function->unit, expr->span,
                  ir_format("(%s, ", join_guards(guards, ", ")), ")");
}
