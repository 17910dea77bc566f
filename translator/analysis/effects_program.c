// Facts about the whole program, and the summaries of its functions.
#include "translator/analysis/effects_walk.h"
#include "translator/analysis/libc.h"
#include "translator/ir/build.h"

#include <string.h>

// Rounds of summarising recursive functions, after which one that still changes counts as unknown.
enum { MAX_ROUNDS = 16 };

typedef struct {
    EffectContext *context;
    const IrExpr *discarded; // the value of the latest expression statement
    int construct_end; // the last token of the OpenMP constructs entered so far in this function
    int library_flags; // of all functions used
    bool has_foreign_callers;
    bool calls_unknown;
} Survey;

static bool survey_stmt(IrStmt *stmt, void *context) {
    Survey *survey = context;
    if (stmt->kind == STMT_EXPR) survey->discarded = ir_strip_casts(stmt->value);
    if (stmt->kind == STMT_OMP) survey->construct_end = MAX(survey->construct_end, stmt->span.last);
    return true;
}

static bool is_address(const IrExpr *expr) {
    return expr->kind == EXPR_ADDRESS || expr->kind == EXPR_DECAY;
}

static bool forgets_arguments(const Survey *survey, const IrExpr *call) {
    const LibcFunction *known = libc_lookup(call->function);
    return known && !(known->flags & (LIBC_KEEPS | LIBC_OPAQUE)) &&
           (call->type->kind != TYPE_POINTER || call == survey->discarded);
}

static void survey_assignment(const Survey *survey, const IrExpr *assignment) {
    const IrVar *target = ir_named_object(assignment->a);
    if (!target) return;
    g_hash_table_add(survey->context->changed, target->canonical);
    if (!var_is_automatic(target) || assignment->span.first <= survey->construct_end)
        g_hash_table_add(survey->context->changed_by_team, target->canonical);
}

static bool survey_expr(IrExpr *expr, void *context) {
    Survey *survey = context;
    IrVisitor visitor = {survey_stmt, survey_expr, survey};
    if (expr->function && !expr->function->definition) {
        const LibcFunction *known = libc_lookup(expr->function);
        if (known) survey->library_flags |= known->flags;
        // It may keep a pointer for an exit handler of its own.
        survey->context->is_exit_observed |= !known;
        survey->calls_unknown |= !known;
    }
    if (expr->kind == EXPR_CALL && forgets_arguments(survey, expr)) {
        IR_EACH(IrExpr, item, expr->items) {
            const IrExpr *argument = ir_strip_casts(item);
            ir_walk_expr(is_address(argument) ? argument->a : argument, &visitor);
        }
        return false;
    }
    if ((expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREF) && expr->a->kind == EXPR_DECAY) {
        ir_walk_expr(expr->a->a, &visitor);
        ir_walk_expr(expr->b, &visitor);
        return false;
    }
    if (expr->kind == EXPR_ASSIGN) survey_assignment(survey, expr);
    const IrVar *var = is_address(expr) ? ir_named_object(expr->a) : NULL;
    if (var) g_hash_table_add(survey->context->exposed, var->canonical);
    return true;
}

static bool is_foreign(const IrProgram *program, const char *name) {
    return !program->is_closed ||
           (program->foreign_symbols && g_hash_table_contains(program->foreign_symbols, name));
}

static void survey_unit(Survey *survey, const IrProgram *program, const IrUnit *unit) {
    EffectContext *context = survey->context;
    IrVisitor visitor = {survey_stmt, survey_expr, survey};
    IR_EACH(IrVar, var, unit->globals) {
        ir_walk_expr(var->init, &visitor);
        if (var->storage == STORAGE_EXTERN && is_foreign(program, var->name)) {
            g_hash_table_add(context->exposed, var->canonical);
            context->is_exit_observed |= var->is_definition;
        }
    }
    IR_EACH(IrFunction, function, unit->functions) {
        survey->construct_end = 0;
        ir_walk_stmt(function->body, &visitor);
        if (!function->body || !strcmp(function->name, "main")) continue;
        context->is_exit_observed |= function->is_called_implicitly;
        survey->has_foreign_callers |= !function->is_static && is_foreign(program, function->name);
    }
}

static bool has_flexible_end(const IrType *type) {
    if (type->kind != TYPE_RECORD || !ir_count(type->record->fields)) return false;
    const GPtrArray *fields = type->record->fields;
    return ((const IrField *)fields->pdata[fields->len - 1])->type->size < 0;
}

int64_t effects_object_size(const IrVar *var) {
    const IrType *type = var->canonical->type;
    return has_flexible_end(type) ? -1 : type->size;
}

bool effects_may_reach_kernel(const EffectContext *context, const IrVar *var) {
    return g_hash_table_contains(context->exposed, var->canonical) ||
           g_hash_table_contains(context->kernel_objects, var->canonical);
}

bool effects_may_stay_on_device(const EffectContext *context, const IrVar *var) {
    int64_t size = effects_object_size(var);
    return (size < 0 || size > context->small_object) && effects_may_reach_kernel(context, var);
}

static bool is_literal_text(const IrExpr *init) {
    if (!init) return true;
    IR_EACH(IrExpr, item, init->items)
        if (!is_literal_text(item)) return false;
    const IrExpr *value = ir_strip_casts(init);
    return init->kind == EXPR_INIT ||
           (value->kind == EXPR_DECAY && value->a->kind == EXPR_STRING) ||
           (value->kind == EXPR_INT && !value->integer);
}

