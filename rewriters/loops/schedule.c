// Independent loops are distributed over their bodies, and moved out of sequential loops, until
// each piece of work stands in a perfect nest of them.
#include "rewriters/loops/schedule.h"

#include "rewriters/regions/math.h"

enum { MAX_STAGES = 8 };

// ---- Values that can be computed again instead of being kept

typedef struct {
    const Site *site;
    bool is_pure;
} Purity;

static bool is_counter(const Site *site, const IrVar *var) {
    IR_EACH(Loop, loop, site->kernel.accesses->loops)
        if (loop->is_counted && loop->form.counter == var && loop->stmt->init->vars) return true;
    return false;
}

static bool check_purity(IrExpr *expr, void *context) {
    Purity *purity = context;
    const Site *site = purity->site;
    if (expr->kind == EXPR_VAR) {
        purity->is_pure &= site_capture(site, expr->var) || is_counter(site, expr->var) ||
                           g_hash_table_contains(site->schedule.recomputable, expr->var);
    } else if (expr->kind == EXPR_LOAD && expr->a->kind != EXPR_VAR) {
        const Buffer *buffer = expr->a->access ? site_buffer(site, expr->a->access->root) : NULL;
        purity->is_pure &= buffer && !buffer->is_written;
    } else if (expr->kind == EXPR_CALL) {
        purity->is_pure &= is_vectorizable_call(expr);
    } else {
        purity->is_pure &= expr->kind != EXPR_ASSIGN && expr->kind != EXPR_STATEMENT;
    }
    return purity->is_pure;
}

static bool is_pure(const Site *site, const IrExpr *expr) {
    Purity purity = {site, true};
    ir_walk_expr(expr, &(IrVisitor){.expr = check_purity, .context = &purity});
    return purity.is_pure;
}

typedef struct {
    Site *site;
    GHashTable *changed;
} Declarations;

static bool note_change(IrExpr *expr, void *context) {
    if ((expr->kind == EXPR_ASSIGN || expr->kind == EXPR_ADDRESS) && expr->a->kind == EXPR_VAR)
        g_hash_table_add(((Declarations *)context)->changed, expr->a->var);
    return true;
}

static bool note_recomputable(IrStmt *stmt, void *context) {
    const Declarations *declarations = context;
    IR_EACH(IrVar, var, stmt->vars)
        if (ir_is_scalar(var->type) && var->init &&
            !g_hash_table_contains(declarations->changed, var) &&
            is_pure(declarations->site, var->init))
            g_hash_table_add(declarations->site->schedule.recomputable, var);
    return true;
}

static void find_recomputable(Site *site) {
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    Declarations declarations = {site, changed};
    site->schedule.recomputable = g_hash_table_new(NULL, NULL);
    ir_walk_stmt(site->kernel.body, &(IrVisitor){.expr = note_change, .context = &declarations});
    ir_walk_stmt(site->kernel.body,
                 &(IrVisitor){.stmt = note_recomputable, .context = &declarations});
}

static bool is_recomputable(const Site *site, const IrStmt *stmt) {
    return stmt->vars && g_hash_table_contains(site->schedule.recomputable, stmt->vars->pdata[0]);
}

IrStmt *in_context(const GPtrArray *context, IrStmt *work) {
    IrStmt *block = ir_block();
    if (work->kind != STMT_BLOCK || work->directive)
        ir_add(block, work);
    else
        IR_EACH(IrStmt, item, work->items) ir_add(block, item);
    for (guint k = ir_count(context); k-- > 0;) {
        IrStmt *part = context->pdata[k];
        if (part->kind == STMT_IF) {
            IrStmt *guarded = ir_if(part->condition, block);
            block = ir_block();
            ir_add(block, guarded);
        } else if (ir_stmt_uses(block, part->vars->pdata[0])) {
            g_ptr_array_insert(block->items, 0, part);
        }
    }
    return block;
}

// ---- Independence

static const IrVar *carried_scalar(const Site *site, const Loop *loop) {
    IR_EACH(IrVar, var, loop->assigned) {
        bool is_order_free = false;
        IR_EACH(Reduction, reduction, site->kernel.reductions)
            is_order_free |= reduction->accumulator == var && reduction->is_order_free;
        if (!is_order_free) return var;
    }
    return NULL;
}

static bool is_regular(const Loop *loop) {
    return loop->low && !loop->has_exit && loop->stmt->init->vars;
}

