#include "rewriters/gpu/plan.h"

#include "rewriters/loops/schedule.h"
#include "rewriters/regions/results.h"

// What an access costs when neighbouring threads read the same, the next, or a far element.
static const int64_t DISTANCE_COST[] = {1, 2, 16};
enum { LOOP_WEIGHT = 16 };

static int64_t traffic(const Site *site, const Stage *stage, const Dimension *lanes) {
    int64_t total = 0;
    IR_EACH(Access, access, site->kernel.accesses->accesses)
        if (access->is_shared && stage_has_access(stage, access, false))
            total += DISTANCE_COST[access_distance(access, lanes->loop)] *
                     (stage_has_access(stage, access, true) ? LOOP_WEIGHT : 1);
    return total;
}

// A thread that keeps state must meet its iterations in order, so the innermost loop stays last.
static Dimension *choose_lanes(const Site *site, const Stage *stage) {
    guint count = stage->dimensions->len;
    Dimension *best = stage->dimensions->pdata[count - 1];
    if (count == 1 || site_has_thread_state(site)) return best;
    int64_t least = traffic(site, stage, best);
    for (guint k = count - 1; k-- > 0;) {
        int64_t cost = traffic(site, stage, stage->dimensions->pdata[k]);
        if (cost >= least) continue;
        least = cost;
        best = stage->dimensions->pdata[k];
    }
    return best;
}

static IrExpr *within_bounds(const Dimension *dimension) {
    const Loop *loop = dimension->loop;
    IrExpr *counter = ir_cast(ir_long_type(), ir_value(dimension->counter));
    return poly_is_invariant(loop->low) ? ir_binary(OP_LE, counter, poly_expr(loop->high))
                                        : ir_binary(OP_GE, counter, poly_expr(loop->low));
}

// Declares the counters from their indices, around the stage's work.
static IrStmt *with_counters(const Stage *stage, GHashTable *indices) {
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    GPtrArray *context = NULL;
    IR_EACH(Dimension, dimension, stage->dimensions) {
        LoopForm form = {dimension->counter, ir_copy_expr(dimension->first, copies),
                         .step = ir_long(dimension->step)};
        IrVar *counter = ir_local(dimension->counter->name, dimension->counter->type);
        ir_append(
            &context,
            ir_declare(counter, loop_counter_at(&form, g_hash_table_lookup(indices, dimension))));
        g_hash_table_insert(copies, dimension->counter, ir_ref(counter));
        if (dimension->is_triangular)
            ir_append(&context, ir_if(ir_copy_expr(within_bounds(dimension), copies), NULL));
    }
    return in_context(context, ir_copy_stmt(in_context(stage->context, stage->work), copies));
}

static IrStmt *grid_loops(DeviceKernel *kernel) {
    static const char *const axes[GRID_AXES] = {"x", "y", "z"};
    const Stage *stage = kernel->stage;
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_ptr_array_add(order, (void *)kernel->lanes);
    for (guint k = stage->dimensions->len; k-- > 0;)
        if (stage->dimensions->pdata[k] != kernel->lanes)
            g_ptr_array_add(order, stage->dimensions->pdata[k]);
    IrVar *positions[GRID_AXES];
    for (int axis = 0; axis < GRID_AXES; axis++) {
        positions[axis] = ir_local(ir_format("grid_%s", axes[axis]), ir_long_type());
        kernel->extents[axis] = ir_long(1);
    }
    // The last axis takes all the dimensions that are left.
    IR_EACH(Dimension, dimension, order) {
        guint axis = MIN(dimension_at, (guint)GRID_AXES - 1);
        IrExpr *index = ir_binary(OP_DIV, ir_value(positions[axis]), kernel->extents[axis]);
        if (axis == GRID_AXES - 1 && dimension_at + 1 < order->len)
            index = ir_binary(OP_REM, index, dimension->count);
        g_hash_table_insert(indices, dimension, index);
        kernel->extents[axis] = ir_binary(OP_MUL, kernel->extents[axis], dimension->count);
    }
    IrStmt *nest = with_counters(stage, indices);
    for (guint axis = 0; axis < MIN(order->len, (guint)GRID_AXES); axis++)
        nest = ir_for(
            positions[axis],
            ir_intrinsic(ir_format("omp2cuda_thread_%s", axes[axis]), ir_long_type(), NULL),
            kernel->extents[axis],
            ir_intrinsic(ir_format("omp2cuda_threads_%s", axes[axis]), ir_long_type(), NULL), nest);
    return nest;
}

static DeviceKernel *plan_kernel(const Site *site, const Stage *stage, const char *name,
                                 bool is_only) {
    const Kernel *source = &site->kernel;
    DeviceKernel *kernel = IR_NEW(DeviceKernel);
    *kernel = (DeviceKernel){
        .name = name, .body = ir_block(), .stage = stage, .lanes = choose_lanes(site, stage)};
    bool accumulates = site->result && (is_only || stage_accumulates(site, stage));
    if (source->pool)
        ir_add(kernel->body, ir_evaluate(ir_assign(
                                 ir_ref(source->pool),
                                 ir_intrinsic("omp2cuda_own_pool", source->pool->type,
                                              ir_value(source->pool), source->pool_bytes, NULL))));
    if (accumulates)
        IR_EACH(IrStmt, item, source->accumulators->items) ir_add(kernel->body, item);
    IR_EACH(IrStmt, item, source->begin->items) ir_add(kernel->body, item);
    ir_add(kernel->body, grid_loops(kernel));
    IR_EACH(IrStmt, item, source->end->items) ir_add(kernel->body, item);
    if (accumulates) kernel->result = collect_result(site, kernel->body);
    return kernel;
}

static void add_variant(Site *site, const GPtrArray *stages, const char *name,
                        DeviceVariant variant) {
    IR_EACH(Stage, stage, stages)
        ir_append(&variant.kernels,
                  plan_kernel(site, stage,
                              stages->len > 1 ? ir_format("%s_part%u", name, stage_at + 1) : name,
                              stages->len == 1));
    DeviceVariant *added = IR_NEW(DeviceVariant);
    *added = variant;
    ir_append(&site->device->variants, added);
}

void plan_device(Site *site) {
    const Schedule *schedule = &site->schedule;
    site->device = IR_NEW(DevicePlan);
    bool needs_witness = writes_by_private_value(site);
    // Without inner loops, knowing that the buffers are apart saves a device next to nothing.
    bool is_tuned = schedule->is_wider || schedule->proves_pragma ||
                    site->kernel.accesses->loops->len > site->kernel.loops->len;
    if (is_tuned)
        add_variant(site, schedule->stages, site->name,
                    (DeviceVariant){.tests = schedule->tests,
                                    .needs_disjoint = true,
                                    .needs_witness = needs_witness && !schedule->proves_pragma});
    if (!is_tuned || (site->kind != SITE_SIMD && (schedule->tests || buffers_may_overlap(site)))) {
        GPtrArray *stages = NULL;
        ir_append(&stages, site->plain);
        add_variant(site, stages, is_tuned ? ir_format("%s_plain", site->name) : site->name,
                    (DeviceVariant){.needs_witness = needs_witness});
    }
    IrStmt *all = ir_block();
    IR_EACH(DeviceVariant, variant, site->device->variants)
        IR_EACH(DeviceKernel, kernel, variant->kernels) ir_add(all, kernel->body);
    IR_EACH(IrVar, var, site_captures_in(site, all))
        if (!site_buffer(site, var)) ir_append(&site->device->values, var);
}
