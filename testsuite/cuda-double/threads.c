// Runs a grid, one block at a time. A fiber runs one thread after another until one of them waits,
// and only then is another fiber used, so kernels without barriers cost a call per thread.
#include "testsuite/cuda-double/double.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_BYTES = (1 << 20) + 320 }; // twice what CUDA allows, staggered across cache sets
static const uint64_t poison = 0x7f7f7f7f7f7f7f7f;

// Callers must assume that these change any register and any memory.
#if __has_attribute(noipa)
#define OPAQUE __attribute__((noipa))
#else
#define OPAQUE __attribute__((noinline))
#endif

// For __builtin_setjmp, which unlike swapcontext makes no system call.
typedef struct {
    void *words[5];
} Place;

typedef struct {
    Place place;
    bool is_started;
} Fiber;

typedef struct {
    enum { AT_BARRIER, AT_SHUFFLE } wait;
    Fiber *fiber; // null unless it is waiting
    Dimensions index;
    unsigned mask, distance;
    uint64_t value, received;
} Thread;

static Fiber fibers[MAX_BLOCK_THREADS];
static Thread threads[MAX_BLOCK_THREADS];
static char *stacks;
static Place scheduler;

static const KernelEntry *kernel;
static void **parameters;
static unsigned thread_count, started_count, waiting_count;
static Fiber *running_fiber;
static Thread *running_thread;
static Result result;

static OPAQUE _Noreturn void jump(Place *to) {
    __builtin_longjmp(to->words, 1);
}

static OPAQUE void switch_places(Place *from, Place *to) {
    if (!__builtin_setjmp(from->words)) jump(to);
}

static void enter(Thread *thread) {
    running_thread = thread;
    kernel->machine->thread = thread->index;
}

static void run_fiber(void) {
    for (;;) {
        while (started_count < thread_count) {
            enter(&threads[started_count++]);
            kernel->run_thread(parameters);
        }
        switch_places(&running_fiber->place, &scheduler);
    }
}

static OPAQUE void start_fiber(Fiber *fiber) {
    static ucontext_t context;
    fiber->is_started = true;
    getcontext(&context);
    context.uc_stack.ss_sp = stacks + (running_fiber - fibers) * STACK_BYTES;
    context.uc_stack.ss_size = STACK_BYTES;
    makecontext(&context, run_fiber, 0);
    setcontext(&context);
}

static OPAQUE void resume(Fiber *fiber) {
    running_fiber = fiber;
    if (__builtin_setjmp(scheduler.words)) return;
    if (fiber->is_started) jump(&fiber->place);
    start_fiber(fiber);
}

static void suspend(Thread *thread) {
    thread->fiber = running_fiber;
    waiting_count++;
    switch_places(&running_fiber->place, &scheduler);
}

static void barrier(void) {
    running_thread->wait = AT_BARRIER;
    suspend(running_thread);
}

static uint64_t shuffle_down(unsigned mask, uint64_t value, unsigned distance) {
    Thread *thread = running_thread;
    thread->wait = AT_SHUFFLE;
    thread->mask = mask;
    thread->value = value;
    thread->distance = distance;
    suspend(thread);
    return thread->received;
}

static void fault(void) {
    result = ILLEGAL_ADDRESS;
    jump(&scheduler);
}

static void wake(Thread *thread) {
    Fiber *fiber = thread->fiber;
    if (!fiber || result) return;
    thread->fiber = NULL;
    waiting_count--;
    enter(thread);
    resume(fiber);
}

static bool is_shuffling(const Thread *thread) {
    return thread->fiber && thread->wait == AT_SHUFFLE;
}

// A lane that takes no part gives an undefined value, and one that is named but is at the barrier
// would hang the warp.
static bool complete_shuffle(Thread *warp) {
    unsigned shuffling = 0;
    unsigned named = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        if (!is_shuffling(&warp[lane])) continue;
        shuffling |= 1U << lane;
        named |= warp[lane].mask;
        const Thread *source = lane + warp[lane].distance < WARP_SIZE
                                   ? &warp[lane + warp[lane].distance]
                                   : &warp[lane];
        warp[lane].received = is_shuffling(source) ? source->value : poison;
    }
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        if (warp[lane].fiber && ((named ^ shuffling) >> lane & 1)) result = LAUNCH_FAILED;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        if (shuffling >> lane & 1) wake(&warp[lane]);
    return shuffling != 0;
}

static void run_block(void) {
    started_count = 0;
    for (Fiber *fiber = fibers; started_count < thread_count && !result; fiber++) resume(fiber);
    while (waiting_count > 0 && !result) {
        for (unsigned first = 0; first < thread_count; first += WARP_SIZE)
            while (!result && complete_shuffle(&threads[first])) {
            }
        for (unsigned i = 0; i < thread_count; i++) wake(&threads[i]);
    }
}

static size_t volume(Dimensions size) {
    return (size_t)size.x * size.y * size.z;
}

static Dimensions index_in(Dimensions size, size_t number) {
    return (Dimensions){number % size.x, number / size.x % size.y, number / size.x / size.y};
}

static void prepare_machine(Machine *machine, Dimensions grid, Dimensions block) {
    size_t bytes = (size_t)MAX_BLOCK_THREADS * STACK_BYTES;
    if (!stacks)
        stacks = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stacks == MAP_FAILED) abort();
    *machine = (Machine){.block_size = block,
                         .grid_size = grid,
                         .stacks = (uintptr_t)stacks,
                         .stack_bytes = bytes,
                         .barrier = barrier,
                         .shuffle_down = shuffle_down,
                         .fault = fault};
    describe_memory(machine);
}

// Blocks run from last to first, to expose a kernel that relies on the loop's order.
Result run_grid(const KernelEntry *entry, Dimensions grid, Dimensions block, void **values) {
    kernel = entry;
    parameters = values;
    prepare_machine(kernel->machine, grid, block);
    thread_count = volume(block);
    for (unsigned i = 0; i < thread_count; i++) threads[i].index = index_in(block, i);
    for (size_t number = volume(grid); number-- > 0 && !result;) {
        kernel->machine->block = index_in(grid, number);
        run_block();
    }
    return result;
}
