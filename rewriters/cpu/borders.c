// Which way a test goes in the interior is a guess from its shape. The interior's bounds are
// computed from the guesses, so a wrong one costs only speed.
#include "rewriters/cpu/borders.h"

#include "rewriters/cpu/nest.h"
#include "rewriters/cpu/simd.h"
#include "translator/analysis/values.h"

// A counter that is compared with a literal below this is being tested for the low border.
enum { BORDER_WIDTH = 16 };

typedef struct {
    Values values;
    GHashTable *changed;   // IrVar: assigned, or its address is taken
    const Loop *innermost; // stands for the counter of the loop being split
    bool has_decided;
    GPtrArray *facts; // Polynomial: at least zero in the interior
} Splitter;

static const Polynomial *polynomial_of(Splitter *splitter, const IrExpr *expr) {
    Value value = value_of(&splitter->values, expr);
    bool is_exact = expr->type->kind == TYPE_INT && !value.may_have_wrapped && !value.assumptions;
    return is_exact ? value.polynomial : NULL;
}

// Returns the sign of a polynomial's one counter, or 0.
static int counter_sign(const Polynomial *poly) {
    int sign = 0;
    for (int k = 0; poly && k < poly->count; k++) {
        const Term *term = &poly->terms[k];
        if (!term_loop(term)) continue;
        if (sign || term->count > 1 || ABS(term->coefficient) != 1) return 0;
        sign = (int)term->coefficient;
    }
    return sign;
}

static bool add_fact(Splitter *splitter, const Polynomial *fact) {
    int64_t value;
    if (poly_is_constant(fact, &value)) return value >= 0;
    if (!fact || (!poly_is_invariant(fact) && !counter_sign(fact))) return false;
    IR_EACH(Polynomial, known, splitter->facts)
        if (poly_equal(known, fact)) return true;
    ir_append(&splitter->facts, fact);
    return true;
}

static void settle(Splitter *splitter, IrExpr *expr, const IrExpr *value) {
    *expr = *value;
    splitter->has_decided = true;
}

static void decide_test(Splitter *splitter, IrExpr *test) {
    const Polynomial *a = polynomial_of(splitter, test->a), *b = polynomial_of(splitter, test->b);
    const Polynomial *difference = poly_subtract(a, b);
    int sign = counter_sign(difference);
    int64_t constant;
    if (!sign) return;
    bool is_low =
        poly_is_constant(poly_stride(difference, NULL), &constant) && ABS(constant) < BORDER_WIDTH;
    bool a_is_larger = (sign > 0) == is_low;
    bool is_true = test->op == OP_NE || (test->op != OP_EQ && (test->op >= OP_GT) == a_is_larger);
    bool allows_equal = test->op != OP_EQ && test->op != OP_NE &&
                        is_true == (test->op == OP_LE || test->op == OP_GE);
    const Polynomial *margin =
        poly_add(poly_scale(difference, a_is_larger ? 1 : -1), poly_constant(allows_equal - 1));
    if ((test->a->type->is_signed || add_fact(splitter, a_is_larger ? b : a)) &&
        add_fact(splitter, margin))
        settle(splitter, test, ir_int(test->type, is_true));
}

// (i + 1) % n is i + 1, and (i - 1 + n) % n is i - 1.
static void decide_remainder(Splitter *splitter, IrExpr *remainder) {
    const Polynomial *value = polynomial_of(splitter, remainder->a),
                     *period = polynomial_of(splitter, remainder->b);
    if (counter_sign(value) != 1 || !poly_is_invariant(period)) return;
    int64_t shift, length;
    if (poly_is_constant(period, &length) && length < 4 * (int64_t)BORDER_WIDTH) return;
    if (poly_is_constant(poly_subtract(poly_stride(value, NULL), period), &shift) &&
        ABS(shift) < BORDER_WIDTH)
        value = poly_subtract(value, period);
    else if (!poly_is_constant(poly_stride(value, NULL), &shift) || !shift ||
             ABS(shift) >= BORDER_WIDTH)
        return;
    bool adds_period = !poly_equal(value, polynomial_of(splitter, remainder->a));
    if (add_fact(splitter, value) &&
        add_fact(splitter, poly_subtract(poly_subtract(period, value), poly_constant(1))))
        settle(splitter, remainder,
               adds_period ? ir_binary(OP_SUB, remainder->a, remainder->b) : remainder->a);
}

