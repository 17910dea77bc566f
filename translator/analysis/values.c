#include "translator/analysis/values.h"

// Substituting variables can double an expression at each step.
enum { MAX_INVARIANT_SIZE = 200 };

static const Polynomial *symbol_for(Values *values, IrExpr *invariant) {
    if (invariant->kind == EXPR_INT) return poly_constant(invariant->integer);
    IrExpr *value = ir_cast(ir_long_type(), invariant);
    IR_EACH(Symbol, symbol, values->symbols)
        if (!symbol->loop && ir_equal(symbol->value, value)) return poly_symbol(symbol);
    Symbol *symbol = IR_NEW(Symbol);
    *symbol = (Symbol){.id = (int)ir_count(values->symbols), .value = value};
    ir_append(&values->symbols, symbol);
    return poly_symbol(symbol);
}

void values_set(Values *values, const IrVar *var, Value value) {
    Value *stored = IR_NEW(Value);
    *stored = value;
    g_hash_table_insert(values->variables, (void *)var, stored);
}

void values_forget(Values *values, const IrVar *var) {
    g_hash_table_remove(values->variables, var);
}

void values_add_parameter(Values *values, IrVar *parameter) {
    Value value = {.invariant = ir_value(parameter), .size = 1};
    if (parameter->type->kind == TYPE_POINTER)
        value = (Value){.root = parameter, .polynomial = poly_constant(0)};
    else if (ir_is_integer(parameter->type))
        value.polynomial = symbol_for(values, value.invariant);
    values_set(values, parameter, value);
}

void values_add_counter(Values *values, Loop *loop) {
    loop->symbol = (Symbol){(int)ir_count(values->symbols),
                            ir_cast(ir_long_type(), ir_value(loop->form.counter)), loop};
    ir_append(&values->symbols, &loop->symbol);
    values_set(values, loop->form.counter, (Value){.polynomial = poly_symbol(&loop->symbol)});
}

static GPtrArray *both_assumptions(const Value *a, const Value *b) {
    GPtrArray *all = NULL;
    IR_EACH(Assumption, assumption, a->assumptions) ir_append(&all, assumption);
    IR_EACH(Assumption, assumption, b->assumptions) ir_append_once(&all, assumption);
    return all;
}

static Value make_exact(Values *values, Value value, const IrType *type) {
    if (!value.may_have_wrapped || !value.polynomial) return value;
    Assumption *assumption = IR_NEW(Assumption);
    *assumption = (Assumption){value.polynomial, values->loop, .is_signed = type->is_signed};
    value.assumptions = both_assumptions(&value, &(Value){0});
    ir_append(&value.assumptions, assumption);
    value.may_have_wrapped = false;
    return value;
}

Value exact_value_of(Values *values, const IrExpr *expr) {
    return make_exact(values, value_of(values, expr), expr->type);
}

static Value moved(Value pointer, Value count, int64_t size) {
    const Polynomial *offset = poly_add(pointer.polynomial, poly_scale(count.polynomial, size));
    return (Value){.root = pointer.root,
                   .polynomial = pointer.root ? offset : NULL,
                   .assumptions = both_assumptions(&pointer, &count)};
}

Value address_of(Values *values, const IrExpr *lvalue) {
    switch (lvalue->kind) {
    case EXPR_VAR: return (Value){.root = lvalue->var, .polynomial = poly_constant(0)};
    case EXPR_DEREF: return value_of(values, lvalue->a);
    case EXPR_INDEX:
        return moved(value_of(values, lvalue->a), exact_value_of(values, lvalue->b),
                     lvalue->type->size);
    case EXPR_MEMBER:
        return moved(address_of(values, lvalue->a),
                     (Value){.polynomial = poly_constant(lvalue->field->bit_offset / 8)}, 1);
    default: return (Value){0};
    }
}

// The launcher evaluates this even if the kernel would not, so it must not trap.
static IrExpr *safe_to_hoist(IrExpr *expr) {
    bool divides = expr->kind == EXPR_BINARY && (expr->op == OP_DIV || expr->op == OP_REM) &&
                   ir_is_integer(expr->type);
    if (!divides || (expr->b->kind == EXPR_INT && expr->b->integer != 0)) return expr;
    return ir_select(expr->b, expr, ir_int(expr->type, 0));
}

static void find_invariant(Value *value, const IrExpr *expr, const Value operands[3]) {
    IrExpr *copy = IR_NEW(IrExpr);
    *copy = *expr;
    IrExpr **slots[] = {&copy->a, &copy->b, &copy->c};
    int size = 1;
    for (int k = 0; k < 3 && *slots[k]; k++) {
        if (!operands[k].invariant) return;
        *slots[k] = operands[k].invariant;
        size += 2 * operands[k].size;
    }
    if (size > MAX_INVARIANT_SIZE) return;
    value->invariant = safe_to_hoist(copy);
    value->size = size;
}

