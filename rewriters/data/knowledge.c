#include "rewriters/data/knowledge.h"

#include "rewriters/data/guard_text.h"
#include "translator/ir/build.h"

#include <string.h>

static bool is_guarded(const Knowledge *knowledge, const HostAccess *access) {
    if (knowledge->fetched >= access->use) return true;
    for (int i = 0; i < knowledge->guarded_count; i++)
        if (effects_covers(&knowledge->guarded[i], access)) return true;
    return false;
}

static void remember(Knowledge *knowledge, const HostAccess *access) {
    if (knowledge->guarded_count == REMEMBERED_GUARDS)
        memmove(knowledge->guarded, knowledge->guarded + 1,
                --knowledge->guarded_count * sizeof *access);
    knowledge->guarded[knowledge->guarded_count++] = *access;
}

Knowledge knowledge_meet(const Knowledge *a, const Knowledge *b) {
    if (a->is_unreachable || b->is_unreachable) return a->is_unreachable ? *b : *a;
    Knowledge met = {.fetched = MIN(a->fetched, b->fetched),
                     .is_idle = a->is_idle && b->is_idle,
                     .defined = var_list_common(a->defined, b->defined)};
    for (int i = 0; i < a->guarded_count; i++)
        if (is_guarded(b, &a->guarded[i])) remember(&met, &a->guarded[i]);
    return met;
}

Knowledge knowledge_after_launch(const Knowledge *before) {
    return (Knowledge){.defined = before->defined};
}

void knowledge_define(Knowledge *knowledge, IrVar *var) {
    if (!g_slist_find(knowledge->defined, var))
        knowledge->defined = var_list_add(knowledge->defined, var);
}

// A compiler may assume that a variable which is read has been assigned.
static bool is_initialised(const Formula *node, const void *context) {
    const Knowledge *knowledge = context;
    const IrVar *var = node->var;
    return !var || node->kind == FORMULA_ADDRESS || var->storage != STORAGE_AUTO ||
           var->type->kind == TYPE_ARRAY || var->address_escapes ||
           g_slist_find(knowledge->defined, var);
}

static bool can_evaluate(const Knowledge *knowledge, const Plan *plan, const HostAccess *access,
                         const Formula *formula) {
    return guard_can_print(plan, formula) &&
           (access->is_certain || formula_all(formula, is_initialised, knowledge));
}

// Widens the accesses to what guards can say. Returns the use that is left for all memory.
static Use collect_accesses(const Knowledge *knowledge, const Plan *plan, const Effects *effects,
                            GArray *accesses) {
    Use anywhere = effects->flags & EFFECT_BOUNDARY ? USE_WRITE : effects->anywhere;
    IR_EACH(HostAccess, exact, effects->accesses) {
        HostAccess access = *exact;
        bool is_unregistered = guard_is_for_unregistered(plan, access.base);
        if (is_unregistered || !can_evaluate(knowledge, plan, exact, access.begin) ||
            !can_evaluate(knowledge, plan, exact, access.end))
            access.begin = access.end = NULL;
        if (!can_evaluate(knowledge, plan, exact, access.when)) access.when = NULL;
        if (is_unregistered || can_evaluate(knowledge, plan, exact, access.base))
            g_array_append_val(accesses, access);
        else
            anywhere = MAX(anywhere, access.use);
    }
    return anywhere;
}

static void guard_accesses(Knowledge *knowledge, const Plan *plan, const IrUnit *unit,
                           const GArray *accesses, GPtrArray **guards) {
    // What is about to be freed is dropped last, after anything that reads it has fetched it.
    for (int is_freed = false; is_freed <= true; is_freed++) {
        for (guint i = 0; i < accesses->len; i++) {
            const HostAccess *access = &g_array_index(accesses, HostAccess, i);
            if (access->is_freed != is_freed || is_guarded(knowledge, access)) continue;
            ir_append(guards, guard_access_text(plan, unit, access));
            if (!is_freed && !access->when) remember(knowledge, access);
        }
    }
}

static void pass_code(Knowledge *knowledge, const Effects *effects) {
    if (effects->flags & EFFECT_LAUNCHES) *knowledge = knowledge_after_launch(knowledge);
    int kept = 0;
    for (int i = 0; i < knowledge->guarded_count; i++) {
        const HostAccess *access = &knowledge->guarded[i];
        if (effects_preserve(effects, access->base) && effects_preserve(effects, access->begin) &&
            effects_preserve(effects, access->end))
            knowledge->guarded[kept++] = *access;
    }
    knowledge->guarded_count = kept;
    for (GSList *var = effects->defined; var; var = var->next)
        knowledge_define(knowledge, var->data);
}

GPtrArray *knowledge_guard(Knowledge *knowledge, const Plan *plan, const IrUnit *unit,
                           const Effects *effects) {
    GPtrArray *guards = NULL;
    g_autoptr(GArray) accesses = g_array_new(false, false, sizeof(HostAccess));
    Use anywhere = collect_accesses(knowledge, plan, effects, accesses);
    if (effects->flags & EFFECT_JUMPS)
        ir_append(&guards, "omp2cuda_unwind_stack()");
    else if (anywhere > knowledge->fetched)
        ir_append(&guards, guard_all_text(anywhere));
    knowledge->fetched = MAX(knowledge->fetched, anywhere);
    guard_accesses(knowledge, plan, unit, accesses, &guards);
    if (effects->flags & EFFECT_CLOCK) {
        if (!knowledge->is_idle && knowledge->fetched != USE_WRITE)
            ir_append(&guards, "omp2cuda_host_clock()");
        knowledge->is_idle = true;
    }
    pass_code(knowledge, effects);
    return guards;
}
