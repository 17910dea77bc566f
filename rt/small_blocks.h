// The part of the allocation table that holds small heap blocks. A program may make millions, so
// entering or removing one is a single store, to a slot that its address gives, and takes no lock.
#pragma once

#include "range_set.h"

enum { MAX_SMALL_BLOCK = (1 << 15) - 1 };

// A slot stands for 32 bytes. It is zero, or twice the size of the block that begins in them, plus
// one if that is in their upper half. Should two blocks begin there, one is forgotten.
typedef uint16_t BlockSlot;
enum { LARGE_BLOCK = 1 }; // a block that is too large begins there
enum { SLOT_BITS = 5, HALF_SLOT = 1 << (SLOT_BITS - 1), LEAF_BITS = 28, ADDRESS_BITS = 47 };
INTERNAL extern BlockSlot *omp2cuda_block_leaves[1 << (ADDRESS_BITS - LEAF_BITS)];

// Null if no block has been entered near the address.
static inline BlockSlot *slot_for(uintptr_t address) {
    if (address >> ADDRESS_BITS) return NULL;
    BlockSlot *leaf =
        __atomic_load_n(&omp2cuda_block_leaves[address >> LEAF_BITS], __ATOMIC_ACQUIRE);
    return leaf ? &leaf[address % (1 << LEAF_BITS) >> SLOT_BITS] : NULL;
}

static inline Range block_in(const BlockSlot *slot, uintptr_t address) {
    BlockSlot entry = slot ? __atomic_load_n(slot, __ATOMIC_RELAXED) : 0;
    return range_at((address >> SLOT_BITS << SLOT_BITS) + entry % 2 * HALF_SLOT, entry / 2);
}

// False if it is no small block, or there is no slot for it.
static inline bool enter_small_block(uintptr_t begin, size_t bytes) {
    BlockSlot *slot = slot_for(begin);
    if (!slot || bytes == 0 || bytes > MAX_SMALL_BLOCK || begin % HALF_SLOT) return false;
    __atomic_store_n(slot, (BlockSlot)(2 * bytes + begin / HALF_SLOT % 2), __ATOMIC_RELAXED);
    return true;
}

// Returns the block, which is empty if none began here.
static inline Range remove_small_block(uintptr_t begin) {
    BlockSlot *slot = slot_for(begin);
    Range block = block_in(slot, begin);
    if (is_empty(block) || block.begin != begin) return (Range){0, 0};
    __atomic_store_n(slot, 0, __ATOMIC_RELAXED);
    return block;
}

static inline bool begins_large_block(uintptr_t address) {
    const BlockSlot *slot = slot_for(address);
    return slot && __atomic_load_n(slot, __ATOMIC_RELAXED) == LARGE_BLOCK;
}

// Callers of these hold the lock.
INTERNAL void omp2cuda_make_slots(uintptr_t near);
// The lowest block that overlaps a range. It is empty if there is none.
INTERNAL Range omp2cuda_first_small_block(Range within);
