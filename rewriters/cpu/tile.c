// Builds a tile: scalars are expanded to a value for each row and lane, and the loops over those
// are distributed and moved inside the sequential loops.
#include "rewriters/cpu/tile.h"

#include "rewriters/cpu/nest.h"
#include "rewriters/cpu/simd.h"
#include "rewriters/loops/schedule.h"

typedef struct {
    const Site *site;
    const Tile *tile;
    IrExpr *first_row, *first_lane;
    int row_count;
    IrExpr *from, *to; // the lanes in use
    IrExpr *width;     // of a whole tile
    IrVar *row, *lane; // offsets in the tile
    // For counters, expanded variables, and the places that are kept in registers or panels.
    GHashTable *replacements;
    GPtrArray *context;
    GPtrArray *panels; // IrExpr, for each packed access
} Spread;

static IrType *int_type(void) {
    return ir_int_type(sizeof(int), true);
}

static IrExpr *plus(IrExpr *value, int64_t more) {
    return ir_binary(more < 0 ? OP_SUB : OP_ADD, value, ir_long(ABS(more)));
}

static void copy_entry(void *key, void *value, void *table) {
    g_hash_table_insert(table, key, value);
}

static GHashTable *copy_table(GHashTable *table) {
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

// Appends the statements of a run, for each row and lane, and empties it.
static void add_run(const Spread *spread, IrStmt *run, IrStmt *out) {
    if (!run->items->len) return;
    const Tile *tile = spread->tile;
    g_autoptr(GHashTable) copies = copy_table(spread->replacements);
    GPtrArray *counters = NULL;
    IrVar *row = spread->row_count > 1 ? spread->row : NULL;
    declare_counter(&counters, copies, tile->rows, spread->first_row, row);
    declare_counter(&counters, copies, tile->lanes, spread->first_lane, spread->lane);
    IrStmt *nest = in_context(counters, ir_copy_stmt(in_context(spread->context, run), copies));
    if (tile->lanes) {
        nest = offset_loop(spread->lane, spread->from, spread->to, nest);
        request_simd(nest);
    }
    if (row) {
        nest = offset_loop(row, ir_long(0), ir_long(spread->row_count), nest);
        nest->directive = ir_directive(ir_format("GCC unroll %d", spread->row_count));
    }
    ir_add(out, nest);
    g_ptr_array_set_size(run->items, 0);
}

static void add_assignment(const Spread *spread, IrExpr *place, IrExpr *value, IrStmt *out) {
    IrStmt *run = ir_block();
    ir_add(run, ir_evaluate(ir_assign(place, value)));
    add_run(spread, run, out);
}

// Declares a value for each row and lane, and returns the current one.
static IrExpr *expand(const Spread *spread, const char *name, IrType *type, IrStmt *out) {
    const Tile *tile = spread->tile;
    int64_t capacity = (tile->is_strip ? STRIP_BYTES : MAX_TILE_BYTES) / tile->element_bytes;
    if (tile->lanes) type = ir_array_type(type, capacity);
    if (spread->row_count > 1) type = ir_array_type(type, spread->row_count);
    IrVar *var = ir_local(name, type);
    ir_add(out, ir_declare(var, NULL));
    IrExpr *place = ir_ref(var);
    if (spread->row_count > 1) place = ir_index(place, ir_value(spread->row));
    return tile->lanes ? ir_index(place, ir_value(spread->lane)) : place;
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

static bool stays_in_place(const Spread *spread, const Loop *loop, const Access *write) {
    const Tile *tile = spread->tile;
    if (!write->is_write || !write->is_shared || !repeating_loop(tile, write) ||
        g_hash_table_contains(spread->replacements, write->place))
        return false;
    IR_EACH(Loop, inner, tile->loops)
        if (loop_encloses(loop, inner) && poly_uses(write->offset, inner)) return false;
    for (guint k = loop->first_access; k < loop->end_access; k++) {
        const Access *other = spread->site->kernel.accesses->accesses->pdata[k];
        if (other->root == write->root &&
            (!poly_equal(other->offset, write->offset) ||
             !ir_same_arithmetic(other->place->type, write->place->type)))
            return false;
    }
    return true;
}

// Keeps in registers what the loop updates in place. Returns the accesses to store afterwards.
static GPtrArray *promote(Spread *spread, const Loop *loop, IrStmt *out) {
    const GPtrArray *accesses = spread->site->kernel.accesses->accesses;
    GPtrArray *promoted = NULL;
    for (guint w = loop->first_access; w < loop->end_access; w++) {
        const Access *write = accesses->pdata[w];
        if (!stays_in_place(spread, loop, write)) continue;
        IrExpr *held =
            expand(spread, ir_format("%s_held", write->root->name), write->place->type, out);
        add_assignment(spread, held, ir_load(place_of(write)), out);
        ir_append(&promoted, write);
        for (guint k = loop->first_access; k < loop->end_access; k++) {
            const Access *other = accesses->pdata[k];
            if (other->root == write->root)
                g_hash_table_insert(spread->replacements, (void *)other->place, held);
        }
    }
    return promoted;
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

static void spread_loop(Spread *spread, IrStmt *stmt, IrStmt *out) {
    GPtrArray *promoted = promote(spread, stmt->loop, out);
    IrStmt *loop = sequential_loop(spread, stmt->loop), *run = ir_block();
    IR_EACH(Access, access, spread->tile->packed)
        if (repeating_loop(spread->tile, access) == stmt->loop)
            g_hash_table_insert(spread->replacements, (void *)access->place,
                                panel_place(spread, access_at));
    guint outer_context = spread->context->len;
    spread_items(spread, stmt->body, run, loop->body);
    add_run(spread, run, loop->body);
    g_ptr_array_set_size(spread->context, (gint)outer_context);
    ir_add(out, loop);
    IR_EACH(Access, write, promoted)
        add_assignment(spread, place_of(write),
                       ir_load(g_hash_table_lookup(spread->replacements, write->place)), out);
}

// Whether a variable's uses are parted by a sequential loop, so that it outlives its run.
static bool outlives_run(const Tile *tile, const IrStmt *block, guint declared_at,
                         const IrVar *var) {
    bool is_parted = false;
    for (guint k = declared_at + 1; k < block->items->len; k++) {
        const IrStmt *item = block->items->pdata[k];
        is_parted |= ir_stmt_has(item, STMT_FOR) &&
                     (item->kind == STMT_BLOCK || ir_contains(tile->loops, item->loop));
        if (is_parted && ir_stmt_uses(item, var)) return true;
    }
    return false;
}

static void spread_items(Spread *spread, IrStmt *stmt, IrStmt *run, IrStmt *out) {
    if (stmt->loop && ir_contains(spread->tile->loops, stmt->loop)) {
        add_run(spread, run, out);
        spread_loop(spread, stmt, out);
    } else if (stmt->kind != STMT_BLOCK) {
        ir_add(run, stmt);
        return;
    }
    IR_EACH(IrStmt, item, stmt->items) {
        IrVar *var = item->vars ? item->vars->pdata[0] : NULL;
        if (var && g_hash_table_contains(spread->site->schedule.recomputable, var)) {
            ir_append(&spread->context, item);
        } else if (var && outlives_run(spread->tile, stmt, item_at, var)) {
            g_hash_table_insert(spread->replacements, var,
                                expand(spread, var->name, var->type, out));
            if (var->init) ir_add(run, ir_evaluate(ir_assign(ir_ref(var), var->init)));
        } else {
            spread_items(spread, item, run, out);
        }
    }
}

static IrStmt *tile_body(const Spread *frame, int row_count, IrExpr *from, IrExpr *to) {
    Spread spread = new_spread(frame, row_count, from, to);
    spread.context = g_ptr_array_new();
    IR_EACH(IrStmt, part, frame->tile->stage->context) ir_append(&spread.context, part);
    IrStmt *body = ir_block(), *run = ir_block();
    spread_items(&spread, frame->tile->stage->work, run, body);
    add_run(&spread, run, body);
    return body;
}

// ---- The loops over tiles

static IrExpr *in_row(const Spread *frame, const IrExpr *bound, IrExpr *row) {
    g_autoptr(GHashTable) copies = copy_table(frame->replacements);
    const Dimension *rows = frame->tile->rows;
    if (rows) {
        IrVar *counter = ir_loaded_var(row);
        g_hash_table_insert(copies, rows->counter, ir_ref(counter));
    }
    return ir_copy_expr(bound, copies);
}

// The lanes that every row of a range has or, with "any", that some row has. Bounds are linear in
// the row, so its two ends tell.
static Bounds lanes_of(const Spread *frame, const Bounds *lanes, Bounds rows, bool any) {
    Bounds first = {in_row(frame, lanes->low, rows.low), in_row(frame, lanes->high, rows.low)};
    Bounds last = {in_row(frame, lanes->low, rows.high), in_row(frame, lanes->high, rows.high)};
    return (Bounds){(any ? smaller : larger)(first.low, last.low),
                    (any ? larger : smaller)(first.high, last.high)};
}

// One row, with as many of the tile's lanes as it has.
static IrStmt *edge_row(const Spread *frame, const Bounds *lanes) {
    if (!frame->tile->lanes) return tile_body(frame, 1, NULL, NULL);
    IrStmt *block = ir_block();
    IrExpr *low = in_row(frame, lanes->low, frame->first_row);
    IrExpr *high = in_row(frame, lanes->high, frame->first_row);
    IrExpr *from = !frame->tile->lanes->is_triangular
                       ? ir_long(0)
                       : add_value(block, "from",
                                   larger(ir_binary(OP_SUB, low, frame->first_lane), ir_long(0)));
    IrExpr *to = add_value(
        block, "to", smaller(plus(ir_binary(OP_SUB, high, frame->first_lane), 1), frame->width));
    ir_add(block, ir_if(ir_binary(OP_LT, from, to), tile_body(frame, 1, from, to)));
    return block;
}

static IrExpr *both(IrExpr *a, IrExpr *b) {
    return a ? ir_binary(OP_LOGICAL_AND, a, b) : b;
}

static IrExpr *has_all_lanes(const Spread *frame, Bounds lanes) {
    IrExpr *starts =
        frame->tile->lanes->is_triangular ? ir_binary(OP_LE, lanes.low, frame->first_lane) : NULL;
    return both(
        starts,
        ir_binary(OP_LE, plus(ir_binary(OP_ADD, frame->first_lane, frame->width), -1), lanes.high));
}

static IrStmt *over_rows(Spread frame, const TileFrame *bounds) {
    const Tile *tile = frame.tile;
    IrStmt *body = ir_block();
    IrVar *first = ir_local("first_row", ir_long_type()),
          *each = ir_local("edge_row", ir_long_type());
    frame.first_row = ir_value(first);
    IrExpr *last = add_value(body, "last_row", plus(frame.first_row, tile->row_count - 1));
    IrExpr *is_whole = ir_binary(OP_LE, last, bounds->rows.high);
    if (tile->lanes)
        is_whole =
            both(is_whole, has_all_lanes(&frame, lanes_of(&frame, &bounds->lanes,
                                                          (Bounds){frame.first_row, last}, false)));
    IrStmt *choice = ir_if(is_whole, tile_body(&frame, tile->row_count, ir_long(0), frame.width));
    frame.first_row = ir_value(each);
    choice->otherwise =
        stepping_loop(each, ir_value(first), plus(smaller(last, bounds->rows.high), 1), 1,
                      edge_row(&frame, &bounds->lanes));
    ir_add(body, choice);
    return stepping_loop(first, bounds->rows.low, plus(bounds->rows.high, 1), tile->row_count,
                         body);
}

static IrStmt *without_rows(const Spread *frame, const Bounds *lanes) {
    if (frame->tile->is_strip) return edge_row(frame, lanes);
    IrStmt *choice = ir_if(has_all_lanes(frame, lanes_of(frame, lanes, (Bounds){0}, false)),
                           tile_body(frame, 1, ir_long(0), frame->width));
    choice->otherwise = edge_row(frame, lanes);
    return choice;
}

static void add_packing(const Spread *frame, IrExpr *last_lane, IrStmt *out) {
    if (!frame->tile->packed) return;
    IrExpr *to =
        add_value(out, "packed_lanes",
                  smaller(plus(ir_binary(OP_SUB, last_lane, frame->first_lane), 1), frame->width));
    IR_EACH(Access, access, frame->tile->packed) {
        Spread spread = new_spread(frame, 1, ir_long(0), to);
        IrStmt *loop = sequential_loop(&spread, repeating_loop(frame->tile, access));
        add_assignment(&spread, panel_place(&spread, access_at), ir_load(place_of(access)),
                       loop->body);
        ir_add(out, loop);
    }
}

static void add_panels(Spread *frame, IrExpr *memory, IrStmt *out) {
    IR_EACH(Access, access, frame->tile->packed) {
        IrExpr *panel = ir_cast(ir_pointer_type(access->place->type), memory);
        ir_append(&frame->panels, add_value(out, ir_format("%s_panel", access->root->name), panel));
        memory = ir_binary(OP_ADD, memory,
                           ir_binary(OP_MUL, trips_of(repeating_loop(frame->tile, access)),
                                     ir_long(MAX_TILE_BYTES)));
    }
}

IrStmt *build_tile(const Site *site, const Tile *tile, const TileFrame *given) {
    Spread frame = {.site = site, .tile = tile, .replacements = given->counters};
    TileFrame bounds = *given;
    IrStmt *block = ir_block();
    if (tile->rows)
        bounds.rows =
            (Bounds){add_value(block, "row_low", ir_copy_expr(given->rows.low, given->counters)),
                     add_value(block, "row_high", ir_copy_expr(given->rows.high, given->counters))};
    if (!tile->lanes) {
        ir_add(block, over_rows(frame, &bounds));
        return block;
    }
    IrExpr *bytes = tile->is_strip ? ir_long(STRIP_BYTES)
                                   : ir_intrinsic("omp2cuda_tile_bytes", ir_long_type(),
                                                  given->vector_bytes, NULL);
    frame.width = add_value(block, "lanes", ir_binary(OP_DIV, bytes, ir_long(tile->element_bytes)));
    add_panels(&frame, given->panels, block);
    Bounds all = lanes_of(&frame, &bounds.lanes, bounds.rows, true);
    IrVar *first = ir_local("first_lane", ir_long_type());
    frame.first_lane = ir_value(first);
    IrStmt *body = ir_block();
    add_packing(&frame, all.high, body);
    ir_add(body, tile->rows ? over_rows(frame, &bounds) : without_rows(&frame, &bounds.lanes));
    IrStmt *columns = ir_for(first, all.low, plus(all.high, 1), frame.width, body);
    ir_add(block, tile->rows ? ir_if(ir_binary(OP_LE, bounds.rows.low, bounds.rows.high), columns)
                             : columns);
    return block;
}
