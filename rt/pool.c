#include "pool.h"

#include "device.h"

#include <string.h>

// At most this many idle blocks are kept, and at most this fraction of the device's memory.
enum { MAX_IDLE_BLOCKS = 64, IDLE_MEMORY_DIVISOR = 4 };

static Block idle[MAX_IDLE_BLOCKS]; // oldest first
static size_t idle_count, idle_bytes;

static Block remove_idle(size_t index) {
    Block block = idle[index];
    idle_bytes -= block.bytes;
    memmove(&idle[index], &idle[index + 1], (--idle_count - index) * sizeof *idle);
    return block;
}

// A failed release only leaks, unless it comes of a kernel's fault, which the wait reports.
static void release_oldest(void) {
    if (!omp2cuda_device.driver->release(remove_idle(0))) omp2cuda_wait_for_device();
}

bool omp2cuda_take_block(size_t bytes, Block *block) {
    if (bytes > omp2cuda_device.facts.memory)
        return omp2cuda_fail("it needs more memory than the device has");
    bytes = divide_up(bytes, BLOCK_ALIGNMENT) * BLOCK_ALIGNMENT;
    for (size_t i = idle_count; i-- > 0;)
        if (idle[i].bytes >= bytes && idle[i].bytes - bytes <= bytes / 4) {
            *block = remove_idle(i);
            return true;
        }
    block->bytes = bytes;
    if (omp2cuda_device.driver->allocate(block)) return true;
    if (idle_count == 0) return false;
    while (idle_count > 0) release_oldest();
    return omp2cuda_device.driver->allocate(block);
}

void omp2cuda_return_block(Block block) {
    if (idle_count == MAX_IDLE_BLOCKS) release_oldest();
    idle[idle_count++] = block;
    idle_bytes += block.bytes;
    while (idle_bytes > omp2cuda_device.facts.memory / IDLE_MEMORY_DIVISOR) release_oldest();
}