static bool prove(const Site *site, const Loop *scope, const Loop *loop, GPtrArray **tests) {
    Independence answer = prove_independent(site->kernel.accesses, scope, loop);
    IR_EACH(RowTest, test, answer.tests) ir_append(tests, test);
    return answer.is_independent;
}

bool is_parallel(const Site *site, const Loop *loop, GPtrArray **tests) {
    if (!is_regular(loop) || carried_scalar(site, loop)) return false;
    bool is_vouched = site->kind != SITE_SIMD && ir_contains(site->kernel.vouched, loop->stmt) &&
                      !writes_by_private_value(site);
    return is_vouched || prove(site, loop, loop, tests);
}

bool writes_by_private_value(const Site *site) {
    IR_EACH(Buffer, buffer, site->kernel.buffers) {
        if (!buffer->is_written) continue;
        if (buffer->capture->is_private) return true;
        IR_EACH(IrVar, var, site_captures_in(site, site->kernel.code)) {
            if (!site_capture(site, var)->is_private || var->type->kind == TYPE_FLOAT) continue;
            IR_EACH(Access, access, buffer->accesses)
                if (access->is_write &&
                    (!access->offset || ir_expr_uses(poly_expr(access->offset), var)))
                    return true;
        }
    }
    return false;
}

// ---- Dimensions

static IrExpr *count_between(Site *site, const Loop *loop, const Polynomial *span) {
    IrExpr *steps = poly_expr(span), *stride = ir_long(ABS(loop->form.step->integer));
    IrExpr *count = stride->integer == 1
                        ? poly_expr(poly_add(span, poly_constant(1)))
                        : ir_binary(OP_ADD, ir_binary(OP_DIV, steps, stride), ir_long(1));
    return site_derive(site, ir_format("%s_count", loop->form.counter->name),
                       ir_select(ir_binary(OP_GE, steps, ir_long(0)), count, ir_long(0)));
}

// Bounds may move together, or one may be fixed; a grid over any other shape is mostly empty.
static Dimension *inner_dimension(Site *site, Loop *loop) {
    int64_t step = loop->form.step->integer;
    const Polynomial *first = step > 0 ? loop->low : loop->high;
    const Polynomial *span = poly_subtract(loop->high, loop->low);
    if (loop->may_be_skipped) return NULL;
    bool is_triangular = !poly_is_invariant(span);
    if (is_triangular) {
        if (ABS(step) != 1 || (!poly_is_invariant(loop->low) && !poly_is_invariant(loop->high)))
            return NULL;
        first = extreme_value(loop->low, loop->parent, false);
        span = poly_subtract(extreme_value(loop->high, loop->parent, true), first);
        step = 1;
    }
    if (!poly_add(span, poly_constant(1))) return NULL;
    Dimension *dimension = IR_NEW(Dimension);
    *dimension =
        (Dimension){loop, loop->form.counter, poly_expr(first), count_between(site, loop, span),
                    step, is_triangular};
    return dimension;
}

static GPtrArray *extended(const GPtrArray *list, const void *item) {
    GPtrArray *copy = list ? g_ptr_array_copy((GPtrArray *)list, NULL, NULL) : NULL;
    ir_append(&copy, item);
    return copy;
}

// ---- Stages

typedef struct {
    GPtrArray *stages, *tests;
} Stages;

static Stages split(Site *site, Stage stage);

static Stages single(Stage stage) {
    Stage *copy = IR_NEW(Stage);
    *copy = stage;
    return (Stages){.stages = extended(NULL, copy)};
}

static bool deepen(IrStmt *stmt, void *deepest);

// The nesting of loops that are not short.
static int depth_of(const IrStmt *stmt) {
    int deepest = 0;
    ir_walk_stmt(stmt, &(IrVisitor){.stmt = deepen, .context = &deepest});
    return deepest;
}

static bool deepen(IrStmt *stmt, void *deepest) {
    if (!stmt->loop) return true;
    int depth = !loop_is_short(stmt->loop) + depth_of(stmt->body);
    *(int *)deepest = MAX(*(int *)deepest, depth);
    return false;
}

static Stages add_dimension(Site *site, Stage stage, Loop *loop, IrStmt *body, GPtrArray *tests) {
    Dimension *dimension = inner_dimension(site, loop);
    if (!dimension) return (Stages){0};
    Stages result =
        split(site, (Stage){extended(stage.dimensions, dimension), stage.context, body});
    IR_EACH(RowTest, test, tests) ir_append(&result.tests, test);
    return result;
}

