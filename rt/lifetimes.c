// Follows objects as they come and go, so that no device copy outlives its object.
#include "lifetimes.h"

#include "allocations.h"
#include "coherence.h"
#include "device.h"
#include "guards.h"
#include "openmp.h"
#include "signals.h"
#include "small_blocks.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { REMEMBERED_STATICS = 61 }; // a prime, as addresses are aligned

// Covers every stack object that this thread has entered.
static _Thread_local Range stack_extent;

// Takes the lock, unless no table is kept.
static bool lock_table(void) {
    ensure_started();
    return omp2cuda_has_device() && omp2cuda_lock();
}

static void add_fresh_object(Object object) {
    omp2cuda_discard(object.range);
    omp2cuda_add_object(object);
}

static Object object_beginning_at(const volatile void *begin, ObjectKind kind) {
    Object object = object_at((uintptr_t)begin);
    return object.range.begin == (uintptr_t)begin && object.kind == kind ? object : (Object){0};
}

static void remove_objects(Range within, ObjectKind kind) {
    EACH_OBJECT(object, within) {
        if (object.kind == kind) omp2cuda_remove_object(object);
    }
}

static bool end_known_object(const volatile void *begin, ObjectKind kind, bool keeps_contents) {
    if (!omp2cuda_may_begin_object((uintptr_t)begin) || !lock_table()) return false;
    Object object = object_beginning_at(begin, kind);
    if (is_found(object)) {
        if (keeps_contents) omp2cuda_bring_home(object.range, OMP2CUDA_WRITE);
        omp2cuda_discard(object.range);
        omp2cuda_remove_object(object);
    }
    omp2cuda_unlock();
    return is_found(object);
}

// Without an extent, there is no telling which device data is dying, so it comes home.
static void end_object(const volatile void *begin, ObjectKind kind, bool keeps_contents) {
    if (!end_known_object(begin, kind, keeps_contents)) omp2cuda_host_object(begin, OMP2CUDA_WRITE);
}

static __attribute__((noinline)) void add_block(uintptr_t begin, size_t bytes) {
    if (!lock_table()) return;
    omp2cuda_make_slots(begin);
    BlockSlot *slot = omp2cuda_knows_heap ? slot_for(begin) : NULL;
    if (slot && bytes > MAX_SMALL_BLOCK) {
        add_fresh_object((Object){.range = range_at(begin, bytes), .kind = OBJECT_HEAP});
        __atomic_store_n(slot, LARGE_BLOCK, __ATOMIC_RELAXED);
    } else if (slot) {
        enter_small_block(begin, bytes);
    }
    omp2cuda_unlock();
}

// The runtime's own blocks stay out of it.
void omp2cuda_note_block(const void *block, size_t bytes) {
    uintptr_t begin = (uintptr_t)block;
    if (omp2cuda_has_lock || !__atomic_load_n(&omp2cuda_knows_heap, __ATOMIC_RELAXED)) return;
    if (!enter_small_block(begin, bytes)) add_block(begin, bytes);
}

// Another thread's launch may be reading the block, having taken a stray word for a pointer to it.
static void wait_for_launch(void) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (__atomic_load_n(&omp2cuda_device.is_placing, __ATOMIC_RELAXED) && omp2cuda_lock())
        omp2cuda_unlock();
}

static void end_block(const void *begin, bool keeps_contents) {
    Range block = remove_small_block((uintptr_t)begin);
    if (is_empty(block)) {
        end_object(begin, OBJECT_HEAP, keeps_contents);
        return;
    }
    if (!__atomic_load_n(&omp2cuda_device.driver, __ATOMIC_RELAXED)) return;
    if (omp2cuda_may_have_threads()) wait_for_launch();
    if (keeps_contents)
        omp2cuda_host_range(begin, size_of(block), OMP2CUDA_UPDATE);
    else if (omp2cuda_resident())
        omp2cuda_drop_range(block);
}

void omp2cuda_note_free(const void *block) {
    end_block(block, false);
}

void omp2cuda_note_resize(const void *block) {
    end_block(block, true);
}

// A driver's threads get here too, and must not wait for the lock: its holder may be waiting for
// them.
void omp2cuda_note_foreign_release(const void *block) {
    uintptr_t begin = (uintptr_t)block;
    Range small = block_in(slot_for(begin), begin);
    if (begins_large_block(begin) || (!is_empty(small) && small.begin == begin))
        end_block(block, true);
}

// A stream writes its buffer without guards, so no stray pointer may take that to a device for
// good.
void omp2cuda_note_stream_buffer(const void *buffer) {
    if (!buffer || !lock_table()) return;
    Object object = object_at((uintptr_t)buffer);
    omp2cuda_bring_home(object.range, OMP2CUDA_WRITE);
    if (is_found(object)) omp2cuda_remove_object(object);
    omp2cuda_unlock();
}

