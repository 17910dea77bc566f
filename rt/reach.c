#include "reach.h"

#include "host_memory.h"
#include "scan.h"

enum { MAX_REACHES = 32, MAX_FAILURES_COUNTED = 10 };

// Launches share one if their pointers lie in the same objects and are followed in the same way.
struct Reach {
    uint64_t key; // a hash of those objects: a clash only makes the scan hold too much
    unsigned long latest_use;
    Scan scan;
    RangeSet disturbed;  // dropped from the device since the last launch
    bool is_unconfirmed; // what was scanned may not be on the device, where writes are noticed
    unsigned failures, launches_to_skip;
};

static Reach reaches[MAX_REACHES];
static size_t reach_count;

static void forget(Reach *reach) {
    omp2cuda_clear_scan(&reach->scan);
    omp2cuda_set_clear(&reach->disturbed);
}

void omp2cuda_disturb_reaches(Range range, int use) {
    for (Reach *reach = reaches; reach < reaches + reach_count; reach++) {
        const Found *guarded = &reach->scan.guarded;
        if (set_meets(&guarded->used, range) || set_meets(&guarded->levels[0], range))
            omp2cuda_set_add(use & OMP2CUDA_WRITE ? &reach->disturbed : &reach->scan.unsent, range);
    }
}

// ---- Finding the record

Depths omp2cuda_reach_depths(const omp2cuda_launch *launch) {
    int depth = launch->reach_depth;
    unsigned written = launch->reach & OMP2CUDA_WRITE ? launch->reach_written_depths : 0;
    int last = depth == 0 ? 1 : (int)smaller((size_t)depth, MAX_LEVEL);
    Depths depths = {last, depth != last, written % (2U << last)};
    if (depths.is_endless && written >> last) depths.written_levels |= 1U << last;
    return depths;
}

static uint64_t key_of(const omp2cuda_launch *launch, const Footprint *footprint) {
    uint64_t key = 0;
    for (int i = 0; i < launch->buffer_count; i++) {
        if (!(launch->buffers[i].flags & OMP2CUDA_HOLDS_POINTERS)) continue;
        uint64_t hash = scrambled(footprint->extents[i].span.begin);
        key += scrambled(hash ^ hash >> 32);
    }
    return key;
}

static bool are_alike(Depths a, Depths b) {
    return a.last_level == b.last_level && a.is_endless == b.is_endless &&
           a.written_levels == b.written_levels;
}

static Reach *reach_for(uint64_t key, Depths depths) {
    Reach *oldest = reaches;
    for (Reach *reach = reaches; reach < reaches + reach_count; reach++) {
        if (reach->key == key && are_alike(reach->scan.depths, depths)) return reach;
        if (reach->latest_use < oldest->latest_use) oldest = reach;
    }
    Reach *reach = reach_count < MAX_REACHES ? &reaches[reach_count++] : oldest;
    forget(reach);
    *reach = (Reach){.key = key, .scan.depths = depths};
    return reach;
}

// ---- Bringing it up to date

