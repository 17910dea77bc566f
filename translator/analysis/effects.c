// The effects of a piece of code, and of a function.
#include "translator/analysis/effects_walk.h"
#include "translator/ir/build.h"

// A summary with more is taken to change all of them.
enum { MAX_ASSIGNED_GLOBALS = 128 };

static void free_assignments(void *entry) {
    g_ptr_array_unref(((Assignments *)entry)->values);
    g_free(entry);
}

void effects_free(Effects *effects) {
    g_ptr_array_unref(effects->accesses);
    g_hash_table_unref(effects->assigned);
    g_clear_pointer(&effects->on_entry, effects_free);
    g_free(effects);
}

static Walk begin_walk(const EffectContext *context) {
    Effects *effects = g_new0(Effects, 1);
    effects->context = context;
    effects->accesses = g_ptr_array_new_with_free_func(g_free);
    effects->assigned = g_hash_table_new_full(NULL, NULL, NULL, free_assignments);
    return (Walk){.context = context,
                  .effects = effects,
                  .accesses = g_array_new(false, false, sizeof(HostAccess))};
}

static Effects *end_walk(Walk *walk) {
    g_array_unref(walk->accesses);
    return walk->effects;
}

Effects *effects_of(const EffectContext *context, Code code) {
    Walk walk = begin_walk(context);
    walk.finished = code.finished;
    if (code.is_boundary) note_boundary(&walk);
    IR_EACH(IrExpr, value, code.exprs) walk_value(&walk, value);
    walk_stmt(&walk, code.stmt);
    // An outermost assignment happens last, so it cannot change the addresses that lead up to it.
    PendingStore last = {0};
    if (code.expr && code.expr->kind == EXPR_ASSIGN)
        last = walk_operands(&walk, code.expr);
    else
        walk_value(&walk, code.expr);
    resolve_accesses(&walk);
    if (last.target) walk_store(&walk, last);
    if (walk.effects->flags & EFFECT_PRINTS_VARIADICS)
        walk.effects->anywhere = MAX(walk.effects->anywhere, USE_READ);
    return end_walk(&walk);
}

static gboolean is_invisible_to_caller(void *var, void *entry, void *unused) {
    (void)unused;
    return var_is_automatic(var) || !((Assignments *)entry)->values->len;
}

static void walk_parameters(Walk *walk, const IrFunction *function) {
    IR_EACH(IrVar, parameter, function->parameters) {
        walk_extents(walk, parameter->type, (IrSpan){.last = function->body->span.first});
        // Its storage is the call's own, though its first value is the caller's.
        if (parameter->type->kind == TYPE_RECORD)
            walk->privates = var_list_add(walk->privates, parameter);
    }
}

static Effects *effects_on_entry(const EffectContext *context, const IrFunction *function) {
    Walk walk = begin_walk(context);
    walk_parameters(&walk, function);
    resolve_accesses(&walk);
    return end_walk(&walk);
}

Effects *effects_of_function(const EffectContext *context, const IrFunction *function,
                             bool is_coarse) {
    Walk walk = begin_walk(context);
    if (g_hash_table_contains(context->launching, function))
        walk.effects->on_entry = effects_on_entry(context, function);
    walk_parameters(&walk, function);
    walk_stmt(&walk, function->body);
    for (guint i = 0; is_coarse && i < walk.accesses->len; i++) {
        HostAccess *access = &g_array_index(walk.accesses, HostAccess, i);
        access->begin = access->when = NULL;
    }
    resolve_accesses(&walk);
    g_hash_table_foreach_remove(walk.effects->assigned, is_invisible_to_caller, NULL);
    if (g_hash_table_size(walk.effects->assigned) > MAX_ASSIGNED_GLOBALS) {
        g_hash_table_remove_all(walk.effects->assigned);
        walk.effects->stores |= STORE_GLOBALS;
    }
    return end_walk(&walk);
}
