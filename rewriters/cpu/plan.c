#include "rewriters/cpu/plan.h"

#include <string.h>

#include "rewriters/cpu/borders.h"
#include "rewriters/cpu/nest.h"
#include "rewriters/cpu/simd.h"
#include "rewriters/cpu/tails.h"
#include "rewriters/cpu/tile.h"
#include "rewriters/loops/schedule.h"
#include "rewriters/regions/results.h"

// Enough pieces to even out the load; fewer where each piece has set-up work of its own.
enum { FINE_PIECES = 256, COARSE_PIECES = 4 };

typedef struct {
    Site *site;
    CpuPlan *plan;
    IrVar *begin, *end;
    GPtrArray *tiles; // Tile, or NULL, for each stage; empty if there is none
    IrExpr *fallback; // a call to the plain function, whose parameters are settled last
} Planner;

static bool find_nowait(IrStmt *stmt, void *found) {
    *(bool *)found |= stmt->kind == STMT_OMP && ir_clause(stmt->directive, "nowait");
    return stmt->kind != STMT_OMP || !ir_directive_has(stmt->directive, "for");
}

// A callee may hold a loop with a "nowait" of its own.
static bool find_callee(IrExpr *expr, void *found) {
    *(bool *)found |= expr->kind == EXPR_CALL && !(expr->function && expr->function->is_library);
    return true;
}

// Programs count on a thread getting the same iterations of two static loops, across a "nowait" or
// through memory of its own.
static bool keeps_shares(const Site *site) {
    bool found = site->kind == SITE_TEAM && (!site->region || writes_by_private_value(site));
    if (site->region) ir_walk_stmt(site->region, &(IrVisitor){find_nowait, find_callee, &found});
    return found;
}

static bool is_uneven(const Site *site) {
    const IrStmt *outermost = site->kernel.loops->pdata[0];
    IR_EACH(Loop, loop, site->kernel.accesses->loops)
        if (loop->low && poly_uses(poly_subtract(loop->high, loop->low), outermost->loop))
            return true;
    return false;
}

// Returns false if the shares cannot be reproduced.
static bool choose_schedule(const Planner *planner) {
    const Site *site = planner->site;
    CpuPlan *plan = planner->plan;
    const IrClause *clause = ir_clause(site->stmt->directive, "schedule");
    const char *kind = clause ? clause->kind : "auto";
    bool is_static = !strcmp(kind, "static") || !strcmp(kind, "auto"),
         is_runtime = !strcmp(kind, "runtime");
    bool is_fixed = (is_static || is_runtime) && keeps_shares(site);
    if (is_fixed && (is_runtime || site->kernel.loops->len < site->nest->len)) return false;
    if (!is_fixed && !strcmp(kind, "auto") && is_uneven(site)) is_static = false;
    plan->schedule = is_static ? "static, 1" : is_runtime ? "runtime" : "dynamic";
    plan->chunk = site->kernel.chunk ? site->kernel.chunk : is_static ? NULL : ir_long(1);
    plan->is_fixed = is_fixed;
    if (!is_fixed)
        plan->pieces_per_thread = planner->tiles || site->kernel.pool ? COARSE_PIECES : FINE_PIECES;
    return true;
}

static IrExpr *inner_iterations(const Site *site) {
    IrExpr *count = ir_long(1);
    for (guint k = 1; k < site->kernel.counts->len; k++)
        count = ir_binary(OP_MUL, count, site->kernel.counts->pdata[k]);
    return count;
}

static IrStmt *plain_nest(const Planner *planner, GPtrArray **tests) {
    const Site *site = planner->site;
    const Dimension *last = site->plain->dimensions->pdata[site->plain->dimensions->len - 1];
    IrStmt *innermost, *nest = range_nest(site->plain, ir_value(planner->begin),
                                          ir_value(planner->end), &innermost);
    request_inner_simd(site, innermost->body, tests);
    if (!site_has_thread_state(site) && wants_simd(site, last->loop) &&
        innermost->condition->a->kind != EXPR_CAST)
        request_simd(innermost);
    split_borders(site, nest);
    if (tests) planner->plan->has_vector_loop = overlap_tails(site, nest);
    return nest;
}

