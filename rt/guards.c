// The slow side of the guards. Each thread remembers its recent answers until the next launch, so
// that a guard in a loop, or in every thread of a team, seldom takes the lock.
#include "guards.h"

#include "allocations.h"
#include "coherence.h"
#include "device.h"
#include "host_memory.h"
#include "scan.h"

enum { REMEMBERED = 16 };
// A host that keeps missing is sweeping an array, so each further miss fetches twice as far.
enum { EXACT_MISSES = 4, FIRST_WINDOW = 256, MAX_WINDOW = 16 << 20 };
// Following a pointer takes about as long as fetching this many bytes, so a search may not pay.
enum { BYTES_PER_POINTER = 1024, FREE_POINTERS = 256 };

typedef enum { GUARD_RANGE, GUARD_OBJECT } GuardKind;

// A guard of this kind has nothing to do for these bytes, or for pointers to them.
typedef struct {
    Range range;
    unsigned long epoch;
    GuardKind kind;
    bool allows_writes;
} Answer;

static _Thread_local struct {
    Answer answers[REMEMBERED];
    unsigned oldest;
} recent;

static bool is_answered(GuardKind kind, Range range, int use) {
    unsigned long epoch = __atomic_load_n(&omp2cuda_epoch, __ATOMIC_ACQUIRE);
    const Answer *answers = recent.answers;
    for (unsigned age = 1, next = recent.oldest; age <= REMEMBERED; age++) {
        const Answer *answer = &answers[(next - age) % REMEMBERED];
        if (answer->epoch != epoch) break;
        if (answer->kind == kind && contains(answer->range, range) &&
            (answer->allows_writes || !(use & OMP2CUDA_WRITE)))
            return true;
    }
    return false;
}

static void remember(GuardKind kind, Range range, int use) {
    recent.answers[recent.oldest++ % REMEMBERED] =
        (Answer){range, omp2cuda_epoch, kind, (use & OMP2CUDA_WRITE) != 0};
}

// Stays within the run of blocked bytes and the object, so that other arrays keep their place.
static Range widen_after_misses(Range range, int use) {
    static unsigned long epoch;
    static size_t misses, window;
    if (epoch != omp2cuda_epoch) {
        epoch = omp2cuda_epoch;
        misses = 0;
        window = FIRST_WINDOW;
    }
    if (size_of(range) >= window || ++misses <= EXACT_MISSES) return range;
    Range wide = widened(range, window);
    window = smaller(2 * window, MAX_WINDOW);
    Object object = object_at(range.begin);
    if (is_found(object)) wide = intersection(wide, object.range);
    EACH_RUN(run, omp2cuda_first_in, omp2cuda_blocking(use), wide) {
        if (overlaps(run, range)) return hull(run, range);
    }
    return range;
}

void omp2cuda_fetch_range(const volatile void *begin, unsigned long bytes, int use) {
    Range range = range_at((uintptr_t)begin, bytes);
    if (is_empty(range) || is_answered(GUARD_RANGE, range, use) || !omp2cuda_lock()) return;
    const RangeSet *blocking = omp2cuda_blocking(use);
    if (set_meets(blocking, range)) omp2cuda_bring_home(widen_after_misses(range, use), use);
    remember(GUARD_RANGE, omp2cuda_gap_around(blocking, range.begin), use);
    omp2cuda_unlock();
}

void omp2cuda_drop_range(Range range) {
    if (is_empty(range) || is_answered(GUARD_RANGE, range, OMP2CUDA_WRITE) || !omp2cuda_lock())
        return;
    omp2cuda_discard(range);
    remember(GUARD_RANGE, omp2cuda_gap_around(omp2cuda_blocking(OMP2CUDA_WRITE), range.begin),
             OMP2CUDA_WRITE);
    omp2cuda_unlock();
}

static void bring_unknown_home(int use) {
    EACH_RUN(run, omp2cuda_first_in, omp2cuda_blocking(use), EVERYWHERE) {
        for (Range part = omp2cuda_first_unknown(run); !is_empty(part);
             part = omp2cuda_first_unknown(after(part, run)))
            omp2cuda_bring_home(part, use);
    }
}

void omp2cuda_fetch_object(const volatile void *inside, int use) {
    uintptr_t pointer = (uintptr_t)inside;
    Range alike = range_at(pointer, 1);
    if (!inside || is_answered(GUARD_OBJECT, alike, use) || !omp2cuda_lock()) return;
    Range targets = omp2cuda_targets_of(pointer);
    EACH_OBJECT(object, targets) omp2cuda_bring_home(object.range, use);

    Object object = object_at(pointer);
    if (omp2cuda_may_be_unknown(pointer)) bring_unknown_home(use);
    if (size_of(object.range) > POINTER_SLACK) {
        Range interior = {object.range.begin + 1, object.range.end - POINTER_SLACK};
        if (alike.end >= interior.begin && alike.begin <= interior.end &&
            !omp2cuda_meets_overhang(interior))
            alike = hull(alike, interior);
    }
    remember(GUARD_OBJECT, alike, use);
    omp2cuda_unlock();
}

// Kernels store no pointers, so the host's are current.
static bool scan_root(Scan *scan, uintptr_t root, size_t bytes) {
    omp2cuda_begin_scans();
    if (bytes) return omp2cuda_scan(scan, 0, range_at(root, bytes));
    if (omp2cuda_may_be_unknown(root)) return false;
    Range targets = omp2cuda_targets_of(root);
    EACH_OBJECT(object, targets) {
        if (!omp2cuda_scan(scan, 0, object.range)) return false;
    }
    return true;
}

void omp2cuda_fetch_reach(const volatile void *root, unsigned long bytes, int depth, int use) {
    if (!root || is_answered(GUARD_RANGE, EVERYWHERE, use) || !omp2cuda_lock()) return;
    size_t at_stake = omp2cuda_blocking(use)->bytes;
    Scan scan = {.depths.last_level = depth,
                 .max_pointers = FREE_POINTERS + at_stake / BYTES_PER_POINTER};
    if (at_stake > 0 && scan_root(&scan, (uintptr_t)root, bytes)) {
        omp2cuda_bring_set_home(&scan.guarded.levels[depth], use);
        omp2cuda_bring_set_home(&scan.transient.levels[depth], use);
    } else {
        omp2cuda_bring_home(EVERYWHERE, use);
    }
    omp2cuda_clear_scan(&scan);
    omp2cuda_unlock();
}

unsigned long omp2cuda_peek(const volatile void *base, long offset, unsigned long bytes) {
    Range range = range_at((uintptr_t)base + (uintptr_t)offset, bytes);
    if (!base || !omp2cuda_lock()) return 0;
    union {
        unsigned narrow;
        unsigned long wide;
    } value = {.wide = 0};
    if (contains(object_at(range.begin).range, range) || omp2cuda_is_readable(range))
        omp2cuda_refresh_copy((unsigned char *)&value, range);
    omp2cuda_unlock();
    return bytes == sizeof value.narrow ? value.narrow : value.wide;
}

void omp2cuda_fetch_all(int use) {
    if (is_answered(GUARD_RANGE, EVERYWHERE, use) || !omp2cuda_lock()) return;
    omp2cuda_bring_all_home(use);
    remember(GUARD_RANGE, EVERYWHERE, use);
    omp2cuda_unlock();
}

void omp2cuda_finish_launches(void) {
    if (!omp2cuda_lock()) return;
    omp2cuda_wait_for_device();
    omp2cuda_publish_residency();
    omp2cuda_unlock();
}
