// Checks types, and flattens arrays of variable length.
#include "rewriters/regions/lowering.h"

static bool is_unsized_array(const IrType *type) {
    return type->kind == TYPE_ARRAY && type->size < 0;
}

static IrType *fixed_part(IrType *type) {
    while (is_unsized_array(type)) type = type->base;
    return type;
}

static bool is_supported(const IrType *type) {
    switch (type->kind) {
    case TYPE_INT: return type->size <= (int64_t)sizeof(int64_t);
    case TYPE_FLOAT: return type->size == sizeof(float) || type->size == sizeof(double);
    case TYPE_POINTER:
    case TYPE_ARRAY: return is_supported(type->base);
    case TYPE_RECORD: return type->size != 0; // C++ gives an empty struct a size
    default: return type->kind == TYPE_VOID || type->kind == TYPE_BOOL;
    }
}

IrType *lower_type(Lowering *lowering, IrType *type, const IrSpan *place) {
    if (!is_supported(type)) {
        site_refuse(lowering->site, place, "type", "devices have no type '%s'", type->spelling);
        return ir_long_type();
    }
    if (type->kind != TYPE_POINTER) return type;
    IrType *base = fixed_part(type->base);
    return ir_pointer_type(base->kind == TYPE_POINTER ? ir_long_type() : base);
}

static IrExpr *length_of(Lowering *lowering, const IrType *array) {
    if (array->length >= 0) return ir_long(array->length);
    IrExpr *length = g_hash_table_lookup(lowering->lengths, array->extent);
    if (!length && array->extent) length = capture_length(lowering, array->extent);
    if (length) return ir_copy_expr(length, NULL);
    // What is left is a cast, which evaluates its lengths on the spot, or a typedef that did not.
    const IrSpan *code =
        lowering->caller ? &lowering->function->body->span : &lowering->site->stmt->span;
    if (array->extent && array->extent->span.first > code->first &&
        !ir_expr_has(array->extent, EXPR_ASSIGN) && !ir_expr_has(array->extent, EXPR_CALL))
        return ir_cast(ir_long_type(), lower_expr(lowering, array->extent));
    site_refuse(lowering->site, NULL, "array-length", "the length of '%s' is not known here",
                array->spelling);
    return refused_expr();
}

IrExpr *part_count(Lowering *lowering, const IrType *type) {
    if (!is_unsized_array(type)) return ir_long(1);
    return ir_binary(OP_MUL, length_of(lowering, type), part_count(lowering, type->base));
}

IrExpr *size_in_bytes(Lowering *lowering, IrType *type) {
    return ir_binary(OP_MUL, part_count(lowering, type), ir_long(fixed_part(type)->size));
}

void declare_lengths(Lowering *lowering, const IrType *type, IrStmt *block) {
    for (; type; type = type->base) {
        const IrExpr *extent = type->extent;
        if (!extent || g_hash_table_contains(lowering->lengths, extent) ||
            (!lowering->caller && extent->span.first < lowering->site->stmt->span.first))
            continue;
        IrExpr *length = ir_cast(ir_long_type(), lower_expr(lowering, extent));
        if (length->kind != EXPR_INT) {
            IrVar *var = ir_local("length", ir_long_type());
            ir_add(block, ir_declare(var, length));
            length = ir_value(var);
        }
        g_hash_table_insert(lowering->lengths, (void *)extent, length);
    }
}

IrVar *lower_variable(Lowering *lowering, const IrVar *var) {
    IrSpan place = {.location = var->location};
    IrType *type = lower_type(lowering, var->type, &place);
    if (is_unsized_array(type)) {
        IrExpr *count = part_count(lowering, type);
        type = ir_array_type(fixed_part(type), count->kind == EXPR_INT ? count->integer : 1);
        if (count->kind != EXPR_INT) {
            type->size = type->length = -1;
            type->extent = count;
        }
    }
    if (ir_element_type(type)->kind == TYPE_POINTER && type->kind == TYPE_ARRAY)
        site_refuse(lowering->site, &place, "pointer-in-data", "'%s' is an array of pointers",
                    var->name);
    IrVar *copy = ir_local(var->name, type);
    copy->location = var->location;
    return copy;
}

IrExpr *array_at(IrExpr *pointer, IrType *array) {
    IrExpr *whole = ir_expr(EXPR_CAST, ir_pointer_type(array), pointer, NULL);
    whole->is_implicit = true;
    return ir_deref(whole);
}

IrExpr *array_start(IrExpr *array) {
    if (array->kind == EXPR_DEREF && array->a->kind == EXPR_CAST && array->a->is_implicit &&
        (array->type->size < 0 || array->a->a->type->base == array->type->base))
        return array->a->a;
    return ir_load(array);
}
