// Notes pointers that the program moves out of their objects, as for arrays that count from 1000.
#include "allocations.h"
#include "coherence.h"
#include "small_blocks.h"

// The object that this thread last stepped within, so that a hot loop does not take the lock.
static _Thread_local Range latest;
static _Thread_local unsigned long latest_removals;
static _Thread_local bool is_latest_small;

static bool is_in_latest(Range step) {
    if (!contains(latest, step)) return false;
    if (is_latest_small) return contains(block_in(slot_for(latest.begin), latest.begin), step);
    return latest_removals == __atomic_load_n(&omp2cuda_removals, __ATOMIC_RELAXED);
}

void omp2cuda_note_step_back(const volatile void *result, long bytes) {
    Range step = range_at((uintptr_t)result, (size_t)bytes);
    if (is_in_latest(step) || !omp2cuda_lock()) return;
    Range target = omp2cuda_first_object(step).range;
    Range origin = object_at(step.end).range;
    if (contains(target, step) && target.end != origin.begin) {
        latest = target;
        is_latest_small = contains(block_in(slot_for(target.begin), target.begin), target);
        latest_removals = omp2cuda_removals;
    } else if (!is_empty(target) || !is_empty(origin)) {
        omp2cuda_add_overhang((Range){step.begin, is_empty(origin) ? step.end : origin.begin});
        begin_epoch();
    }
    omp2cuda_unlock();
}
