// Asks the C compiler to vectorise loops that it would not dare to.
#pragma once

#include "rewriters/site.h"

// The loop's iterations must be independent but for accumulators, which become reductions. Does
// nothing if the loop assigns any other variable from outside.
void request_simd(IrStmt *loop);

// Whether a loop is worth such a request: the user made it, or it holds a floating-point reduction.
bool wants_simd(const Site *site, const Loop *loop);

bool has_long_loop(const IrStmt *code);

// Makes the requests in a copy of a kernel's code. With "tests", it may prove loops independent.
void request_inner_simd(const Site *site, IrStmt *code, GPtrArray **tests);
