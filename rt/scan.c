#include "scan.h"

#include "host_memory.h"
#include "process.h"

// Memory outside the table is compared at every launch, so there must be little of it.
enum { MAX_UNKNOWN_BYTES = 4 << 20 };
// Five-level page tables give the widest addresses.
enum { FIRST_PAGE = 4096, MAX_POINTER_BITS = 56, PROBES_BEFORE_LISTING = 64 };

typedef struct {
    Range range;
    int level;
} Task;

static Task *tasks;
static size_t task_count, task_capacity;

// These hold for one launch.
static Mappings mappings;
static RangeSet fresh_gaps;
static size_t probes;

void omp2cuda_begin_scans(void) {
    omp2cuda_set_clear(&mappings.read_only);
    omp2cuda_set_clear(&mappings.writable);
    omp2cuda_set_clear(&fresh_gaps);
    probes = 0;
}

static void add_task(Task task) {
    tasks = omp2cuda_make_room(tasks, &task_capacity, task_count + 1, sizeof task);
    tasks[task_count++] = task;
}

static void add_found(Scan *scan, Found *found, int level, Range range, bool is_read_only) {
    if (set_covers(&found->levels[level], range)) return;
    omp2cuda_set_add(&found->levels[level], range);
    omp2cuda_set_add(&found->used, range);
    if (!is_read_only && (scan->depths.written_levels >> level & 1))
        omp2cuda_set_add(&found->written, range);
    if (found == &scan->guarded) omp2cuda_set_add(&scan->unsent, range);
    if (holds_pointers(scan, level)) add_task((Task){range, level});
}

// A few questions are quicker to ask one by one. False if the list of mappings cannot be read.
static bool find_mapping(uintptr_t address, Range *mapping, bool *is_read_only) {
    *mapping = (Range){0, 0};
    if (mappings.writable.bytes == 0) {
        if (++probes < PROBES_BEFORE_LISTING && !omp2cuda_is_readable(range_at(address, 1)))
            return true;
        if (!omp2cuda_list_mappings(&mappings)) return false;
    }
    *is_read_only = set_meets(&mappings.read_only, range_at(address, 1));
    *mapping =
        omp2cuda_run_around(*is_read_only ? &mappings.read_only : &mappings.writable, address);
    return true;
}

// A string literal, a FILE or an object that nobody entered lies wholly in the gap between known
// objects, and within readable memory. So that much goes along.
static bool add_unknown(Scan *scan, int level, uintptr_t pointer, Range *span) {
    Range byte = range_at(pointer, 1);
    if (set_meets(&scan->transient.levels[level], byte) &&
        (set_meets(&fresh_gaps, byte) || set_meets(&scan->constants, byte)))
        return true;
    Range gap;
    bool is_read_only = false;
    if (!find_mapping(pointer, &gap, &is_read_only)) return false;
    if (is_empty(gap)) return true;
    gap = intersection(gap, widened(byte, MAX_UNKNOWN_BYTES));
    gap = omp2cuda_unknown_around(pointer, gap);
    omp2cuda_set_add(is_read_only ? &scan->constants : &fresh_gaps, gap);
    add_found(scan, &scan->transient, level, gap, is_read_only);
    *span = hull(*span, gap);
    return scan->constants.bytes + fresh_gaps.bytes < MAX_UNKNOWN_BYTES &&
           omp2cuda_is_readable(gap);
}

static bool follow(Scan *scan, int level, uintptr_t pointer) {
    Range span = {0, 0};
    Range targets = omp2cuda_targets_of(pointer);
    EACH_OBJECT(object, targets) {
        add_found(scan, is_guarded(object) ? &scan->guarded : &scan->transient, level, object.range,
                  object.is_read_only);
        span = hull(span, object.range);
    }
    if (omp2cuda_is_astray(pointer) ||
        (omp2cuda_may_be_unknown(pointer) && !add_unknown(scan, level, pointer, &span)))
        return false;
    if (!is_empty(span))
        omp2cuda_set_add(&scan->spans, span_around(hull(span, range_at(pointer, 1))));
    return true;
}

// The range may stick out of its object, and other threads may be writing it.
__attribute__((no_sanitize("address", "thread"))) static uintptr_t word_at(uintptr_t address) {
    return *(const volatile uintptr_t *)pointer_at(address);
}

static bool run_task(Scan *scan, Task task) {
    int level = task.level + (task.level < scan->depths.last_level);
    uintptr_t address = divide_up(task.range.begin, sizeof(void *)) * sizeof(void *);
    for (uintptr_t latest = 0; address + sizeof(void *) <= task.range.end;
         address += sizeof(void *)) {
        uintptr_t word = word_at(address);
        if (word < FIRST_PAGE || word >> MAX_POINTER_BITS || word == latest) continue;
        if (++scan->pointers == scan->max_pointers || !follow(scan, level, latest = word))
            return false;
    }
    return true;
}

bool omp2cuda_scan(Scan *scan, int level, Range range) {
    task_count = 0;
    add_task((Task){range, level});
    while (task_count > 0)
        if (!run_task(scan, tasks[--task_count])) return false;
    return true;
}

static void clear_found(Found *found) {
    for (int level = 0; level <= MAX_LEVEL; level++) omp2cuda_set_clear(&found->levels[level]);
    omp2cuda_set_clear(&found->used);
    omp2cuda_set_clear(&found->written);
}

void omp2cuda_clear_scan(Scan *scan) {
    clear_found(&scan->guarded);
    clear_found(&scan->transient);
    omp2cuda_set_clear(&scan->unsent);
    omp2cuda_set_clear(&scan->spans);
    omp2cuda_set_clear(&scan->constants);
}
