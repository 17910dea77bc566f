#include "range_set.h"

#include "process.h"

#include <stdlib.h>
#include <string.h>

// A set may have a range for each row of a large table, so an edit moves only one chunk's ranges.
enum { CHUNK_RANGES = 64 };
struct RangeChunk {
    size_t count; // never 0
    Range ranges[CHUNK_RANGES];
};

// Past the last range, "chunk" is the number of chunks.
typedef struct {
    size_t chunk, index;
} Place;

static Range *last_of(RangeChunk *chunk) {
    return &chunk->ranges[chunk->count - 1];
}

static Place first_ending_after(const RangeSet *set, uintptr_t address) {
    Place place = {0, 0};
    for (size_t high = set->chunk_count; place.chunk < high;) {
        size_t middle = (place.chunk + high) / 2;
        if (last_of(set->chunks[middle])->end > address)
            high = middle;
        else
            place.chunk = middle + 1;
    }
    if (place.chunk == set->chunk_count) return place;
    const RangeChunk *chunk = set->chunks[place.chunk];
    for (size_t high = chunk->count; place.index < high;) {
        size_t middle = (place.index + high) / 2;
        if (chunk->ranges[middle].end > address)
            high = middle;
        else
            place.index = middle + 1;
    }
    return place;
}

// Past the last range there is an empty one at the top of the address space.
static Range range_in(const RangeSet *set, Place place) {
    if (place.chunk == set->chunk_count) return (Range){UINTPTR_MAX, UINTPTR_MAX};
    return set->chunks[place.chunk]->ranges[place.index];
}

static RangeChunk *insert_chunk(RangeSet *set, size_t number) {
    set->chunks = omp2cuda_make_room(set->chunks, &set->chunk_capacity, set->chunk_count + 1,
                                     sizeof *set->chunks);
    memmove(&set->chunks[number + 1], &set->chunks[number],
            (set->chunk_count++ - number) * sizeof *set->chunks);
    return set->chunks[number] = omp2cuda_new(1, sizeof(RangeChunk));
}

static void insert(RangeSet *set, Range range) {
    Place place = first_ending_after(set, range.begin);
    if (set->chunk_count == 0)
        insert_chunk(set, 0);
    else if (place.chunk == set->chunk_count)
        place = (Place){place.chunk - 1, set->chunks[place.chunk - 1]->count};
    RangeChunk *chunk = set->chunks[place.chunk];
    memmove(&chunk->ranges[place.index + 1], &chunk->ranges[place.index],
            (chunk->count++ - place.index) * sizeof range);
    chunk->ranges[place.index] = range;
    set->bytes += size_of(range);
    if (chunk->count < CHUNK_RANGES) return;
    RangeChunk *upper = insert_chunk(set, place.chunk + 1);
    upper->count = chunk->count = CHUNK_RANGES / 2;
    memcpy(upper->ranges, &chunk->ranges[chunk->count], upper->count * sizeof range);
}

// Returns the place of the next range.
static Place erase(RangeSet *set, Place place) {
    RangeChunk *chunk = set->chunks[place.chunk];
    set->bytes -= size_of(chunk->ranges[place.index]);
    memmove(&chunk->ranges[place.index], &chunk->ranges[place.index + 1],
            (--chunk->count - place.index) * sizeof(Range));
    if (chunk->count > 0) return place.index < chunk->count ? place : (Place){place.chunk + 1, 0};
    free(chunk);
    memmove(&set->chunks[place.chunk], &set->chunks[place.chunk + 1],
            (--set->chunk_count - place.chunk) * sizeof *set->chunks);
    return place;
}

// Erases the ranges that overlap this one, and returns their hull.
static Range erase_overlapping(RangeSet *set, Range range) {
    Range erased = {0, 0};
    for (Place place = first_ending_after(set, range.begin); overlaps(range_in(set, place), range);
         place = erase(set, place))
        erased = hull(erased, range_in(set, place));
    return erased;
}

void omp2cuda_set_add(RangeSet *set, Range range) {
    if (set_covers(set, range)) return;
    insert(set, hull(range, erase_overlapping(set, widened(range, 1))));
}

void omp2cuda_set_remove(RangeSet *set, Range range) {
    Range erased = erase_overlapping(set, range);
    if (is_empty(erased)) return;
    if (erased.begin < range.begin) insert(set, (Range){erased.begin, range.begin});
    if (erased.end > range.end) insert(set, after(range, erased));
}

void omp2cuda_set_clear(RangeSet *set) {
    for (size_t i = 0; i < set->chunk_count; i++) free(set->chunks[i]);
    free(set->chunks);
    *set = (RangeSet){0};
}

Range omp2cuda_first_in(const RangeSet *set, Range within) {
    return intersection(range_in(set, first_ending_after(set, within.begin)), within);
}

Range omp2cuda_first_out(const RangeSet *set, Range within) {
    Range next = range_in(set, first_ending_after(set, within.begin));
    if (next.begin <= within.begin) {
        within.begin = next.end;
        if (is_empty(within)) return within;
        next = range_in(set, first_ending_after(set, within.begin));
    }
    return (Range){within.begin, smaller(within.end, next.begin)};
}

Range omp2cuda_gap_around(const RangeSet *set, uintptr_t address) {
    Place place = first_ending_after(set, address);
    Range gap = {0, range_in(set, place).begin};
    if (place.index > 0)
        gap.begin = range_in(set, (Place){place.chunk, place.index - 1}).end;
    else if (place.chunk > 0)
        gap.begin = last_of(set->chunks[place.chunk - 1])->end;
    return gap;
}

Range omp2cuda_run_around(const RangeSet *set, uintptr_t address) {
    Range run = range_in(set, first_ending_after(set, address));
    return run.begin <= address ? run : (Range){0, 0};
}