// Visits the runs that two sets have in common. The first should be the smaller.
#define EACH_COMMON_RUN(run, few, many)                                                            \
    EACH_RUN(outer_##run, omp2cuda_first_in, few, EVERYWHERE)                                      \
        EACH_RUN(run, omp2cuda_first_in, many, outer_##run)

static bool is_still_guarded(const Found *guarded, Range range) {
    EACH_OBJECT(object, range) {
        if (object.range.begin > range.begin || !is_guarded(object) ||
            (object.is_read_only && set_meets(&guarded->written, object.range)))
            return false;
        range.begin = object.range.end;
    }
    return is_empty(range);
}

// An object that has gone was dropped from the device first, which counts as a disturbance.
static bool is_intact(const Reach *reach) {
    const Scan *scan = &reach->scan;
    if (reach->is_unconfirmed || set_covers(&reach->disturbed, EVERYWHERE)) return false;
    EACH_COMMON_RUN(run, &reach->disturbed, &scan->guarded.used) {
        if (!is_still_guarded(&scan->guarded, run)) return false;
    }
    EACH_RUN(run, omp2cuda_first_in, &scan->transient.used, EVERYWHERE) {
        if (!omp2cuda_is_readable(run)) return false;
    }
    return true;
}

// Only those parts of the buffers that are on the device can be trusted not to have changed.
static bool scan_buffers(Reach *reach, const Footprint *footprint) {
    RangeSet *scanned = &reach->scan.guarded.levels[0];
    EACH_RUN(run, omp2cuda_first_in, &reach->disturbed, EVERYWHERE)
        omp2cuda_set_remove(scanned, run);
    for (size_t i = 0; i < footprint->piece_count; i++) {
        const Piece *piece = &footprint->pieces[i];
        if (!piece->holds_pointers) continue;
        if (piece->is_transient) omp2cuda_set_remove(scanned, piece->range);
        EACH_RUN(run, omp2cuda_first_out, scanned, piece->range) {
            Range words = intersection(aligned_around(run, sizeof(void *)), piece->range);
            if (!omp2cuda_scan(&reach->scan, 0, words)) return false;
        }
        if (!piece->is_transient) omp2cuda_set_add(scanned, piece->range);
    }
    return true;
}

static bool scan_level_again(Reach *reach, int level) {
    Scan *scan = &reach->scan;
    EACH_RUN(run, omp2cuda_first_in, &reach->disturbed, EVERYWHERE) {
        Range words = aligned_around(run, sizeof(void *));
        EACH_RUN(part, omp2cuda_first_in, &scan->guarded.levels[level], words) {
            if (!omp2cuda_scan(scan, level, part)) return false;
        }
    }
    EACH_RUN(run, omp2cuda_first_in, &scan->transient.levels[level], EVERYWHERE) {
        if (!omp2cuda_scan(scan, level, run)) return false;
    }
    return true;
}

// The deepest level goes first, so that what is newly found is not read twice.
static bool update(Reach *reach, const Footprint *footprint) {
    omp2cuda_begin_scans();
    for (int level = MAX_LEVEL; level > 0; level--)
        if (holds_pointers(&reach->scan, level) && !scan_level_again(reach, level)) return false;
    return scan_buffers(reach, footprint);
}

// A scan that does not end in a launch is lost, so after each such one more launches are skipped.
static bool is_resting(Reach *reach) {
    if (!reach->is_unconfirmed || device_is_named()) return false;
    if (reach->launches_to_skip > 0) {
        reach->launches_to_skip--;
        return true;
    }
    reach->launches_to_skip = 1U << smaller(reach->failures++, MAX_FAILURES_COUNTED);
    return false;
}

bool omp2cuda_find_reach(const omp2cuda_launch *launch, Footprint *footprint) {
    static unsigned long uses;
    Reach *reach = reach_for(key_of(launch, footprint), omp2cuda_reach_depths(launch));
    reach->latest_use = ++uses;
    if (is_resting(reach)) return false;
    if (!is_intact(reach)) forget(reach);
    reach->is_unconfirmed = true;
    footprint->reach = reach;
    return update(reach, footprint);
}

// ---- Launching

static bool found_conflicts(const Found *found, Range range, int flags) {
    return set_meets(flags & OMP2CUDA_WRITE ? &found->used : &found->written, range);
}

bool omp2cuda_reach_conflicts(const Reach *reach, Range range, int flags) {
    return found_conflicts(&reach->scan.guarded, range, flags) ||
           found_conflicts(&reach->scan.transient, range, flags);
}

// A buffer with nothing in it still has a place, as it may be compared with a loaded pointer.
const Arena *omp2cuda_reserve_reach(const omp2cuda_launch *launch, const Footprint *footprint) {
    static RangeSet spans;
    omp2cuda_set_clear(&spans);
    EACH_RUN(span, omp2cuda_first_in, &footprint->reach->scan.spans, EVERYWHERE) {
        omp2cuda_set_add(&spans, span);
    }
    for (int i = 0; i < launch->buffer_count; i++) {
        Range span = footprint->extents[i].span;
        if (is_empty(span)) span = range_at((uintptr_t)launch->buffers[i].base, 1);
        omp2cuda_set_add(&spans, span_around(span));
    }
    return omp2cuda_reserve_arena(&spans);
}

static void add_pieces(Footprint *footprint, const Found *found, Range range, bool is_transient) {
    while (!is_empty(range)) {
        bool is_written = set_meets(&found->written, range_at(range.begin, 1));
        Range part = (is_written ? omp2cuda_first_in : omp2cuda_first_out)(&found->written, range);
        int flags = is_written ? OMP2CUDA_UPDATE : OMP2CUDA_READ;
        omp2cuda_add_piece(footprint, omp2cuda_make_piece(part, flags, is_transient, true));
        range = after(part, range);
    }
}

void omp2cuda_add_reach_pieces(Footprint *footprint) {
    Reach *reach = footprint->reach;
    Scan *scan = &reach->scan;
    EACH_RUN(run, omp2cuda_first_in, &reach->disturbed, EVERYWHERE) {
        omp2cuda_set_add(&scan->unsent, run);
    }
    EACH_COMMON_RUN(run, &scan->unsent, &scan->guarded.used) {
        add_pieces(footprint, &scan->guarded, run, false);
    }
    EACH_RUN(run, omp2cuda_first_in, &scan->transient.used, EVERYWHERE) {
        add_pieces(footprint, &scan->transient, run, true);
    }
}

// Making room may have evicted buffers of earlier launches.
void omp2cuda_confirm_reach(Reach *reach) {
    EACH_COMMON_RUN(run, &reach->disturbed, &reach->scan.guarded.levels[0]) {
        if (!set_covers(omp2cuda_blocking(OMP2CUDA_WRITE), run))
            omp2cuda_set_remove(&reach->scan.guarded.levels[0], run);
    }
    omp2cuda_set_clear(&reach->disturbed);
    omp2cuda_set_clear(&reach->scan.unsent);
    reach->is_unconfirmed = false;
    reach->failures = reach->launches_to_skip = 0;
}
