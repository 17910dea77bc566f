// The table of live objects whose extents are known. Callers hold the lock.
#pragma once

#include "range_set.h"

// A pointer may lie this many bytes before the object that it is used to reach.
enum { POINTER_SLACK = 256 };

typedef enum { OBJECT_HEAP, OBJECT_MAPPING, OBJECT_STATIC, OBJECT_STACK } ObjectKind;

// Where a search finds none, the range is empty.
typedef struct {
    Range range;
    ObjectKind kind;
    bool is_read_only;
    bool is_shared; // with a file or another process
    bool has_no_end_pointer;
} Object;

// Replaces whatever it overlaps. If there is no memory, the object stays unknown.
INTERNAL void omp2cuda_add_object(Object object);
INTERNAL void omp2cuda_remove_object(Object object);
// Counts the removals of all but small heap blocks. It can be read without the lock.
INTERNAL extern unsigned long omp2cuda_removals;
// False if no object but a small heap block begins here. This one needs no lock.
INTERNAL bool omp2cuda_may_begin_object(uintptr_t address);
// The lowest object that overlaps a range.
INTERNAL Object omp2cuda_first_object(Range within);

static inline Object object_at(uintptr_t address) {
    return omp2cuda_first_object(range_at(address, 1));
}

static inline bool is_found(Object object) {
    return !is_empty(object.range);
}

static inline bool is_heap_block(Object object) {
    return is_found(object) && object.kind == OBJECT_HEAP;
}

// Whether the host may use it without a guard.
static inline bool is_transient(Object object) {
    return size_of(object.range) <= OMP2CUDA_SMALL_OBJECT ||
           (object.is_shared && !object.is_read_only);
}

// A pointer may be meant for any object that overlaps this range: the one that it points into, one
// that it is one past the end of, and those that begin just above it or that it was moved out of.
INTERNAL Range omp2cuda_targets_of(uintptr_t pointer);
// The program has moved a pointer down to the start of this range, from an object at its end.
INTERNAL void omp2cuda_add_overhang(Range overhang);
INTERNAL bool omp2cuda_meets_overhang(Range range);
// Whether a pointer may be meant for an object that is not in the table, and whether that one may
// even lie elsewhere.
INTERNAL bool omp2cuda_may_be_unknown(uintptr_t pointer);
INTERNAL bool omp2cuda_is_astray(uintptr_t pointer);

#define EACH_OBJECT(object, within)                                                                \
    for (Object object = omp2cuda_first_object(within); is_found(object);                          \
         (object) = omp2cuda_first_object(after((object).range, within)))

// The lowest run of "within" that lies in no object. It is empty if there is none.
INTERNAL Range omp2cuda_first_unknown(Range within);
// The part of "within" that lies in no object, and holds an address which lies in none.
INTERNAL Range omp2cuda_unknown_around(uintptr_t address, Range within);
