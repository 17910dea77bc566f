// Visits the numbers and pointers in a range, and names them. Padding is never visited.
#include "verify_values.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static long divide_down(long bytes, long unit) {
    return bytes / unit - (bytes % unit < 0);
}

static bool walk_step(const Walk *walk, const Step *step);

static bool walk_elements(const Walk *walk, Step element, uintptr_t base, Range range) {
    long bytes = (long)bytes_of(element.shape);
    if (bytes == 0) return false;
    for (element.index = divide_down((long)(range.begin - base), bytes);
         (element.address = base + (uintptr_t)(element.index * bytes)) < range.end; element.index++)
        if (walk_step(walk, &element)) return true;
    return false;
}

static bool walk_member(const Walk *walk, const Step *record, const omp2cuda_shape *member) {
    uintptr_t address = record->address + (uintptr_t)member->bit_offset / CHAR_BIT;
    return walk_step(walk, &(Step){record, member, address, 0});
}

// Which member is in use is unknown, so the walk ends only if each of the widest would end it.
static bool walk_union(const Walk *walk, const Step *step, const omp2cuda_shape *members) {
    long widest = 0;
    for (int i = 0; i < step->shape->part_count; i++)
        if (members[i].bits > widest) widest = members[i].bits;
    bool is_ended = widest > 0;
    for (int i = step->shape->part_count - 1; i >= 0; i--)
        if (members[i].bits == widest) is_ended &= walk_member(walk, step, &members[i]);
    return is_ended;
}

static bool walk_step(const Walk *walk, const Step *step) {
    const omp2cuda_shape *shape = step->shape;
    const omp2cuda_shape *parts = &walk->outputs->shapes[shape->first_part];
    Range whole = range_at(step->address, bytes_of(shape));
    Range bytes = intersection(whole, walk->range);
    if (is_empty(bytes) || walk->skips(walk, shape, bytes)) return false;
    switch (shape->kind) {
    case OMP2CUDA_ARRAY: return walk_elements(walk, (Step){step, parts, 0, 0}, whole.begin, bytes);
    case OMP2CUDA_UNION: return walk_union(walk, step, parts);
    case OMP2CUDA_STRUCT:
        for (int i = 0; i < shape->part_count; i++)
            if (walk_member(walk, step, &parts[i])) return true;
        return false;
    default: return contains(walk->range, whole) && walk->visit(walk, step);
    }
}

bool omp2cuda_walk(const Walk *walk) {
    Step element = {.shape = &walk->outputs->shapes[walk->variable->shape]};
    return walk_elements(walk, element, (uintptr_t)walk->variable->base, walk->range);
}

// ---- Names

static void append(char place[MAX_PLACE], const char *text) {
    static const char cut[] = "...";
    char whole[2 * MAX_PLACE];
    snprintf(whole, sizeof whole, "%s%s", place, text);
    size_t length = strlen(whole);
    size_t excess = length - smaller(length, MAX_PLACE - 1);
    memcpy(place, whole + excess, length - excess + 1);
    if (excess) memcpy(place, cut, sizeof cut - 1);
}

static void append_subscript(char place[MAX_PLACE], long index) {
    char text[MAX_NUMBER];
    snprintf(text, sizeof text, "[%ld]", index);
    append(place, text);
}

static void name_element(const omp2cuda_variable *variable, const Step *step,
                         char place[MAX_PLACE]) {
    place[0] = '\0';
    append(place, variable->name);
    long bytes = (long)bytes_of(step->shape);
    long offset = step->index * bytes;
    for (int i = 0; i < OMP2CUDA_MAX_VARIABLE_ROWS && variable->row_bytes[i]; i++) {
        long row = divide_down(offset, variable->row_bytes[i]);
        append_subscript(place, row);
        offset -= row * variable->row_bytes[i];
    }
    if (!(variable->flags & OMP2CUDA_NO_SUBSCRIPT)) append_subscript(place, offset / bytes);
}

void omp2cuda_name_place(const Walk *walk, const Step *step, char place[MAX_PLACE]) {
    if (!step->outer) {
        name_element(walk->variable, step, place);
        return;
    }
    omp2cuda_name_place(walk, step->outer, place);
    if (step->outer->shape->kind == OMP2CUDA_ARRAY) append_subscript(place, step->index);
    if (!step->shape->member) return;
    append(place, ".");
    append(place, step->shape->member);
}
