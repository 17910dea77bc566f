// Which side holds the current value of each byte. Callers hold the lock.
// Each byte of a mirror is current on the host only, on both sides, or on the device only.
#pragma once

#include "mirrors.h"

// Bytes that a kernel uses, and how.
typedef struct {
    Range range;
    bool is_written;
    bool needs_upload;
    // Only the bytes that change may go back, since the others might not be the kernel's to write.
    bool is_compared;
    // The host may use it without a guard, so it comes home at once and the copy is not trusted.
    bool is_transient;
    bool holds_pointers;
} Piece;

// Gives a span one mirror. That replaces those it overlaps, so ask for addresses afterwards.
INTERNAL bool omp2cuda_reserve_mirror(Range span);
// The same for one or more spans, in one arena with segments. Null if there is no room.
INTERNAL const Arena *omp2cuda_reserve_arena(const RangeSet *spans);
// Brings everything home and gives up every mirror.
INTERNAL void omp2cuda_evict_mirrors(void);

// Before and after a launch's kernels. If they do not run, the second is left out.
INTERNAL bool omp2cuda_send_pieces(const Piece *pieces, size_t count);
INTERNAL void omp2cuda_settle_pieces(const Piece *pieces, size_t count);

// Makes the host current. For OMP2CUDA_WRITE, the device's copy is then dropped.
INTERNAL void omp2cuda_bring_home(Range range, int use);
INTERNAL void omp2cuda_bring_set_home(const RangeSet *set, int use);
// The same, and waits for the device.
INTERNAL void omp2cuda_bring_all_home(int use);
// Drops the device's copy, even if it is the only one.
INTERNAL void omp2cuda_discard(Range range);
// Updates omp2cuda_is_resident.
INTERNAL void omp2cuda_publish_residency(void);

// The bytes that must come home, or be dropped, before the host may use them in this way.
INTERNAL const RangeSet *omp2cuda_blocking(int use);
// Changes whenever that set may have grown. It can be read without the lock.
INTERNAL extern unsigned long omp2cuda_epoch;

static inline void begin_epoch(void) {
    __atomic_store_n(&omp2cuda_epoch, omp2cuda_epoch + 1, __ATOMIC_RELEASE);
}
