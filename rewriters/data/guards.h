// Keeps host code right while data stays on a device: puts guards before the host's accesses, and
// tells the runtime about global and stack arrays.
#pragma once

#include "translator/ir/ir.h"

// A statement that may run on a device. Whichever way it runs, its launcher sees to the data that
// its body uses, and data may be left on the device afterwards.
typedef struct {
    IrFunction *function;
    IrStmt *stmt; // the OpenMP loop construct; already wrapped as one braced statement
    // IrExpr: values that the host reads just before the launch. Pointers on the way may be null.
    GPtrArray *host_values;
    GPtrArray *objects; // canonical IrVar: named objects whose own memory the kernels use
} LaunchPoint;

// "editors" maps each IrUnit to its Editor.
void insert_guards(const IrProgram *program, const GPtrArray *launch_points, GHashTable *editors);
