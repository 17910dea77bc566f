// The body of one tile.
#pragma once

#include "rewriters/cpu/tile.h"

typedef struct {
    const Site *site;
    const Tile *tile;
    IrExpr *first_row, *first_lane;
    IrExpr *width;     // lanes in a whole tile
    GPtrArray *panels; // IrExpr, for each packed access
    // For counters, kept variables, and the places that are held in registers or panels.
    GHashTable *replacements;

    // Of the body being built.
    int row_count;
    IrExpr *from, *to; // the lanes in use
    IrVar *row, *lane; // offsets in the tile
    GPtrArray *context, *kept;
} Spread;

IrStmt *tile_body(const Spread *frame, int row_count, IrExpr *from, IrExpr *to);
// Fills the panels for this many lanes.
void add_packing(const Spread *frame, IrExpr *lanes, IrStmt *out);

GHashTable *copy_table(GHashTable *table);
