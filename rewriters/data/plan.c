#include "rewriters/data/plan.h"

#include "translator/ir/build.h"

typedef struct {
    Editor *editor;
    IrSpan span;
    const char *before, *after;
} Wrap;

Editor *plan_editor(const Plan *plan, const IrUnit *unit) {
    return g_hash_table_lookup(plan->editors, unit);
}

void plan_wrap(Plan *plan, const IrUnit *unit, IrSpan span, const char *before, const char *after) {
    Wrap wrap = {plan_editor(plan, unit), span, before, after};
    if (!plan->wraps) plan->wraps = g_array_new(false, false, sizeof wrap);
    if (editor_can_edit(wrap.editor, span))
        g_array_append_val(plan->wraps, wrap);
    else
        plan->is_unworkable = true;
}

void plan_clear(Plan *plan) {
    g_clear_pointer(&plan->wraps, g_array_unref);
}

void plan_apply(Plan *plan) {
    for (guint i = 0; plan->wraps && i < plan->wraps->len; i++) {
        const Wrap *wrap = &g_array_index(plan->wraps, Wrap, i);
        editor_wrap(wrap->editor, wrap->span, wrap->before, wrap->after);
    }
    plan_clear(plan);
}

void plan_declare_in(Plan *plan, const IrUnit *unit, const IrStmt *body, const char *declarations) {
    if (*declarations) plan_wrap(plan, unit, body->span, ir_format("{%s ", declarations), " }");
}

void plan_fetch_after(Plan *plan, const LaunchPoint *point) {
    plan_wrap(plan, point->function->unit, point->stmt->span, "{ ",
              " omp2cuda_host_all(OMP2CUDA_UPDATE); }");
}
