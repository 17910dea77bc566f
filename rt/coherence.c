#include "coherence.h"

#include "batch.h"
#include "device.h"
#include "host_memory.h"
#include "reach.h"

#include <stdlib.h>

// Small mirrors stay when nothing in them is current, so that a constant is not uploaded again.
enum { SMALL_MIRROR = 4 * OMP2CUDA_SMALL_OBJECT, MAX_KEPT_MIRRORS = 1024 };

static RangeSet on_device;   // current there
static RangeSet device_only; // part of on_device
// The device's bytes equal the shadow's, but for what kernels wrote in device_only.
static RangeSet shadowed;

static Batch uploads, downloads;

unsigned long omp2cuda_epoch = 1;

const RangeSet *omp2cuda_blocking(int use) {
    return use & OMP2CUDA_WRITE ? &on_device : &device_only;
}

void omp2cuda_publish_residency(void) {
    __atomic_store_n(&omp2cuda_is_resident, on_device.bytes > 0 || omp2cuda_device.is_busy,
                     __ATOMIC_RELEASE);
}

// ---- To the host

static void flush_downloads(void) {
    omp2cuda_download_batch(&downloads);
    downloads.count = 0;
}

static void queue_download(const Mirror *mirror, Transfer transfer) {
    if (!omp2cuda_fits_batch(&downloads, mirror, transfer.range)) flush_downloads();
    omp2cuda_add_to_batch(&downloads, mirror, transfer);
}

static void queue_downloads(Range range) {
    for (Range rest = range, run; !is_empty(run = omp2cuda_first_in(&device_only, rest));) {
        const Mirror *mirror = omp2cuda_first_mirror(run);
        run = intersection(run, mirror->span);
        bool has_shadow = set_meets(&shadowed, range_at(run.begin, 1));
        run = (has_shadow ? omp2cuda_first_in : omp2cuda_first_out)(&shadowed, run);
        queue_download(mirror, (Transfer){run, has_shadow});
        rest = after(run, rest);
    }
    omp2cuda_set_remove(&device_only, range);
}

static void download(Range range) {
    queue_downloads(range);
    flush_downloads();
}

// ---- Mirrors

// The mirror must hold nothing that is device_only.
static void release_mirror(Mirror *mirror) {
    omp2cuda_set_remove(&on_device, mirror->span);
    omp2cuda_set_remove(&shadowed, mirror->span);
    omp2cuda_remove_mirror(mirror);
}

static bool is_in_use(const Mirror *mirror) {
    return set_meets(&on_device, mirror->span);
}

static bool is_worth_keeping(const Mirror *mirror) {
    return is_in_use(mirror) ||
           (size_of(mirror->span) <= SMALL_MIRROR && omp2cuda_mirror_count <= MAX_KEPT_MIRRORS &&
            set_meets(&shadowed, mirror->span));
}

// Releasing only some of an arena's mirrors would free no memory.
static void release_if_idle(const Arena *arena) {
    EACH_MIRROR(mirror, arena->hull) {
        if (mirror->arena == arena && is_worth_keeping(mirror)) return;
    }
    size_t left = arena->mirror_count;
    EACH_MIRROR(mirror, arena->hull) {
        if (mirror->arena != arena) continue;
        release_mirror(mirror);
        if (--left == 0) return;
    }
}

static void release_idle_mirrors(Range within) {
    EACH_MIRROR(mirror, within) {
        if (!is_worth_keeping(mirror)) release_if_idle(mirror->arena);
    }
}

// Returns the hull of the mirrors that were there.
static Range evict(Range within) {
    Range evicted = {0, 0};
    EACH_MIRROR(mirror, within) {
        evicted = hull(evicted, mirror->span);
        omp2cuda_disturb_reaches(mirror->span, OMP2CUDA_WRITE);
        download(mirror->span);
        release_mirror(mirror);
    }
    return evicted;
}

void omp2cuda_evict_mirrors(void) {
    evict(EVERYWHERE);
}

static const Mirror *mirror_holding(Range span) {
    const Mirror *mirror = omp2cuda_first_mirror(span);
    return mirror && contains(mirror->span, span) ? mirror : NULL;
}

bool omp2cuda_reserve_mirror(Range span) {
    return is_empty(span) || mirror_holding(span) || omp2cuda_add_mirror(hull(span, evict(span)));
}

static const Arena *arena_holding(const RangeSet *spans) {
    const Arena *arena = NULL;
    EACH_RUN(span, omp2cuda_first_in, spans, EVERYWHERE) {
        const Mirror *mirror = mirror_holding(span);
        if (!mirror || !mirror->arena->has_segments || (arena && mirror->arena != arena))
            return NULL;
        arena = mirror->arena;
    }
    return arena;
}

// What shares an arena stays together, or two launches could take turns in pulling it apart.
static void add_arena(RangeSet *spans, const Arena *arena) {
    EACH_MIRROR(mirror, arena->hull) {
        if (mirror->arena != arena) continue;
        if (is_in_use(mirror))
            omp2cuda_set_add(spans, mirror->span);
        else
            release_mirror(mirror);
    }
}

