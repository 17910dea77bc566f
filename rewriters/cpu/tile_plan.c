// Decides whether a stage gains from a tile, and of what shape.
#include "rewriters/cpu/tile.h"
#include "rewriters/loops/schedule.h"
#include "rewriters/regions/math.h"

enum {
    ACCUMULATOR_ROWS = 6, // with the widths of omp2cuda_tile_bytes, three quarters of the registers
    SCALAR_CHAINS = 8,    // enough to hide the latency of an addition
    MIN_TRIPS = 4,
    MAX_PANEL_BYTES = 64 << 20,
};

static bool is_tileable(const Dimension *dimension) {
    const Loop *loop = dimension->loop;
    return loop->low && dimension->step == 1 &&
           (dimension->is_triangular || loop_is_rectangular(loop));
}

static bool moves_with(const Loop *loop, const Dimension *dimension) {
    return dimension &&
           (poly_uses(loop->low, dimension->loop) || poly_uses(loop->high, dimension->loop));
}

typedef struct {
    Tile *tile;
    int accumulators;
    bool is_unsuitable, vectorizes, carries_float;
} Review;

static bool check_operation(IrExpr *expr, void *context) {
    Review *review = context;
    if (expr->kind == EXPR_CALL && !is_vectorizable_call(expr)) review->is_unsuitable = true;
    if ((expr->op == OP_DIV || expr->op == OP_REM) && ir_is_integer(expr->type) &&
        expr->b->kind != EXPR_INT)
        review->vectorizes = false;
    if (expr->kind == EXPR_ASSIGN && ir_is_arithmetic(expr->type)) {
        review->tile->element_bytes = MAX(review->tile->element_bytes, expr->type->size);
        review->carries_float |= expr->type->kind == TYPE_FLOAT;
    }
    return true;
}

// A branch that skips much work would have to do it all in vector code.
static bool check_statement(IrStmt *stmt, void *context) {
    const IrStmt *choice = stmt->kind == STMT_IF ? sole_statement(stmt->body) : NULL;
    ((Review *)context)->is_unsuitable |=
        (stmt->loop && !loop_is_short(stmt->loop)) || stmt->kind == STMT_SWITCH ||
        (choice && (stmt->otherwise || choice->kind != STMT_EXPR ||
                    choice->value->kind != EXPR_ASSIGN || choice->value->op != OP_NONE));
    return true;
}

static void review_statement(Review *review, IrStmt *stmt, bool is_repeated) {
    Tile *tile = review->tile;
    const Loop *loop = stmt->loop;
    if (stmt->kind == STMT_BLOCK) {
        IR_EACH(IrStmt, item, stmt->items) review_statement(review, item, is_repeated);
    } else if (loop && poly_add(poly_subtract(loop->high, loop->low), poly_constant(1)) &&
               !loop_is_short(loop) && stmt->init->vars &&
               (loop->takes_both_bounds || loop->form.limit->type->is_signed) &&
               !loop_body_jumps(stmt->body, true) && !moves_with(loop, tile->rows) &&
               !moves_with(loop, tile->lanes)) {
        ir_append(&tile->loops, loop);
        review->accumulators = MAX(review->accumulators, (int)ir_count(assigned_in(stmt)));
        review_statement(review, stmt->body, true);
    } else if (is_repeated) {
        ir_walk_stmt(stmt, &(IrVisitor){check_statement, check_operation, review});
    }
    IR_EACH(IrVar, var, stmt->vars) review->is_unsuitable |= !ir_is_scalar(var->type);
}

const Loop *repeating_loop(const Tile *tile, const Access *access) {
    const Loop *loop = access->loop;
    if (tile->lanes && loop == tile->lanes->loop) loop = loop->parent;
    if (!access->is_certain || !access->offset || !ir_is_arithmetic(access->place->type) ||
        !ir_contains(tile->loops, loop))
        return NULL;
    IR_EACH(Loop, around, tile->loops)
        if (loop_encloses(around, loop) && !loop_is_rectangular(around)) return NULL;
    return loop;
}

static bool can_pack(const Site *site, const Tile *tile, const Access *access) {
    const Loop *loop = repeating_loop(tile, access);
    if (!loop || !tile->rows || site_buffer(site, access->root)->is_written ||
        poly_uses(access->offset, tile->rows->loop))
        return false;
    IR_EACH(Loop, other, tile->loops)
        if (poly_uses(access->offset, other) != (other == loop)) return false;
    return true;
}

