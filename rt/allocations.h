// The table of live objects whose extents are known. Callers hold the lock.
#pragma once

#include "range_set.h"

// A pointer may lie this many bytes before the object that it is used to reach.
enum { POINTER_SLACK = 256 };

typedef enum { OBJECT_HEAP, OBJECT_MAPPING, OBJECT_STATIC, OBJECT_STACK } ObjectKind;

typedef struct {
    Range range;
    ObjectKind kind;
    bool is_read_only;
    bool is_shared; // with a file or another process
} Object;

// Replaces whatever it overlaps. If there is no memory, the object stays unknown.
INTERNAL void omp2cuda_add_object(Object object);
INTERNAL void omp2cuda_remove_object(Object *object);
// False if no object begins here. This one needs no lock.
INTERNAL bool omp2cuda_may_begin_object(uintptr_t address);
// The lowest object that overlaps a range, or null.
INTERNAL Object *omp2cuda_first_object(Range within);

static inline Object *object_at(uintptr_t address) {
    return omp2cuda_first_object(range_at(address, 1));
}

// A pointer may be meant for any object that overlaps this range: the one that it points into, one
// that it is one past the end of, and those that begin just above it.
static inline Range reach_of(uintptr_t pointer) {
    return range_at(pointer - (pointer > 0), 1 + POINTER_SLACK + 1);
}

#define EACH_OBJECT(object, within)                                                                \
    for (const Object *(object) = omp2cuda_first_object(within); object;                           \
         (object) = omp2cuda_first_object(after((object)->range, within)))

// The lowest run of "within" that lies in no object. It is empty if there is none.
INTERNAL Range omp2cuda_first_unknown(Range within);
