#include "verify_snapshot.h"

#include "process.h"
#include "reach.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { SWAP_BLOCK = 256 };

static const char UNKNOWN[] = "it may write memory whose extent is unknown";
static const char SHARED[] = "other threads may be using the memory that it writes";

static void add_view(Snapshot *snapshot, View view) {
    for (size_t i = 0; i < snapshot->view_count && view.variable.buffer != OMP2CUDA_REACHED; i++) {
        const View *other = &snapshot->views[i];
        if (other->number == view.number && other->variable.base == view.variable.base &&
            contains(other->range, view.range))
            return;
    }
    snapshot->views = omp2cuda_make_room(snapshot->views, &snapshot->view_capacity,
                                         snapshot->view_count + 1, sizeof view);
    snapshot->views[snapshot->view_count++] = view;
    if (view.is_written) omp2cuda_set_add(&snapshot->written, view.range);
}

static omp2cuda_buffer buffer_of(const omp2cuda_launch *launch, const omp2cuda_outputs *outputs,
                                 const omp2cuda_variable *variable) {
    omp2cuda_buffer buffer = {.end = outputs->shapes[variable->shape].bits / CHAR_BIT,
                              .flags = OMP2CUDA_UPDATE | OMP2CUDA_DENSE};
    if (variable->buffer != OMP2CUDA_NO_BUFFER) buffer = launch->buffers[variable->buffer];
    buffer.base = variable->base;
    if (variable->flags & OMP2CUDA_HAS_SLOTS)
        buffer.flags = (buffer.flags | OMP2CUDA_UNBOUNDED) & ~OMP2CUDA_INSIDE;
    return buffer;
}

static bool is_all_written(int flags) {
    return (flags & (OMP2CUDA_DENSE | OMP2CUDA_UNBOUNDED)) == OMP2CUDA_DENSE;
}

// Rewinding bytes of no known object could undo the work of the C library or of the runtime.
static bool is_known(Range range, int flags) {
    return (flags & (OMP2CUDA_NAMED | OMP2CUDA_INSIDE)) || is_all_written(flags) ||
           is_empty(omp2cuda_first_unknown(range));
}

static const char *add_buffer(Snapshot *snapshot, View view, const omp2cuda_buffer *buffer) {
    static Footprint footprint;
    if (!omp2cuda_find_footprint(&(omp2cuda_launch){.buffer_count = 1, .buffers = buffer},
                                 &footprint))
        return UNKNOWN;
    Range home = object_at((uintptr_t)buffer->base).range;
    for (size_t i = 0; i < footprint.piece_count; i++) {
        const Piece *piece = &footprint.pieces[i];
        if ((piece->is_written && !is_known(piece->range, buffer->flags)) ||
            (piece->holds_pointers && !omp2cuda_scan(&snapshot->scan, 0, piece->range)))
            return UNKNOWN;
        view.range = piece->range;
        view.is_written = piece->is_written;
        view.is_neighbour = footprint.piece_count > 1 && !overlaps(home, piece->range);
        add_view(snapshot, view);
    }
    return NULL;
}

static const char *add_reached(Snapshot *snapshot, View view, const RangeSet *reached) {
    EACH_RUN(run, omp2cuda_first_in, reached, EVERYWHERE) {
        if (!is_known(run, 0)) return UNKNOWN;
        EACH_RUN(part, omp2cuda_first_out, &snapshot->written, run) {
            view.range = part;
            add_view(snapshot, view);
        }
    }
    return NULL;
}

// In company, only memory that the loop fills is certain to be left alone by others.
static const char *add_variable(Snapshot *snapshot, View view, const omp2cuda_launch *launch,
                                const omp2cuda_outputs *outputs, bool has_company) {
    if (view.variable.buffer == OMP2CUDA_REACHED) {
        if (has_company) return SHARED;
        const char *obstacle = add_reached(snapshot, view, &snapshot->scan.guarded.written);
        return obstacle ? obstacle : add_reached(snapshot, view, &snapshot->scan.transient.written);
    }
    omp2cuda_buffer buffer = buffer_of(launch, outputs, &view.variable);
    if (has_company && (buffer.flags & OMP2CUDA_WRITE) && !is_all_written(buffer.flags))
        return SHARED;
    return add_buffer(snapshot, view, &buffer);
}

const char *omp2cuda_add_views(Snapshot *snapshot, const omp2cuda_launch *launch,
                               const omp2cuda_outputs *outputs, bool has_company) {
    if (has_company && (outputs->flags & OMP2CUDA_SYNCHRONISES)) return SHARED;
    snapshot->scan.depths = omp2cuda_reach_depths(launch);
    omp2cuda_begin_scans();
    const char *obstacle = NULL;
    for (int i = 0; i < outputs->variable_count && !obstacle; i++) {
        View view = {.variable = outputs->variables[i], .number = i, .is_written = true};
        obstacle = add_variable(snapshot, view, launch, outputs, has_company);
    }
    return obstacle;
}

bool omp2cuda_take_snapshot(Snapshot *snapshot) {
    EACH_RUN(run, omp2cuda_first_in, &snapshot->written, EVERYWHERE) {
        snapshot->copies = omp2cuda_make_room(snapshot->copies, &snapshot->copy_capacity,
                                              snapshot->copy_count + 1, sizeof(Copy));
        unsigned char *bytes = malloc(size_of(run));
        if (!bytes) return false;
        memcpy(bytes, pointer_at(run.begin), size_of(run));
        snapshot->copies[snapshot->copy_count++] = (Copy){run, bytes};
    }
    return true;
}

// Bytes that have not changed are not stored to, as they may be read-only.
static void swap_block(unsigned char *live, unsigned char *saved, size_t bytes) {
    if (memcmp(live, saved, bytes) == 0) return;
    for (size_t i = 0; i < bytes; i++) {
        unsigned char changed = live[i];
        if (changed == saved[i]) continue;
        live[i] = saved[i];
        saved[i] = changed;
    }
}

void omp2cuda_swap_snapshot(Snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->copy_count; i++) {
        const Copy *copy = &snapshot->copies[i];
        for (size_t at = 0; at < size_of(copy->range); at += SWAP_BLOCK)
            swap_block(pointer_at(copy->range.begin + at), copy->bytes + at,
                       smaller(SWAP_BLOCK, size_of(copy->range) - at));
    }
}

static int compare_to_copy(const void *key, const void *copy) {
    uintptr_t address = *(const uintptr_t *)key;
    Range range = ((const Copy *)copy)->range;
    return address < range.begin ? -1 : address >= range.end;
}

const unsigned char *omp2cuda_saved_bytes(const Snapshot *snapshot, Range range) {
    if (snapshot->copy_count == 0) return NULL;
    const Copy *copy = bsearch(&range.begin, snapshot->copies, snapshot->copy_count, sizeof(Copy),
                               compare_to_copy);
    return copy && contains(copy->range, range) ? copy->bytes + (range.begin - copy->range.begin)
                                                : NULL;
}

void omp2cuda_clear_snapshot(Snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->copy_count; i++) free(snapshot->copies[i].bytes);
    free(snapshot->copies);
    free(snapshot->views);
    omp2cuda_set_clear(&snapshot->written);
    omp2cuda_clear_scan(&snapshot->scan);
}