// Sorts the accesses in the sequential loops by how they move with the lanes.
static void review_accesses(const Site *site, Review *review) {
    Tile *tile = review->tile;
    GPtrArray *written = NULL;
    IR_EACH(Access, access, site->kernel.accesses->accesses) {
        if (!stage_has_access(tile->stage, access, false)) continue;
        if (!access->is_shared) review->is_unsuitable = true;
        if (!access->is_shared || !stage_has_access(tile->stage, access, true)) continue;
        if (access->is_write) ir_append_once(&written, access->root);
        if (!access->offset) review->is_unsuitable = true;
        if (!tile->lanes) continue;
        int distance = access_distance(access, tile->lanes->loop);
        if (distance > 0 && can_pack(site, tile, access)) {
            ir_append(&tile->packed, access);
            tile->element_bytes = MAX(tile->element_bytes, access->size);
            continue;
        }
        bool is_accumulator = site_buffer(site, access->root)->is_written;
        IR_EACH(Loop, loop, tile->loops) is_accumulator &= !poly_uses(access->offset, loop);
        if (distance == 2 && !is_accumulator) review->vectorizes = false;
        if (distance == 1 && !is_accumulator && !tile->rows) tile->is_strip = true;
    }
    review->accumulators += (int)ir_count(written);
}

static Tile *try_tile(const Site *site, const Stage *stage, const Dimension *rows,
                      const Dimension *lanes) {
    if ((rows && !is_tileable(rows)) || (lanes && !is_tileable(lanes))) return NULL;
    Tile *tile = IR_NEW(Tile);
    *tile = (Tile){.stage = stage, .rows = rows, .lanes = lanes, .element_bytes = sizeof(float)};
    Review review = {.tile = tile, .vectorizes = true};
    review_statement(&review, stage->work, false);
    review_accesses(site, &review);
    if (!tile->loops || !review.accumulators || review.is_unsuitable ||
        !(lanes ? review.vectorizes : review.carries_float))
        return NULL;
    tile->row_count =
        rows ? MAX(1, (lanes ? ACCUMULATOR_ROWS : SCALAR_CHAINS) / review.accumulators) : 1;
    return lanes || tile->row_count > 1 ? tile : NULL;
}

static bool find_user_simd(IrStmt *stmt, void *context) {
    const Site **site = context;
    if (*site && ir_contains((*site)->kernel.simd_loops, stmt)) *site = NULL;
    return true;
}

Tile *plan_tile(const Site *site, const Stage *stage) {
    IR_EACH(IrStmt, part, stage->context)
        if (part->kind == STMT_IF) return NULL;
    if (site->kernel.pool || loop_body_jumps(stage->work, true)) return NULL;
    guint count = stage->dimensions->len;
    const Dimension *last = stage->dimensions->pdata[count - 1];
    Tile *tile =
        count > 1 ? try_tile(site, stage, stage->dimensions->pdata[count - 2], last) : NULL;
    if (!tile) tile = try_tile(site, stage, NULL, last);
    if (tile) return tile;
    // Scalar chains are no match for a sum that may be reordered into vector lanes.
    const Site *keeps_order =
        site->unit->semantics.reassociates || stage_accumulates(site, stage) ? NULL : site;
    ir_walk_stmt(stage->work, &(IrVisitor){.stmt = find_user_simd, .context = &keeps_order});
    return keeps_order ? try_tile(site, stage, last, NULL) : NULL;
}

IrExpr *trips_of(const Loop *loop) {
    return poly_expr(poly_add(poly_subtract(loop->high, loop->low), poly_constant(1)));
}

IrExpr *tile_panel_bytes(const Tile *tile) {
    IrExpr *bytes = ir_long(0);
    IR_EACH(Access, access, tile->packed)
        bytes = ir_binary(
            OP_ADD, bytes,
            ir_binary(OP_MUL, trips_of(repeating_loop(tile, access)), ir_long(MAX_TILE_BYTES)));
    return bytes;
}

IrExpr *tile_condition(const Tile *tile) {
    const Dimension *widest = tile->lanes ? tile->lanes : tile->rows;
    IrExpr *condition = ir_binary(OP_GE, widest->count, ir_long(MIN_TRIPS));
    IR_EACH(Loop, loop, tile->loops)
        if (loop_is_rectangular(loop))
            condition =
                ir_binary(OP_LOGICAL_AND, condition, ir_binary(OP_GE, trips_of(loop), ir_long(1)));
    if (!tile->packed) return condition;
    return ir_binary(OP_LOGICAL_AND, condition,
                     ir_binary(OP_LE, tile_panel_bytes(tile), ir_long(MAX_PANEL_BYTES)));
}
