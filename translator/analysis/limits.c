#include "translator/analysis/limits.h"

static IrOp negated(IrOp test) {
    static const IrOp opposites[] = {[OP_EQ] = OP_NE, [OP_NE] = OP_EQ, [OP_LT] = OP_GE,
                                     [OP_LE] = OP_GT, [OP_GT] = OP_LE, [OP_GE] = OP_LT};
    return opposites[test];
}

// An unsigned difference may have wrapped, and then compares the other way.
static const Polynomial *operand(Values *values, const IrExpr *expr) {
    Value value = value_of(values, expr);
    if (expr->type->kind != TYPE_INT || value.may_have_wrapped || value.assumptions) return NULL;
    for (int k = 0; value.polynomial && k < value.polynomial->count; k++)
        if (!expr->type->is_signed && value.polynomial->terms[k].coefficient < 0) return NULL;
    return value.polynomial;
}

static const Limit *with_limit(const Limit *limits, const Loop *loop, IrOp test,
                               const Polynomial *bound) {
    if (!bound) return limits;
    Limit *limit = IR_NEW(Limit);
    *limit = (Limit){limits, loop, test, bound};
    return limit;
}

static const Limit *add_comparison(const Limit *limits, Values *values, const IrExpr *comparison,
                                   IrOp test) {
    const Polynomial *difference =
        poly_subtract(operand(values, comparison->a), operand(values, comparison->b));
    for (const Loop *loop = values->loop; difference && loop; loop = loop->parent) {
        int64_t sign;
        if (!poly_is_constant(poly_stride(difference, loop), &sign) || ABS(sign) != 1) continue;
        const Polynomial *bound =
            poly_subtract(poly_symbol(&loop->symbol), poly_scale(difference, sign));
        if (!poly_is_invariant(bound)) break;
        if (test == OP_NE) return with_limit(limits, loop, OP_NE, bound);
        if (test == OP_EQ)
            return with_limit(with_limit(limits, loop, OP_GE, bound), loop, OP_LE, bound);
        bool is_upper = (test == OP_LT || test == OP_LE) == (sign > 0);
        int64_t strictness = test == OP_LT || test == OP_GT;
        return with_limit(limits, loop, is_upper ? OP_LE : OP_GE,
                          poly_add(bound, poly_constant(is_upper ? -strictness : strictness)));
    }
    return limits;
}

const Limit *add_limits(const Limit *limits, Values *values, const IrExpr *condition, bool holds) {
    if (ir_expr_has(condition, EXPR_ASSIGN)) return limits;
    if (condition->op == OP_NOT) return add_limits(limits, values, condition->a, !holds);
    if (condition->op == (holds ? OP_LOGICAL_AND : OP_LOGICAL_OR))
        return add_limits(add_limits(limits, values, condition->a, holds), values, condition->b,
                          holds);
    if (condition->kind != EXPR_BINARY || condition->op < OP_EQ || condition->op > OP_GE)
        return limits;
    return add_comparison(limits, values, condition,
                          holds ? condition->op : negated(condition->op));
}
