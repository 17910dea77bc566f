// Restates a walk's accesses in terms of the values that hold before the code, and merges them.
#include "translator/analysis/effects_walk.h"
#include "translator/ir/build.h"

enum {
    MAX_STEPS = 128,     // assignments followed for one access
    MAX_RANGES = 6,      // of one base; more count as its whole object
    MAX_ACCESSES = 64,   // more count as anywhere
    MAX_MERGED_GAP = 256 // moving this many bytes costs less than another copy
};

typedef struct {
    const EffectContext *context;
    Effects *effects;
    int steps_left;
    const Formula *when; // of the access being resolved
    GPtrArray *followed; // variables whose origins have been added for this access
} Resolver;

static const Assignments *assignments_of(const Effects *effects, const IrVar *var) {
    return g_hash_table_lookup(effects->assigned, var->canonical);
}

// Whether something other than an assignment to its name may change the variable.
static bool changes_unseen(const Effects *effects, const IrVar *var, const IrType *part) {
    if (effects->stores & STORE_SHARED && part->kind == TYPE_POINTER &&
        g_hash_table_contains(effects->context->changed_by_team, var->canonical))
        return true;
    return (var->canonical->address_escapes && effects->stores & store_kinds(part)) ||
           (!var_is_automatic(var) && effects->stores & STORE_GLOBALS);
}

static bool is_unchanged(const Formula *node, const void *context) {
    const Effects *effects = context;
    if (node->kind == FORMULA_VALUE)
        return !assignments_of(effects, node->var) &&
               !changes_unseen(effects, node->var, node->var->type);
    if (node->kind == FORMULA_ADDRESS || node->kind == FORMULA_ROW_SIZE) {
        const Assignments *entry = assignments_of(effects, node->var);
        return !entry || !entry->is_declared || node->is_remote;
    }
    if (node->kind != FORMULA_LOAD && node->kind != FORMULA_REACHED) return true;
    const Formula *base = formula_base(node->a);
    if (base->kind != FORMULA_ADDRESS) return !(effects->stores & store_kinds(node->type));
    return !assignments_of(effects, base->var) && !changes_unseen(effects, base->var, node->type);
}

bool effects_preserve(const Effects *effects, const Formula *formula) {
    return formula_all(formula, is_unchanged, effects);
}

static bool has_no_first_value(const Assignments *entry, const Formula *value) {
    return value->is_reassigned || (entry && entry->is_declared && var_is_automatic(value->var));
}

static const Formula *resolve_node(Formula node, void *context) {
    Resolver *resolver = context;
    const Effects *effects = resolver->effects;
    const Assignments *entry = node.var ? assignments_of(effects, node.var) : NULL;
    if (node.kind == FORMULA_VALUE && has_no_first_value(entry, &node)) {
        if (!entry || entry->values->len != 1 || resolver->steps_left-- <= 0 ||
            changes_unseen(effects, node.var, node.var->type))
            return NULL;
        return formula_map(entry->values->pdata[0], resolve_node, resolver);
    }
    if (node.kind == FORMULA_ADDRESS && entry && entry->is_declared) {
        node.is_remote = !var_is_automatic(node.var);
        if (!node.is_remote) return effects->flags & EFFECT_LAUNCHES ? NULL : formula_fresh();
    }
    const Formula *formula = formula_make(node);
    return formula && is_unchanged(formula, effects) ? formula : NULL;
}

static const Formula *resolve(Resolver *resolver, const Formula *formula) {
    return formula_map(formula, resolve_node, resolver);
}

static bool is_constant(const Formula *formula) {
    return formula && formula->kind == FORMULA_CONSTANT;
}

// ---- Merging

static bool is_at_most(const Formula *a, const Formula *b, int64_t slack) {
    int64_t difference;
    return formula_difference(a, b, &difference) && difference <= slack;
}

bool effects_covers(const HostAccess *first, const HostAccess *second) {
    if (first->is_freed || first->use < second->use || !formula_equal(first->base, second->base) ||
        (first->when && !formula_equal(first->when, second->when)))
        return false;
    return !first->begin ||
           (is_at_most(first->begin, second->begin, 0) && is_at_most(second->end, first->end, 0));
}

static bool is_near(const Formula *a, const Formula *b) {
    return is_at_most(a, b, MAX_MERGED_GAP) && is_at_most(b, a, MAX_MERGED_GAP);
}

// The merged access keeps the earlier place, since the formulas of later ones may load from it.
static bool merge(HostAccess *kept, const HostAccess *added) {
    if (kept->is_freed || added->is_freed || !formula_equal(kept->base, added->base)) return false;
    if (effects_covers(kept, added)) return true;
    if (added->when && !formula_equal(kept->when, added->when)) return false;
    if (!added->begin && kept->use <= added->use) {
        kept->begin = kept->end = NULL;
    } else if (is_near(kept->begin, added->begin) && is_near(kept->end, added->end) &&
               (kept->use == added->use || effects_covers(added, kept))) {
        if (is_at_most(added->begin, kept->begin, 0)) kept->begin = added->begin;
        if (is_at_most(kept->end, added->end, 0)) kept->end = added->end;
    } else {
        return false;
    }
    kept->use = added->use;
    kept->when = added->when;
    kept->is_certain |= added->is_certain;
    return true;
}

