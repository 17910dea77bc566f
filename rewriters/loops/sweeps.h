// Serial loops between kernels. If one is proven independent, it can run on the device when its
// data is there, instead of bringing the data home.
#pragma once

#include "rewriters/site.h"

// Appends a site for each candidate, which it marks in the IR as a "simd" loop.
void find_sweeps(const IrProgram *program, GPtrArray **sites);
bool is_sweep(const Site *site);
// Takes the mark off a candidate that was refused.
void restore_sweep(const Site *site);
