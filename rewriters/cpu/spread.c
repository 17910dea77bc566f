// Builds a tile's body: variables are expanded to a value for each row and lane, and the loops over
// those are distributed and moved inside the sequential loops.
#include "rewriters/cpu/spread.h"

#include "rewriters/cpu/nest.h"
#include "rewriters/cpu/simd.h"
#include "rewriters/loops/schedule.h"
#include "rewriters/regions/updates.h"
#include "translator/analysis/flow.h"

// A value that outlives a run. Each run works on a plain variable, which it loads and stores, so
// that a conditional update is a choice between values and no conditional store.
typedef struct {
    IrVar *local;
    GPtrArray *parts, *homes; // IrExpr: its scalars, and where each is kept
} Kept;

static IrType *int_type(void) {
    return ir_int_type(sizeof(int), true);
}

static void copy_entry(void *key, void *value, void *table) {
    g_hash_table_insert(table, key, value);
}

GHashTable *copy_table(GHashTable *table) {
    GHashTable *copy = g_hash_table_new(NULL, NULL);
    g_hash_table_foreach(table, copy_entry, copy);
    return copy;
}

static Spread new_spread(const Spread *frame, int row_count, IrExpr *from, IrExpr *to) {
    Spread spread = *frame;
    spread.row_count = row_count;
    spread.from = from;
    spread.to = to;
    spread.row = ir_local("row", int_type());
    spread.lane = ir_local("lane", int_type());
    spread.replacements = copy_table(frame->replacements);
    spread.context = g_ptr_array_new();
    return spread;
}

static void declare_counter(GPtrArray **context, GHashTable *copies, const Dimension *dimension,
                            IrExpr *first, IrVar *offset) {
    if (!dimension || !first) return;
    IrType *type = dimension->counter->type;
    IrExpr *value = ir_cast(type, first);
    if (offset) value = ir_binary(OP_ADD, value, ir_cast(type, ir_value(offset)));
    ir_append(context, ir_declare(own_counter(dimension->counter, copies), value));
}

static IrStmt *offset_loop(IrVar *offset, IrExpr *from, IrExpr *to, IrStmt *body) {
    return ir_for(offset, ir_cast(int_type(), from), ir_cast(int_type(), to), ir_int(int_type(), 1),
                  body);
}

static IrStmt *with_kept_values(const Spread *spread, IrStmt *work) {
    IrStmt *block = ir_block(), *stores = ir_block();
    IR_EACH(Kept, kept, spread->kept) {
        VarUse use = flow_of(work, kept->local);
        if (!use.is_read && !use.is_written) continue;
        bool is_scalar = ir_is_scalar(kept->local->type);
        ir_add(block, ir_declare(kept->local, NULL));
        IR_EACH(IrExpr, part, kept->parts) {
            IrExpr *home = kept->homes->pdata[part_at];
            if (!is_scalar || use.is_exposed || !use.is_assigned)
                ir_add(block, ir_evaluate(ir_assign(part, ir_load(home))));
            if (use.is_written || use.is_address_taken)
                ir_add(stores, ir_evaluate(ir_assign(home, ir_load(part))));
        }
    }
    // A "continue" of the sequential loop skips the rest of this lane's run.
    if (loop_body_jumps(work, true)) {
        IrStmt *once = ir_stmt(STMT_DO);
        once->body = work;
        once->condition = ir_int(int_type(), 0);
        ir_add(block, once);
    } else {
        IR_EACH(IrStmt, item, work->items) ir_add(block, item);
    }
    IR_EACH(IrStmt, store, stores->items) ir_add(block, store);
    return block;
}