void omp2cuda_drop_object(const volatile void *begin) {
    if (!begin || !lock_table()) return;
    Object object = object_beginning_at(begin, OBJECT_HEAP);
    omp2cuda_discard(object.range);
    omp2cuda_unlock();
    if (!is_found(object)) omp2cuda_host_object(begin, OMP2CUDA_WRITE);
}

static size_t whole_pages(size_t bytes) {
    size_t page = (size_t)getpagesize();
    return divide_up(bytes, page) * page;
}

// Pages past a file's end cannot be read until the file grows.
static bool file_fills_mapping(int file, long start, size_t bytes) {
    struct stat status;
    return fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > start &&
           bytes <= whole_pages((size_t)(status.st_size - start));
}

void omp2cuda_note_mapping(const void *begin, size_t bytes, int access, int flags, int file,
                           long start) {
    if (!lock_table()) return;
    if (!omp2cuda_may_miss_releases() && (access & PROT_READ) &&
        ((flags & MAP_ANONYMOUS) || file_fills_mapping(file, start, bytes)))
        add_fresh_object((Object){range_at((uintptr_t)begin, whole_pages(bytes)), OBJECT_MAPPING,
                                  !(access & PROT_WRITE), (flags & MAP_SHARED) != 0, false});
    omp2cuda_unlock();
}

// What is left of an object that is unmapped or protected in part becomes unknown.
void omp2cuda_note_unmapping(const void *begin, size_t bytes) {
    if (!lock_table()) return;
    Range pages = range_at((uintptr_t)begin, whole_pages(bytes));
    omp2cuda_bring_home(pages, OMP2CUDA_WRITE);
    EACH_OBJECT(object, pages) omp2cuda_remove_object(object);
    omp2cuda_unlock();
}

void omp2cuda_note_thread(void) {
    if (!lock_table()) return;
    omp2cuda_bring_all_home(OMP2CUDA_WRITE);
    omp2cuda_assume_threads();
    omp2cuda_unlock();
}

void omp2cuda_note_foreign_code(void) {
    if (!lock_table()) return;
    omp2cuda_bring_all_home(OMP2CUDA_WRITE);
    if (!omp2cuda_may_get_handlers()) omp2cuda_excuse_new_handlers();
    omp2cuda_assume_foreign_code();
    remove_objects(EVERYWHERE, OBJECT_HEAP);
    remove_objects(EVERYWHERE, OBJECT_MAPPING);
    omp2cuda_unlock();
}

// Any static object may be the library's.
void omp2cuda_note_unloading(void) {
    if (!lock_table()) return;
    omp2cuda_bring_all_home(OMP2CUDA_WRITE);
    remove_objects(EVERYWHERE, OBJECT_STATIC);
    omp2cuda_unlock();
}

// A function enters its static objects on every call, so repeats must not take the lock.
void omp2cuda_register_static(const volatile void *begin, unsigned long bytes, int use) {
    static _Thread_local const volatile void *entered[REMEMBERED_STATICS];
    size_t slot = (uintptr_t)begin % REMEMBERED_STATICS;
    if (entered[slot] == begin || !lock_table()) return;
    entered[slot] = begin;
    Object object = {.range = range_at((uintptr_t)begin, bytes),
                     .kind = OBJECT_STATIC,
                     .is_read_only = !(use & OMP2CUDA_WRITE),
                     .has_no_end_pointer = use & OMP2CUDA_NO_END_POINTER};
    if (!contains(object_at(object.range.begin).range, object.range)) omp2cuda_add_object(object);
    omp2cuda_unlock();
}

// A team's threads would queue for the lock, only to enter objects that are private to each.
const volatile void *omp2cuda_enter_stack(const volatile void *begin, unsigned long bytes) {
    if (!omp2cuda_has_device() || omp_in_parallel() || !lock_table()) return begin;
    Range range = range_at((uintptr_t)begin, bytes);
    add_fresh_object((Object){.range = range, .kind = OBJECT_STACK});
    stack_extent = hull(stack_extent, range);
    omp2cuda_unlock();
    return begin;
}

void omp2cuda_leave_stack(const volatile void *const *entered) {
    if (!omp2cuda_has_device()) return;
    if (omp_in_parallel())
        omp2cuda_host_object(*entered, OMP2CUDA_WRITE);
    else
        end_object(*entered, OBJECT_STACK, false);
}

void omp2cuda_unwind_stack(void) {
    if (!lock_table()) return;
    omp2cuda_bring_all_home(OMP2CUDA_WRITE);
    remove_objects(stack_extent, OBJECT_STACK);
    stack_extent = (Range){0, 0};
    omp2cuda_unlock();
}