static bool decide(IrExpr *expr, void *context) {
    if (expr->kind == EXPR_BINARY && expr->op >= OP_EQ && expr->op <= OP_GE)
        decide_test(context, expr);
    if (expr->kind == EXPR_BINARY && expr->op == OP_REM) decide_remainder(context, expr);
    return true;
}

static const Loop *add_counter(Splitter *splitter, IrVar *counter) {
    Loop *loop = IR_NEW(Loop);
    loop->form.counter = counter;
    values_add_counter(&splitter->values, loop);
    return loop;
}

// Outside the loop being split, an integer of unknown value is as good as a counter.
static bool follow_declaration(IrStmt *stmt, void *context) {
    Splitter *splitter = context;
    IR_EACH(IrVar, var, stmt->vars) {
        if (var->type->kind != TYPE_INT || !var->init ||
            g_hash_table_contains(splitter->changed, var))
            continue;
        if (polynomial_of(splitter, var->init))
            values_set(&splitter->values, var, value_of(&splitter->values, var->init));
        else if (!splitter->innermost)
            add_counter(splitter, var);
    }
    return true;
}

// The interior is [*from, *to), which is empty where a fact about the outer counters fails.
static void bound_interior(const Splitter *splitter, IrExpr **from, IrExpr **to) {
    IrExpr *holds = NULL;
    IR_EACH(Polynomial, fact, splitter->facts) {
        const Polynomial *rest = poly_stride(fact, NULL);
        if (!poly_uses(fact, splitter->innermost)) {
            IrExpr *test = ir_binary(OP_GE, poly_expr(fact), ir_long(0));
            holds = holds ? ir_binary(OP_LOGICAL_AND, holds, test) : test;
        } else if (counter_sign(fact) > 0) {
            *from = larger(*from, ir_binary(OP_SUB, ir_long(0), poly_expr(rest)));
        } else {
            *to = smaller(*to, ir_binary(OP_ADD, poly_expr(rest), ir_long(1)));
        }
    }
    if (holds) *to = ir_select(holds, *to, *from);
}

// Leaves only what is still open of a condition, which is not the same number but as true.
static void simplify_condition(IrExpr *test) {
    bool is_negation = test->op == OP_NOT;
    if (!is_negation && test->op != OP_LOGICAL_AND && test->op != OP_LOGICAL_OR) return;
    simplify_condition(test->a);
    if (!is_negation) simplify_condition(test->b);
    if (test->a->kind != EXPR_INT) return;
    if (is_negation)
        *test = *ir_int(test->type, !test->a->integer);
    else
        *test = *((test->a->integer != 0) == (test->op == OP_LOGICAL_AND) ? test->b : test->a);
}

static bool drop_decided_choice(IrExpr *expr, void *context) {
    if (expr->kind != EXPR_SELECT) return true;
    simplify_condition(expr->a);
    if (expr->a->kind != EXPR_INT) return true;
    *expr = *(expr->a->integer ? expr->b : expr->c);
    return drop_decided_choice(expr, context);
}

static bool drop_decided_branch(IrStmt *stmt, void *context) {
    if (stmt->kind != STMT_IF) return true;
    simplify_condition(stmt->condition);
    if (stmt->condition->kind != EXPR_INT) return true;
    const IrStmt *taken = stmt->condition->integer ? stmt->body : stmt->otherwise;
    *stmt = taken ? *(ir_stmt_has(taken, STMT_DECLARE) ? taken : sole_statement(taken))
                  : (IrStmt){STMT_EMPTY};
    return drop_decided_branch(stmt, context);
}