// Appends the statements of a run, for each row and lane, and empties it.
static void add_run(const Spread *spread, IrStmt *run, IrStmt *out) {
    if (!run->items->len) return;
    const Tile *tile = spread->tile;
    g_autoptr(GHashTable) copies = copy_table(spread->replacements);
    GPtrArray *counters = NULL;
    IrVar *row = spread->row_count > 1 ? spread->row : NULL;
    declare_counter(&counters, copies, tile->rows, spread->first_row, row);
    declare_counter(&counters, copies, tile->lanes, spread->first_lane, spread->lane);
    IrStmt *work = ir_copy_stmt(in_context(spread->context, run), copies);
    IrStmt *nest = in_context(counters, with_kept_values(spread, work));
    if (tile->lanes) {
        nest = offset_loop(spread->lane, spread->from, spread->to, nest);
        request_simd(nest);
        if (nest->directive && !nest->directive->clauses && spread->to == spread->width)
            nest->directive =
                ir_directive(ir_format("OMP2CUDA_WHOLE_TILE(%d)", (int)tile->element_bytes));
    }
    if (row) {
        nest = offset_loop(row, ir_long(0), ir_long(spread->row_count), nest);
        nest->directive = ir_directive(ir_format("GCC unroll %d", spread->row_count));
    }
    ir_add(out, nest);
    g_ptr_array_set_size(run->items, 0);
}

static void add_assignment(IrStmt *run, IrExpr *place, IrExpr *value) {
    ir_add(run, ir_evaluate(ir_assign(place, value)));
}

static void add_parts(GPtrArray **parts, IrExpr *place) {
    const IrType *type = place->type;
    if (ir_is_scalar(type)) ir_append(parts, place);
    for (int64_t at = 0; type->kind == TYPE_ARRAY && at < type->length; at++)
        add_parts(parts, ir_index(place, ir_long(at)));
    if (type->kind != TYPE_RECORD) return;
    IR_EACH(IrField, field, type->record->fields) {
        IrExpr *member = ir_expr(EXPR_MEMBER, field->type, place, NULL);
        member->field = field;
        add_parts(parts, member);
    }
}

// Declares a value for each row and lane.
static Kept *keep(Spread *spread, const char *name, IrType *type, IrStmt *out) {
    const Tile *tile = spread->tile;
    Kept *kept = IR_NEW(Kept);
    kept->local = ir_local(name, type);
    add_parts(&kept->parts, ir_ref(kept->local));
    IR_EACH(IrExpr, part, kept->parts) {
        IrType *all = part->type;
        if (tile->lanes)
            all = ir_array_type(all, (tile->is_strip ? STRIP_BYTES : MAX_TILE_BYTES) /
                                         tile->element_bytes);
        if (spread->row_count > 1) all = ir_array_type(all, spread->row_count);
        IrVar *var = ir_local(
            ir_format("%s_%s", name, part->field && part->field->name ? part->field->name : "each"),
            all);
        ir_add(out, ir_declare(var, NULL));
        IrExpr *home =
            spread->row_count > 1 ? ir_index(ir_ref(var), ir_value(spread->row)) : ir_ref(var);
        ir_append(&kept->homes, tile->lanes ? ir_index(home, ir_value(spread->lane)) : home);
    }
    ir_append(&spread->kept, kept);
    return kept;
}

static void add_initialiser(IrStmt *run, IrExpr *place, IrExpr *init) {
    if (init->kind != EXPR_INIT)
        add_assignment(run, place, init);
    else
        IR_EACH(IrExpr, item, init->items)
            add_initialiser(run, ir_index(place, ir_long(item_at)), item);
}

static void keep_variable(Spread *spread, const IrVar *var, IrStmt *run, IrStmt *out) {
    const Kept *kept = keep(spread, var->name, var->type, out);
    g_hash_table_insert(spread->replacements, (void *)var, ir_ref(kept->local));
    if (var->init && var->init->kind == EXPR_INIT)
        IR_EACH(IrExpr, part, kept->parts) add_assignment(run, part, ir_int(int_type(), 0));
    if (var->init) add_initialiser(run, ir_ref(kept->local), var->init);
}

