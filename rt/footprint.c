#include "footprint.h"

#include "allocations.h"
#include "host_memory.h"
#include "reach.h"

// One buffer, while its pieces are being found.
typedef struct {
    Footprint *footprint;
    Extent *extent;
    int flags;
} Search;

static bool is_accessed(const omp2cuda_buffer *buffer) {
    return buffer->base && (buffer->flags & OMP2CUDA_UPDATE) && !(buffer->flags & OMP2CUDA_FOLLOWS);
}

static bool needs_table(const omp2cuda_buffer *buffer) {
    return (buffer->flags & (OMP2CUDA_UNBOUNDED | OMP2CUDA_NAMED)) == OMP2CUDA_UNBOUNDED;
}

static uintptr_t offset_from(uintptr_t base, long offset) {
    return offset < 0 ? base - smaller(base, -(size_t)offset) : range_at(base, (size_t)offset).end;
}

static Range named_object(const omp2cuda_buffer *buffer) {
    return range_at((uintptr_t)buffer->base, buffer->object_bytes);
}

// All that a buffer can touch, as far as it says so itself.
static Range stated_range(const omp2cuda_buffer *buffer) {
    if (!is_accessed(buffer)) return (Range){0, 0};
    uintptr_t base = (uintptr_t)buffer->base;
    Range range = {offset_from(base, buffer->begin), offset_from(base, buffer->end)};
    if (buffer->flags & OMP2CUDA_UNBOUNDED) range = EVERYWHERE;
    return buffer->flags & OMP2CUDA_NAMED ? intersection(range, named_object(buffer)) : range;
}

static bool is_dense(int flags) {
    return (flags & (OMP2CUDA_DENSE | OMP2CUDA_UNBOUNDED | OMP2CUDA_WRITE)) ==
           (OMP2CUDA_DENSE | OMP2CUDA_WRITE);
}

void omp2cuda_add_piece(Footprint *footprint, Piece piece) {
    footprint->pieces = omp2cuda_make_room(footprint->pieces, &footprint->piece_capacity,
                                           footprint->piece_count + 1, sizeof piece);
    footprint->pieces[footprint->piece_count++] = piece;
}

static void add_piece(const Search *search, Piece piece, Range span) {
    piece.holds_pointers = search->flags & OMP2CUDA_HOLDS_POINTERS;
    omp2cuda_add_piece(search->footprint, piece);
    search->extent->span = hull(search->extent->span, span);
    search->extent->used = hull(search->extent->used, piece.range);
}

Piece omp2cuda_make_piece(Range range, int flags, bool is_transient, bool has_owner) {
    bool needs_upload = !is_dense(flags) || (flags & OMP2CUDA_READ);
    bool is_written = flags & OMP2CUDA_WRITE;
    bool is_risky = is_written && (!has_owner || omp2cuda_may_have_threads());
    return (Piece){
        .range = range,
        .is_written = is_written,
        .needs_upload = needs_upload,
        .is_compared = is_transient ? needs_upload : is_risky && !is_dense(flags),
        .is_transient = is_transient,
    };
}

static void add_object(const Search *search, Object object, Range bound) {
    Range range = intersection(object.range, bound);
    if (is_empty(range)) return;
    int flags = object.is_read_only ? OMP2CUDA_READ : search->flags;
    add_piece(search, omp2cuda_make_piece(range, flags, is_transient(object), true), object.range);
}

// For bytes that may belong to no object, or to several.
static bool add_doubtful(const Search *search, Range range) {
    if (!omp2cuda_is_readable(range)) return false;
    add_piece(search, omp2cuda_make_piece(range, search->flags, true, false), range);
    return true;
}

static void add_inside(const Search *search, Range range) {
    Object object = object_at(range.begin);
    bool is_small = size_of(range) <= OMP2CUDA_SMALL_OBJECT;
    if (contains(object.range, range))
        add_object(search, object, range);
    else
        add_piece(search, omp2cuda_make_piece(range, search->flags, is_small, false), range);
}

// Covers any small object that holds the base. Where nothing can be read, there is none.
static void add_gap(const Search *search, uintptr_t base, uintptr_t end) {
    Range gap = {base - smaller(base, OMP2CUDA_SMALL_OBJECT), end};
    gap = omp2cuda_unknown_around(base, gap);
    if (!add_doubtful(search, gap)) add_doubtful(search, (Range){base, end});
}