bool holds_only_literals(const EffectContext *context, const IrVar *var) {
    var = var->canonical;
    return var->init && !var->address_escapes && !g_hash_table_contains(context->changed, var) &&
           is_literal_text(var->init);
}

// ---- Summaries

typedef struct {
    EffectContext *context;
    GPtrArray *order; // callees come before their callers, but for recursion
    GHashTable *open;
    GHashTable *reentered; // every cycle of calls has one of these
} Ordering;

static void order_function(Ordering *ordering, IrFunction *function);

static bool order_callee(IrExpr *expr, void *context) {
    if (expr->function && expr->function->definition)
        order_function(context, expr->function->definition);
    return true;
}

static void order_function(Ordering *ordering, IrFunction *function) {
    GHashTable *summaries = ordering->context->summaries;
    if (g_hash_table_contains(ordering->open, function))
        g_hash_table_add(ordering->reentered, function);
    if (g_hash_table_contains(summaries, function)) return;
    g_hash_table_insert(summaries, function, effects_of(ordering->context, (Code){0}));
    g_hash_table_add(ordering->open, function);
    ir_walk_stmt(function->body, &(IrVisitor){.expr = order_callee, .context = ordering});
    g_hash_table_remove(ordering->open, function);
    g_ptr_array_add(ordering->order, function);
}

static bool same_summary(const Effects *a, const Effects *b) {
    if (a->flags != b->flags || a->anywhere != b->anywhere || a->stores != b->stores ||
        a->accesses->len != b->accesses->len ||
        g_hash_table_size(a->assigned) != g_hash_table_size(b->assigned))
        return false;
    IR_EACH(HostAccess, x, a->accesses) {
        const HostAccess *y = b->accesses->pdata[x_at];
        if (!formula_equal(x->base, y->base) || !formula_equal(x->begin, y->begin) ||
            !formula_equal(x->end, y->end) || !formula_equal(x->when, y->when) ||
            x->use != y->use || x->is_certain != y->is_certain || x->is_freed != y->is_freed)
            return false;
    }
    return true;
}

// Returns whether any summary changed. Those in "abandoned" stay as they are.
static bool summarise(const Ordering *ordering, GHashTable *abandoned, bool gives_up) {
    EffectContext *context = ordering->context;
    bool changed = false;
    IR_EACH(IrFunction, function, ordering->order) {
        if (g_hash_table_contains(abandoned, function)) continue;
        // Ranges would grow with each round.
        bool is_coarse = g_hash_table_contains(ordering->reentered, function);
        Effects *summary = effects_of_function(context, function, is_coarse);
        if (!same_summary(summary, g_hash_table_lookup(context->summaries, function))) {
            changed = true;
            if (gives_up) {
                note_unknown_code(&(Walk){.context = context, .effects = summary});
                g_hash_table_add(abandoned, function);
            }
        }
        g_hash_table_insert(context->summaries, function, summary);
    }
    return changed;
}

static bool may_be_data_handler(const EffectContext *context, const IrFunction *function) {
    if (!function->has_unknown_callers || function->result->kind != TYPE_VOID) return false;
    const IrVar *first = ir_count(function->parameters) ? function->parameters->pdata[0] : NULL;
    if (first && first->type->kind != TYPE_INT && first->type->kind != TYPE_RECORD) return false;
    const Effects *summary = g_hash_table_lookup(context->summaries, function);
    return summary->anywhere || summary->accesses->len ||
           summary->flags & (EFFECT_JUMPS | EFFECT_LAUNCHES) ||
           g_hash_table_contains(context->launching, function) ||
           (summary->flags & EFFECT_STOPS && context->is_exit_observed);
}

static void summarise_program(EffectContext *context, const IrProgram *program, bool has_handler) {
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) abandoned = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) reentered = g_hash_table_new(NULL, NULL);
    Ordering ordering = {context, order, open, reentered};
    IR_EACH(IrUnit, unit, program->units)
        IR_EACH(IrFunction, function, unit->functions)
            if (function->body) order_function(&ordering, function);
    int round = 0;
    while (summarise(&ordering, abandoned, round >= MAX_ROUNDS) && g_hash_table_size(reentered))
        round++;
    IR_EACH(IrFunction, function, order)
        context->has_data_handler |= has_handler && may_be_data_handler(context, function);
}

void effects_analyse(EffectContext *context, const IrProgram *program) {
    context->exposed = g_hash_table_new(NULL, NULL);
    context->changed = g_hash_table_new(NULL, NULL);
    context->changed_by_team = g_hash_table_new(NULL, NULL);
    context->summaries = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)effects_free);
    Survey survey = {.context = context, .has_foreign_callers = !program->is_closed};
    IR_EACH(IrUnit, unit, program->units) survey_unit(&survey, program, unit);
    int flags = survey.library_flags;
    context->punned_kinds = find_punned_kinds(program);
    context->may_get_handler = survey.calls_unknown && !(flags & LIBC_HANDLES);
    context->abandons_frames = flags & (LIBC_JUMPS | LIBC_LANDS);
    context->catches_jumps = flags & LIBC_LANDS;
    context->is_concurrent = survey.has_foreign_callers || flags & LIBC_SPAWNS;
    context->is_exit_observed |= context->is_concurrent;
    context->has_data_handler = flags & LIBC_HOOKS;
    summarise_program(context, program, flags & LIBC_HANDLES);
}