// An access's place in terms of counters alone.
static IrExpr *place_of(const Access *access) {
    IrType *pointer = ir_pointer_type(access->place->type);
    const Polynomial *index = poly_divide(access->offset, access->size);
    IrExpr *root = ir_value(access->root);
    if (!index) {
        IrExpr *bytes = ir_cast(ir_pointer_type(ir_int_type(1, false)), root);
        return ir_deref(ir_cast(pointer, ir_binary(OP_ADD, bytes, poly_expr(access->offset))));
    }
    if (!ir_same_arithmetic(root->type->base, pointer->base)) root = ir_cast(pointer, root);
    return ir_index(root, poly_expr(index));
}

// Whether all that the loop does to a place is at one address, which is worth a register.
static bool stays_in_place(const Spread *spread, const Loop *loop, const Access *access) {
    const Tile *tile = spread->tile;
    if (!access->is_shared || !repeating_loop(tile, access) || !is_in_code(loop->stmt, access) ||
        g_hash_table_contains(spread->replacements, access->place))
        return false;
    IR_EACH(Loop, inner, tile->loops)
        if (loop_encloses(loop, inner) && poly_uses(access->offset, inner)) return false;
    if (!site_buffer(spread->site, access->root)->is_written)
        return tile->lanes && access_distance(access, tile->lanes->loop) == 2;
    for (guint k = loop->first_access; k < loop->end_access; k++) {
        const Access *other = spread->site->kernel.accesses->accesses->pdata[k];
        if (other->root == access->root &&
            (!poly_equal(other->offset, access->offset) || !is_in_code(loop->stmt, other) ||
             !ir_same_arithmetic(other->place->type, access->place->type)))
            return false;
    }
    return access->is_write;
}

// Loads such places in the run before the loop, and stores them in the one after it.
static void promote(Spread *spread, const Loop *loop, IrStmt *before, IrStmt *after, IrStmt *out) {
    const GPtrArray *accesses = spread->site->kernel.accesses->accesses;
    for (guint at = loop->first_access; at < loop->end_access; at++) {
        const Access *access = accesses->pdata[at];
        if (!stays_in_place(spread, loop, access)) continue;
        IrVar *held =
            keep(spread, ir_format("%s_held", access->root->name), access->place->type, out)->local;
        add_assignment(before, ir_ref(held), ir_load(place_of(access)));
        if (access->is_write) add_assignment(after, place_of(access), ir_value(held));
        for (guint k = loop->first_access; k < loop->end_access; k++) {
            const Access *other = accesses->pdata[k];
            if (other->root == access->root && poly_equal(other->offset, access->offset) &&
                ir_same_arithmetic(other->place->type, held->type))
                g_hash_table_insert(spread->replacements, (void *)other->place, ir_ref(held));
        }
    }
}

// Lanes of one step of the sequential loop are neighbours in a panel.
static IrExpr *panel_place(const Spread *spread, guint number) {
    const Loop *loop = repeating_loop(spread->tile, spread->tile->packed->pdata[number]);
    IrExpr *step = ir_copy_expr(poly_expr(poly_subtract(poly_symbol(&loop->symbol), loop->low)),
                                spread->replacements);
    IrExpr *start = ir_binary(OP_MUL, step, spread->width);
    return ir_index(spread->panels->pdata[number],
                    ir_binary(OP_ADD, start, ir_cast(ir_long_type(), ir_value(spread->lane))));
}

static IrStmt *sequential_loop(const Spread *spread, const Loop *loop) {
    int64_t step = loop->form.step->integer;
    IrExpr *low = ir_copy_expr(poly_expr(loop->low), spread->replacements);
    IrExpr *high = ir_copy_expr(poly_expr(loop->high), spread->replacements);
    return stepping_loop(own_counter(loop->form.counter, spread->replacements),
                         step > 0 ? low : high, step > 0 ? plus(high, 1) : plus(low, -1), step,
                         ir_block());
}

