#include "translator/analysis/effects_formula.h"

#include "translator/ir/build.h"

enum { MAX_NODES = 40, MAX_REACH = 6 };

static const Formula *keep(Formula formula) {
    formula.nodes = 1 + (formula.a ? formula.a->nodes : 0) + (formula.b ? formula.b->nodes : 0);
    if (formula.nodes > MAX_NODES) return NULL;
    Formula *copy = IR_NEW(Formula);
    *copy = formula;
    return copy;
}

const Formula *formula_constant(int64_t value) {
    return keep((Formula){.kind = FORMULA_CONSTANT, .constant = value});
}

const Formula *formula_fresh(void) {
    static const Formula fresh = {.kind = FORMULA_FRESH, .nodes = 1};
    return &fresh;
}

const Formula *formula_operation(IrOp op, const Formula *a, const Formula *b) {
    return formula_make((Formula){.kind = FORMULA_OPERATION, .op = op, .a = a, .b = b});
}

const Formula *formula_shift(const Formula *pointer, const Formula *bytes) {
    return formula_make((Formula){.kind = FORMULA_SHIFT, .a = pointer, .b = bytes});
}

const Formula *formula_both(const Formula *a, const Formula *b) {
    if (!a || !b) return a ? a : b;
    if (a->kind == FORMULA_CONSTANT) return a->constant ? b : a;
    if (b->kind == FORMULA_CONSTANT) return b->constant ? a : b;
    const Formula *both = keep((Formula){.kind = FORMULA_BOTH, .a = a, .b = b});
    return both ? both : a;
}

const Formula *formula_not(const Formula *condition) {
    if (condition && (condition->op == OP_EQ || condition->op == OP_NE))
        return formula_operation(condition->op == OP_EQ ? OP_NE : OP_EQ, condition->a,
                                 condition->b);
    return formula_operation(OP_EQ, condition, formula_constant(0));
}

// An integer as a symbolic part, which is NULL in a constant, plus a number.
typedef struct {
    const Formula *symbol;
    uint64_t number;
} Sum;

static Sum split(const Formula *formula) {
    if (formula->kind == FORMULA_CONSTANT) return (Sum){NULL, (uint64_t)formula->constant};
    if (formula->op == OP_ADD && formula->b->kind == FORMULA_CONSTANT)
        return (Sum){formula->a, (uint64_t)formula->b->constant};
    return (Sum){formula, 0};
}

static const Formula *unfolded(IrOp op, const Formula *a, const Formula *b) {
    return a && b ? keep((Formula){.kind = FORMULA_OPERATION, .op = op, .a = a, .b = b}) : NULL;
}

static const Formula *plus_number(const Formula *symbol, uint64_t number) {
    return number ? unfolded(OP_ADD, symbol, formula_constant((int64_t)number)) : symbol;
}

static const Formula *add(const Formula *a, const Formula *b) {
    Sum x = split(a), y = split(b);
    uint64_t number = x.number + y.number;
    if (x.symbol && y.symbol) return plus_number(unfolded(OP_ADD, x.symbol, y.symbol), number);
    if (x.symbol || y.symbol) return plus_number(x.symbol ? x.symbol : y.symbol, number);
    return formula_constant((int64_t)number);
}

static const Formula *scale(const Formula *formula, uint64_t factor) {
    Sum sum = split(formula);
    if (!sum.symbol || !factor) return formula_constant((int64_t)(sum.number * factor));
    const Formula *symbol = sum.symbol;
    uint64_t number = sum.number * factor;
    if (symbol->op == OP_MUL && symbol->b->kind == FORMULA_CONSTANT) {
        factor *= (uint64_t)symbol->b->constant;
        symbol = symbol->a;
    }
    if (factor != 1) symbol = unfolded(OP_MUL, symbol, formula_constant((int64_t)factor));
    return plus_number(symbol, number);
}

