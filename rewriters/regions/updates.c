#include "rewriters/regions/updates.h"

#include <float.h>
#include <math.h>
#include <string.h>

static IrExpr *strip_implicit(const IrExpr *expr) {
    while (expr->kind == EXPR_CAST && expr->is_implicit) expr = expr->a;
    return (IrExpr *)expr;
}

static bool loads(const IrExpr *expr, const IrExpr *place) {
    expr = strip_implicit(expr);
    return expr->kind == EXPR_LOAD && ir_equal(expr->a, place);
}

Update read_update(const IrExpr *assignment) {
    Update update = {assignment->a, assignment->b, assignment->op, false, assignment->computation};
    const IrExpr *value = strip_implicit(assignment->b);
    if (update.op != OP_NONE || value->kind != EXPR_BINARY || value->op < OP_OR ||
        (value->op >= OP_EQ && value->op <= OP_GE))
        return update;
    if (loads(value->a, update.place))
        return (Update){update.place, value->b, value->op, false, value->a->type};
    if (loads(value->b, update.place))
        return (Update){update.place, value->a, value->op, true, value->b->type};
    return update;
}

Update combining_update(IrExpr *place, Combiner combiner, IrExpr *operand) {
    IrType *type = place->type;
    if (ir_is_integer(type) && type->size < 4) type = ir_int_type(sizeof(int), true);
    return (Update){place, ir_cast(type, operand), combiner, false, type};
}

IrExpr *update_result(const Update *update, IrExpr *old) {
    IrType *type = old->type;
    if (update->op == OP_NONE) return ir_cast(type, update->operand);
    IrExpr *widened = ir_cast(update->computation, old);
    if (update->op == OP_LT || update->op == OP_GT)
        return ir_cast(type, ir_select(ir_binary(update->op, update->operand, widened),
                                       update->operand, widened));
    return ir_cast(type, update->is_swapped ? ir_binary(update->op, update->operand, widened)
                                            : ir_binary(update->op, widened, update->operand));
}

static const struct {
    const char *name;
    Combiner combiner;
} combiners[] = {{"+", OP_ADD},          {"-", OP_ADD},        {"*", OP_MUL},  {"&", OP_AND},
                 {"|", OP_OR},           {"^", OP_XOR},        {"min", OP_LT}, {"max", OP_GT},
                 {"&&", OP_LOGICAL_AND}, {"||", OP_LOGICAL_OR}};

bool combiner_named(const char *name, Combiner *combiner) {
    for (size_t k = 0; k < G_N_ELEMENTS(combiners); k++) {
        if (g_strcmp0(combiners[k].name, name) != 0) continue;
        *combiner = combiners[k].combiner;
        return true;
    }
    return false;
}

IrExpr *combiner_identity(Combiner combiner, IrType *type, bool finite_only) {
    int64_t one = combiner == OP_MUL || combiner == OP_LOGICAL_AND;
    if (type->kind == TYPE_FLOAT) {
        double largest = !finite_only ? INFINITY : type->size == sizeof(float) ? FLT_MAX : DBL_MAX;
        IrExpr *identity = ir_expr(EXPR_FLOAT, type, NULL, NULL);
        identity->real = combiner == OP_LT ? largest : combiner == OP_GT ? -largest : (double)one;
        return identity;
    }
    uint64_t sign = type->is_signed ? UINT64_C(1) << (8 * type->size - 1) : 0;
    uint64_t bits = combiner == OP_LT ? ~sign : combiner == OP_GT ? sign : (uint64_t)one;
    return ir_int(type, combiner == OP_AND ? -1 : (int64_t)bits);
}

// ---- Recognising accumulation

typedef struct {
    const IrVar *var;
    Combiner combiner;
    bool needs_exclusion, has_other_use;
} Accumulation;

static bool is_accumulator(const Accumulation *search, const IrExpr *expr) {
    return ir_loaded_var(strip_implicit(expr)) == search->var;
}

static bool folds_with(const Accumulation *search, IrOp op) {
    return op == search->combiner || (op == OP_SUB && search->combiner == OP_ADD);
}

