// One OpenMP loop construct, and all that the passes find out about it.
#pragma once

#include "translator/analysis/dependence.h"
#include "translator/remark.h"

typedef enum {
    SITE_COMBINED, // "parallel for" and the like: one thread gets here, and a team is started
    SITE_TEAM,     // "for": all threads of a team get here
    SITE_SIMD,     // "simd": nothing vouches that the iterations are independent
} SiteKind;

// How x = x op e folds values: OP_LT is min, OP_GT is max, and OP_NONE keeps the latest.
typedef IrOp Combiner;

// A variable from outside the loop that the kernel does not simply share.
typedef struct {
    IrVar *var;
    bool copies_in, copies_out; // firstprivate, lastprivate
    IrExpr *linear_step;
    bool is_reduction;
    Combiner combiner;
    const IrReduction *declared; // stands in for the combiner, if set
    const IrExpr *section;       // the reduction clause's item, if that is no scalar
} PrivateVariable;

// What a loop and its callees refer to.
typedef struct {
    GPtrArray *variables;     // IrVar: those from outside that the construct itself names
    GPtrArray *callees;       // IrFunction: definitions, direct or not
    GHashTable *in_callees;   // canonical IrVar: those that callees name
    GPtrArray *thread_locals; // IrVar: the threadprivate ones among those, from file scope
    GHashTable *changeable;   // canonical IrVar: assigned as a whole, or the address is taken
    GHashTable *fields;       // names of the members that are assigned or have their address taken
    GPtrArray *stored_types;  // IrType: of all assigned places that a pointer or member may name
    bool calls_unknown;
    bool asks_thread_number; // anywhere in the region
    bool stores_bytes;       // by memset or memcpy, which may change a value of any type
} Survey;

typedef enum {
    CAPTURE_PATH,       // the value of a variable, or of a member that the loop does not change
    CAPTURE_ADDRESS,    // of a variable
    CAPTURE_EXPRESSION, // the user's text, evaluated before the launch
    CAPTURE_LENGTH,     // of a variable-length array
    CAPTURE_DERIVED,    // the launcher computes the variable's init
} CaptureKind;

// A value that goes from the host code to the launcher, and perhaps on to the kernels.
typedef struct {
    CaptureKind kind;
    IrVar *var;
    const IrExpr *source; // the lvalue or the expression; for a length, the array
    IrExpr *object_bytes; // for an address, if the variable's size is known
    bool is_private;      // the threads of a team may pass different values
} Capture;

typedef struct {
    IrVar *accumulator;
    Combiner combiner;
    IrVar *when;   // for the latest value: the number of the iteration that assigned it
    IrVar *target; // points to the user's variable
    bool is_order_free;
    IrFunction *fold; // (total, part) to the new total; stands in for the combiner, if set
    IrVar *is_set;    // beside a fold, which has no known identity
} Reduction;

// A pointer through which the kernel reaches shared memory.
typedef struct Buffer {
    const Capture *capture;
    GPtrArray *accesses; // Access
    bool is_read, is_written;
    bool is_unbounded;            // its range cannot be computed
    bool is_exact;                // both ends of its range are certain to be accessed
    const struct Buffer *partner; // that it is compared with, if it is never accessed itself
} Buffer;

// A scalar that the kernel takes by value, and a pointer that must not lead to it.
typedef struct {
    const IrVar *address, *pointer;
} Watch;

// A loop whose iterations may run in any order: counter = first + index * step.
typedef struct {
    Loop *loop;
    IrVar *counter;
    IrExpr *first; // a long, which may use outer counters
    IrExpr *count; // an invariant long
    int64_t step;
    bool is_triangular; // then first and count cover all runs, and each run takes a part
} Dimension;

// A perfect nest of independent loops. A kernel is one stage; stages run one after another.
typedef struct {
    GPtrArray *dimensions; // Dimension, outermost first
    GPtrArray *context;    // IrStmt: declarations, and conditions without a body, around the work
    IrStmt *work;
} Stage;

enum { FAILURE_WORDS = 32 };