static const Formula *make_operation(Formula formula) {
    const Formula *a = formula.a, *b = formula.b;
    int64_t difference;
    if (formula.op == OP_ADD) return add(a, b);
    if (formula.op == OP_SUB && formula_difference(a, b, &difference))
        return formula_constant(difference);
    if ((formula.op == OP_EQ || formula.op == OP_NE) && formula_difference(a, b, &difference))
        return formula_constant((difference == 0) == (formula.op == OP_EQ));
    if (formula.op == OP_SUB) return formula_operation(OP_ADD, a, scale(b, UINT64_MAX));
    if (formula.op == OP_MUL && b->kind == FORMULA_CONSTANT) return scale(a, (uint64_t)b->constant);
    if (formula.op == OP_MUL && a->kind == FORMULA_CONSTANT) return scale(b, (uint64_t)a->constant);
    if (formula_is_division(&formula) && b->kind == FORMULA_CONSTANT && b->constant == 0) return b;
    if ((formula.op == OP_LOGICAL_AND || formula.op == OP_LOGICAL_OR) &&
        a->kind == FORMULA_CONSTANT) {
        bool is_decided = (a->constant != 0) == (formula.op == OP_LOGICAL_OR);
        return formula_not(formula_not(is_decided ? a : b));
    }
    return keep(formula);
}

static const Formula *make_shift(const Formula *pointer, const Formula *bytes) {
    if (pointer->kind == FORMULA_FRESH ||
        (bytes && bytes->kind == FORMULA_CONSTANT && !bytes->constant))
        return pointer;
    if (pointer->kind == FORMULA_SHIFT)
        return make_shift(pointer->a, formula_operation(OP_ADD, pointer->b, bytes));
    const Formula *shifted = keep((Formula){.kind = FORMULA_SHIFT, .a = pointer, .b = bytes});
    return shifted || !bytes ? shifted : make_shift(pointer, NULL);
}

static bool is_one_place(const Formula *pointer) {
    FormulaKind kind = formula_base(pointer)->kind;
    return formula_offset(pointer) && kind != FORMULA_EITHER && kind != FORMULA_REACHED &&
           kind != FORMULA_FRESH;
}

const Formula *formula_root(const Formula *pointer, int *depth) {
    for (*depth = 0; pointer->kind == FORMULA_REACHED; ++*depth) pointer = pointer->a;
    return pointer;
}

static const Formula *make_reached(const Formula *table, const IrType *type) {
    int depth;
    FormulaKind kind = formula_root(table, &depth)->kind;
    if (type->kind != TYPE_POINTER || kind == FORMULA_EITHER || kind == FORMULA_FRESH ||
        depth == MAX_REACH)
        return NULL;
    return keep((Formula){.kind = FORMULA_REACHED, .type = type, .a = table});
}

static bool is_sure(const Formula *node, const void *unused) {
    (void)unused;
    return !node->is_doubtful;
}

static const Formula *make_load(Formula load) {
    if (!is_one_place(load.a)) return make_reached(formula_base(load.a), load.type);
    load.is_doubtful |= !formula_all(load.a, is_sure, NULL);
    return keep(load);
}

const Formula *formula_make(Formula formula) {
    switch (formula.kind) {
    case FORMULA_LOAD: return formula.a ? make_load(formula) : NULL;
    case FORMULA_REACHED:
        return formula.a ? make_reached(formula_base(formula.a), formula.type) : NULL;
    case FORMULA_OPERATION: return formula.a && formula.b ? make_operation(formula) : NULL;
    case FORMULA_SHIFT: return formula.a ? make_shift(formula.a, formula.b) : NULL;
    case FORMULA_EITHER: return formula.a && formula.b ? keep(formula) : NULL;
    case FORMULA_BOTH: return formula_both(formula.a, formula.b);
    case FORMULA_CONVERT:
        if (formula.a && formula.a->kind == FORMULA_CONSTANT)
            return formula_constant(ir_int((IrType *)formula.type, formula.a->constant)->integer);
        return formula.a ? keep(formula) : NULL;
    default: return keep(formula);
    }
}