static Bounds bounds_of(const Dimension *dimension, IrExpr *begin, IrExpr *end) {
    if (!dimension) return (Bounds){0};
    if (!begin) return (Bounds){poly_expr(dimension->loop->low), poly_expr(dimension->loop->high)};
    return (Bounds){ir_binary(OP_ADD, dimension->first, begin),
                    ir_binary(OP_SUB, ir_binary(OP_ADD, dimension->first, end), ir_long(1))};
}

// The outermost dimension runs from "begin" to "end".
static void add_stage(const Planner *planner, const Stage *stage, const Tile *tile, TileFrame frame,
                      Bounds range, IrStmt *out) {
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    frame.counters = copies;
    IR_EACH(Dimension, dimension, stage->dimensions) {
        IrExpr *begin = dimension_at ? NULL : range.low, *end = dimension_at ? NULL : range.high;
        if (tile && (dimension == tile->rows || dimension == tile->lanes)) {
            *(dimension == tile->rows ? &frame.rows : &frame.lanes) =
                bounds_of(dimension, begin, end);
        } else {
            IrStmt *loop = dimension_loop(dimension, begin, end, copies);
            ir_add(out, loop);
            out = loop->body;
        }
    }
    IrStmt *work = tile ? build_tile(planner->site, tile, &frame)
                        : ir_copy_stmt(in_context(stage->context, stage->work), copies);
    if (!tile) request_inner_simd(planner->site, work, &planner->plan->tests);
    IR_EACH(IrStmt, item, work->items) ir_add(out, item);
}

static IrStmt *tiled_nests(Planner *planner) {
    const Site *site = planner->site;
    CpuPlan *plan = planner->plan;
    IrStmt *block = ir_block();
    IrExpr *inner = inner_iterations(site), *panel_bytes = ir_long(0);
    Bounds range = {ir_binary(OP_DIV, ir_value(planner->begin), inner),
                    ir_binary(OP_DIV, ir_value(planner->end), inner)};
    IR_EACH(Tile, tile, planner->tiles)
        if (tile && tile->packed)
            panel_bytes = panel_bytes->kind == EXPR_INT && !panel_bytes->integer
                              ? tile_panel_bytes(tile)
                              : larger(panel_bytes, tile_panel_bytes(tile));
    TileFrame frame = {.vector_bytes = ir_value(plan->vector_bytes)};
    if (panel_bytes->kind != EXPR_INT || panel_bytes->integer) {
        IrType *bytes = ir_pointer_type(ir_int_type(1, false));
        frame.panels = add_value(block, "panels",
                                 ir_intrinsic("omp2cuda_new_panels", bytes, panel_bytes, NULL));
        IrStmt *fallback = ir_block();
        IrExpr *call = planner->fallback = ir_call(plan->plain, NULL);
        ir_add(fallback, site->result ? ir_return(call) : ir_evaluate(call));
        if (!site->result) ir_add(fallback, ir_return(NULL));
        ir_add(block, ir_if(ir_binary(OP_EQ, frame.panels, ir_int(bytes, 0)), fallback));
    }
    IR_EACH(Stage, stage, site->schedule.stages)
        add_stage(planner, stage, planner->tiles->pdata[stage_at], frame, range, block);
    if (frame.panels)
        ir_add(block, ir_evaluate(ir_intrinsic("omp2cuda_free_panels", ir_void_type(), frame.panels,
                                               NULL)));
    return block;
}

static IrFunction *new_function(const Site *site, const char *suffix) {
    IrFunction *function = IR_NEW(IrFunction);
    *function = (IrFunction){.name = ir_format("%s_%s", site->name, suffix),
                             .result = site->result ? site->result->type : ir_void_type(),
                             .body = ir_block()};
    return function;
}

static void add_items(IrStmt *block, const IrStmt *from) {
    IR_EACH(IrStmt, item, from->items) ir_add(block, item);
}

