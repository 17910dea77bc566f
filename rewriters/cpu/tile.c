// The loops over tiles: whole ones where they fit, and single rows at the edges.
#include "rewriters/cpu/nest.h"
#include "rewriters/cpu/spread.h"

static IrExpr *in_row(const Spread *frame, const IrExpr *bound, IrExpr *row) {
    g_autoptr(GHashTable) copies = copy_table(frame->replacements);
    if (frame->tile->rows && row) g_hash_table_insert(copies, frame->tile->rows->counter, row->a);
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
    if (tile->packed)
        add_packing(
            &frame,
            add_value(body, "packed_lanes",
                      smaller(plus(ir_binary(OP_SUB, all.high, frame.first_lane), 1), frame.width)),
            body);
    ir_add(body, tile->rows ? over_rows(frame, &bounds) : without_rows(&frame, &bounds.lanes));
    IrStmt *columns = ir_for(first, all.low, plus(all.high, 1), frame.width, body);
    ir_add(block, tile->rows ? ir_if(ir_binary(OP_LE, bounds.rows.low, bounds.rows.high), columns)
                             : columns);
    return block;
}
