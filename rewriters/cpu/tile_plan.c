// Decides whether a stage gains from a tile, and of what shape.
#include "rewriters/cpu/simd.h"
#include "rewriters/cpu/tile.h"
#include "rewriters/loops/schedule.h"
#include "rewriters/regions/math.h"

enum {
    ACCUMULATOR_ROWS = 6, // with the widths of omp2cuda_tile_bytes, three quarters of the registers
    SCALAR_CHAINS = 8,    // enough to hide the latency of an addition
    MIN_TRIPS = 4,
    MAX_PARTS = 16, // of a struct or array that is kept for each lane
    // Masked code does skipped work too, which pays only with many lanes and little to skip.
    MIN_MASKED_LANES = 8,
    MAX_MASKED_OPERATIONS = 600,
    MAX_UNROLLED_OPERATIONS = 600, // a longer body has enough to overlap by itself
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
    const Site *site;
    Tile *tile;
    int accumulators, operations;
    bool is_unsuitable, vectorizes, carries_float;
} Review;

static bool check_statement(IrStmt *stmt, void *context);

static bool check_operation(IrExpr *expr, void *context) {
    Review *review = context;
    review->operations++;
    if (expr->kind == EXPR_CALL && expr->function->body)
        ir_walk_stmt(expr->function->body, &(IrVisitor){check_statement, check_operation, review});
    else if (expr->kind == EXPR_CALL && !is_vectorizable_call(expr))
        review->is_unsuitable = true;
    if ((expr->op == OP_DIV || expr->op == OP_REM) && ir_is_integer(expr->type) &&
        expr->b->kind != EXPR_INT)
        review->vectorizes = false;
    if (expr->kind == EXPR_ASSIGN && ir_is_arithmetic(expr->type)) {
        review->tile->element_bytes = MAX(review->tile->element_bytes, expr->type->size);
        review->carries_float |= expr->type->kind == TYPE_FLOAT;
    }
    return true;
}

static bool check_statement(IrStmt *stmt, void *context) {
    Review *review = context;
    review->is_unsuitable |= (stmt->loop && !loop_is_short(stmt->loop)) ||
                             stmt->kind == STMT_SWITCH || stmt->kind == STMT_LABEL;
    const IrStmt *choice = stmt->kind == STMT_IF ? sole_statement(stmt->body) : NULL;
    review->tile->is_masked |=
        choice && (stmt->otherwise || choice->kind != STMT_EXPR ||
                   choice->value->kind != EXPR_ASSIGN || choice->value->op != OP_NONE);
    return true;
}

// The scalars that make up a type; too many if it cannot be taken apart.
static int64_t count_parts(const IrType *type) {
    if (type->kind == TYPE_ARRAY) return type->length * count_parts(type->base);
    if (type->kind != TYPE_RECORD)
        return ir_is_arithmetic(type) && type->size <= 8 ? 1 : MAX_PARTS + 1;
    int64_t count = type->record->is_union ? MAX_PARTS + 1 : 0;
    IR_EACH(IrField, field, type->record->fields)
        count +=
            field->bit_width || field->type->size <= 0 ? MAX_PARTS + 1 : count_parts(field->type);
    return count;
}

static bool is_sequential_step(const Tile *tile, const IrStmt *stmt) {
    const Loop *loop = stmt->loop;
    return loop && poly_add(poly_subtract(loop->high, loop->low), poly_constant(1)) &&
           !loop_is_short(loop) && stmt->init->vars &&
           (loop->takes_both_bounds || loop->form.limit->type->is_signed) && !loop->has_exit &&
           !(loop_body_jumps(stmt->body, true) && has_long_loop(stmt->body)) &&
           !moves_with(loop, tile->rows) && !moves_with(loop, tile->lanes);
}

bool outlives_run(const Tile *tile, const IrStmt *block, guint declared_at) {
    const IrVar *var = ((const IrStmt *)block->items->pdata[declared_at])->vars->pdata[0];
    bool is_parted = false;
    for (guint k = declared_at + 1; k < block->items->len; k++) {
        const IrStmt *item = block->items->pdata[k];
        is_parted |=
            item->kind == STMT_BLOCK ? has_long_loop(item) : is_sequential_step(tile, item);
        if (is_parted && ir_stmt_uses(item, var)) return true;
    }
    return false;
}