static bool note_change(IrExpr *expr, void *changed) {
    if ((expr->kind == EXPR_ASSIGN || expr->kind == EXPR_ADDRESS) && expr->a->kind == EXPR_VAR)
        g_hash_table_add(changed, expr->a->var);
    return true;
}

// Returns the body as it is in the interior, or NULL if that is no simpler.
static IrStmt *interior_body(Splitter *splitter, const IrStmt *body, IrVar **counter) {
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    *counter = own_counter(*counter, copies);
    IrStmt *copy = ir_copy_stmt(body, copies);
    splitter->innermost = add_counter(splitter, *counter);
    splitter->facts = NULL;
    splitter->has_decided = false;
    ir_walk_stmt(copy, &(IrVisitor){.expr = note_change, .context = splitter->changed});
    ir_walk_stmt(copy, &(IrVisitor){follow_declaration, decide, splitter});
    ir_walk_stmt(copy, &(IrVisitor){drop_decided_branch, drop_decided_choice, NULL});
    return splitter->has_decided ? copy : NULL;
}

// The borders' loop steps over the interior in one of its iterations.
static void split_loop(Splitter *splitter, IrStmt *loop, const LoopForm *form) {
    IrVar *counter = form->counter;
    IrStmt *body = interior_body(splitter, loop->body, &counter);
    if (!body) return;
    IrStmt *block = ir_block(), *borders = ir_stmt(STMT_FOR), *rest = ir_block();
    IrExpr *from = ir_cast(ir_long_type(), form->first);
    IrExpr *to = plus(ir_cast(ir_long_type(), form->limit), form->test == OP_LE);
    bound_interior(splitter, &from, &to);
    from = add_value(block, "interior_from", from);
    to = add_value(block, "interior_to", to);
    IrStmt *interior = stepping_loop(counter, from, to, 1, body);
    interior->condition = ir_binary(OP_LT, ir_value(counter), ir_cast(counter->type, to));
    if (loop->directive) request_simd(interior);
    ir_add(rest, interior);
    ir_add(rest, ir_evaluate(ir_assign(ir_ref(form->counter), plus(to, -1))));
    IrExpr *starts = ir_binary(OP_EQ, ir_cast(ir_long_type(), ir_value(form->counter)), from);
    *borders = *loop;
    borders->directive = NULL;
    borders->body = ir_if(ir_binary(OP_LOGICAL_AND, starts, ir_binary(OP_LT, from, to)), rest);
    borders->body->otherwise = loop->body;
    ir_add(block, borders);
    *loop = *block;
}

// The loops that the plan adds have no analysis, and bounds that cannot change.
static bool is_splittable(const IrStmt *loop, const LoopForm *form) {
    return form->step->kind == EXPR_INT && form->step->integer == 1 &&
           !ir_stmt_has(loop, STMT_SWITCH) &&
           (!loop->loop || (loop->loop->takes_both_bounds && !loop_is_short(loop->loop)));
}

static bool visit(IrStmt *stmt, void *context) {
    Splitter *splitter = context;
    LoopForm form;
    if (stmt->kind != STMT_FOR) return follow_declaration(stmt, splitter);
    if (!loop_form(stmt, &form) || !stmt->init->vars || form.counter->type->kind != TYPE_INT)
        return true;
    if (!has_long_loop(stmt->body)) {
        if (is_splittable(stmt, &form)) split_loop(splitter, stmt, &form);
        splitter->innermost = NULL;
        return false;
    }
    if (!stmt->loop || stmt->loop->is_counted) add_counter(splitter, form.counter);
    return true;
}

void split_borders(const Site *site, IrStmt *nest) {
    if (ir_stmt_has(nest, STMT_LABEL)) return;
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    Splitter splitter = {
        .values = {.variables = variables, .signed_wraps = site->unit->semantics.wraps_signed},
        .changed = changed};
    IR_EACH(Capture, capture, site->kernel.captures)
        values_add_parameter(&splitter.values, capture->var);

    ir_walk_stmt(nest, &(IrVisitor){.expr = note_change, .context = changed});
    ir_walk_stmt(nest, &(IrVisitor){.stmt = visit, .context = &splitter});
}
