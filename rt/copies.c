// memcpy, memmove and memset between launches, done on the device if the data is there.
#include "allocations.h"
#include "device.h"
#include "footprint.h"
#include "guards.h"
#include "openmp.h"

// A fill has an empty source.
typedef struct {
    Range to, from;
    int byte;
} Move;

// Only in a known object is it certain that a guard will ask for the bytes before they die.
static bool may_stay(Range range) {
    Object object = object_at(range.begin);
    return contains(object.range, range) && !is_transient(object);
}

static bool belongs_on_device(Move move) {
    const RangeSet *on_device = omp2cuda_blocking(OMP2CUDA_WRITE);
    if (!may_stay(move.to) || overlaps(move.to, move.from)) return false;
    if (is_empty(move.from)) return set_meets(on_device, move.to);
    return may_stay(move.from) &&
           (set_meets(omp2cuda_blocking(OMP2CUDA_READ), move.from) ||
            (set_covers(on_device, move.from) && set_meets(on_device, move.to)));
}

static DeviceAddress locate(Range range) {
    return address_in(omp2cuda_first_mirror(range), range.begin);
}

static bool move_on_device(Move move) {
    bool is_fill = is_empty(move.from);
    Piece pieces[] = {omp2cuda_make_piece(move.to, OMP2CUDA_WRITE | OMP2CUDA_DENSE, false, true),
                      omp2cuda_make_piece(move.from, OMP2CUDA_READ, false, true)};
    size_t count = is_fill ? 1 : 2;
    for (size_t i = 0; i < count; i++)
        if (!omp2cuda_reserve_mirror(object_at(pieces[i].range.begin).range)) return false;
    bool has_moved =
        omp2cuda_send_pieces(pieces, count) &&
        (is_fill ? omp2cuda_fill_on_device(locate(move.to), move.byte, size_of(move.to))
                 : omp2cuda_copy_on_device(locate(move.to), locate(move.from), size_of(move.to)));
    if (has_moved) omp2cuda_settle_pieces(pieces, count);
    omp2cuda_publish_residency();
    return has_moved;
}

// Other threads may have passed guards for the target already.
static bool try_move(Move move) {
    if (is_empty(move.to) || omp_in_parallel() || omp2cuda_may_have_threads() || !omp2cuda_lock())
        return false;
    bool has_moved =
        !omp2cuda_device.is_unusable && belongs_on_device(move) && move_on_device(move);
    omp2cuda_unlock();
    return has_moved;
}

static int place_move(Move move) {
    if (try_move(move)) return true;
    omp2cuda_fetch_range(pointer_at(move.from.begin), size_of(move.from), OMP2CUDA_READ);
    omp2cuda_drop_range(move.to);
    return false;
}

int omp2cuda_place_copy(void *to, const void *from, unsigned long bytes) {
    return place_move((Move){range_at((uintptr_t)to, bytes), range_at((uintptr_t)from, bytes), 0});
}

int omp2cuda_place_fill(void *to, int byte, unsigned long bytes) {
    return place_move((Move){.to = range_at((uintptr_t)to, bytes), .byte = byte});
}