const Formula *formula_convert(const Formula *formula, const IrType *from, const IrType *to) {
    if (to->kind == TYPE_POINTER) return from->kind == TYPE_POINTER ? formula : NULL;
    if (to->kind == TYPE_BOOL && ir_is_integer(from))
        return from->kind == TYPE_BOOL ? formula
                                       : formula_operation(OP_NE, formula, formula_constant(0));
    if (to->kind != TYPE_INT || !ir_is_integer(from) || to->size > (int64_t)sizeof(int64_t))
        return NULL;
    bool widens = to->size > from->size && (to->is_signed || !from->is_signed);
    if (widens || to->size == sizeof(int64_t) || ir_same_arithmetic(from, to)) return formula;
    return formula_make((Formula){.kind = FORMULA_CONVERT, .type = to, .a = formula});
}

const Formula *formula_base(const Formula *pointer) {
    return pointer && pointer->kind == FORMULA_SHIFT ? pointer->a : pointer;
}

const Formula *formula_offset(const Formula *pointer) {
    static const Formula zero = {.kind = FORMULA_CONSTANT, .nodes = 1};
    if (!pointer) return NULL;
    return pointer->kind == FORMULA_SHIFT ? pointer->b : &zero;
}

static bool same_type(const IrType *a, const IrType *b) {
    if (!a || !b) return a == b;
    return a->kind == b->kind && a->size == b->size && a->is_signed == b->is_signed;
}

bool formula_equal(const Formula *a, const Formula *b) {
    if (a == b || !a || !b) return a == b;
    return a->kind == b->kind && a->op == b->op && a->constant == b->constant &&
           (!a->var || a->var->canonical == b->var->canonical) && a->is_remote == b->is_remote &&
           a->is_reassigned == b->is_reassigned && same_type(a->type, b->type) &&
           formula_equal(a->a, b->a) && formula_equal(a->b, b->b);
}

bool formula_difference(const Formula *a, const Formula *b, int64_t *difference) {
    if (!a || !b) return false;
    Sum x = split(a), y = split(b);
    *difference = (int64_t)(x.number - y.number);
    return formula_equal(x.symbol, y.symbol);
}

bool formula_is_division(const Formula *formula) {
    return formula->op == OP_DIV || formula->op == OP_REM;
}

bool formula_all(const Formula *formula, bool (*test)(const Formula *node, const void *context),
                 const void *context) {
    return !formula || (test(formula, context) && formula_all(formula->a, test, context) &&
                        formula_all(formula->b, test, context));
}

const Formula *formula_map(const Formula *formula,
                           const Formula *(*change)(Formula node, void *context), void *context) {
    if (!formula) return NULL;
    Formula node = *formula;
    node.a = formula_map(formula->a, change, context);
    node.b = formula_map(formula->b, change, context);
    return change(node, context);
}

static bool is_not_counter(const Formula *node, const void *counter) {
    return node->kind != FORMULA_VALUE || node->var != counter || node->is_remote;
}

const Formula *formula_bound(const Formula *formula, const CounterRange *range, bool is_upper) {
    if (formula_all(formula, is_not_counter, range->counter)) return formula;
    if (formula->kind == FORMULA_VALUE) return is_upper ? range->high : range->low;
    if (formula->op == OP_ADD)
        return formula_operation(OP_ADD, formula_bound(formula->a, range, is_upper),
                                 formula_bound(formula->b, range, is_upper));
    if (formula->op != OP_MUL || formula->b->kind != FORMULA_CONSTANT) return NULL;
    bool grows = formula->b->constant > 0;
    return formula_operation(OP_MUL, formula_bound(formula->a, range, is_upper == grows),
                             formula->b);
}
