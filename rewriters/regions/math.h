// The library functions that kernels can call.
#pragma once

#include "translator/ir/build.h"

typedef struct {
    const char *name; // of the double form; the float form adds "f"
    // A letter for each parameter: f is the function's floating type, i an int, p a pointer.
    const char *parameters;
    const char *same_as; // the function that all dialects have, whose result is converted
    bool vectorizes;
} MathFunction;

// Finds a libm function by either name, and tells which it was.
const MathFunction *math_function(const char *name, bool *is_float);

// An integer or classifying function that the preludes supply as "omp2cuda_NAME". Returns that
// name, and the type to convert the argument to (NULL to keep it).
const char *prelude_function(const char *name, IrType **argument);

// The name of the double form of a function of <complex.h> that kernels have, or NULL.
const char *complex_function(const char *name);

// Whether a kernel's call has a vector instruction.
bool is_vectorizable_call(const IrExpr *call);

bool is_math_function(const IrFunction *function);
