#include "rewriters/cpu/nest.h"

IrExpr *plus(IrExpr *value, int64_t more) {
    return ir_binary(more < 0 ? OP_SUB : OP_ADD, value, ir_long(ABS(more)));
}

IrExpr *smaller(IrExpr *a, IrExpr *b) {
    if (a->kind == EXPR_INT && b->kind == EXPR_INT) return a->integer < b->integer ? a : b;
    return ir_equal(a, b) ? a : ir_intrinsic("omp2cuda_min", ir_long_type(), a, b, NULL);
}

IrExpr *larger(IrExpr *a, IrExpr *b) {
    if (a->kind == EXPR_INT && b->kind == EXPR_INT) return a->integer > b->integer ? a : b;
    return ir_equal(a, b) ? a : ir_intrinsic("omp2cuda_max", ir_long_type(), a, b, NULL);
}

IrExpr *add_value(IrStmt *block, const char *name, IrExpr *value) {
    IrVar *var = ir_local(name, value->type);
    ir_add(block, ir_declare(var, value));
    return ir_value(var);
}

IrVar *own_counter(const IrVar *counter, GHashTable *copies) {
    IrVar *own = ir_local(counter->name, counter->type);
    g_hash_table_insert(copies, (void *)counter, ir_ref(own));
    return own;
}

// Past a longer step, or an empty range, the stop may not fit the counter's type.
IrStmt *stepping_loop(IrVar *counter, IrExpr *first, IrExpr *stop, int64_t step, IrStmt *body) {
    IrType *type = counter->type,
           *compared = type->is_signed && ABS(step) == 1 ? type : ir_long_type();
    IrStmt *loop = ir_for(counter, ir_cast(type, first), stop, ir_int(type, ABS(step)), body);
    loop->condition = ir_binary(step > 0 ? OP_LT : OP_GT, ir_cast(compared, ir_value(counter)),
                                ir_cast(compared, stop));
    if (step < 0) loop->step->op = OP_SUB;
    return loop;
}

static IrExpr *value_at(const Dimension *dimension, IrExpr *index, GHashTable *copies) {
    return ir_binary(OP_ADD, ir_copy_expr(dimension->first, copies),
                     ir_binary(OP_MUL, index, ir_long(dimension->step)));
}

IrStmt *dimension_loop(const Dimension *dimension, IrExpr *begin, IrExpr *end, GHashTable *copies) {
    IrExpr *first = value_at(dimension, begin ? begin : ir_long(0), copies);
    IrExpr *stop = value_at(dimension, end ? end : dimension->count, copies);
    if (dimension->is_triangular) {
        first = ir_copy_expr(poly_expr(dimension->loop->low), copies);
        stop =
            ir_binary(OP_ADD, ir_copy_expr(poly_expr(dimension->loop->high), copies), ir_long(1));
    }
    IrVar *counter = own_counter(dimension->counter, copies);
    IrStmt *loop = stepping_loop(counter, first, stop, dimension->step, ir_block());
    // The pragma's loops are never empty, so an unsigned counter that counts up holds its stop.
    if (begin && !counter->type->is_signed)
        loop->condition = ir_binary(OP_LT, ir_value(counter), ir_cast(counter->type, stop));
    return loop;
}

// Collapsed loops run as whole or partial rows of the innermost one.
IrStmt *range_nest(const Stage *stage, IrExpr *begin, IrExpr *end, IrStmt **innermost) {
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    guint count = stage->dimensions->len;
    const Dimension *last = stage->dimensions->pdata[count - 1];
    IrStmt *rows = NULL;
    if (count > 1) {
        IrVar *row = ir_local("row", ir_long_type());
        IrExpr *row_end =
            ir_binary(OP_DIV, ir_binary(OP_ADD, end, ir_binary(OP_SUB, last->count, ir_long(1))),
                      last->count);
        rows = ir_for(row, ir_binary(OP_DIV, begin, last->count), row_end, ir_long(1), ir_block());
        IrExpr *rest = ir_value(row), *start = ir_binary(OP_MUL, rest, last->count);
        for (guint k = count - 1; k-- > 0;) {
            const Dimension *outer = stage->dimensions->pdata[k];
            IrExpr *value =
                value_at(outer, k ? ir_binary(OP_REM, rest, outer->count) : rest, copies);
            ir_add(rows->body, ir_declare(own_counter(outer->counter, copies),
                                          ir_cast(outer->counter->type, value)));
            rest = ir_binary(OP_DIV, rest, outer->count);
        }
        begin = add_value(rows->body, "from", larger(ir_binary(OP_SUB, begin, start), ir_long(0)));
        end = add_value(rows->body, "to", smaller(ir_binary(OP_SUB, end, start), last->count));
    }
    *innermost = dimension_loop(last, begin, end, copies);
    (*innermost)->body = ir_copy_stmt(stage->work, copies);
    if (rows) ir_add(rows->body, *innermost);
    return rows ? rows : *innermost;
}
