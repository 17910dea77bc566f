// Checks that per-thread results are only ever folded together, so that no output shows which
// thread gathered what.
#include <string.h>

#include "rewriters/regions/regions.h"
#include "rewriters/regions/updates.h"

enum { MAX_HOPS = 3 };

typedef struct {
    const Site *site;
    const IrVar *var;
    Combiner combiner;
    int hops;
    bool is_merged, is_observed;
} Merging;

static bool merges(Merging search);

static bool is_from(const Merging *search, const IrExpr *expr) {
    const IrVar *base = base_variable(expr);
    return base && base->canonical == search->var->canonical;
}

// A part itself or, in a sum, a multiple of one.
static bool is_part(const Merging *search, const IrExpr *value) {
    while (value->kind == EXPR_CAST && value->is_implicit) value = value->a;
    if (value->kind == EXPR_LOAD) return is_from(search, value);
    bool scales = value->op == OP_MUL || (value->op == OP_DIV && value->type->kind == TYPE_FLOAT);
    if (value->kind != EXPR_BINARY || !scales || search->combiner != OP_ADD) return false;
    if (is_part(search, value->a)) return !ir_expr_uses(value->b, search->var);
    return value->op == OP_MUL && is_part(search, value->b) && !ir_expr_uses(value->a, search->var);
}

static void follow(Merging *search, const IrVar *holder) {
    if (holder && holder->canonical == search->var->canonical) return;
    bool is_merged = holder && merges((Merging){search->site, holder, search->combiner,
                                                .hops = search->hops + 1});
    search->is_merged |= is_merged;
    search->is_observed |= !is_merged;
}

static bool visit_expr(IrExpr *expr, void *context) {
    Merging *search = context;
    if (expr->kind == EXPR_CALL && expr->function && expr->function->is_library &&
        (!strcmp(expr->function->name, "free") || !strcmp(expr->function->name, "memset")))
        return false;

    if (expr->kind == EXPR_CALL)
        IR_EACH(IrExpr, argument, expr->items)
            search->is_observed |=
                argument->type->kind == TYPE_POINTER && is_from(search, argument);
    search->is_observed |=
        expr->kind == EXPR_LOAD && expr->type->kind != TYPE_POINTER && is_from(search, expr);
    return true;
}

static bool visit_stmt(IrStmt *stmt, void *context) {
    Merging *search = context;
    if (stmt == search->site->stmt) return false;
    Update update;
    if (read_accumulation(stmt, &update) &&
        (update.op == OP_SUB ? OP_ADD : update.op) == search->combiner) {
        bool folds_part = is_part(search, update.operand);
        search->is_merged |= folds_part;
        if (folds_part || is_from(search, update.place)) return false;
    }
    // A part may be handed on to a slot of the thread's own.
    const IrExpr *copy = stmt->kind == STMT_EXPR ? stmt->value : NULL;
    if (!copy || copy->kind != EXPR_ASSIGN || copy->op != OP_NONE ||
        !ir_is_arithmetic(copy->type) || !is_part(search, copy->b))
        return true;
    follow(search, base_variable(copy->a));
    return false;
}

static bool merges(Merging search) {
    IrVisitor visitor = {visit_stmt, visit_expr, &search};
    if (search.hops > MAX_HOPS) return false;
    if (search.var->function) {
        ir_walk_stmt(search.site->function->body, &visitor);
    } else {
        IR_EACH(IrUnit, unit, search.site->program->units)
            IR_EACH(IrFunction, function, unit->functions) ir_walk_stmt(function->body, &visitor);
    }
    return search.is_merged && !search.is_observed;
}

bool is_only_merged(const Site *site, const IrVar *var, Combiner combiner) {
    return merges((Merging){site, var, combiner, .hops = 0});
}
