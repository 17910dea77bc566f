// What a generated launcher calls under OMP2CUDA_VERIFY. It saves what the loop may write, runs the
// device or the tuned code, rewinds, and returns 0; omp2cuda_loop_done then compares.
#ifndef OMP2CUDA_VERIFY_H
#define OMP2CUDA_VERIFY_H

#include "omp2cuda_launch.h"

typedef enum {
    OMP2CUDA_SIGNED,
    OMP2CUDA_UNSIGNED,
    OMP2CUDA_FLOATING,
    OMP2CUDA_POINTER, // its part, if it has one, is what it points to
    OMP2CUDA_ARRAY,   // its part is the element
    OMP2CUDA_STRUCT,
    OMP2CUDA_UNION,
} omp2cuda_shape_kind;

// A type, or a member of one. Parts are rows of the same table.
typedef struct {
    omp2cuda_shape_kind kind;
    long bit_offset, bits;
    int first_part, part_count;
    const char *member; // or null
} omp2cuda_shape;

typedef enum {
    OMP2CUDA_EACH,  // each element is compared
    OMP2CUDA_LOOSE, // the values depend on the order in which iterations run
    // Each thread gathers a part, and only their combination is the same on every path.
    OMP2CUDA_BY_SUM,
    OMP2CUDA_BY_PRODUCT,
    OMP2CUDA_BY_MIN,
    OMP2CUDA_BY_MAX,
    OMP2CUDA_BY_AND,
    OMP2CUDA_BY_OR,
    OMP2CUDA_BY_XOR,
    OMP2CUDA_BY_ALL,
    OMP2CUDA_BY_ANY,
} omp2cuda_comparison;

enum {
    OMP2CUDA_NO_BUFFER = -1, // one object of the variable's shape
    OMP2CUDA_REACHED = -2,   // all that is written through stored pointers
};

enum {
    OMP2CUDA_NO_SUBSCRIPT = 1, // the name stands for the one element
    OMP2CUDA_ACCUMULATES = 2,  // many iterations add to an element, in any order
    OMP2CUDA_HAS_SLOTS = 4,    // one for each thread, of which the launch names only the first
};

enum { OMP2CUDA_MAX_VARIABLE_ROWS = 6 };

// Memory that a loop writes, or loads pointers from.
typedef struct {
    const char *name;
    const volatile void *base; // the calling thread's own, also where the launch has another's
    int buffer;                // its index in the launch, or one of the above
    int shape;                 // of an element
    omp2cuda_comparison comparison;
    int flags;
    // For arrays of variable length, the strides of the subscripts before the element's, then
    // zeros.
    long row_bytes[OMP2CUDA_MAX_VARIABLE_ROWS];
} omp2cuda_variable;

enum {
    OMP2CUDA_MAY_ROUND = 1,    // another path may round in another way
    OMP2CUDA_SYNCHRONISES = 2, // it has atomic or critical constructs
    OMP2CUDA_USES_FLOAT = 4,   // so its doubles may be no more precise than that
};

typedef struct {
    int flags;
    double iterations; // of all its loops together
    const omp2cuda_shape *shapes;
    int variable_count;
    const omp2cuda_variable *variables;
} omp2cuda_outputs;

// Zero once it is known that this process verifies nothing.
extern int omp2cuda_may_verify;

// If this is nonzero, the launcher must return 0.
int omp2cuda_enter_loop(void);

OMP2CUDA_INLINE int omp2cuda_verifies_loop(void) {
    return __builtin_expect(__atomic_load_n(&omp2cuda_may_verify, __ATOMIC_RELAXED), 0) &&
           omp2cuda_enter_loop();
}

// Verified loops leave no data on a device, so a sweep goes there without any if this says so.
int omp2cuda_verifies_sweeps(void);

// All threads of a team call these. If nothing can be saved, only the original may run.
int omp2cuda_save_outputs(const omp2cuda_launch *launch, const omp2cuda_outputs *outputs);
void omp2cuda_rewind(omp2cuda_placement placement);

#endif
