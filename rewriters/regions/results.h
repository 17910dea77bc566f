// A kernel's scalar reductions, gathered in one record.
#pragma once

#include "rewriters/site.h"

typedef struct Result {
    IrType *type;
    IrFunction *identity; // () to a record
    IrFunction *combine;  // (record, record) to a record
} Result;

// Sets site->result, if the kernel has such reductions.
void build_result(Site *site);

// Declares a record that holds the accumulators' values.
IrVar *collect_result(const Site *site, IrStmt *block);

// Folds a record into the user's variables, safely for any number of threads at once. "latest"
// points to a long for each reduction, which all those threads share and which starts at -1.
IrStmt *merge_result(const Site *site, IrVar *record, IrVar *latest);