static void fill_function(const Site *site, IrFunction *function, IrStmt *nest) {
    const Kernel *kernel = &site->kernel;
    IrStmt *body = function->body;
    if (kernel->pool)
        ir_add(body,
               ir_declare(kernel->pool, ir_intrinsic("omp2cuda_stack_pool", kernel->pool->type,
                                                     kernel->pool_bytes, NULL)));
    add_items(body, kernel->accumulators);
    add_items(body, kernel->begin);
    if (nest->kind == STMT_BLOCK)
        add_items(body, nest);
    else
        ir_add(body, nest);
    add_items(body, kernel->end);
    if (site->result) ir_add(body, ir_return(ir_value(collect_result(site, body))));
}

static void set_parameters(const Planner *planner) {
    CpuPlan *plan = planner->plan;
    IrStmt *both = ir_block();
    if (plan->plain) ir_add(both, plan->plain->body);
    if (plan->tuned) ir_add(both, plan->tuned->body);
    GPtrArray *parameters = site_captures_in(planner->site, both);
    ir_append(&parameters, planner->begin);
    ir_append(&parameters, planner->end);
    if (plan->plain) plan->plain->parameters = parameters;
    if (plan->tuned) plan->tuned->parameters = parameters;
    if (planner->fallback) *planner->fallback = *ir_call(plan->plain, NULL);
}

static GPtrArray *plan_tiles(const Site *site) {
    GPtrArray *tiles = NULL;
    bool has_tile = false;
    if (site_has_thread_state(site) || (site->kernel.loops->len > 1 && keeps_shares(site)))
        return NULL;
    IR_EACH(Stage, stage, site->schedule.stages) {
        Tile *tile = plan_tile(site, stage);
        has_tile |= tile != NULL;
        ir_append(&tiles, tile);
    }
    return has_tile ? tiles : NULL;
}

static void plan_tiled(Planner *planner) {
    Site *site = planner->site;
    CpuPlan *plan = planner->plan;
    plan->vector_bytes = ir_local("vector_bytes", ir_long_type());
    IR_EACH(RowTest, test, site->schedule.tests) ir_append(&plan->tests, test);
    plan->outer_unit = inner_iterations(site);
    IR_EACH(Tile, tile, planner->tiles) {
        if (!tile) continue;
        ir_append(&plan->tiles, tile);
        plan->condition = plan->condition
                              ? ir_binary(OP_LOGICAL_AND, plan->condition, tile_condition(tile))
                              : tile_condition(tile);
        if (tile->rows == tile->stage->dimensions->pdata[0] && !plan->is_fixed)
            plan->rows_per_unit = tile->row_count;
    }
    fill_function(site, plan->tuned, tiled_nests(planner));
}

static bool can_be_apart(const Site *site) {
    IR_EACH(Buffer, buffer, site->kernel.buffers)
        if (buffer->is_unbounded && !buffer->capture->object_bytes) return false;
    return true;
}

void plan_cpu(Site *site) {
    CpuPlan *plan = IR_NEW(CpuPlan);
    bool may_overlap = buffers_may_overlap(site);
    bool is_tunable = !may_overlap || can_be_apart(site);
    Planner planner = {site,
                       plan,
                       ir_local("begin", ir_long_type()),
                       ir_local("end", ir_long_type()),
                       is_tunable ? plan_tiles(site) : NULL,
                       NULL};
    if (!choose_schedule(&planner)) return;
    site->cpu = plan;
    plan->rows_per_unit = 1;
    plan->plain = new_function(site, "plain");
    if (is_tunable) plan->tuned = new_function(site, "tuned");
    if (planner.tiles)
        plan_tiled(&planner);
    else if (is_tunable)
        fill_function(site, plan->tuned, plain_nest(&planner, &plan->tests));
    if (site->kind == SITE_SIMD)
        IR_EACH(RowTest, test, site->schedule.tests) ir_append_once(&plan->tests, test);
    if (may_overlap || plan->tests || plan->condition)
        fill_function(site, plan->plain, plain_nest(&planner, NULL));
    else
        plan->plain = NULL;
    set_parameters(&planner);
}
