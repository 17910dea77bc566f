#include "mirrors.h"

#include "device.h"
#include "pool.h"
#include "range_map.h"

#include <stdlib.h>
#include <string.h>

static RangeMap mirrors;
size_t omp2cuda_mirror_count;

Mirror *omp2cuda_first_mirror(Range within) {
    return omp2cuda_map_first(&mirrors, within);
}

// Addresses keep their alignment on the device.
static Range room_for(Range span) {
    return aligned_around(span, BLOCK_ALIGNMENT);
}

static Arena *new_arena(Block block, bool has_segments) {
    Arena *arena = omp2cuda_new(1, sizeof *arena);
    *arena = (Arena){.block = block, .has_segments = has_segments};
    return arena;
}

static void enter_mirror(Mirror mirror) {
    Mirror *record = omp2cuda_new(1, sizeof *record);
    *record = mirror;
    if (!omp2cuda_map_add(&mirrors, &record->span)) omp2cuda_stop("out of memory");
    mirror.arena->hull = hull(mirror.arena->hull, mirror.span);
    mirror.arena->mirror_count++;
    omp2cuda_mirror_count++;
}

bool omp2cuda_add_mirror(Range span) {
    Block block;
    if (!omp2cuda_take_block(size_of(room_for(span)), &block)) return false;
    enter_mirror((Mirror){span, new_arena(block, false), room_for(span).begin, NULL});
    return true;
}

void omp2cuda_remove_mirror(Mirror *mirror) {
    omp2cuda_map_remove(&mirrors, &mirror->span);
    omp2cuda_mirror_count--;
    if (--mirror->arena->mirror_count == 0) {
        omp2cuda_return_block(mirror->arena->block);
        free(mirror->arena);
    }
    free(mirror->shadow);
    free(mirror);
}

// The first entry is the table's count.
static omp2cuda_segment *lay_out(const RangeSet *spans, size_t *arena_bytes) {
    size_t count = 0;
    EACH_RUN(span, omp2cuda_first_in, spans, EVERYWHERE) count++;
    omp2cuda_segment *table = omp2cuda_new(count + 1, sizeof *table);
    omp2cuda_segment *next = table;
    *next++ = (omp2cuda_segment){count, 0, 0};
    *arena_bytes = size_of(room_for(range_at(0, (count + 1) * sizeof *table)));
    EACH_RUN(span, omp2cuda_first_in, spans, EVERYWHERE) {
        *next++ =
            (omp2cuda_segment){span.begin, span.end, (long)(*arena_bytes - room_for(span).begin)};
        *arena_bytes += size_of(room_for(span));
    }
    return table;
}

static Range span_of(const omp2cuda_segment *segment) {
    return (Range){segment->host_begin, segment->host_end};
}

static bool fill_block(Block block, const omp2cuda_segment *table) {
    size_t count = table->host_begin;
    if (!omp2cuda_upload((DeviceAddress){block.handle, 0}, table, (count + 1) * sizeof *table))
        return false;
    for (const omp2cuda_segment *segment = table + 1; segment <= table + count; segment++)
        EACH_MIRROR(old, span_of(segment)) {
            DeviceAddress to = {block.handle, (long)old->span.begin + segment->device_offset};
            if (!omp2cuda_copy_on_device(to, address_in(old, old->span.begin), size_of(old->span)))
                return false;
        }
    return true;
}

static void take_over(Arena *arena, const omp2cuda_segment *segment) {
    Mirror mirror = {span_of(segment), arena, -(uintptr_t)segment->device_offset, NULL};
    EACH_MIRROR(old, mirror.span) {
        if (old->shadow && !mirror.shadow) mirror.shadow = omp2cuda_new(size_of(mirror.span), 1);
        if (old->shadow) memcpy(shadow_of(&mirror, old->span), old->shadow, size_of(old->span));
        omp2cuda_remove_mirror(old);
    }
    enter_mirror(mirror);
}

bool omp2cuda_gather_mirrors(const RangeSet *spans) {
    size_t bytes = 0;
    omp2cuda_segment *table = lay_out(spans, &bytes);
    Block block;
    bool has_block = omp2cuda_take_block(bytes, &block);
    bool is_filled = has_block && fill_block(block, table);
    if (is_filled) {
        Arena *arena = new_arena(block, true);
        for (size_t i = 1; i <= table->host_begin; i++) take_over(arena, &table[i]);
    } else if (has_block) {
        omp2cuda_return_block(block);
    }
    free(table);
    return is_filled;
}
