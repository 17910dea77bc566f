// The table of omp2cuda_shape that tells the runtime how a loop's memory is laid out.
#pragma once

#include "rewriters/print/printer.h"

typedef struct {
    GPtrArray *rows;   // their text
    GHashTable *parts; // an IrRecord or IrType to the number of the first row that describes it
    bool has_pointees;
} Shapes;

// Adds a type's rows if they are not there, and returns the number of its own.
guint shape_number(Shapes *shapes, const IrType *type);
void print_shapes(Printer *printer, const Shapes *shapes);
