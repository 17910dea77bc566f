#include "rewriters/regions/math.h"

#include <string.h>

#define PLAIN(name, parameters) {name, parameters, NULL, false}

static const MathFunction functions[] = {
    {"sqrt", "f", NULL, true},
    {"fabs", "f", NULL, true},
    {"copysign", "ff", NULL, true},
    {"nearbyint", "f", "rint", false},
    {"lrint", "f", "rint", false},
    {"llrint", "f", "rint", false},
    {"lround", "f", "round", false},
    {"llround", "f", "round", false},
    {"scalbn", "fi", "ldexp", false},
    PLAIN("acos", "f"),
    PLAIN("acosh", "f"),
    PLAIN("asin", "f"),
    PLAIN("asinh", "f"),
    PLAIN("atan", "f"),
    PLAIN("atan2", "ff"),
    PLAIN("atanh", "f"),
    PLAIN("cbrt", "f"),
    PLAIN("ceil", "f"),
    PLAIN("cos", "f"),
    PLAIN("cosh", "f"),
    PLAIN("erf", "f"),
    PLAIN("erfc", "f"),
    PLAIN("exp", "f"),
    PLAIN("exp10", "f"),
    PLAIN("exp2", "f"),
    PLAIN("expm1", "f"),
    PLAIN("fdim", "ff"),
    PLAIN("floor", "f"),
    PLAIN("fma", "fff"),
    {"fmax", "ff", NULL, true},
    {"fmin", "ff", NULL, true},
    PLAIN("fmod", "ff"),
    PLAIN("frexp", "fp"),
    PLAIN("hypot", "ff"),
    PLAIN("ilogb", "f"),
    PLAIN("ldexp", "fi"),
    PLAIN("lgamma", "f"),
    PLAIN("log", "f"),
    PLAIN("log10", "f"),
    PLAIN("log1p", "f"),
    PLAIN("log2", "f"),
    PLAIN("logb", "f"),
    PLAIN("modf", "fp"),
    PLAIN("nextafter", "ff"),
    PLAIN("pow", "ff"),
    PLAIN("remainder", "ff"),
    PLAIN("remquo", "ffp"),
    PLAIN("rint", "f"),
    PLAIN("round", "f"),
    PLAIN("sin", "f"),
    PLAIN("sinh", "f"),
    PLAIN("tan", "f"),
    PLAIN("tanh", "f"),
    PLAIN("tgamma", "f"),
    PLAIN("trunc", "f"),
};

const MathFunction *math_function(const char *name, bool *is_float) {
    for (size_t k = 0; k < G_N_ELEMENTS(functions); k++) {
        if (!g_str_has_prefix(name, functions[k].name)) continue;
        const char *rest = name + strlen(functions[k].name);
        *is_float = !strcmp(rest, "f");
        if (!*rest || *is_float) return &functions[k];
    }
    return NULL;
}

const char *prelude_function(const char *name, IrType **argument) {
    static const struct {
        const char *name, *prelude;
        int argument_size; // negative if signed
    } rows[] = {
        {"abs", "abs", -4},          {"labs", "labs", -8},         {"llabs", "labs", -8},
        {"popcount", "popcount", 4}, {"popcountl", "popcount", 8}, {"popcountll", "popcount", 8},
        {"clz", "clz", 4},           {"clzl", "clzl", 8},          {"clzll", "clzl", 8},
        {"ctz", "ctz", 4},           {"ctzl", "ctz", 8},           {"ctzll", "ctz", 8},
        {"isnan", "isnan", 0},       {"isinf", "isinf", 0},        {"isinf_sign", "isinf", 0},
        {"isfinite", "isfinite", 0}, {"finite", "isfinite", 0},    {"signbit", "signbit", 0},
        {"signbitf", "signbit", 0},
    };
    if (g_str_has_prefix(name, "__builtin_")) name += strlen("__builtin_");
    for (size_t k = 0; k < G_N_ELEMENTS(rows); k++) {
        if (strcmp(rows[k].name, name) != 0) continue;
        int size = rows[k].argument_size;
        *argument = size ? ir_int_type(ABS(size), size < 0) : NULL;
        return ir_format("omp2cuda_%s", rows[k].prelude);
    }
    return NULL;
}

const char *complex_function(const char *name) {
    static const char *const names[] = {"creal", "cimag", "conj", "cabs", "carg",  "cexp", "clog",
                                        "cpow",  "csqrt", "csin", "ccos", "csinh", "ccosh"};
    for (size_t k = 0; k < G_N_ELEMENTS(names); k++)
        if (g_str_has_prefix(name, names[k]) && strstr("f", name + strlen(names[k])))
            return names[k];
    return NULL;
}

bool is_vectorizable_call(const IrExpr *call) {
    bool is_float;
    const MathFunction *math = math_function(call->function->name, &is_float);
    return !call->function->body && math && math->vectorizes;
}

bool is_math_function(const IrFunction *function) {
    bool is_float;
    IrType *argument;
    return function->is_library && !function->body && !function->definition &&
           (math_function(function->name, &is_float) || complex_function(function->name) ||
            prelude_function(function->name, &argument));
}
