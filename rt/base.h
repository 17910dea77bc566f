// The first include of each of the runtime's files.
#pragma once

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "omp2cuda_launch.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Marks what only the runtime's own files use.
#define INTERNAL __attribute__((visibility("hidden")))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t divide_up(size_t count, size_t unit) {
    return count / unit + (count % unit != 0);
}

// A hash whose high bits are the good ones.
static inline uint64_t scrambled(uint64_t value) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    return value * golden_ratio;
}

// Host addresses are kept as integers, since those of different objects are compared.
static inline void *pointer_at(uintptr_t address) {
    return (void *)address;
}
