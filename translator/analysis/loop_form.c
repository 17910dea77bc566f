#include "translator/analysis/loop_form.h"

static bool read_init(const IrStmt *init, LoopForm *form) {
    if (init && init->kind == STMT_DECLARE && ir_count(init->vars) == 1) {
        form->counter = init->vars->pdata[0];
        form->first = form->counter->init;
    } else if (init && init->kind == STMT_EXPR && init->value->kind == EXPR_ASSIGN &&
               init->value->op == OP_NONE && init->value->a->kind == EXPR_VAR) {
        form->counter = init->value->a->var;
        form->first = init->value->b;
    }
    return form->first &&
           (form->counter->type->kind == TYPE_INT || form->counter->type->kind == TYPE_POINTER);
}

static bool is_counter(const IrExpr *expr, const LoopForm *form) {
    while (expr->kind == EXPR_CAST &&
           (expr->is_implicit || expr->type->size >= expr->a->type->size))
        expr = expr->a;
    return ir_loaded_var(expr) == form->counter;
}

// Conversions to an unsigned counter's type would hide that a step is negative.
static IrExpr *signed_step(IrExpr *amount, const IrType *counter, bool subtracts) {
    while (amount->kind == EXPR_CAST && amount->is_implicit && ir_is_integer(amount->a->type))
        amount = amount->a;
    if (amount->kind == EXPR_INT && amount->type->size == counter->size)
        amount = ir_int(ir_int_type((int)counter->size, true), amount->integer);
    IrExpr *step = ir_cast(ir_long_type(), amount);
    return subtracts ? ir_binary(OP_SUB, ir_long(0), step) : step;
}

static bool read_step(const IrExpr *step, LoopForm *form) {
    if (!step || step->kind != EXPR_ASSIGN || step->a->kind != EXPR_VAR ||
        step->a->var != form->counter)
        return false;
    IrOp op = step->op;
    IrExpr *amount = step->b;
    if (op == OP_NONE) {
        const IrExpr *sum = ir_strip_casts(step->b);
        if (sum->kind != EXPR_BINARY) return false;
        op = sum->op;
        amount = is_counter(sum->a, form)                   ? sum->b
                 : op == OP_ADD && is_counter(sum->b, form) ? sum->a
                                                            : NULL;
    }
    if (!amount || (op != OP_ADD && op != OP_SUB) || !ir_is_integer(amount->type)) return false;
    form->step = signed_step(amount, form->counter->type, op == OP_SUB);
    return true;
}

static IrOp mirrored(IrOp test) {
    switch (test) {
    case OP_LT: return OP_GT;
    case OP_LE: return OP_GE;
    case OP_GT: return OP_LT;
    case OP_GE: return OP_LE;
    default: return test;
    }
}

static bool read_test(const IrExpr *test, LoopForm *form) {
    if (!test || test->kind != EXPR_BINARY || test->op < OP_NE || test->op > OP_GE) return false;
    bool counter_is_left = is_counter(test->a, form);
    if (!counter_is_left && !is_counter(test->b, form)) return false;
    form->limit = counter_is_left ? test->b : test->a;
    form->test = counter_is_left ? test->op : mirrored(test->op);
    if (form->test == OP_NE) {
        if (form->step->kind != EXPR_INT || ABS(form->step->integer) != 1) return false;
        form->test = form->step->integer > 0 ? OP_LT : OP_GT;
    }
    return form->limit->type->kind == TYPE_INT || form->limit->type->kind == TYPE_POINTER;
}

bool loop_form(const IrStmt *loop, LoopForm *form) {
    *form = (LoopForm){0};
    if (loop->kind != STMT_FOR || !read_init(loop->init, form) || !read_step(loop->step, form) ||
        !read_test(loop->condition, form))
        return false;
    if (form->step->kind == EXPR_INT &&
        (form->step->integer == 0 || (form->step->integer > 0) != loop_counts_up(form)))
        return false;
    return !ir_expr_uses(form->limit, form->counter) && !ir_expr_uses(form->step, form->counter);
}

bool loop_counts_up(const LoopForm *form) {
    return form->test == OP_LT || form->test == OP_LE;
}

static IrExpr *as_compared(const LoopForm *form, IrExpr *bound) {
    const IrType *counter = form->counter->type;
    if (counter->kind == TYPE_POINTER) return ir_cast(form->counter->type, bound);
    return ir_cast(ir_int_type(sizeof(int64_t), counter->is_signed || counter->size < 8), bound);
}

IrExpr *loop_trip_count(const LoopForm *form) {
    bool up = loop_counts_up(form), strict = form->test == OP_LT || form->test == OP_GT;
    IrExpr *first = as_compared(form, form->first), *limit = as_compared(form, form->limit);
    IrExpr *distance =
        ir_cast(ir_long_type(), ir_binary(OP_SUB, up ? limit : first, up ? first : limit));
    IrExpr *stride = up ? form->step : ir_binary(OP_SUB, ir_long(0), form->step);
    IrExpr *count;
    if (stride->kind == EXPR_INT && stride->integer == 1) {
        count = ir_binary(OP_ADD, distance, ir_long(!strict));
    } else {
        IrExpr *steps = ir_binary(OP_DIV, ir_binary(OP_SUB, distance, ir_long(strict)), stride);
        count = ir_binary(OP_ADD, steps, ir_long(1));
    }
    if (count->kind == EXPR_INT) return ir_long(MAX(count->integer, 0));
    return ir_select(ir_binary(form->test, first, limit), count, ir_long(0));
}

IrExpr *loop_counter_at(const LoopForm *form, IrExpr *index) {
    IrExpr *moved = ir_binary(OP_MUL, index, form->step);
    if (form->counter->type->kind == TYPE_POINTER) return ir_binary(OP_ADD, form->first, moved);
    return ir_cast(form->counter->type,
                   ir_binary(OP_ADD, ir_cast(ir_long_type(), form->first), moved));
}

typedef struct {
    bool counts_break, counts_continue, found;
} JumpSearch;

static bool find_jump(IrStmt *stmt, void *context) {
    JumpSearch *search = context;
    bool is_loop = stmt->kind == STMT_FOR || stmt->kind == STMT_WHILE || stmt->kind == STMT_DO;
    if (is_loop || stmt->kind == STMT_SWITCH) {
        JumpSearch inner = {.counts_continue = search->counts_continue && !is_loop};
        ir_walk_stmt(stmt->body, &(IrVisitor){.stmt = find_jump, .context = &inner});
        search->found |= inner.found;
        return false;
    }
    search->found |= stmt->kind == STMT_GOTO || stmt->kind == STMT_RETURN ||
                     stmt->kind == STMT_LABEL ||
                     (stmt->kind == STMT_BREAK && search->counts_break) ||
                     (stmt->kind == STMT_CONTINUE && search->counts_continue);
    return !search->found;
}

bool loop_body_jumps(const IrStmt *body, bool by_continue) {
    JumpSearch search = {.counts_break = true, .counts_continue = by_continue};
    ir_walk_stmt(body, &(IrVisitor){.stmt = find_jump, .context = &search});
    return search.found;
}

int64_t collapse_count(const IrDirective *directive) {
    const IrClause *collapse = ir_clause(directive, "collapse");
    const IrExpr *depth = collapse ? ir_strip_casts(collapse->value) : NULL;
    return depth && depth->kind == EXPR_INT ? depth->integer : 1;
}

IrStmt *sole_statement(const IrStmt *stmt) {
    while (stmt && stmt->kind == STMT_BLOCK && ir_count(stmt->items) == 1)
        stmt = stmt->items->pdata[0];
    return (IrStmt *)stmt;
}
