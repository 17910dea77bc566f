// The notes that a walk takes.
#include "translator/analysis/effects_walk.h"
#include "translator/ir/build.h"

enum { MANY_CONDITIONS = 1 << 20 };

int walk_conditions(const Walk *walk) {
    return walk->may_have_left || walk->may_have_broken ? MANY_CONDITIONS : walk->conditions;
}

void note_exit(Walk *walk) {
    walk->may_have_left = true;
    walk->exits++;
}

void note_boundary(Walk *walk) {
    walk->effects->flags |= EFFECT_BOUNDARY;
    walk->effects->stores = STORE_ALL;
}

void note_unknown_code(Walk *walk) {
    note_boundary(walk);
    walk->effects->anywhere = USE_WRITE;
    if (walk->context->catches_jumps) walk->effects->flags |= EFFECT_JUMPS;
}

void note_meeting(Walk *walk, guint first) {
    if (walk->is_in_own_team) return;
    walk->effects->flags |= EFFECT_MEETS_TEAM;
    walk->first_after_meeting = walk->meetings++ ? MIN(walk->first_after_meeting, first) : first;
}

void note_raw_access(Walk *walk, HostAccess access) {
    access.when = formula_both(walk->path, access.when);
    if (!walk->is_muted) g_array_append_val(walk->accesses, access);
}

void note_access(Walk *walk, const Formula *pointer, const Formula *bytes, Use use) {
    HostAccess access = {.base = formula_base(pointer),
                         .begin = formula_offset(pointer),
                         .end = formula_operation(OP_ADD, formula_offset(pointer), bytes),
                         .use = use,
                         .is_certain = !walk_conditions(walk)};
    note_raw_access(walk, access);
}

int store_kinds(const IrType *type) {
    if (type->kind == TYPE_FLOAT || type->kind == TYPE_COMPLEX || ir_is_complex(type)) return 0;
    if (type->kind == TYPE_POINTER) return STORE_POINTER;
    return ir_is_integer(type) && type->size > 1 ? STORE_INTEGER : STORE_BYTES;
}

static Assignments *assignments_of(Effects *effects, const IrVar *var) {
    Assignments *entry = g_hash_table_lookup(effects->assigned, var->canonical);
    if (!entry) {
        entry = g_new0(Assignments, 1);
        entry->values = g_ptr_array_new();
        g_hash_table_insert(effects->assigned, var->canonical, entry);
    }
    return entry;
}

guint assignment_count(const Effects *effects, const IrVar *var) {
    const Assignments *entry = g_hash_table_lookup(effects->assigned, var->canonical);
    return entry ? entry->values->len : 0;
}

// A pointer from outside the code may point to a variable that the code changes by name.
static void note_named_store(Walk *walk, IrVar *var, const Formula *value, int kinds) {
    Assignments *entry = assignments_of(walk->effects, var);
    g_ptr_array_add(entry->values, (void *)value);
    if (var->canonical->address_escapes && !(entry->is_declared && var_is_automatic(var)))
        walk->effects->stores |= kinds;
}

void note_assignment(Walk *walk, IrVar *var, const Formula *value) {
    note_named_store(walk, var, value, store_kinds(ir_element_type(var->type)));
}

void note_declaration(Walk *walk, IrVar *var) {
    assignments_of(walk->effects, var)->is_declared = true;
}

void note_definition(Walk *walk, IrVar *var) {
    Effects *effects = walk->effects;
    if (!g_slist_find(effects->defined, var))
        effects->defined = var_list_add(effects->defined, var);
}

void note_store(Walk *walk, const Formula *pointer, int kinds) {
    const Formula *base = formula_base(pointer);
    if (base && base->kind == FORMULA_ADDRESS)
        note_named_store(walk, base->var, NULL, kinds);
    else
        walk->effects->stores |= kinds;
}

const Formula *walk_load_formula(const Walk *walk, const Formula *pointer, const IrType *type) {
    return formula_make((Formula){
        .kind = FORMULA_LOAD, .type = type, .a = pointer, .is_doubtful = walk_conditions(walk)});
}

GSList *var_list_add(GSList *list, IrVar *var) {
    GSList *head = IR_NEW(GSList);
    *head = (GSList){var, list};
    return head;
}

GSList *var_list_common(GSList *a, GSList *b) {
    GSList *shared = a, *other = b;
    guint a_length = g_slist_length(a), b_length = g_slist_length(b);
    for (; a_length > b_length; a_length--) shared = shared->next;
    for (; b_length > a_length; b_length--) other = other->next;
    while (shared != other) shared = shared->next, other = other->next;

    GSList *common = shared;
    for (GSList *x = a; x != shared; x = x->next)
        for (GSList *y = b; y != shared; y = y->next)
            if (x->data == y->data) common = var_list_add(common, x->data);
    return common;
}