// for k { values; for j body }  becomes  for j { for k { values; body } }.
static Stages interchange(Site *site, Stage stage) {
    const Loop *outer = stage.work->loop;
    IrStmt *inner = NULL, *body = ir_block();
    IR_EACH(IrStmt, item, stage.work->body->items) {
        if (inner || !(item->loop || is_recomputable(site, item))) return (Stages){0};
        if (item->loop)
            inner = item;
        else
            ir_add(body, item);
    }
    GPtrArray *tests = NULL;
    if (!inner || !is_regular(outer) || !is_regular(inner->loop) || loop_is_short(inner->loop) ||
        carried_scalar(site, outer) || carried_scalar(site, inner->loop) ||
        poly_uses(inner->loop->low, outer) || poly_uses(inner->loop->high, outer) ||
        !prove(site, outer, inner->loop, &tests))
        return (Stages){0};
    IR_EACH(IrStmt, item, inner->body->items) ir_add(body, item);
    IrStmt *moved = ir_stmt(STMT_FOR);
    *moved = *stage.work;
    moved->body = body;
    Dimension *dimension = inner_dimension(site, inner->loop);
    if (!dimension) return (Stages){0};
    Stages result = single((Stage){extended(stage.dimensions, dimension), stage.context, moved});
    result.tests = tests;
    return result;
}

// Returns no stages if the statement adds no dimension.
static Stages widen(Site *site, Stage stage) {
    IrStmt *stmt = stage.work;
    if (stmt->kind == STMT_IF && !stmt->otherwise && is_pure(site, stmt->condition)) {
        Stages inner =
            split(site, (Stage){stage.dimensions,
                                extended(stage.context, ir_if(stmt->condition, NULL)), stmt->body});
        const Stage *first = inner.stages->pdata[0];
        return inner.stages->len > 1 || first->dimensions != stage.dimensions ? inner : (Stages){0};
    }
    if (stmt->kind != STMT_FOR || !depth_of(stmt)) return (Stages){0};
    GPtrArray *tests = NULL;
    return is_parallel(site, stmt->loop, &tests)
               ? add_dimension(site, stage, stmt->loop, stmt->body, tests)
               : interchange(site, stage);
}

static IrExpr *skip_condition(const Site *site, const IrStmt *stmt) {
    if (stmt->kind != STMT_IF || stmt->otherwise ||
        sole_statement(stmt->body)->kind != STMT_CONTINUE || !is_pure(site, stmt->condition))
        return NULL;
    IrExpr *condition = ir_expr(EXPR_UNARY, ir_int_type(sizeof(int), true), stmt->condition, NULL);
    condition->op = OP_NOT;
    return condition;
}

// Moves what can be computed again into the context, and lists the rest.
static void gather(const Site *site, IrStmt *stmt, GPtrArray **context, IrStmt *rest) {
    IrExpr *goes_on = rest->items->len ? NULL : skip_condition(site, stmt);
    if (stmt->kind == STMT_BLOCK)
        IR_EACH(IrStmt, item, stmt->items) gather(site, item, context, rest);
    else if (goes_on || is_recomputable(site, stmt))
        *context = extended(*context, goes_on ? ir_if(goes_on, NULL) : stmt);
    else
        ir_add(rest, stmt);
}

bool stage_accumulates(const Site *site, const Stage *stage) {
    IR_EACH(Reduction, reduction, site->kernel.reductions)
        if (ir_stmt_uses(stage->work, reduction->accumulator)) return true;
    return false;
}

static bool keeps_its_variables(const Stages *all, const Stage *stage) {
    IR_EACH(IrStmt, item, stage->work->items)
        IR_EACH(Stage, other, all->stages)
            if (item->vars && other != stage && ir_stmt_uses(other->work, item->vars->pdata[0]))
                return false;
    return true;
}

static bool can_stand_apart(const Site *site, const Stages *all) {
    int accumulating = 0;
    IR_EACH(Stage, stage, all->stages) {
        accumulating += stage_accumulates(site, stage);
        if (!keeps_its_variables(all, stage)) return false;
    }
    return accumulating <= 1 && all->stages->len <= MAX_STAGES;
}