// A pointer outside every object may also point into one that is not in the table. If a known one
// begins just above, the unknown one ends there.
static bool add_unbounded(const Search *search, uintptr_t base) {
    if (omp2cuda_is_astray(base)) return false;
    Range reach = omp2cuda_targets_of(base);
    if (omp2cuda_may_be_unknown(base)) {
        Object above = omp2cuda_first_object((Range){base, reach.end});
        if (!is_found(above)) return false;
        add_gap(search, base, above.range.begin);
    }
    EACH_OBJECT(object, reach) add_object(search, object, EVERYWHERE);
    return true;
}

// A bound is clipped to what its base is meant for. A base that was moved far outside its object
// says nothing, and then every byte of the bound counts.
static bool add_bounded(const Search *search, uintptr_t base, Range bound) {
    Range reach = omp2cuda_targets_of(base);
    if (overlaps(object_at(base).range, bound) && !omp2cuda_is_astray(base)) {
        if (bound.begin > base) reach = hull(reach, omp2cuda_targets_of(bound.begin));
        EACH_OBJECT(object, reach) add_object(search, object, bound);
        return true;
    }
    for (Range part = omp2cuda_first_unknown(bound); !is_empty(part);
         part = omp2cuda_first_unknown(after(part, bound)))
        if (!add_doubtful(search, part)) return false;
    EACH_OBJECT(object, bound) add_object(search, object, bound);
    return true;
}

static bool add_buffer(const Search *search, const omp2cuda_buffer *buffer) {
    Range range = stated_range(buffer);
    if (is_empty(range)) return true;
    if (needs_table(buffer)) return add_unbounded(search, (uintptr_t)buffer->base);
    if (buffer->flags & OMP2CUDA_NAMED)
        add_object(search, (Object){.range = named_object(buffer)}, range);
    else if ((buffer->flags & OMP2CUDA_INSIDE) || is_dense(buffer->flags))
        add_inside(search, range);
    else
        return add_bounded(search, (uintptr_t)buffer->base, range);
    return true;
}

bool omp2cuda_find_footprint(const omp2cuda_launch *launch, Footprint *footprint) {
    footprint->extents = omp2cuda_make_room(footprint->extents, &footprint->extent_capacity,
                                            (size_t)launch->buffer_count, sizeof(Extent));
    footprint->piece_count = 0;
    footprint->reach = NULL;
    for (int i = 0; i < launch->buffer_count; i++) {
        footprint->extents[i] = (Extent){{0, 0}, {0, 0}};
        Search search = {footprint, &footprint->extents[i], launch->buffers[i].flags};
        if (!add_buffer(&search, &launch->buffers[i])) return false;
    }
    return true;
}

// Uses the extents if there are any, and otherwise what the buffers state.
static bool are_disjoint(const omp2cuda_buffer *buffers, int count, const Extent *extents) {
    for (int w = 0; w < count; w++) {
        if (!(buffers[w].flags & OMP2CUDA_WRITE)) continue;
        Range written = extents ? extents[w].used : stated_range(&buffers[w]);
        for (int i = 0; i < count; i++)
            if (i != w && overlaps(written, extents ? extents[i].used : stated_range(&buffers[i])))
                return false;
    }
    return true;
}

bool omp2cuda_is_disjoint(const omp2cuda_launch *launch, const Footprint *footprint) {
    for (int i = 0; i < launch->buffer_count && footprint->reach; i++)
        if (omp2cuda_reach_conflicts(footprint->reach, footprint->extents[i].used,
                                     launch->buffers[i].flags))
            return false;
    return are_disjoint(launch->buffers, launch->buffer_count, footprint->extents);
}

int omp2cuda_disjoint(const omp2cuda_buffer *buffers, int count) {
    return are_disjoint(buffers, count, NULL);
}

void omp2cuda_fetch_buffers(const omp2cuda_launch *launch) {
    if (launch->reach) omp2cuda_host_all(launch->reach);
    for (int i = 0; i < launch->buffer_count && omp2cuda_resident(); i++) {
        const omp2cuda_buffer *buffer = &launch->buffers[i];
        Range range = stated_range(buffer);
        if (is_empty(range)) continue;
        if (needs_table(buffer))
            omp2cuda_fetch_object(buffer->base, buffer->flags & OMP2CUDA_UPDATE);
        else
            omp2cuda_fetch_range(pointer_at(range.begin), size_of(range),
                                 buffer->flags & OMP2CUDA_UPDATE);
    }
}