static void spread_items(Spread *spread, IrStmt *stmt, IrStmt *run, IrStmt *out);

static void spread_loop(Spread *spread, IrStmt *stmt, IrStmt *run, IrStmt *out) {
    IrStmt *after = ir_block();
    promote(spread, stmt->loop, run, after, out);
    add_run(spread, run, out);
    IrStmt *loop = sequential_loop(spread, stmt->loop);
    IR_EACH(Access, access, spread->tile->packed)
        if (repeating_loop(spread->tile, access) == stmt->loop)
            g_hash_table_insert(spread->replacements, (void *)access->place,
                                panel_place(spread, access_at));
    guint outer_context = spread->context->len;
    spread_items(spread, stmt->body, run, loop->body);
    add_run(spread, run, loop->body);
    g_ptr_array_set_size(spread->context, (gint)outer_context);
    ir_add(out, loop);
    IR_EACH(IrStmt, store, after->items) ir_add(run, store);
}

static void spread_items(Spread *spread, IrStmt *stmt, IrStmt *run, IrStmt *out) {
    if (stmt->loop && ir_contains(spread->tile->loops, stmt->loop))
        spread_loop(spread, stmt, run, out);
    else if (stmt->kind != STMT_BLOCK)
        ir_add(run, stmt);
    IR_EACH(IrStmt, item, stmt->items) {
        IrVar *var = item->vars ? item->vars->pdata[0] : NULL;
        // What follows a "continue" must stay behind it.
        if (var && g_hash_table_contains(spread->site->schedule.recomputable, var) &&
            !loop_body_jumps(run, true))
            ir_append(&spread->context, item);
        else if (var && outlives_run(spread->tile, stmt, item_at))
            keep_variable(spread, var, run, out);
        else
            spread_items(spread, item, run, out);
    }
}

// Each row and lane accumulates by itself, and is folded in once at the tile's end.
static void spread_reductions(Spread *spread, IrStmt *before, IrStmt *after, IrStmt *out) {
    IR_EACH(Reduction, reduction, spread->site->kernel.reductions) {
        IrVar *total = reduction->accumulator;
        bool is_repeated = false;
        IR_EACH(Loop, loop, spread->tile->loops) is_repeated |= ir_stmt_uses(loop->stmt, total);
        if (!is_repeated) continue;
        IrVar *part = keep(spread, total->name, total->type, out)->local,
              *outer = ir_local(total->name, total->type);
        g_hash_table_insert(spread->replacements, total, ir_ref(part));
        g_hash_table_insert(spread->replacements, outer, ir_ref(total));
        add_assignment(before, ir_ref(part), total->init);
        Update fold = combining_update(ir_ref(outer), reduction->combiner, ir_value(part));
        add_assignment(after, ir_ref(outer), update_result(&fold, ir_value(outer)));
    }
}

IrStmt *tile_body(const Spread *frame, int row_count, IrExpr *from, IrExpr *to) {
    Spread spread = new_spread(frame, row_count, from, to);
    IR_EACH(IrStmt, part, frame->tile->stage->context) ir_append(&spread.context, part);
    IrStmt *body = ir_block(), *run = ir_block(), *after = ir_block();
    spread_reductions(&spread, run, after, body);
    spread_items(&spread, frame->tile->stage->work, run, body);
    add_run(&spread, run, body);
    add_run(&spread, after, body);
    return body;
}

void add_packing(const Spread *frame, IrExpr *lanes, IrStmt *out) {
    IR_EACH(Access, access, frame->tile->packed) {
        Spread spread = new_spread(frame, 1, ir_long(0), lanes);
        IrStmt *loop = sequential_loop(&spread, repeating_loop(frame->tile, access)),
               *run = ir_block();
        add_assignment(run, panel_place(&spread, access_at), ir_load(place_of(access)));
        add_run(&spread, run, loop->body);
        ir_add(out, loop);
    }
}