static bool needs_no_guard(const EffectContext *context, const Formula *base) {
    return base->kind == FORMULA_FRESH ||
           (base->kind == FORMULA_ADDRESS && !effects_may_stay_on_device(context, base->var));
}

static void add_access(Resolver *resolver, HostAccess access) {
    Effects *effects = resolver->effects;
    if (access.base && needs_no_guard(resolver->context, access.base)) return;
    if (access.base && access.base->kind == FORMULA_REACHED) {
        access.begin = NULL;
        access.is_freed = false;
    }
    int ranges = 0;
    IR_EACH(HostAccess, kept, effects->accesses) ranges += formula_equal(kept->base, access.base);
    if (!access.begin || !access.end) access.begin = access.end = NULL;
    IR_EACH(HostAccess, kept, effects->accesses)
        if (merge(kept, &access)) return;
    if ((access.begin || access.when) && ranges >= MAX_RANGES) {
        access.begin = access.when = NULL;
        add_access(resolver, access);
    } else if (!access.base || effects->accesses->len == MAX_ACCESSES) {
        effects->anywhere = MAX(effects->anywhere, access.use);
    } else {
        g_ptr_array_add(effects->accesses, g_memdup2(&access, sizeof access));
    }
}

// ---- Pointers that change

static void add_origins(Resolver *resolver, const Formula *pointer, Use use);

static void add_variable_origins(Resolver *resolver, const Formula *value, Use use) {
    const Assignments *entry = assignments_of(resolver->effects, value->var);
    if (!has_no_first_value(entry, value))
        add_access(resolver, (HostAccess){.base = value, .when = resolver->when, .use = use});
    if (!entry || ir_contains(resolver->followed, entry)) return;
    g_ptr_array_add(resolver->followed, (void *)entry);
    IR_EACH(Formula, assigned, entry->values) add_origins(resolver, assigned, use);
}

// Adds every object that the pointer may point into.
static void add_origins(Resolver *resolver, const Formula *pointer, Use use) {
    const Formula *base = resolver->steps_left-- > 0 ? formula_base(pointer) : NULL;
    const Assignments *entry =
        base && base->var ? assignments_of(resolver->effects, base->var) : NULL;
    if (base && base->kind == FORMULA_EITHER) {
        add_origins(resolver, base->a, use);
        add_origins(resolver, base->b, use);
    } else if (base && base->var && base->kind == FORMULA_VALUE &&
               (var_is_automatic(base->var) || !entry || !entry->is_declared) &&
               !changes_unseen(resolver->effects, base->var, base->var->type)) {
        add_variable_origins(resolver, base, use);
    } else {
        add_access(resolver, (HostAccess){.base = formula_base(resolve(resolver, base)),
                                          .when = resolver->when,
                                          .use = use});
    }
}

static void resolve_access(Resolver *resolver, HostAccess access) {
    resolver->steps_left = MAX_STEPS;
    access.when = resolve(resolver, access.when);
    if (is_constant(access.when) && !access.when->constant) return;
    if (is_constant(access.when)) access.when = NULL;
    resolver->when = access.when;
    const Formula *pointer = resolve(resolver, access.base);
    if (!pointer || formula_base(pointer)->kind == FORMULA_EITHER) {
        resolver->steps_left = MAX_STEPS;
        g_ptr_array_set_size(resolver->followed, 0);
        add_origins(resolver, access.base, access.use);
        return;
    }
    access.base = formula_base(pointer);
    access.is_freed &= access.base == pointer && !(resolver->effects->flags & EFFECT_LAUNCHES);
    access.begin =
        formula_operation(OP_ADD, formula_offset(pointer), resolve(resolver, access.begin));
    access.end = formula_operation(OP_ADD, formula_offset(pointer), resolve(resolver, access.end));
    add_access(resolver, access);
}

void resolve_accesses(Walk *walk) {
    g_autoptr(GPtrArray) followed = g_ptr_array_new();
    Resolver resolver = {.context = walk->context, .effects = walk->effects, .followed = followed};
    for (guint i = 0; i < walk->accesses->len; i++) {
        HostAccess access = g_array_index(walk->accesses, HostAccess, i);
        // Another thread may have changed the variables in its subscripts and conditions.
        bool follows_meeting = walk->meetings && i >= walk->first_after_meeting;
        if (follows_meeting && !(is_constant(access.begin) && is_constant(access.end)))
            access.begin = NULL;
        if (follows_meeting || walk->has_stray_label) access.when = NULL;
        resolve_access(&resolver, access);
    }
}