// A factor such as "n + 2" stays one symbol, so that it can serve as a row length.
static const Polynomial *factor(Values *values, const Value *value, const Value *other) {
    int64_t constant;
    bool stays_whole = value->invariant && value->polynomial && value->polynomial->count > 1 &&
                       !poly_is_constant(other->polynomial, &constant);
    return stays_whole ? symbol_for(values, value->invariant) : value->polynomial;
}

static const Polynomial *arithmetic(Values *values, IrOp op, const Value *a, const Value *b) {
    int64_t bits;
    switch (op) {
    case OP_ADD: return poly_add(a->polynomial, b->polynomial);
    case OP_SUB: return poly_subtract(a->polynomial, b->polynomial);
    case OP_MUL: return poly_multiply(factor(values, a, b), factor(values, b, a));
    case OP_NEGATE: return poly_scale(a->polynomial, -1);
    case OP_SHL:
        if (!poly_is_constant(b->polynomial, &bits) || bits < 0 || bits > 31) return NULL;
        return poly_scale(a->polynomial, INT64_C(1) << bits);
    default: return NULL;
    }
}

static Value converted(Values *values, const IrType *to, const IrType *from, Value operand) {
    if (to->kind != TYPE_INT || !ir_is_integer(from)) return (Value){0};
    bool widens = to->size > from->size;
    if (to->size < 4 && !(widens && (to->is_signed || !from->is_signed))) return (Value){0};
    Value value = widens ? make_exact(values, operand, from) : operand;
    bool keeps_value = widens ? to->is_signed || !from->is_signed
                              : to->size == from->size && to->is_signed == from->is_signed;
    return (Value){.polynomial = value.polynomial,
                   .may_have_wrapped = value.may_have_wrapped || (to->size == 4 && !keeps_value),
                   .assumptions = value.assumptions};
}

static Value computed(Values *values, const IrExpr *expr) {
    Value operands[3] = {value_of(values, expr->a)};
    if (expr->b) operands[1] = value_of(values, expr->b);
    if (expr->c) operands[2] = value_of(values, expr->c);
    Value value = {0};
    if (expr->kind == EXPR_CAST) {
        value = converted(values, expr->type, expr->a->type, operands[0]);
    } else if (expr->type->kind == TYPE_INT && expr->a->type->kind == TYPE_INT) {
        bool can_wrap = !expr->type->is_signed || values->signed_wraps;
        value.polynomial = arithmetic(values, expr->op, &operands[0], &operands[1]);
        value.may_have_wrapped = operands[0].may_have_wrapped || operands[1].may_have_wrapped ||
                                 (can_wrap && expr->type->size == 4);
        value.assumptions = both_assumptions(&operands[0], &operands[1]);
    }
    find_invariant(&value, expr, operands);
    if (value.invariant && ir_is_integer(expr->type) &&
        (!value.polynomial || value.may_have_wrapped))
        return (Value){.polynomial = symbol_for(values, value.invariant),
                       .invariant = value.invariant,
                       .size = value.size};
    return value;
}

static Value pointer_value(Values *values, const IrExpr *expr) {
    if (expr->kind == EXPR_ADDRESS || expr->kind == EXPR_DECAY) return address_of(values, expr->a);
    if (expr->kind == EXPR_CAST) return value_of(values, expr->a);
    if (moves_pointer(expr)) return (Value){.root = value_of(values, expr->items->pdata[0]).root};
    if (expr->kind != EXPR_BINARY || expr->op == OP_COMMA) return (Value){0};
    int64_t size = expr->type->base->size;
    return moved(value_of(values, expr->a), exact_value_of(values, expr->b),
                 expr->op == OP_SUB ? -size : size);
}

Value value_of(Values *values, const IrExpr *expr) {
    if (ir_loaded_var(expr)) {
        const Value *known = g_hash_table_lookup(values->variables, expr->a->var);
        return known ? *known : (Value){0};
    }
    if (expr->type->kind == TYPE_POINTER) return pointer_value(values, expr);
    switch (expr->kind) {
    case EXPR_INT:
    case EXPR_FLOAT:
        return (Value){.polynomial = expr->kind == EXPR_INT ? poly_constant(expr->integer) : NULL,
                       .invariant = (IrExpr *)expr,
                       .size = 1};
    case EXPR_CAST:
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_SELECT: return computed(values, expr);
    default: return (Value){0};
    }
}
