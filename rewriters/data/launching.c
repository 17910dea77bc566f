// Finds the functions that can reach a launch point through calls by name.
#include "rewriters/data/plan.h"
#include "translator/ir/build.h"

typedef struct {
    GHashTable *callers; // function to a list of functions
    IrFunction *caller;
} CallGraph;

static bool note_call(IrExpr *expr, void *context) {
    CallGraph *graph = context;
    IrFunction *callee =
        expr->kind == EXPR_CALL && expr->function ? expr->function->definition : NULL;
    if (!callee) return true;
    if (!g_hash_table_contains(graph->callers, callee))
        g_hash_table_insert(graph->callers, callee, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(graph->callers, callee), graph->caller);
    return true;
}

static void mark_launching(Plan *plan, GHashTable *callers, IrFunction *function) {
    if (!g_hash_table_add(plan->effects.launching, function)) return;
    GPtrArray *list = g_hash_table_lookup(callers, function);
    if (!list) return;
    g_hash_table_add(plan->called, function);
    IR_EACH(IrFunction, caller, list) {
        if (g_hash_table_contains(plan->editable, caller->unit))
            mark_launching(plan, callers, caller);
        else
            g_hash_table_add(plan->fetching, function);
    }
}

void find_launching_functions(Plan *plan) {
    g_autoptr(GHashTable) callers =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    IR_EACH(IrUnit, unit, plan->program->units) {
        if (plan->program->is_closed) g_hash_table_add(plan->editable, unit);
        IR_EACH(IrFunction, function, unit->functions) {
            CallGraph graph = {callers, function};
            ir_walk_stmt(function->body, &(IrVisitor){.expr = note_call, .context = &graph});
        }
    }
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, plan->launch_points);
    for (void *point; g_hash_table_iter_next(&iterator, NULL, &point);)
        g_ptr_array_add(holders, ((LaunchPoint *)point)->function);
    IR_EACH(IrFunction, function, holders) g_hash_table_add(plan->editable, function->unit);
    IR_EACH(IrFunction, function, holders) mark_launching(plan, callers, function);
}

bool is_launching(const Plan *plan, const IrFunction *function) {
    return g_hash_table_contains(plan->effects.launching, function);
}

bool is_launching_call(const Plan *plan, const IrExpr *expr) {
    return expr->kind == EXPR_CALL && expr->function &&
           is_launching(plan, expr->function->definition);
}