// The loop as code that stands alone, over its captures.
typedef struct {
    GPtrArray *captures;   // Capture
    GPtrArray *reductions; // Reduction
    GPtrArray *callees;    // IrFunction: a copy for each call, callees before their callers
    GPtrArray *copies;     // IrVar: firstprivate variables that each thread copies
    GPtrArray *loops;      // IrStmt: the loops whose iterations are shared out, outermost first
    GPtrArray *counts;     // IrExpr: their trip counts
    GPtrArray *vouched;    // IrStmt: those, and the collapsed loops whose bounds vary
    GPtrArray *followed;   // IrExpr: stored pointers that are followed with no test before
    GPtrArray *simd_loops; // IrStmt: inner loops that the user asked to vectorise
    // Each thread runs: accumulators, begin, its share of the innermost loop's body, end.
    IrStmt *accumulators, *begin, *body, *end;
    IrStmt *code;                          // all of that as one sequential program, for analysis
    IrExpr *team_size, *condition, *chunk; // from clauses, or NULL
    IrVar *pool;                           // the thread's memory for large variables, or NULL
    IrExpr *pool_bytes;
    Pointers *pointers;
    Accesses *accesses;
    GPtrArray *buffers; // Buffer; one for the segments, if any, is last
    GPtrArray *watches; // Watch

    IrVar *segments; // the table for pointers that are loaded from memory, or NULL
    int reach_depth; // as in omp2cuda_launch
    unsigned reach_written_depths;
    IrVar *failure;      // where an error path records its arguments, or NULL
    GPtrArray *failures; // for each such path, its calls as IrExpr
} Kernel;

// The independence found beyond what the pragma says. It holds if the written buffers overlap no
// other, and the row tests pass.
typedef struct {
    GPtrArray *stages;        // Stage
    GPtrArray *tests;         // RowTest
    bool is_wider;            // than the plain stage
    bool proves_pragma;       // the loops that the pragma names were proven independent too
    GHashTable *recomputable; // IrVar: its declaration can be repeated anywhere in its scope
} Schedule;

typedef struct {
    const IrProgram *program;
    IrUnit *unit;
    IrFunction *function;
    IrStmt *stmt;
    IrStmt *region; // the "parallel" around a SITE_TEAM, or NULL if it is orphaned
    SiteKind kind;
    const char *name;

    GPtrArray *nest; // IrStmt: the collapsed loops, outermost first
    Survey survey;
    GPtrArray *privates;       // PrivateVariable
    GPtrArray *thread_numbers; // IrVar: those that hold nothing but the thread's number
    GPtrArray *partials;       // IrStmt: accumulations that a device makes atomically
    GPtrArray *borrowed;       // IrVar: private ones of which a device uses one thread's
    GPtrArray *copied_in;      // IrVar: threadprivate ones that "copyin" lists
    bool needs_original;       // on the CPU, only the user's own code will do
    GPtrArray *repairs;        // PrivateVariable: those among them that the source forgot

    Kernel kernel;
    Stage *plain; // one thread for each iteration that the pragma shares out
    Schedule schedule;
    struct Result *result;
    struct DevicePlan *device;
    struct CpuPlan *cpu;

    const Remark *refusal; // why the loop stays as it is, or NULL
    GPtrArray *remarks;
} Site;

// Keeps the first reason. The place may be NULL.
void site_refuse(Site *site, const IrSpan *place, const char *id, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void site_remark(Site *site, RemarkKind kind, const IrSpan *place, const char *id,
                 const char *message);

IrLocation site_location(const Site *site);
PrivateVariable *site_private(const Site *site, const IrVar *var);
Capture *site_capture(const Site *site, const IrVar *kernel_var);
Buffer *site_buffer(const Site *site, const IrVar *kernel_var);
// The captures that the code uses, in order, as IrVar.
GPtrArray *site_captures_in(const Site *site, const IrStmt *code);
// A value that the launcher computes. Literals and plain captures stand for themselves.
IrExpr *site_derive(Site *site, const char *name, IrExpr *value);
// Whether it takes a test at run time to know that no written buffer overlaps another.
bool buffers_may_overlap(const Site *site);
// Whether the kernel never mixes the buffer's pointer with another's, as "restrict" requires.
bool is_alone(const Site *site, const Buffer *buffer);
// Whether threads keep more than reductions from one iteration to the next.
bool site_has_thread_state(const Site *site);