const Arena *omp2cuda_reserve_arena(const RangeSet *spans) {
    const Arena *arena = arena_holding(spans);
    if (arena) return arena;
    RangeSet gathered = {0};
    EACH_RUN(span, omp2cuda_first_in, spans, EVERYWHERE) {
        EACH_MIRROR(mirror, span) {
            if (!is_in_use(mirror))
                release_mirror(mirror);
            else if (!set_meets(&gathered, mirror->span))
                add_arena(&gathered, mirror->arena);
        }
    }
    EACH_RUN(span, omp2cuda_first_in, spans, EVERYWHERE) omp2cuda_set_add(&gathered, span);
    bool is_gathered = omp2cuda_gather_mirrors(&gathered);
    omp2cuda_set_clear(&gathered);
    return is_gathered ? arena_holding(spans) : NULL;
}

// ---- To the device

static bool is_precious(Range range) {
    return set_meets(&on_device, range) || set_meets(&shadowed, range);
}

// Queued bytes already count as sent, so a failure takes that back.
static bool flush_uploads(void) {
    bool is_sent = omp2cuda_upload_batch(&uploads, is_precious);
    for (size_t i = 0; i < uploads.count && !is_sent; i++) {
        omp2cuda_set_remove(&on_device, uploads.transfers[i].range);
        omp2cuda_set_remove(&shadowed, uploads.transfers[i].range);
        omp2cuda_disturb_reaches(uploads.transfers[i].range, OMP2CUDA_WRITE);
    }
    uploads.count = 0;
    return is_sent;
}

static bool queue_upload(const Mirror *mirror, Transfer transfer) {
    bool is_sent = omp2cuda_fits_batch(&uploads, mirror, transfer.range) || flush_uploads();
    if (is_sent) omp2cuda_add_to_batch(&uploads, mirror, transfer);
    (is_sent && transfer.uses_shadow ? omp2cuda_set_add : omp2cuda_set_remove)(&shadowed,
                                                                               transfer.range);
    return is_sent;
}

static bool send_through_shadow(Mirror *mirror, Range run) {
    bool was_shadowed = set_covers(&shadowed, run);
    if (was_shadowed && set_covers(&on_device, run)) return true;
    if (!mirror->shadow) mirror->shadow = omp2cuda_new(size_of(mirror->span), 1);
    if (!omp2cuda_refresh_copy(shadow_of(mirror, run), run) && was_shadowed) return true;
    return queue_upload(mirror, (Transfer){run, true});
}

// What is written and compared needs a shadow, even if the device has it already.
static bool send_piece(const Piece *piece) {
    if (!piece->needs_upload) return true;
    Mirror *mirror = omp2cuda_first_mirror(piece->range);
    const RangeSet *sent = piece->is_compared && piece->is_written ? &device_only : &on_device;
    EACH_RUN(run, omp2cuda_first_out, sent, piece->range) {
        if (!(piece->is_compared ? send_through_shadow(mirror, run)
                                 : queue_upload(mirror, (Transfer){run, false})))
            return false;
    }
    if (!piece->is_transient) omp2cuda_set_add(&on_device, piece->range);
    return true;
}

// Plain pieces go first, as they would spoil the shadow of a piece that they overlap.
bool omp2cuda_send_pieces(const Piece *pieces, size_t count) {
    begin_epoch();
    for (size_t i = 0; i < count; i++)
        if (!pieces[i].is_compared && !send_piece(&pieces[i])) return false;
    for (size_t i = 0; i < count; i++)
        if (pieces[i].is_compared && !send_piece(&pieces[i])) return false;
    return flush_uploads();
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

// ---- For the host

void omp2cuda_bring_home(Range range, int use) {
    if (set_meets(omp2cuda_blocking(use), range)) omp2cuda_disturb_reaches(range, use);
    download(range);
    if (use & OMP2CUDA_WRITE) {
        omp2cuda_set_remove(&on_device, range);
        release_idle_mirrors(range);
    }
    omp2cuda_publish_residency();
}

void omp2cuda_bring_set_home(const RangeSet *set, int use) {
    EACH_RUN(run, omp2cuda_first_in, set, EVERYWHERE) {
        if (set_meets(&device_only, run)) omp2cuda_disturb_reaches(run, OMP2CUDA_READ);
        queue_downloads(run);
    }
    flush_downloads();
    EACH_RUN(run, omp2cuda_first_in, set, EVERYWHERE) omp2cuda_bring_home(run, use);
}

void omp2cuda_bring_all_home(int use) {
    if (!omp2cuda_resident()) return;
    omp2cuda_wait_for_device();
    omp2cuda_bring_home(EVERYWHERE, use);
}

void omp2cuda_discard(Range range) {
    if (!omp2cuda_first_mirror(range)) return;
    omp2cuda_set_remove(&device_only, range);
    omp2cuda_set_remove(&shadowed, range);
    omp2cuda_bring_home(range, OMP2CUDA_WRITE);
}
