#include "verify_compare.h"

#include "process.h"

#include <stdlib.h>
#include <string.h>

// What a stored pointer leads to, under the name of the place that holds it.
typedef struct {
    omp2cuda_variable variable;
    Range object;
} Target;

typedef struct {
    const Snapshot *snapshot;
    const omp2cuda_outputs *outputs;
    Difference *difference;
    RangeSet left; // saved, and not yet compared
    Target *targets;
    size_t target_count, target_capacity;
} Search;

#define EACH_VIEW(view, search)                                                                    \
    for (const View *view = (search)->snapshot->views;                                             \
         (view) < (search)->snapshot->views + (search)->snapshot->view_count; (view)++)

static Walk walk_over(const Search *search, const omp2cuda_variable *variable, Range range) {
    return (Walk){search->snapshot, search->outputs, variable, .range = range};
}

static uintptr_t base_of(const omp2cuda_variable *variable) {
    return (uintptr_t)variable->base;
}

static bool is_own(const View *view) {
    return view->is_written && !view->is_neighbour;
}

static bool compare_each(Search *search, const omp2cuda_variable *variable, Range range) {
    EACH_RUN(run, omp2cuda_first_in, &search->left, range) {
        if (omp2cuda_compare_values(walk_over(search, variable, run), search->difference))
            return true;
    }
    omp2cuda_set_remove(&search->left, range);
    return false;
}

// ---- Memory that the threads have for themselves

// Which iterations wrote a thread's own memory depends on the schedule.
static bool is_per_thread(const Search *search, const View *view) {
    if (view->variable.buffer == OMP2CUDA_REACHED) return false;
    EACH_VIEW(other, search) {
        if (other->number == view->number && other->variable.base != view->variable.base)
            return true;
    }
    return false;
}

typedef struct {
    long *distances;
    size_t count, capacity;
} Parts;

static void add_part(Parts *parts, uintptr_t part, uintptr_t first) {
    parts->distances =
        omp2cuda_make_room(parts->distances, &parts->capacity, parts->count + 1, sizeof(long));
    parts->distances[parts->count++] = (long)(part - first);
}

// True if each thread has an array of its own, and all are alike.
static bool list_arrays(const Search *search, const View *first, Parts *parts) {
    EACH_VIEW(view, search) {
        if (view->number != first->number || !is_own(view)) continue;
        uintptr_t distance = base_of(&view->variable) - base_of(&first->variable);
        if (view != first &&
            (view->range.begin - first->range.begin != distance ||
             size_of(view->range) != size_of(first->range) || overlaps(view->range, first->range)))
            return false;
        add_part(parts, view->range.begin, first->range.begin);
    }
    return parts->count > 1;
}

// Where the threads' slots share an array, nothing says which elements belong together.
static Range list_elements(const Search *search, const View *first, Parts *parts) {
    size_t bytes = bytes_of(&search->outputs->shapes[first->variable.shape]);
    RangeSet all = {0};
    EACH_VIEW(view, search) {
        if (view->number == first->number && is_own(view)) omp2cuda_set_add(&all, view->range);
    }
    uintptr_t start = omp2cuda_first_in(&all, EVERYWHERE).begin;
    parts->count = 0;
    EACH_RUN(run, omp2cuda_first_in, &all, EVERYWHERE) {
        for (uintptr_t at = run.begin; at < run.end; at += bytes) add_part(parts, at, start);
    }
    omp2cuda_set_clear(&all);
    return range_at(start, bytes);
}

static bool compare_combined(const Search *search, const View *first) {
    Parts parts = {0};
    omp2cuda_variable variable = first->variable;
    Walk walk = walk_over(search, &variable, first->range);
    if (!list_arrays(search, first, &parts)) {
        walk.range = list_elements(search, first, &parts);
        variable = (omp2cuda_variable){
            variable.name,       pointer_at(walk.range.begin),
            variable.buffer,     variable.shape,
            variable.comparison, .flags = variable.flags | OMP2CUDA_NO_SUBSCRIPT};
    }
    walk.parts = parts.distances;
    walk.part_count = parts.count;
    bool differs = omp2cuda_compare_values(walk, search->difference);
    free(parts.distances);
    return differs;
}

static bool is_first_of_variable(const Search *search, const View *view) {
    const View *first = search->snapshot->views;
    while (first->number != view->number || !is_own(first)) first++;
    return first == view;
}

// Settles all that is not compared element by element.
static bool compare_thread_parts(Search *search) {
    EACH_VIEW(view, search) {
        omp2cuda_comparison how = view->variable.comparison;
        if (!is_own(view) || (how == OMP2CUDA_EACH && !is_per_thread(search, view))) continue;
        omp2cuda_set_remove(&search->left, view->range);
        if (how >= OMP2CUDA_BY_SUM && is_first_of_variable(search, view) &&
            compare_combined(search, view))
            return true;
    }
    return false;
}

