// The effects of calls: from the table for the library, and from summaries for the program's own.
#include "translator/analysis/effects_walk.h"
#include "translator/analysis/libc.h"
#include "translator/ir/build.h"

typedef struct {
    const IrType *type;
    const Formula *value;
} Argument;

typedef struct {
    Walk *walk;
    const IrFunction *callee;
    const Argument *arguments;
    guint count;
} Call;

static void note_write(Walk *walk, const Formula *pointer, const Formula *bytes, int kinds) {
    note_access(walk, pointer, bytes, USE_WRITE);
    note_store(walk, pointer, kinds);
}

// Only %s and %n follow a pointer.
static void note_printed(Walk *walk, Argument argument) {
    if (argument.type->kind != TYPE_POINTER) return;
    const IrType *pointee = argument.type->base;
    if (pointee->kind == TYPE_INT && pointee->size > 1 && !pointee->is_const)
        note_write(walk, argument.value, NULL, STORE_INTEGER);
    else if (pointee->kind == TYPE_INT || pointee->kind == TYPE_VOID)
        note_access(walk, argument.value, NULL, USE_READ);
}

// ---- The program's functions

static const Formula *parameter_value(const Call *call, const IrVar *parameter) {
    guint index;
    if (!g_ptr_array_find(call->callee->parameters, parameter, &index) || index >= call->count)
        return NULL;
    const Argument *argument = &call->arguments[index];
    return formula_convert(argument->value, argument->type, parameter->type);
}

static const Formula *substitute(Formula node, void *context) {
    const Call *call = context;
    node.is_doubtful |= node.kind == FORMULA_LOAD && walk_conditions(call->walk);
    if (node.var && var_is_automatic(node.var))
        return node.kind == FORMULA_VALUE ? parameter_value(call, node.var) : NULL;
    node.is_remote = node.var != NULL;
    return formula_make(node);
}

static void import_access(Call *call, const HostAccess *access) {
    Walk *walk = call->walk;
    const Formula *pointer = formula_map(access->base, substitute, call);
    const Formula *offset = formula_offset(pointer);
    bool is_certain = !walk_conditions(walk);
    HostAccess imported = {
        .base = formula_base(pointer),
        .begin = formula_operation(OP_ADD, offset, formula_map(access->begin, substitute, call)),
        .end = formula_operation(OP_ADD, offset, formula_map(access->end, substitute, call)),
        .when = formula_map(access->when, substitute, call),
        .use = access->use,
        .is_certain = is_certain && access->is_certain,
        .is_freed = is_certain && access->is_freed && formula_base(pointer) == pointer,
    };
    note_raw_access(walk, imported);
}

static void import_accesses(Call *call, const Effects *effects) {
    IR_EACH(HostAccess, access, effects->accesses) import_access(call, access);
    Effects *own = call->walk->effects;
    own->anywhere = MAX(own->anywhere, effects->anywhere);
}

static void import_changes(Walk *walk, const Effects *summary) {
    walk->effects->stores |= summary->stores & ~(walk->is_in_own_team ? STORE_SHARED : 0);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, summary->assigned);
    for (void *var; g_hash_table_iter_next(&iterator, &var, NULL);)
        note_assignment(walk, var, NULL);
    walk->effects->flags |= summary->flags & EFFECT_STOPS;
    if (summary->flags & EFFECT_STOPS) note_exit(walk);
    if (summary->flags & EFFECT_MEETS_TEAM) note_meeting(walk, walk->accesses->len);
}

static void import_summary(Call *call) {
    Walk *walk = call->walk;
    const Effects *summary = g_hash_table_lookup(walk->context->summaries, call->callee);
    if (g_hash_table_contains(walk->context->launching, call->callee)) {
        if (summary->on_entry) import_accesses(call, summary->on_entry);
        walk->effects->flags |= EFFECT_LAUNCHES;
        if (summary->stores & STORE_FREES) walk->effects->stores |= STORE_BYTES;
        import_changes(walk, summary);
        note_exit(walk);
        return;
    }
    // A function that launches and has no guards of its own: its unit is not to be edited.
    if (summary->flags & EFFECT_LAUNCHES) note_unknown_code(walk);
    import_accesses(call, summary);
    int flags = summary->flags & ~(EFFECT_LAUNCHES | EFFECT_MEETS_TEAM);
    if (call->callee->is_variadic && flags & EFFECT_PRINTS_VARIADICS) {
        for (guint i = ir_count(call->callee->parameters); i < call->count; i++)
            note_printed(walk, call->arguments[i]);
        flags &= ~EFFECT_PRINTS_VARIADICS;
    }
    walk->effects->flags |= flags;
    import_changes(walk, summary);
}

// ---- The library

