#include "coherence.h"

#include "device.h"
#include "host_memory.h"
#include "pool.h"
#include "range_map.h"

#include <stdlib.h>

// Small mirrors stay when nothing in them is current, so that a constant is not uploaded again.
enum { SMALL_MIRROR = 4 * OMP2CUDA_SMALL_OBJECT, MAX_KEPT_MIRRORS = 1024 };
enum { COMPARED_CHUNK = 4 << 20 };

typedef struct {
    Range span;
    Block block;           // begins at the span's start, rounded down to the alignment
    unsigned char *shadow; // the span's bytes as they last moved, where "shadowed" says so
} Mirror;

static RangeMap mirrors;
static size_t mirror_count;

static RangeSet on_device;   // current there
static RangeSet device_only; // part of on_device
// The device's bytes equal the shadow's, but for what kernels wrote in device_only.
static RangeSet shadowed;

unsigned long omp2cuda_epoch = 1;

static uintptr_t origin_of(Range span) {
    return span.begin - span.begin % BLOCK_ALIGNMENT;
}

static Mirror *first_mirror(Range within) {
    return omp2cuda_map_first(&mirrors, within);
}

static DeviceAddress address_in(const Mirror *mirror, uintptr_t pointer) {
    return (DeviceAddress){mirror->block.handle, (long)(pointer - origin_of(mirror->span))};
}

static unsigned char *shadow_of(const Mirror *mirror, Range range) {
    return mirror->shadow + (range.begin - mirror->span.begin);
}

DeviceAddress omp2cuda_device_address(Range span, uintptr_t pointer) {
    return address_in(first_mirror(span), pointer);
}

const RangeSet *omp2cuda_blocking(int use) {
    return use & OMP2CUDA_WRITE ? &on_device : &device_only;
}

void omp2cuda_publish_residency(void) {
    __atomic_store_n(&omp2cuda_is_resident, on_device.count > 0 || omp2cuda_device.is_busy,
                     __ATOMIC_RELEASE);
}

static void download_changes(const Mirror *mirror, Range range) {
    static unsigned char chunk[COMPARED_CHUNK];
    while (!is_empty(range)) {
        Range part = intersection(range, range_at(range.begin, sizeof chunk));
        omp2cuda_download(chunk, address_in(mirror, part.begin), size_of(part));
        omp2cuda_store_changes(part, shadow_of(mirror, part), chunk);
        range = after(part, range);
    }
}

static void download(Range range) {
    for (Range run; !is_empty(run = omp2cuda_first_in(&device_only, range));) {
        const Mirror *mirror = first_mirror(run);
        run = intersection(run, mirror->span);
        EACH_RUN(part, omp2cuda_first_in, &shadowed, run) download_changes(mirror, part);
        EACH_RUN(part, omp2cuda_first_out, &shadowed, run) {
            omp2cuda_download(pointer_at(part.begin), address_in(mirror, part.begin),
                              size_of(part));
        }
        omp2cuda_set_remove(&device_only, run);
    }
}

// The mirror must hold nothing that is device_only.
static void release_mirror(Mirror *mirror) {
    omp2cuda_set_remove(&on_device, mirror->span);
    omp2cuda_set_remove(&shadowed, mirror->span);
    omp2cuda_map_remove(&mirrors, &mirror->span);
    mirror_count--;
    omp2cuda_return_block(mirror->block);
    free(mirror->shadow);
    free(mirror);
}

static bool is_worth_keeping(const Mirror *mirror) {
    return set_meets(&on_device, mirror->span) ||
           (size_of(mirror->span) <= SMALL_MIRROR && mirror_count <= MAX_KEPT_MIRRORS &&
            set_meets(&shadowed, mirror->span));
}

static void release_idle_mirrors(Range within) {
    for (Mirror *mirror; (mirror = first_mirror(within));) {
        within = after(mirror->span, within);
        if (!is_worth_keeping(mirror)) release_mirror(mirror);
    }
}

// Returns the hull of the mirrors that were there.
static Range evict(Range within) {
    Range evicted = {0, 0};
    for (Mirror *mirror; (mirror = first_mirror(within));) {
        evicted = hull(evicted, mirror->span);
        download(mirror->span);
        release_mirror(mirror);
    }
    return evicted;
}

void omp2cuda_evict_mirrors(void) {
    evict(EVERYWHERE);
}

