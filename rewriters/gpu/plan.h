// Maps a site's stages to grids of device threads.
#pragma once

#include "rewriters/site.h"

enum { GRID_AXES = 3 };

typedef struct {
    const char *name;
    IrStmt *body;
    IrExpr *extents[GRID_AXES];
    IrVar *result; // the thread's share of the reductions at the body's end, or NULL
    const Stage *stage;
    const Dimension *lanes; // the one that goes to neighbouring threads
} DeviceKernel;

typedef struct {
    GPtrArray *kernels;     // DeviceKernel, in the order that they run
    const GPtrArray *tests; // RowTest
    bool needs_disjoint, needs_witness;
} DeviceVariant;

typedef struct DevicePlan {
    GPtrArray *variants; // DeviceVariant, the best first
    GPtrArray *values;   // IrVar: the parameters that are no buffers
} DevicePlan;

void plan_device(Site *site);