static void note_comparisons(const Call *sort, const IrExpr *comparison) {
    Walk *walk = sort->walk;
    comparison = ir_strip_casts(comparison);
    const IrFunction *callee =
        comparison->kind == EXPR_FUNCTION ? comparison->function->definition : NULL;
    if (!callee || g_hash_table_contains(walk->context->launching, callee)) {
        note_unknown_code(walk);
        return;
    }
    Argument element = {sort->arguments[0].type, formula_shift(sort->arguments[0].value, NULL)};
    Argument pair[] = {element, element};
    walk->conditions++;
    import_summary(&(Call){walk, callee, pair, G_N_ELEMENTS(pair)});
    walk->conditions--;
}

static void note_free(Walk *walk, const Formula *pointer) {
    walk->effects->stores |= STORE_FREES;
    HostAccess access = {.base = formula_base(pointer), .use = USE_WRITE};
    access.is_certain = !walk_conditions(walk);
    access.is_freed = access.is_certain && access.base == pointer;
    note_raw_access(walk, access);
}

static const Formula *counted_bytes(const Call *call, const LibcFunction *known) {
    const Formula *bytes = formula_constant(1);
    for (guint i = 0; i < call->count; i++)
        if (libc_argument(known, i) == ARGUMENT_COUNT)
            bytes = formula_operation(OP_MUL, bytes, call->arguments[i].value);
    return bytes;
}

static void note_argument(const Call *call, const LibcFunction *known, const IrExpr *expr,
                          guint index) {
    Walk *walk = call->walk;
    Argument argument = call->arguments[index];
    LibcArgument role = libc_argument(known, index);
    if (role == ARGUMENT_VA_LIST) walk->effects->flags |= EFFECT_PRINTS_VARIADICS;
    if (argument.type->kind != TYPE_POINTER) return;
    const Formula *pointer = argument.value;
    int64_t size = argument.type->base->size;
    switch (role) {
    case ARGUMENT_READ: note_access(walk, pointer, NULL, USE_READ); break;
    case ARGUMENT_WRITE: note_write(walk, pointer, NULL, STORE_BYTES); break;
    case ARGUMENT_READ_COUNTED:
        note_access(walk, pointer, counted_bytes(call, known), USE_READ);
        break;
    case ARGUMENT_WRITE_COUNTED:
        note_write(walk, pointer, counted_bytes(call, known), STORE_BYTES);
        break;
    case ARGUMENT_RESULT:
        if (ir_strip_casts(expr)->kind == EXPR_INT) break;
        note_write(walk, pointer, size > 0 ? formula_constant(size) : NULL, STORE_BYTES);
        break;
    case ARGUMENT_FREED: note_free(walk, pointer); break;
    case ARGUMENT_COMPARISON: note_comparisons(call, expr); break;
    case ARGUMENT_PRINTED: note_printed(walk, argument); break;
    default: break;
    }
}

static void note_library_flags(Walk *walk, int flags) {
    const EffectContext *context = walk->context;
    if (flags & LIBC_OPAQUE) note_unknown_code(walk);
    if (flags & (LIBC_LOCKS | LIBC_JUMPS) ||
        (flags & (LIBC_TALKS | LIBC_ABORTS) && context->is_concurrent) ||
        (flags & LIBC_EXITS && context->is_exit_observed))
        note_boundary(walk);
    if (flags & LIBC_CLOCK) walk->effects->flags |= EFFECT_CLOCK;
    if (flags & LIBC_JUMPS) walk->effects->flags |= EFFECT_JUMPS;
    if (flags & (LIBC_EXITS | LIBC_ABORTS | LIBC_JUMPS)) {
        walk->effects->flags |= EFFECT_STOPS;
        note_exit(walk);
    }
}

const Formula *walk_call(Walk *walk, const IrExpr *expr) {
    bool was_muted = walk->is_muted;
    walk->is_muted |= expr == walk->finished;
    walk_value(walk, expr->a);
    Argument *arguments = g_new0(Argument, ir_count(expr->items) + 1);
    IR_EACH(IrExpr, item, expr->items)
        arguments[item_at] = (Argument){item->type, walk_value(walk, item)};

    const LibcFunction *known = libc_lookup(expr->function);
    Call call = {walk, expr->function ? expr->function->definition : NULL, arguments,
                 ir_count(expr->items)};
    if (call.callee) {
        import_summary(&call);
    } else if (known) {
        IR_EACH(IrExpr, item, expr->items) note_argument(&call, known, item, item_at);
        note_library_flags(walk, known->flags);
    } else {
        note_unknown_code(walk);
    }
    g_free(arguments);
    walk->is_muted = was_muted;
    // What a callee allocates and then gives to a kernel is no longer fresh.
    bool may_launch =
        call.callee && (g_hash_table_contains(walk->context->launching, call.callee) ||
                        walk->effects->flags & (EFFECT_LAUNCHES | EFFECT_BOUNDARY));
    return expr->type->kind == TYPE_POINTER && !may_launch && returns_fresh_memory(expr->function)
               ? formula_fresh()
               : NULL;
}