// Returns the one of two values that is not the accumulator, if the other is.
static const IrExpr *rival(const Accumulation *search, const IrExpr *a, const IrExpr *b) {
    const IrExpr *other = is_accumulator(search, a) ? b : is_accumulator(search, b) ? a : NULL;
    bool is_usable = other && !ir_expr_uses(other, search->var) && !ir_expr_has(other, EXPR_ASSIGN);
    return is_usable ? strip_implicit(other) : NULL;
}

// Whether taking the value when the test comes out a certain way keeps the minimum or maximum.
static bool chooses(const Accumulation *search, const IrExpr *test, const IrExpr *value,
                    bool if_true) {
    if (!value || test->kind != EXPR_BINARY || test->op < OP_LT || test->op > OP_GE) return false;
    bool value_is_larger = (test->op >= OP_GT) == is_accumulator(search, test->b);
    return ir_equal(rival(search, test->a, test->b), strip_implicit(value)) &&
           search->combiner == (value_is_larger == if_true ? OP_GT : OP_LT);
}

static bool is_fold(const Accumulation *search, const IrExpr *value) {
    value = strip_implicit(value);
    if (is_accumulator(search, value)) return true;
    if (value->kind == EXPR_SELECT)
        return value->b && chooses(search, value->a, rival(search, value->b, value->c),
                                   is_accumulator(search, value->c));
    if (value->kind == EXPR_CALL)
        return value->function && !value->function->body && ir_count(value->items) == 2 &&
               (search->combiner == OP_LT || search->combiner == OP_GT) &&
               g_str_has_prefix(value->function->name,
                                search->combiner == OP_LT ? "fmin" : "fmax") &&
               rival(search, value->items->pdata[0], value->items->pdata[1]);
    if (value->kind != EXPR_BINARY || !folds_with(search, value->op)) return false;
    if (!ir_expr_uses(value->b, search->var))
        return is_fold(search, value->a) &&
               !(value->op <= OP_LOGICAL_AND && ir_expr_has(value->b, EXPR_ASSIGN));
    return value->op != OP_SUB && !ir_expr_uses(value->a, search->var) && is_fold(search, value->b);
}

static const IrExpr *assignment_to(const IrStmt *stmt, const IrVar *var) {
    stmt = sole_statement(stmt);
    bool matches = stmt && stmt->kind == STMT_EXPR && stmt->value->kind == EXPR_ASSIGN &&
                   stmt->value->a->kind == EXPR_VAR && stmt->value->a->var == var;
    return matches ? stmt->value : NULL;
}

static bool accumulates(const Accumulation *search, const IrStmt *stmt) {
    const IrExpr *assignment =
        assignment_to(stmt->kind == STMT_IF ? stmt->body : stmt, search->var);
    if (!assignment) return false;
    bool is_independent = !ir_expr_uses(assignment->b, search->var);
    if (stmt->kind == STMT_IF)
        return !stmt->otherwise && assignment->op == OP_NONE &&
               chooses(search, stmt->condition, assignment->b, true);
    if (assignment->op != OP_NONE) return is_independent && folds_with(search, assignment->op);
    // Setting a flag to the value that absorbs all others is a fold too.
    const IrExpr *value = strip_implicit(assignment->b);
    if (value->kind == EXPR_INT)
        return search->combiner == (value->integer ? OP_LOGICAL_OR : OP_LOGICAL_AND);
    return is_fold(search, assignment->b);
}

// Integer arithmetic that passes through a floating type rounds at each step.
static bool is_exact_update(const IrExpr *assignment) {
    Update update = read_update(assignment);
    return update.op == OP_NONE || update.computation->kind == assignment->type->kind;
}

static bool note_other_use(IrExpr *expr, void *context);

