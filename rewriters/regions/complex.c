// Complex arithmetic, as work on the parts of a record or as calls to the complex prelude.
#include <string.h>

#include "rewriters/regions/lowering.h"
#include "rewriters/regions/math.h"

static IrType *part_type(const IrType *complex) {
    return ((IrField *)complex->record->fields->pdata[0])->type;
}

static const char *helper_name(const char *job, const IrType *complex) {
    return ir_format("omp2cuda_%s_c%s", job,
                     part_type(complex)->size == sizeof(float) ? "float" : "double");
}

IrExpr *make_complex(IrType *type, IrExpr *real, IrExpr *imaginary) {
    IrType *part = part_type(type);
    return ir_intrinsic(helper_name("make", type), type, ir_cast(part, real ? real : ir_long(0)),
                        ir_cast(part, imaginary ? imaginary : ir_long(0)), NULL);
}

// An operand that has been evaluated once. A real one has no imaginary part.
typedef struct {
    IrExpr *real, *imaginary;
} Parts;

static Parts split(Lowering *lowering, IrExpr *value, IrExpr **setup) {
    IrVar *var = ir_loaded_var(value);
    if (!var) {
        var = new_temporary(lowering, "operand", value->type)->var;
        *setup = after(*setup, ir_assign(ir_ref(var), value));
    }
    if (!ir_is_complex(value->type)) return (Parts){.real = ir_value(var)};
    return (Parts){ir_load(ir_complex_part(ir_ref(var), false)),
                   ir_load(ir_complex_part(ir_ref(var), true))};
}

static IrExpr *negated(IrExpr *value) {
    g_assert(value);
    IrExpr *result = ir_expr(EXPR_UNARY, value->type, value, NULL);
    result->op = OP_NEGATE;
    return result;
}

static IrExpr *differs(IrExpr *a, IrExpr *b) {
    g_assert(a);
    return ir_binary(OP_NE, a, b ? b : ir_expr(EXPR_FLOAT, a->type, NULL, NULL));
}

static IrExpr *parts_differ(Parts complex, Parts other) {
    return ir_binary(OP_LOGICAL_OR, differs(complex.real, other.real),
                     differs(complex.imaginary, other.imaginary));
}

IrExpr *as_test(Lowering *lowering, IrExpr *value) {
    if (!value || !ir_is_complex(value->type)) return value;
    IrExpr *setup = NULL;
    Parts parts = split(lowering, value, &setup);
    return after(setup, parts_differ(parts, (Parts){0}));
}

IrExpr *convert(Lowering *lowering, IrType *type, IrExpr *value) {
    if (!ir_is_complex(value->type))
        return ir_is_complex(type) ? make_complex(type, value, NULL) : ir_cast(type, value);
    if (type->kind == TYPE_VOID) return ir_cast(type, value);
    if (type->kind == TYPE_BOOL) return ir_cast(type, as_test(lowering, value));
    if (!ir_is_complex(type)) {
        IrExpr *setup = NULL;
        Parts parts = split(lowering, value, &setup);
        return after(setup, ir_cast(type, parts.real));
    }
    if (type->size == value->type->size) return value;
    return ir_intrinsic(type->size > value->type->size ? "omp2cuda_widen" : "omp2cuda_narrow", type,
                        value, NULL);
}

// A real operand stays real, which matters for infinities and the sign of zero.
IrExpr *lower_complex_operand(Lowering *lowering, const IrExpr *operand) {
    bool is_real = operand->kind == EXPR_CAST && operand->is_implicit &&
                   ir_is_complex(operand->type) && ir_is_arithmetic(operand->a->type);
    return lower_expr(lowering, is_real ? operand->a : operand);
}

static IrExpr *imaginary_result(IrOp op, Parts a, Parts b) {
    if (op == OP_MUL || op == OP_DIV)
        return ir_binary(op, a.imaginary ? a.imaginary : ir_copy_expr(a.real, NULL),
                         b.imaginary ? b.imaginary : ir_copy_expr(b.real, NULL));
    if (a.imaginary && b.imaginary) return ir_binary(op, a.imaginary, b.imaginary);
    return a.imaginary ? a.imaginary : op == OP_SUB ? negated(b.imaginary) : b.imaginary;
}

IrExpr *complex_binary(Lowering *lowering, IrOp op, IrType *type, IrExpr *a, IrExpr *b) {
    if (lowering->site->refusal) return refused_expr();
    bool is_full = ir_is_complex(b->type) && (op == OP_DIV || ir_is_complex(a->type));
    a = convert(lowering, is_full || ir_is_complex(a->type) ? type : part_type(type), a);
    b = convert(lowering, ir_is_complex(b->type) ? type : part_type(type), b);
    if (is_full && (op == OP_MUL || op == OP_DIV))
        return ir_intrinsic(helper_name(op == OP_MUL ? "multiply" : "divide", type), type, a, b,
                            NULL);
    IrExpr *setup = NULL;
    Parts left = split(lowering, a, &setup), right = split(lowering, b, &setup);
    if (op == OP_EQ || op == OP_NE) {
        IrExpr *test = left.imaginary ? parts_differ(left, right) : parts_differ(right, left);
        return after(setup, op == OP_NE ? test : ir_binary(OP_EQ, test, ir_int(test->type, 0)));
    }
    return after(setup, make_complex(type, ir_binary(op, left.real, right.real),
                                     imaginary_result(op, left, right)));
}

IrExpr *complex_unary(Lowering *lowering, IrOp op, IrExpr *value) {
    IrExpr *setup = NULL;
    Parts parts = split(lowering, value, &setup);
    return after(setup,
                 make_complex(value->type, op == OP_NEGATE ? negated(parts.real) : parts.real,
                              negated(parts.imaginary)));
}

static IrExpr *real_function(Lowering *lowering, const char *name, IrExpr *value) {
    IrExpr *setup = NULL;
    Parts parts = split(lowering, value, &setup);
    IrType *type = parts.real->type;
    const char *suffix = type->size == sizeof(float) ? "f" : "";
    IrExpr *result = !strcmp(name, "creal") ? parts.real : parts.imaginary;
    if (!strcmp(name, "cabs"))
        result = ir_intrinsic(ir_format("hypot%s", suffix), type, parts.real, result, NULL);
    if (!strcmp(name, "carg"))
        result = ir_intrinsic(ir_format("atan2%s", suffix), type, result, parts.real, NULL);
    return after(setup, result);
}

// The prelude has each function in double precision only.
IrExpr *lower_complex_call(Lowering *lowering, const IrExpr *call, const char *name) {
    IrType *wide = ir_complex_type(sizeof(double));
    IrExpr *result = ir_intrinsic(ir_format("omp2cuda_%s", name), wide, NULL), *value = NULL;
    bool matches = ir_count(call->items) == (!strcmp(name, "cpow") ? 2U : 1U);
    IR_EACH(IrExpr, argument, call->items) {
        matches &= ir_is_complex(argument->type);
        value = lower_expr(lowering, argument);
        ir_append(&result->items, convert(lowering, wide, value));
    }
    if (!matches)
        site_refuse(lowering->site, &call->span, "call-mismatch",
                    "it calls '%s', with the wrong arguments", call->function->name);
    if (!value || lowering->site->refusal) return refused_expr();
    if (!strcmp(name, "conj")) return complex_unary(lowering, OP_COMPLEMENT, value);
    return ir_is_complex(call->type) ? convert(lowering, call->type, result)
                                     : real_function(lowering, name, value);
}
