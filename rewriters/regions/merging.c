// Checks that per-thread results are only ever folded together, so that no output shows which
// thread gathered what.
#include <string.h>

#include "rewriters/regions/regions.h"
#include "rewriters/regions/updates.h"
#include "translator/analysis/flow.h"

enum { MAX_HOPS = 4 };

typedef struct {
    const Site *site;
    const IrVar *var;
    Combiner combiner;
    int hops;
    bool is_merged, is_observed;
} Merging;

static Merging trace(const Merging *from, const IrVar *var, const IrFunction *callee);

static bool is_from(const Merging *search, const IrExpr *expr) {
    const IrVar *base = base_variable(expr);
    return base && base->canonical == search->var->canonical;
}

static bool find_index(IrExpr *expr, void *found) {
    const IrVar **index = found;
    if (!*index && expr->kind == EXPR_VAR && ir_is_integer(expr->type)) *index = expr->var;
    return !*index;
}

// In shared memory, the first variable among a part's subscripts is taken to choose the thread.
static const IrVar *thread_index(const Merging *search, const IrExpr *part) {
    const IrVar *index = NULL;
    if (!is_private_in_team(search->site, search->var))
        ir_walk_expr(part, &(IrVisitor){.expr = find_index, .context = &index});
    return index;
}

static bool tells_threads_apart(const Merging *search, const IrExpr *expr, const IrExpr *part) {
    const IrVar *index = thread_index(search, part);
    return thread_numbers_in(search->site, expr) || (index && ir_expr_uses(expr, index));
}

static bool is_even_weight(const Merging *search, const IrExpr *weight, const IrExpr *part) {
    return !ir_expr_uses(weight, search->var) && !tells_threads_apart(search, weight, part);
}

// The part that a value is or, in a sum, is a multiple of; else NULL.
static const IrExpr *part_in(const Merging *search, const IrExpr *value) {
    while (value->kind == EXPR_CAST && value->is_implicit) value = value->a;
    if (value->kind == EXPR_LOAD) return is_from(search, value) ? value : NULL;
    bool scales = value->op == OP_MUL || (value->op == OP_DIV && value->type->kind == TYPE_FLOAT);
    if (value->kind != EXPR_BINARY || !scales || search->combiner != OP_ADD) return NULL;
    const IrExpr *part = part_in(search, value->a);
    if (part) return is_even_weight(search, value->b, part) ? part : NULL;
    part = value->op == OP_MUL ? part_in(search, value->b) : NULL;
    return part && is_even_weight(search, value->a, part) ? part : NULL;
}

static void take_in(Merging *search, Merging found) {
    search->is_merged |= found.is_merged;
    search->is_observed |= found.is_observed;
}

static void follow_argument(Merging *search, const IrExpr *call, guint at) {
    const IrFunction *callee = call->function ? call->function->definition : NULL;
    if (callee && at < ir_count(callee->parameters))
        take_in(search, trace(search, callee->parameters->pdata[at], callee));
    else
        search->is_observed = true;
}

static void follow(Merging *search, const IrVar *holder) {
    if (holder && holder->canonical == search->var->canonical) return;
    take_in(search, holder ? trace(search, holder, NULL) : (Merging){.is_observed = true});
}

static bool points_to_parts(const Merging *search, const IrExpr *value) {
    return value && value->type->kind == TYPE_POINTER && is_from(search, value);
}

static bool visit_expr(IrExpr *expr, void *context) {
    Merging *search = context;
    if (expr->kind == EXPR_CALL && expr->function && expr->function->is_library &&
        (!strcmp(expr->function->name, "free") || !strcmp(expr->function->name, "memset")))
        return false;
    if (expr->kind == EXPR_ASSIGN && points_to_parts(search, expr->b))
        follow(search, base_variable(expr->a));
    if (expr->kind == EXPR_CALL)
        IR_EACH(IrExpr, argument, expr->items)
            if (points_to_parts(search, argument)) follow_argument(search, expr, argument_at);
    search->is_observed |=
        expr->kind == EXPR_LOAD && expr->type->kind != TYPE_POINTER && is_from(search, expr);
    return true;
}

static bool visit_stmt(IrStmt *stmt, void *context) {
    Merging *search = context;
    if (stmt == search->site->stmt) return false;
    IR_EACH(IrVar, var, stmt->vars)
        if (points_to_parts(search, var->init)) follow(search, var);
    search->is_observed |= stmt->kind == STMT_RETURN && points_to_parts(search, stmt->value);
    Update update;
    if (read_accumulation(stmt, &update) &&
        (update.op == OP_SUB ? OP_ADD : update.op) == search->combiner) {
        const IrExpr *part = part_in(search, update.operand);
        const IrVar *total = base_variable(update.place);
        bool is_own = search->site->region && is_private_in_team(search->site, total) &&
                      total->type->kind != TYPE_POINTER &&
                      is_private_in_team(search->site, search->var) &&
                      !clause_listing(search->site->region->directive, "reduction", total);
        if (part && (is_own || tells_threads_apart(search, update.place, part)))
            follow(search, total);
        else
            search->is_merged |= part != NULL;
        if (part || is_from(search, update.place)) return false;
    }
    // A part may be handed on to a slot of the thread's own.
    const IrExpr *copy = stmt->kind == STMT_EXPR ? stmt->value : NULL;
    if (!copy || copy->kind != EXPR_ASSIGN || copy->op != OP_NONE ||
        !ir_is_arithmetic(copy->type) || !part_in(search, copy->b))
        return true;
    follow(search, base_variable(copy->a));
    return false;
}

// With a callee, the variable is the parameter that it gets the parts through.
static Merging trace(const Merging *from, const IrVar *var, const IrFunction *callee) {
    Merging search = {from->site, var, from->combiner, .hops = from->hops + 1};
    IrVisitor visitor = {visit_stmt, visit_expr, &search};
    // Callers, and files that are out of sight, may look at the parts.
    search.is_observed =
        search.hops > MAX_HOPS ||
        (!callee && var->storage == STORAGE_PARAMETER && var->type->kind == TYPE_POINTER) ||
        (var->storage == STORAGE_EXTERN && !search.site->program->is_closed);
    if (search.is_observed) return search;
    if (callee || var->function) {
        ir_walk_stmt((callee ? callee : var->function)->body, &visitor);
    } else {
        IR_EACH(IrUnit, unit, search.site->program->units)
            IR_EACH(IrFunction, function, unit->functions) ir_walk_stmt(function->body, &visitor);
    }
    return search;
}

bool is_only_merged(const Site *site, const IrVar *var, Combiner combiner) {
    Merging search = trace(&(Merging){.site = site, .combiner = combiner}, var, NULL);
    return search.is_merged && !search.is_observed;
}