// ---- Memory behind stored pointers

static bool has_no_pointer(const Walk *walk, const omp2cuda_shape *shape, Range bytes) {
    (void)bytes;
    while (shape->kind == OMP2CUDA_ARRAY) shape = &walk->outputs->shapes[shape->first_part];
    return shape->part_count == 0;
}

static bool add_target(const Walk *walk, const Step *step) {
    Search *search = walk->context;
    void *pointer = NULL;
    memcpy(&pointer, pointer_at(step->address), sizeof pointer);
    Range object = omp2cuda_first_object(range_at((uintptr_t)pointer, POINTER_SLACK + 1)).range;
    if (!set_meets(&search->snapshot->scan.guarded.used, object) &&
        !set_meets(&search->snapshot->scan.transient.used, object))
        return false;
    char place[MAX_PLACE];
    omp2cuda_name_place(walk, step, place);
    char *name = omp2cuda_new(strlen(place) + 1, 1);
    memcpy(name, place, strlen(place) + 1);
    search->targets = omp2cuda_make_room(search->targets, &search->target_capacity,
                                         search->target_count + 1, sizeof(Target));
    search->targets[search->target_count++] =
        (Target){{.name = name, .base = pointer, .shape = step->shape->first_part}, object};
    return false;
}

static void add_targets_in(Search *search, omp2cuda_variable holder, Range range, RangeSet *seen) {
    if (has_no_pointer(&(Walk){.outputs = search->outputs}, &search->outputs->shapes[holder.shape],
                       range))
        return;
    EACH_RUN(run, omp2cuda_first_out, seen, range) {
        Walk walk = walk_over(search, &holder, run);
        walk.skips = has_no_pointer;
        walk.visit = add_target;
        walk.context = search;
        omp2cuda_walk(&walk);
    }
    omp2cuda_set_add(seen, range);
}

static int compare_targets(const void *a, const void *b) {
    uintptr_t left = base_of(&((const Target *)a)->variable);
    uintptr_t right = base_of(&((const Target *)b)->variable);
    return (left > right) - (left < right);
}

static void find_targets(Search *search) {
    RangeSet seen = {0};
    EACH_VIEW(view, search) {
        if (!view->is_neighbour && view->variable.buffer != OMP2CUDA_REACHED)
            add_targets_in(search, view->variable, view->range, &seen);
    }
    for (size_t i = 0; i < search->target_count; i++) {
        Target target = search->targets[i];
        Range onwards = {base_of(&target.variable), UINTPTR_MAX};
        add_targets_in(search, target.variable, intersection(target.object, onwards), &seen);
    }
    omp2cuda_set_clear(&seen);
    if (search->targets)
        qsort(search->targets, search->target_count, sizeof(Target), compare_targets);
}

// Of several pointers into one object, each has the bytes up to the next.
static bool compare_reached(Search *search, int flags) {
    find_targets(search);
    for (size_t i = 0; i < search->target_count; i++) {
        Target *target = &search->targets[i];
        Range range = target->object;
        if (i + 1 < search->target_count && target[1].object.begin == range.begin)
            range.end = base_of(&target[1].variable);
        target->variable.flags = flags;
        if (!is_empty(range) && compare_each(search, &target->variable, range)) return true;
    }
    return false;
}

// ---- All of it, from the surest type to the least sure

static bool compare_all(Search *search) {
    if (compare_thread_parts(search)) return true;
    const View *reached = NULL;
    EACH_VIEW(view, search) {
        if (view->variable.buffer == OMP2CUDA_REACHED)
            reached = view;
        else if (is_own(view) && compare_each(search, &view->variable, view->range))
            return true;
    }
    if (reached && compare_reached(search, reached->variable.flags)) return true;
    EACH_VIEW(view, search) {
        omp2cuda_variable variable = view->variable;
        if (variable.buffer == OMP2CUDA_REACHED) variable.base = pointer_at(view->range.begin);
        if (view->is_written && variable.comparison == OMP2CUDA_EACH &&
            !is_per_thread(search, view) && compare_each(search, &variable, view->range))
            return true;
    }
    return false;
}

bool omp2cuda_find_difference(const Snapshot *snapshot, const omp2cuda_outputs *outputs,
                              Difference *difference) {
    Search search = {.snapshot = snapshot, .outputs = outputs, .difference = difference};
    for (size_t i = 0; i < snapshot->copy_count; i++) {
        const Copy *copy = &snapshot->copies[i];
        if (memcmp(copy->bytes, pointer_at(copy->range.begin), size_of(copy->range)) != 0)
            omp2cuda_set_add(&search.left, copy->range);
    }
    bool differs = search.left.bytes > 0 && compare_all(&search);
    for (size_t i = 0; i < search.target_count; i++) free((char *)search.targets[i].variable.name);
    free(search.targets);
    omp2cuda_set_clear(&search.left);
    return differs;
}