static void review_statement(Review *review, IrStmt *stmt, bool is_repeated) {
    Tile *tile = review->tile;
    if (is_sequential_step(tile, stmt)) {
        ir_append(&tile->loops, stmt->loop);
        review_statement(review, stmt->body, true);
    } else if (is_repeated && stmt->kind != STMT_BLOCK) {
        ir_walk_stmt(stmt, &(IrVisitor){check_statement, check_operation, review});
    }
    IR_EACH(IrStmt, item, stmt->items) {
        const IrVar *var = item->vars ? item->vars->pdata[0] : NULL;
        if (var && outlives_run(tile, stmt, item_at) &&
            !g_hash_table_contains(review->site->schedule.recomputable, var)) {
            review->is_unsuitable |= count_parts(var->type) > MAX_PARTS;
            review->accumulators += (int)MIN(count_parts(var->type), MAX_PARTS);
        }
        review_statement(review, item, is_repeated);
    }
}

typedef struct {
    const Access *access;
    bool found;
} AccessSearch;

static bool find_place(IrExpr *expr, void *context) {
    AccessSearch *search = context;
    search->found |= expr == search->access->place;
    return !search->found;
}

bool is_in_code(const IrStmt *code, const Access *access) {
    AccessSearch search = {access, false};
    ir_walk_stmt(code, &(IrVisitor){.expr = find_place, .context = &search});
    return search.found;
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
    if (!loop || !tile->rows || !is_in_code(tile->stage->work, access) ||
        site_buffer(site, access->root)->is_written || poly_uses(access->offset, tile->rows->loop))
        return false;
    IR_EACH(Loop, other, tile->loops)
        if (poly_uses(access->offset, other) != (other == loop)) return false;
    return true;
}

static bool stays_in_loop(const Tile *tile, const Access *access) {
    IR_EACH(Loop, loop, tile->loops)
        if (poly_uses(access->offset, loop)) return false;
    return true;
}

static void review_lanes(Review *review, const Access *access) {
    Tile *tile = review->tile;
    int distance = access_distance(access, tile->lanes->loop);
    if (distance > 0 && can_pack(review->site, tile, access)) {
        ir_append(&tile->packed, access);
        tile->element_bytes = MAX(tile->element_bytes, access->size);
        return;
    }
    bool stays = stays_in_loop(tile, access);
    // Compilers mask only the loads and stores of neighbouring elements.
    if (distance != 1 && (!access->is_certain || (distance == 2 && !stays)))
        review->vectorizes = false;
    if (distance == 1 && !stays && !tile->rows) tile->is_strip = true;
}

static void review_accesses(Review *review) {
    const Tile *tile = review->tile;
    GPtrArray *written = NULL;
    IR_EACH(Access, access, review->site->kernel.accesses->accesses) {
        if (!access->is_shared || !stage_has_access(tile->stage, access, true)) continue;
        if (access->is_write && stays_in_loop(tile, access)) ir_append_once(&written, access->root);
        if (!access->offset)
            review->is_unsuitable = true;
        else if (tile->lanes)
            review_lanes(review, access);
    }
    review->accumulators += (int)ir_count(written);
    IR_EACH(Reduction, reduction, review->site->kernel.reductions)
        review->accumulators += ir_stmt_uses(tile->stage->work, reduction->accumulator);
}

static Tile *try_tile(const Site *site, const Stage *stage, const Dimension *rows,
                      const Dimension *lanes) {
    if ((rows && !is_tileable(rows)) || (lanes && !is_tileable(lanes))) return NULL;
    Tile *tile = IR_NEW(Tile);
    *tile = (Tile){.stage = stage, .rows = rows, .lanes = lanes, .element_bytes = sizeof(float)};
    Review review = {.site = site, .tile = tile, .vectorizes = true};
    review_statement(&review, stage->work, false);
    review_accesses(&review);
    if (tile->is_masked && (!lanes || review.operations > MAX_MASKED_OPERATIONS)) return NULL;
    // With nothing to keep in registers, only turning a walk down columns into one along rows pays.
    bool walks_columns =
        tile->is_strip && tile->loops && loop_encloses(lanes->loop, tile->loops->pdata[0]);
    if (!tile->loops || !(review.accumulators || walks_columns) || review.is_unsuitable ||
        !(lanes ? review.vectorizes : review.carries_float))
        return NULL;
    tile->row_count =
        !rows ? 1
              : MAX(1, MIN((lanes ? ACCUMULATOR_ROWS : SCALAR_CHAINS) / review.accumulators,
                           MAX_UNROLLED_OPERATIONS / MAX(review.operations, 1)));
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
    if (tile->is_masked)
        condition =
            ir_binary(OP_LOGICAL_AND, condition,
                      ir_binary(OP_GE, ir_intrinsic("omp2cuda_vector_bytes", ir_long_type(), NULL),
                                ir_long(MIN_MASKED_LANES * tile->element_bytes)));
    if (!tile->packed) return condition;
    return ir_binary(OP_LOGICAL_AND, condition,
                     ir_binary(OP_LE, tile_panel_bytes(tile), ir_long(MAX_PANEL_BYTES)));
}
