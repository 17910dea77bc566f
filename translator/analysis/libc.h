// What the functions of libc, libm and OpenMP do. One that is not listed may do anything.
#pragma once

#include "translator/ir/ir.h"

// What a function does with one argument.
typedef enum {
    ARGUMENT_VALUE = '-',        // nothing that a device could notice: numbers, streams
    ARGUMENT_COUNT = 'n',        // a factor of the length in bytes of the counted arguments
    ARGUMENT_READ = 'r',         // reads any part of the object
    ARGUMENT_WRITE = 'w',        // writes any part of the object
    ARGUMENT_READ_COUNTED = 'R', // reads at most the counted bytes
    ARGUMENT_WRITE_COUNTED = 'W',
    ARGUMENT_RESULT = 'o', // writes one value of the type pointed to
    ARGUMENT_FREED = 'f',
    ARGUMENT_COMPARISON = 'c', // called with pointers into the first argument
    ARGUMENT_PRINTED = 'p',    // as by printf
    ARGUMENT_VA_LIST = 'v',    // as by vprintf
} LibcArgument;

enum {
    LIBC_PURE = 1 << 0, // changes nothing but errno, and gives the same result again
    LIBC_CLOCK = 1 << 1,
    LIBC_FRESH = 1 << 2,  // returns memory that is new, or that is the library's own
    LIBC_KEEPS = 1 << 3,  // hands a pointer argument on, other than as its result
    LIBC_EXITS = 1 << 4,  // ends the process, after running its exit handlers
    LIBC_JUMPS = 1 << 5,  // abandons stack frames
    LIBC_LANDS = 1 << 6,  // is where a jump arrives
    LIBC_TALKS = 1 << 7,  // may tell another thread or process to go on, or wait for one
    LIBC_SPAWNS = 1 << 8, // starts a thread or process, or shares memory with one
    LIBC_HANDLES = 1 << 9,
    LIBC_ALLOCA = 1 << 10,
    LIBC_LOCKS = 1 << 11,
    LIBC_ABORTS = 1 << 12, // ends the process at once
    LIBC_OPAQUE = 1 << 13, // besides what its other flags say, it may do anything
    LIBC_HOOKS = 1 << 14,  // makes the stream functions use the program's memory, or call its code
};

typedef struct {
    const char *names;     // separated by spaces
    const char *arguments; // a LibcArgument each; the last stands for any further ones
    int flags;
} LibcFunction;

// NULL if the function is the program's own or is not known.
const LibcFunction *libc_lookup(const IrFunction *function);
LibcArgument libc_argument(const LibcFunction *function, guint index);
// Whether the function is known and has one of these flags.
bool libc_has(const IrFunction *function, int flags);
