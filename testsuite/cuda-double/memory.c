// Device memory. Addresses are never reused, and unallocated pages lie between the blocks.
// CUDA_DOUBLE_MEMORY sets its size in bytes.
#include "testsuite/cuda-double/double.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const size_t arena_bytes = 64UL << 30;
static const size_t default_memory = 4UL << 30;
enum { POISON = 0x7f }; // huge as an integer, a float and a double

static char *arena;
static unsigned char *is_allocated;
static size_t next_offset, used_bytes;

static void *reserve(size_t bytes) {
    return mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                -1, 0);
}

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

Result open_memory(void) {
    arena = reserve(arena_bytes);
    is_allocated = reserve(arena_bytes / GRANULE);
    return arena == MAP_FAILED || is_allocated == MAP_FAILED ? OUT_OF_MEMORY : SUCCESS;
}

size_t total_memory(void) {
    const char *setting = getenv("CUDA_DOUBLE_MEMORY");
    return setting ? strtoul(setting, NULL, 0) : default_memory;
}

Result allocate_memory(uint64_t *address, size_t bytes) {
    if (bytes == 0) return INVALID_VALUE;
    if (bytes > total_memory() - used_bytes) return OUT_OF_MEMORY;
    size_t page = (size_t)getpagesize();
    size_t offset = next_offset + page;
    bytes = round_up(bytes, GRANULE);
    if (offset + bytes >= arena_bytes) return OUT_OF_MEMORY;
    next_offset = round_up(offset + bytes, page);
    used_bytes += bytes;
    memset(is_allocated + offset / GRANULE, 1, bytes / GRANULE);
    *address = (uintptr_t)memset(arena + offset, POISON, bytes);
    return SUCCESS;
}

Result free_memory(uint64_t address) {
    if (!is_device_range(address, 1) || is_device_range(address - 1, 1)) return INVALID_VALUE;
    size_t offset = address - (uintptr_t)arena;
    size_t bytes = 0;
    for (; is_allocated[(offset + bytes) / GRANULE]; bytes += GRANULE)
        is_allocated[(offset + bytes) / GRANULE] = 0;
    used_bytes -= bytes;
    madvise(arena + offset, bytes, MADV_DONTNEED);
    return SUCCESS;
}

bool is_device_range(uint64_t address, size_t bytes) {
    size_t offset = address - (uintptr_t)arena;
    if (bytes == 0 || offset >= arena_bytes || bytes > arena_bytes - offset) return false;
    size_t first = offset / GRANULE;
    return !memchr(is_allocated + first, 0, (offset + bytes - 1) / GRANULE - first + 1);
}

void describe_memory(Machine *machine) {
    machine->memory = (uintptr_t)arena;
    machine->memory_bytes = arena_bytes;
    machine->is_allocated = is_allocated;
}
