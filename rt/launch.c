#include "launch.h"

#include "device.h"
#include "grid.h"
#include "pool.h"
#include "reach.h"

enum { MAX_OWN_ARGUMENTS = 3 }; // the segments, the partials and the pool

// Shared by all launches, which run in order. They only grow.
static Block partials, thread_pool;

typedef struct {
    const omp2cuda_launch *launch;
    const Kernel *kernels;
    Footprint *footprint;
    const omp2cuda_step **steps; // those that are not skipped
    Grid *grids;
    size_t step_count;
    const Arena *arena; // if the launch has a reach
} Run;

static void give_up_scratch(Block *scratch) {
    if (scratch->handle) omp2cuda_return_block(*scratch);
    *scratch = (Block){NULL, 0};
}

static bool reserve_scratch(Block *scratch, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) bytes = SIZE_MAX;
    if (scratch->handle && scratch->bytes >= bytes) return true;
    give_up_scratch(scratch);
    Block block;
    if (!omp2cuda_take_block(larger(bytes, 1), &block)) return false;
    *scratch = block;
    return true;
}

static size_t result_bytes_of(const Run *run, const omp2cuda_step *step) {
    return step->finish < 0 ? 0 : run->launch->result_bytes;
}

static bool reserve_mirrors(Run *run) {
    if (run->launch->reach)
        return (run->arena = omp2cuda_reserve_reach(run->launch, run->footprint));
    for (int i = 0; i < run->launch->buffer_count; i++)
        if (!omp2cuda_reserve_mirror(run->footprint->extents[i].span)) return false;
    return true;
}

static bool reserve_memory(Run *run) {
    if (!reserve_mirrors(run)) return false;
    for (size_t i = 0; i < run->step_count; i++) {
        size_t groups = volume(run->grids[i].groups);
        size_t threads = groups * volume(run->grids[i].threads);
        if (!reserve_scratch(&partials, groups, result_bytes_of(run, run->steps[i])) ||
            !reserve_scratch(&thread_pool, threads, run->steps[i]->pool_bytes))
            return false;
    }
    return true;
}

static bool reserve_memory_by_evicting(Run *run) {
    omp2cuda_evict_mirrors();
    give_up_scratch(&partials);
    give_up_scratch(&thread_pool);
    return reserve_memory(run);
}

// A pointer to nothing is never followed, but still compares as it does on the host.
static DeviceAddress locate_buffer(const Run *run, int index) {
    const omp2cuda_buffer *buffer = &run->launch->buffers[index];
    uintptr_t base = (uintptr_t)buffer->base;
    if (!base) return (DeviceAddress){NULL, 0};
    Range span =
        run->footprint->extents[buffer->flags & OMP2CUDA_FOLLOWS ? buffer->partner : index].span;
    if (is_empty(span) && run->arena) span = range_at(base, 1);
    if (is_empty(span)) return (DeviceAddress){partials.handle, (long)base};
    return address_in(omp2cuda_first_mirror(span), base);
}

static Argument block_argument(Block block) {
    return (Argument){.kind = ARGUMENT_BLOCK, .address = {block.handle, 0}};
}

static Argument value_argument(omp2cuda_value value) {
    return (Argument){.kind = ARGUMENT_VALUE, .value = value};
}

static size_t list_arguments(const Run *run, Argument *arguments) {
    Argument *next = arguments;
    for (int i = 0; i < run->launch->buffer_count; i++)
        *next++ = (Argument){.kind = ARGUMENT_BUFFER, .address = locate_buffer(run, i)};
    if (run->arena)
        *next++ = (Argument){.kind = ARGUMENT_BUFFER, .address = {run->arena->block.handle, 0}};
    for (int i = 0; i < run->launch->value_count; i++)
        *next++ = value_argument(run->launch->values[i]);
    *next++ = block_argument(partials);
    *next++ = block_argument(thread_pool);
    return (size_t)(next - arguments);
}

// Part of the loop has run, so the CPU cannot take it over.
static __attribute__((noreturn)) void stop_halfway(const omp2cuda_site *site) {
    omp2cuda_wait_for_device();
    omp2cuda_stop("the device failed while running the region at %s:%d: %s", site->file, site->line,
                  omp2cuda_failure());
}

static void collect_result(const Run *run, size_t index) {
    const omp2cuda_launch *launch = run->launch;
    int groups = (int)volume(run->grids[index].groups);
    Kernel kernel = run->kernels[run->steps[index]->finish];
    Grid grid = omp2cuda_shape_finish(&omp2cuda_device.facts, kernel);
    Argument arguments[] = {block_argument(partials),
                            value_argument((omp2cuda_value){&groups, sizeof groups})};
    if (!omp2cuda_queue_kernel(launch->site, kernel, &grid, arguments, COUNT_OF(arguments)))
        stop_halfway(launch->site);
    if (launch->result_bytes)
        omp2cuda_download(launch->result, arguments[0].address, launch->result_bytes);
}

static bool run_steps(const Run *run) {
    const omp2cuda_launch *launch = run->launch;
    Argument arguments[launch->buffer_count + launch->value_count + MAX_OWN_ARGUMENTS];
    size_t count = list_arguments(run, arguments);
    for (size_t i = 0; i < run->step_count; i++) {
        Kernel kernel = run->kernels[run->steps[i]->kernel];
        if (!omp2cuda_queue_kernel(launch->site, kernel, &run->grids[i], arguments, count)) {
            if (i == 0) return false;
            stop_halfway(launch->site);
        }
        if (run->steps[i]->finish >= 0) collect_result(run, i);
    }
    return true;
}

static bool send_and_run(Run *run) {
    Footprint *footprint = run->footprint;
    if (!reserve_memory(run) && !reserve_memory_by_evicting(run)) return false;
    if (footprint->reach) omp2cuda_add_reach_pieces(footprint);
    if (!omp2cuda_send_pieces(footprint->pieces, footprint->piece_count) || !run_steps(run))
        return false;
    if (footprint->reach) omp2cuda_confirm_reach(footprint->reach);
    omp2cuda_settle_pieces(footprint->pieces, footprint->piece_count);
    return true;
}

bool omp2cuda_run_on_device(const omp2cuda_launch *launch, const omp2cuda_variant *variant,
                            const Kernel *kernels, Footprint *footprint) {
    const omp2cuda_step *steps[variant->step_count];
    Grid grids[variant->step_count];
    Run run = {launch, kernels, footprint, steps, grids, 0, NULL};
    for (int i = 0; i < variant->step_count; i++) {
        const omp2cuda_step *step = &variant->steps[i];
        if (is_skipped(step)) continue;
        steps[run.step_count] = step;
        grids[run.step_count++] = omp2cuda_shape_grid(&omp2cuda_device.facts, kernels[step->kernel],
                                                      step, result_bytes_of(&run, step));
    }
    if (run.step_count == 0 || send_and_run(&run)) return true;
    omp2cuda_wait_for_device(); // the failure may come of an earlier kernel's fault
    return false;
}