static Stages split(Site *site, Stage whole) {
    Stage stage = {whole.dimensions, whole.context, NULL};
    IrStmt *rest = ir_block(), *narrow = NULL;
    gather(site, whole.work, &stage.context, rest);
    if (loop_body_jumps(rest, true)) return single(whole);
    Stages all = {0};
    int wide_depth = 0, narrow_depth = 0;
    IR_EACH(IrStmt, item, rest->items) {
        stage.work = item;
        Stages wider = widen(site, stage);
        if (wider.stages) {
            wide_depth = MAX(wide_depth, depth_of(item));
            narrow = NULL;
        } else {
            narrow_depth = MAX(narrow_depth, depth_of(item));
            if (!narrow)
                wider = single((Stage){stage.dimensions, stage.context, narrow = ir_block()});
            ir_add(narrow, item);
        }
        IR_EACH(Stage, part, wider.stages) ir_append(&all.stages, part);
        IR_EACH(RowTest, test, wider.tests) ir_append(&all.tests, test);
    }
    // More launches do not pay unless the heaviest part gains.
    bool pays = all.stages && wide_depth > narrow_depth;
    return pays && can_stand_apart(site, &all) ? all : single(whole);
}

static void prove_pragma(Site *site) {
    GPtrArray *tests = NULL;
    IR_EACH(IrStmt, stmt, site->kernel.loops) {
        Independence answer = {0};
        if (stmt->loop->low)
            answer = prove_independent(site->kernel.accesses, stmt->loop, stmt->loop);
        if (!answer.is_independent && site->kind == SITE_SIMD)
            site_refuse(site, NULL, "dependence",
                        "its iterations may depend on each other through '%s'",
                        answer.reason ? answer.reason->name : stmt->loop->form.counter->name);
        if (!answer.is_independent) return;
        IR_EACH(RowTest, test, answer.tests) ir_append(&tests, test);
    }
    site->schedule.proves_pragma = true;
    IR_EACH(RowTest, test, tests) ir_append(&site->schedule.tests, test);
}

void schedule_loops(Site *site) {
    const Kernel *kernel = &site->kernel;
    site->plain = IR_NEW(Stage);
    site->plain->work = kernel->body;
    IR_EACH(IrStmt, stmt, kernel->loops) {
        const LoopForm *form = &stmt->loop->form;
        Dimension *dimension = IR_NEW(Dimension);
        *dimension = (Dimension){stmt->loop,
                                 form->counter,
                                 ir_cast(ir_long_type(), form->first),
                                 kernel->counts->pdata[stmt_at],
                                 form->step->integer,
                                 false};
        ir_append(&site->plain->dimensions, dimension);
    }
    find_recomputable(site);
    Stages found = site_has_thread_state(site) ? single(*site->plain) : split(site, *site->plain);
    const Stage *first = found.stages->pdata[0];
    site->schedule.stages = found.stages;
    site->schedule.tests = found.tests;
    site->schedule.is_wider = found.stages->len > 1 || first->dimensions != site->plain->dimensions;
    if (site->kind == SITE_SIMD || writes_by_private_value(site)) prove_pragma(site);
}

// ---- Accesses of a stage

typedef struct {
    const Access *access;
    bool found;
} AccessSearch;

static bool find_access(IrExpr *expr, void *context) {
    AccessSearch *search = context;
    search->found |= expr->access == search->access;
    return !search->found;
}

static bool find_loop(IrStmt *stmt, void *context) {
    AccessSearch *search = context;
    search->found |=
        stmt->loop && !loop_is_short(stmt->loop) && loop_encloses(stmt->loop, search->access->loop);
    return !search->found;
}

bool stage_has_access(const Stage *stage, const Access *access, bool repeated) {
    AccessSearch search = {access, false};
    ir_walk_stmt(stage->work, &(IrVisitor){find_loop, repeated ? NULL : find_access, &search});
    return search.found;
}

int access_distance(const Access *access, const Loop *loop) {
    int64_t stride;
    if (!poly_is_constant(poly_stride(access->offset, loop), &stride)) return 2;
    return !stride ? 0 : ABS(stride * loop->form.step->integer) <= access->size ? 1 : 2;
}

const char *why_sequential(const Site *site, const Loop *loop) {
    if (loop->has_exit) return "it can end early";
    if (!loop->low) return "its bounds are not linear in the outer counters";
    const IrVar *carrier = loop->stmt->init->vars ? carried_scalar(site, loop) : loop->form.counter;
    if (carrier) return ir_format("its iterations pass on '%s'", carrier->name);
    carrier = prove_independent(site->kernel.accesses, loop, loop).reason;
    if (carrier) return ir_format("its iterations may touch the same part of '%s'", carrier->name);
    return "it is independent, but cannot be parted from the code around it";
}
