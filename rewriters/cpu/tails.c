#include "rewriters/cpu/tails.h"

#include "rewriters/cpu/nest.h"
#include "rewriters/cpu/simd.h"
#include "rewriters/loops/schedule.h"
#include "rewriters/regions/math.h"

enum { WIDEST_VECTOR = 64 };

typedef struct {
    const Site *site;

    bool stays_scalar, reads_its_output, is_contiguous, has_vector_loop;
    int64_t narrowest; // of the elements that the loop accesses
} Tails;

static bool review(IrExpr *expr, void *context) {
    Tails *tails = context;
    tails->stays_scalar |= expr->kind == EXPR_CALL && !is_vectorizable_call(expr);
    if ((expr->kind != EXPR_LOAD && expr->kind != EXPR_ASSIGN) || expr->a->kind == EXPR_VAR)
        return true;
    const Access *access = expr->a->access;
    const Buffer *buffer = access ? site_buffer(tails->site, access->root) : NULL;
    tails->reads_its_output |= !buffer || (buffer->is_read && buffer->is_written);
    if (!buffer) return true;
    tails->narrowest = MIN(tails->narrowest, access->size);
    // Scalar code would only do the overlap twice.
    if (access->is_write)
        tails->is_contiguous &= access->loop && access_distance(access, access->loop) == 1;
    return true;
}

// The loop runs twice: over whole vectors, then over the last one.
static void overlap_tail(IrStmt *loop, const LoopForm *form, int64_t lanes) {
    IrStmt *block = ir_block(), *inner = ir_stmt(STMT_FOR);
    IrVar *start = ir_local("vector_start", ir_long_type());
    IrExpr *first = ir_cast(ir_long_type(), form->first);
    IrExpr *end = add_value(block, "loop_end",
                            plus(ir_cast(ir_long_type(), form->limit), form->test == OP_LE));
    IrExpr *length = ir_binary(OP_SUB, end, first);
    IrExpr *whole = ir_binary(OP_SUB, end, ir_binary(OP_REM, length, ir_long(lanes)));
    IrExpr *stop = add_value(block, "vector_stop",
                             ir_select(ir_binary(OP_GT, length, ir_long(lanes)), whole, end));
    IrType *type = form->counter->type;
    *inner = *loop;
    inner->init = ir_declare(form->counter, ir_cast(type, ir_value(start)));
    inner->condition = ir_binary(OP_LT, ir_value(form->counter), ir_cast(type, stop));
    IrStmt *passes = ir_for(start, first, end, ir_long(1), inner);
    passes->step = ir_binary(
        OP_COMMA,
        ir_assign(ir_ref(start), ir_select(ir_binary(OP_LT, stop, end), plus(end, -lanes), end)),
        ir_assign(stop->a, end));
    ir_add(block, passes);
    *loop = *block;
}

static bool visit(IrStmt *stmt, void *context) {
    Tails *tails = context;
    LoopForm form;
    if (stmt->kind != STMT_FOR || has_long_loop(stmt->body)) return true;
    if (!loop_form(stmt, &form) || form.step->kind != EXPR_INT || form.step->integer != 1 ||
        !stmt->init->vars ||
        (stmt->loop && (!stmt->loop->takes_both_bounds || loop_is_short(stmt->loop))))
        return false;
    Tails body = {.site = tails->site, .is_contiguous = true, .narrowest = sizeof(double)};
    ir_walk_stmt(stmt->body, &(IrVisitor){.expr = review, .context = &body});
    tails->has_vector_loop |= !body.stays_scalar;
    if (!body.stays_scalar && !body.reads_its_output && !assigned_in(stmt) && body.is_contiguous)
        overlap_tail(stmt, &form, WIDEST_VECTOR / body.narrowest);
    return false;
}

bool overlap_tails(const Site *site, IrStmt *nest) {
    Tails tails = {.site = site};
    ir_walk_stmt(nest, &(IrVisitor){.stmt = visit, .context = &tails});
    return tails.has_vector_loop;
}
