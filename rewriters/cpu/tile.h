// Runs several iterations of a stage's last two loops in step: one across vector lanes, the other
// down rows of registers. Each keeps its own operations in their order.
#pragma once

#include "rewriters/site.h"

typedef struct {
    const Stage *stage;
    const Dimension *rows, *lanes; // either may be NULL
    int row_count;
    int64_t element_bytes;
    bool is_strip;     // lanes are many, and live in cache instead of registers
    bool is_masked;    // lanes take different branches, so all do the work of both
    GPtrArray *packed; // Access: copied to a panel that all rows read in order
    GPtrArray *loops;  // Loop: the sequential ones that all iterations step through together
} Tile;

// Returns NULL if the stage cannot gain from one.
Tile *plan_tile(const Site *site, const Stage *stage);

// Whether the loops are long enough, and the panels small enough.
IrExpr *tile_condition(const Tile *tile);
IrExpr *tile_panel_bytes(const Tile *tile);
// The sequential loop in each of whose iterations an access is certain to happen, or NULL. Such a
// loop is never empty where the tile's condition holds.
const Loop *repeating_loop(const Tile *tile, const Access *access);
// Whether an access is spelled in this code, and not in a callee of it.
bool is_in_code(const IrStmt *code, const Access *access);
// Whether a sequential loop parts a block's declaration from some use of its variable.
bool outlives_run(const Tile *tile, const IrStmt *block, guint declared_at);
IrExpr *trips_of(const Loop *loop);

typedef struct {
    IrExpr *low, *high; // both included
} Bounds;

typedef struct {
    Bounds rows, lanes;   // those of the lanes may use the rows' counter
    GHashTable *counters; // maps those of the outer dimensions
    IrExpr *vector_bytes, *panels;
} TileFrame;

IrStmt *build_tile(const Site *site, const Tile *tile, const TileFrame *frame);

enum { MAX_TILE_BYTES = 256, STRIP_BYTES = 4096 };
