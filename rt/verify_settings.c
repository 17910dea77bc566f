// OMP2CUDA_VERIFY and OMP2CUDA_TOLERANCE.
#include "process.h"
#include "verify.h"

#include <float.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static const double FLOAT_TOLERANCE = 1e-4, DOUBLE_TOLERANCE = 1e-9;

int omp2cuda_may_verify = 1;

static bool has_users_tolerance;
static Tolerance users_tolerance;

static bool read_switch(const char *value) {
    char digit = '0';
    char extra = 0;
    if (sscanf(value, " %c %c", &digit, &extra) == 2 || (digit != '0' && digit != '1'))
        omp2cuda_stop("OMP2CUDA_VERIFY is '%s', but must be 0 or 1", value);
    return digit == '1';
}

// The program's locale may have a decimal comma.
static bool read_amount(const char **text, double *amount) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end = NULL;
    *amount = strtod_l(*text, &end, plain);
    freelocale(plain);
    bool is_amount = end != *text && *amount >= 0 && *amount <= DBL_MAX;
    *text = end;
    return is_amount;
}

static bool is_blank(const char *text) {
    char first = 0;
    return sscanf(text, " %c", &first) != 1;
}

static void read_tolerance(const char *value) {
    if (is_blank(value)) return;
    const char *rest = value;
    has_users_tolerance = read_amount(&rest, &users_tolerance.relative);
    if (has_users_tolerance && *rest == ',') {
        rest++;
        has_users_tolerance = read_amount(&rest, &users_tolerance.absolute);
    }
    if (!has_users_tolerance || !is_blank(rest))
        omp2cuda_stop("OMP2CUDA_TOLERANCE is '%s', but must be RELATIVE or RELATIVE,ABSOLUTE, "
                      "such as 1e-6,1e-12",
                      value);
}

static void stop_verifying(void) {
    __atomic_store_n(&omp2cuda_may_verify, 0, __ATOMIC_RELAXED);
}

// A forked child keeps no table of objects.
bool omp2cuda_start_verifying(void) {
    const char *value = getenv("OMP2CUDA_VERIFY");
    if (!value || !read_switch(value) || omp2cuda_settings.device == PATH_ORIGINAL) {
        stop_verifying();
        return false;
    }
    const char *tolerance = getenv("OMP2CUDA_TOLERANCE");
    if (tolerance) read_tolerance(tolerance);
    if (pthread_atfork(NULL, NULL, stop_verifying) != 0) omp2cuda_stop("out of memory");
    return true;
}

// Each addition may be off by half a unit in the last place.
Tolerance omp2cuda_tolerance(size_t bytes, int loop_flags, double terms) {
    if (has_users_tolerance) return users_tolerance;
    bool is_float = bytes == sizeof(float);
    bool may_round = loop_flags & OMP2CUDA_MAY_ROUND;
    bool is_coarse = is_float || (may_round && (loop_flags & OMP2CUDA_USES_FLOAT));
    double base = is_coarse ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE;
    double of_sum = terms * (is_float ? FLT_EPSILON : DBL_EPSILON) / 2;
    double relative = of_sum > base ? of_sum : base;
    return (Tolerance){relative, may_round || terms > 0 ? base : 0};
}