bool omp2cuda_reserve_mirror(Range span) {
    const Mirror *existing = first_mirror(span);
    if (is_empty(span) || (existing && contains(existing->span, span))) return true;
    span = hull(span, evict(span));
    Block block;
    if (!omp2cuda_take_block(span.end - origin_of(span), &block)) return false;
    Mirror *mirror = omp2cuda_new(1, sizeof *mirror);
    *mirror = (Mirror){span, block, NULL};
    if (!omp2cuda_map_add(&mirrors, &mirror->span)) omp2cuda_stop("out of memory");
    mirror_count++;
    return true;
}

static bool send_plain(Range range) {
    const Mirror *mirror = first_mirror(range);
    EACH_RUN(run, omp2cuda_first_out, &on_device, range) {
        omp2cuda_set_remove(&shadowed, run);
        if (!omp2cuda_upload(address_in(mirror, run.begin), pointer_at(run.begin), size_of(run)))
            return false;
    }
    return true;
}

static bool send_through_shadow(Mirror *mirror, Range run) {
    bool was_shadowed = set_covers(&shadowed, run);
    if (was_shadowed && set_covers(&on_device, run)) return true;
    if (!mirror->shadow) mirror->shadow = calloc(size_of(mirror->span), 1);
    if (!mirror->shadow) return omp2cuda_fail("out of host memory");
    if (!omp2cuda_refresh_copy(shadow_of(mirror, run), run) && was_shadowed) return true;
    omp2cuda_set_remove(&shadowed, run);
    if (!omp2cuda_upload(address_in(mirror, run.begin), shadow_of(mirror, run), size_of(run))) {
        omp2cuda_set_remove(&on_device, run);
        return false;
    }
    omp2cuda_set_add(&shadowed, run);
    return true;
}

// What is written needs a shadow to be compared with, even if the device has it already.
static bool send_compared(const Piece *piece) {
    Mirror *mirror = first_mirror(piece->range);
    EACH_RUN(run, omp2cuda_first_out, piece->is_written ? &device_only : &on_device, piece->range) {
        if (!send_through_shadow(mirror, run)) return false;
    }
    return true;
}

static bool send_piece(const Piece *piece) {
    if (!piece->needs_upload) return true;
    if (!(piece->is_compared ? send_compared(piece) : send_plain(piece->range))) return false;
    if (!piece->is_transient) omp2cuda_set_add(&on_device, piece->range);
    return true;
}

// Plain pieces go first, as they would spoil the shadow of a piece that they overlap.
bool omp2cuda_send_pieces(const Piece *pieces, size_t count) {
    __atomic_store_n(&omp2cuda_epoch, omp2cuda_epoch + 1, __ATOMIC_RELEASE);
    for (size_t i = 0; i < count; i++)
        if (!pieces[i].is_compared && !send_piece(&pieces[i])) return false;
    for (size_t i = 0; i < count; i++)
        if (pieces[i].is_compared && !send_piece(&pieces[i])) return false;
    return true;
}

void omp2cuda_settle_pieces(const Piece *pieces, size_t count) {
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        if (!piece->is_written) continue;
        omp2cuda_set_add(&on_device, piece->range);
        omp2cuda_set_add(&device_only, piece->range);
        if (!piece->is_compared) omp2cuda_set_remove(&shadowed, piece->range);
    }
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        if (!piece->is_transient) continue;
        if (piece->is_written)
            omp2cuda_bring_home(piece->range, OMP2CUDA_WRITE);
        else
            release_idle_mirrors(piece->range);
    }
}

void omp2cuda_bring_home(Range range, int use) {
    download(range);
    if (use & OMP2CUDA_WRITE) {
        omp2cuda_set_remove(&on_device, range);
        release_idle_mirrors(range);
    }
    omp2cuda_publish_residency();
}

void omp2cuda_bring_all_home(int use) {
    if (!omp2cuda_resident()) return;
    omp2cuda_wait_for_device();
    omp2cuda_bring_home(EVERYWHERE, use);
}

void omp2cuda_discard(Range range) {
    if (!first_mirror(range)) return;
    omp2cuda_set_remove(&device_only, range);
    omp2cuda_set_remove(&shadowed, range);
    omp2cuda_bring_home(range, OMP2CUDA_WRITE);
}