static bool skip_accumulation(IrStmt *stmt, void *context) {
    Accumulation *search = context;
    if (!search->needs_exclusion) return !accumulates(search, stmt);
    if (stmt->kind != STMT_OMP) return true;
    const IrDirective *directive = stmt->directive;
    if (!strcmp(directive->name, "critical")) {
        search->needs_exclusion = false;
        ir_walk_stmt(stmt->body, &(IrVisitor){skip_accumulation, note_other_use, search});
        search->needs_exclusion = true;
        return false;
    }
    const IrExpr *assignment = assignment_to(stmt->body, search->var);
    bool is_update =
        !strcmp(directive->name, "atomic") && assignment && read_update(assignment).op != OP_NONE;
    return !(is_update && accumulates(search, stmt->body));
}

static bool note_other_use(IrExpr *expr, void *context) {
    Accumulation *search = context;
    search->has_other_use |= expr->kind == EXPR_VAR && expr->var == search->var;
    return true;
}

bool only_accumulates(const IrStmt *code, const IrVar *var, Combiner combiner) {
    Accumulation search = {.var = var, .combiner = combiner};
    ir_walk_stmt(code, &(IrVisitor){skip_accumulation, note_other_use, &search});
    return !search.has_other_use;
}

static bool find_inexact_update(IrExpr *expr, void *context) {
    Accumulation *search = context;
    search->has_other_use |= expr->kind == EXPR_ASSIGN && expr->a->var == search->var &&
                             (!is_exact_update(expr) ||
                              (expr->op == OP_NONE && strip_implicit(expr->b)->kind == EXPR_INT));
    return true;
}

bool find_combiner(const IrStmt *code, const IrVar *var, bool needs_exclusion, Combiner *combiner) {
    for (size_t k = 0; k < G_N_ELEMENTS(combiners); k++) {
        Accumulation search = {var, *combiner = combiners[k].combiner, needs_exclusion, false};
        ir_walk_stmt(code, &(IrVisitor){.expr = find_inexact_update, .context = &search});
        ir_walk_stmt(code, &(IrVisitor){skip_accumulation, note_other_use, &search});
        if (!search.has_other_use) return true;
    }
    return false;
}

const char *accumulation_name(const IrStmt *code, const IrVar *var) {
    for (size_t k = 0; k < G_N_ELEMENTS(combiners); k++)
        if (only_accumulates(code, var, combiners[k].combiner)) return combiners[k].name;
    return NULL;
}

IrVar *base_variable(const IrExpr *place) {
    while (place->kind != EXPR_VAR && place->a) place = place->a;
    return place->var;
}

// if (value > place) place = value, and its mirror images.
static bool read_choice(const IrStmt *stmt, Update *update) {
    const IrExpr *test = stmt->condition;
    if (stmt->otherwise || update->op != OP_NONE || test->kind != EXPR_BINARY || test->op < OP_LT ||
        test->op > OP_GE)
        return false;
    bool place_is_right = loads(test->b, update->place);
    IrExpr *value = place_is_right ? test->a : test->b;
    if (!(place_is_right || loads(test->a, update->place)) || ir_expr_has(test, EXPR_ASSIGN) ||
        !ir_equal(strip_implicit(value), strip_implicit(update->operand)))
        return false;
    *update = (Update){update->place, value, (test->op >= OP_GT) == place_is_right ? OP_GT : OP_LT,
                       false, value->type};
    return true;
}

bool read_accumulation(const IrStmt *stmt, Update *update) {
    const IrStmt *store = stmt->kind == STMT_IF ? sole_statement(stmt->body) : stmt;
    if (store->kind != STMT_EXPR || store->value->kind != EXPR_ASSIGN ||
        !is_exact_update(store->value))
        return false;
    *update = read_update(store->value);
    Combiner combiner;
    bool commutes = stmt->kind == STMT_IF ? read_choice(stmt, update)
                                          : combiner_named(ir_op_spelling(update->op), &combiner) &&
                                                !(update->op == OP_SUB && update->is_swapped);
    const IrExpr *place = update->place;
    return commutes && ir_is_arithmetic(place->type) &&
           !(place->field && place->field->bit_width) && base_variable(place) &&
           !ir_expr_uses(update->operand, base_variable(place));
}
