#include "small_blocks.h"

#include <sys/mman.h>

enum { SLOT_BYTES = 1 << SLOT_BITS, LEAF_BYTES = 1 << LEAF_BITS };

BlockSlot *omp2cuda_block_leaves[1 << (ADDRESS_BITS - LEAF_BITS)];
static RangeSet slotted; // the addresses that have slots

void omp2cuda_make_slots(uintptr_t near) {
    if (near >> ADDRESS_BITS || slot_for(near)) return;
    void *leaf = mmap(NULL, LEAF_BYTES / SLOT_BYTES * sizeof(BlockSlot), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (leaf == MAP_FAILED) return;
    __atomic_store_n(&omp2cuda_block_leaves[near >> LEAF_BITS], leaf, __ATOMIC_RELEASE);
    omp2cuda_set_add(&slotted, aligned_around(range_at(near, 1), LEAF_BYTES));
}

static Range block_near(uintptr_t address) {
    return block_in(slot_for(address), address);
}

static Range block_holding(uintptr_t address) {
    Range behind = {address - smaller(address, MAX_SMALL_BLOCK + SLOT_BYTES), address + 1};
    if (!set_meets(&slotted, behind)) return (Range){0, 0};
    for (size_t distance = 0; distance < size_of(behind); distance += SLOT_BYTES) {
        Range block = block_near(address - distance);
        if (!is_empty(block) && block.begin <= address)
            return block.end > address ? block : (Range){0, 0};
    }
    return (Range){0, 0};
}

Range omp2cuda_first_small_block(Range within) {
    if (is_empty(within)) return within;
    Range block = block_holding(within.begin);
    if (!is_empty(block)) return block;
    EACH_RUN(run, omp2cuda_first_in, &slotted, aligned_around(within, SLOT_BYTES)) {
        for (uintptr_t address = run.begin; address < run.end; address += SLOT_BYTES)
            if (overlaps(block = block_near(address), within)) return block;
    }
    return (Range){0, 0};
}
