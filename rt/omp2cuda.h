/* What an edited host file calls. It is included before the user's first line, so it is C89 and
 * includes nothing. Any thread may call any of this. */
#ifndef OMP2CUDA_H
#define OMP2CUDA_H
#pragma GCC system_header

/* An object no larger than this is never left on a device, so it needs no guard. */
#define OMP2CUDA_SMALL_OBJECT 256

/* How memory is about to be used. After a host write, the device's copy is dropped. */
#define OMP2CUDA_READ 1
#define OMP2CUDA_WRITE 2
#define OMP2CUDA_UPDATE (OMP2CUDA_READ | OMP2CUDA_WRITE)

/* Keeps GCC from warning that memory is passed before it is initialised. */
#if __GNUC__ >= 11 && !defined __clang__
#define OMP2CUDA_BY_ADDRESS __attribute__((__access__(__none__, 1)))
#else
#define OMP2CUDA_BY_ADDRESS
#endif

/* Nonzero while a device holds a copy of anything or has work in flight. */
extern int omp2cuda_is_resident;
/* Zero once it is known that this process will use no device. */
extern int omp2cuda_may_use_device;

OMP2CUDA_BY_ADDRESS
void omp2cuda_fetch_range(const volatile void *begin, unsigned long bytes, int use);
OMP2CUDA_BY_ADDRESS
void omp2cuda_fetch_object(const volatile void *inside, int use);
OMP2CUDA_BY_ADDRESS
void omp2cuda_fetch_reach(const volatile void *root, unsigned long bytes, int depth, int use);
void omp2cuda_fetch_all(int use);
OMP2CUDA_BY_ADDRESS
void omp2cuda_drop_object(const volatile void *begin);
void omp2cuda_finish_launches(void);
/* These return nonzero if the device does the work, and otherwise are guards for it. */
int omp2cuda_place_copy(void *to, const void *from, unsigned long bytes);
int omp2cuda_place_fill(void *to, int byte, unsigned long bytes);

#define OMP2CUDA_INLINE static __inline__ __attribute__((__always_inline__, __unused__))

OMP2CUDA_INLINE int omp2cuda_resident(void) {
    return __builtin_expect(__atomic_load_n(&omp2cuda_is_resident, __ATOMIC_ACQUIRE), 0) != 0;
}

OMP2CUDA_INLINE int omp2cuda_has_device(void) {
    return __atomic_load_n(&omp2cuda_may_use_device, __ATOMIC_RELAXED);
}

/* Guards. The host is about to use exactly these bytes; any part of the object that a pointer
 * points into, or just outside of; or anything at all. Addresses need not be valid. */
OMP2CUDA_BY_ADDRESS
OMP2CUDA_INLINE void omp2cuda_host_range(const volatile void *omp2cuda_begin,
                                         unsigned long omp2cuda_bytes, int omp2cuda_use) {
    if (omp2cuda_resident()) omp2cuda_fetch_range(omp2cuda_begin, omp2cuda_bytes, omp2cuda_use);
}

OMP2CUDA_BY_ADDRESS
OMP2CUDA_INLINE void omp2cuda_host_object(const volatile void *omp2cuda_inside, int omp2cuda_use) {
    if (omp2cuda_resident()) omp2cuda_fetch_object(omp2cuda_inside, omp2cuda_use);
}

OMP2CUDA_INLINE void omp2cuda_host_all(int omp2cuda_use) {
    if (omp2cuda_resident()) omp2cuda_fetch_all(omp2cuda_use);
}

/* Any object that is found through "depth" loads of pointers, starting in these bytes, or, if there
 * are none, in the root's object. */
OMP2CUDA_BY_ADDRESS
OMP2CUDA_INLINE void omp2cuda_host_reach(const volatile void *omp2cuda_root,
                                         unsigned long omp2cuda_bytes, int omp2cuda_depth,
                                         int omp2cuda_use) {
    if (omp2cuda_resident())
        omp2cuda_fetch_reach(omp2cuda_root, omp2cuda_bytes, omp2cuda_depth, omp2cuda_use);
}

/* Statements that need no guard, and may leave their result on the device. */
#define OMP2CUDA_MOVER(name, source_type, place)                                                   \
    OMP2CUDA_INLINE void omp2cuda_##name(void *omp2cuda_to, source_type omp2cuda_source,           \
                                         unsigned long omp2cuda_bytes) {                           \
        if (!omp2cuda_resident() || !place(omp2cuda_to, omp2cuda_source, omp2cuda_bytes))          \
            __builtin_##name(omp2cuda_to, omp2cuda_source, omp2cuda_bytes);                        \
    }
#define OMP2CUDA_PLACED(name) omp2cuda_##name
OMP2CUDA_MOVER(memcpy, const void *, omp2cuda_place_copy)
OMP2CUDA_MOVER(memmove, const void *, omp2cuda_place_copy)
OMP2CUDA_MOVER(memset, int, omp2cuda_place_fill)

/* The block is certain to be freed next, so its contents need not come home. */
OMP2CUDA_BY_ADDRESS
OMP2CUDA_INLINE void omp2cuda_host_frees(const volatile void *omp2cuda_begin) {
    if (omp2cuda_resident()) omp2cuda_drop_object(omp2cuda_begin);
}

/* A clock is about to be read. */
OMP2CUDA_INLINE void omp2cuda_host_clock(void) {
    if (omp2cuda_resident()) omp2cuda_finish_launches();
}

/* Enters an object of static storage in the allocation table; "use" says whether it is writable.
 * It may add that the program never makes a pointer to the object's end. Entering it again does
 * nothing. */
#define OMP2CUDA_NO_END_POINTER 4
void omp2cuda_register_static(const volatile void *begin, unsigned long bytes, int use);

/* Enters a stack object. Leaving forgets it, and drops its device copy without fetching it. */
OMP2CUDA_BY_ADDRESS
const volatile void *omp2cuda_enter_stack(const volatile void *begin, unsigned long bytes);
void omp2cuda_leave_stack(const volatile void *const *entered);
/* Before a longjmp: fetches everything and forgets this thread's stack objects. */
void omp2cuda_unwind_stack(void);

/* The program has moved a pointer down by some bytes, perhaps out of its object. One macro goes
 * around the addition or subtraction, and the other around its number of elements. */
#define OMP2CUDA_SHORT_STEP 16
OMP2CUDA_BY_ADDRESS
void omp2cuda_note_step_back(const volatile void *result, long bytes);
#define OMP2CUDA_MOVED(id, sign, ...)                                                              \
    __extension__({                                                                                \
        long omp2cuda_step_##id;                                                                   \
        __auto_type omp2cuda_moved_##id = (__VA_ARGS__);                                           \
        omp2cuda_step_##id *= -(sign(long) sizeof *omp2cuda_moved_##id);                           \
        if (omp2cuda_has_device() && omp2cuda_step_##id > OMP2CUDA_SHORT_STEP)                     \
            omp2cuda_note_step_back(omp2cuda_moved_##id, omp2cuda_step_##id);                      \
        omp2cuda_moved_##id;                                                                       \
    })
#define OMP2CUDA_BY(id, ...) (omp2cuda_step_##id = (long)(__VA_ARGS__))

/* Code that the translator has not seen may install a signal handler that lies in the executable.
 */
void omp2cuda_watch_handlers(void);

/* Zero for a null or wild pointer, which a loop with no iterations would not have followed. */
int omp2cuda_is_mapped(const volatile void *address);

/* Ends the timing of a loop that its launcher left to the original code. */
void omp2cuda_loop_done(void);

/* A guard for the bytes from base + begin up to base + end, if there are any. */
OMP2CUDA_INLINE void omp2cuda_host_part(const volatile void *omp2cuda_base, long omp2cuda_begin,
                                        long omp2cuda_end, int omp2cuda_use) {
    unsigned long omp2cuda_address = (unsigned long)omp2cuda_base + (unsigned long)omp2cuda_begin;
    if (omp2cuda_begin < omp2cuda_end)
        omp2cuda_host_range((const volatile void *)omp2cuda_address,
                            (unsigned long)omp2cuda_end - (unsigned long)omp2cuda_begin,
                            omp2cuda_use);
}

/* A guard for all memory that is not in the allocation table: no object is at this address. */
OMP2CUDA_INLINE void omp2cuda_host_unregistered(int omp2cuda_use) {
    omp2cuda_host_object((const volatile void *)1, omp2cuda_use);
}

#define OMP2CUDA_WHEN(condition, guard) (omp2cuda_resident() && (condition) != 0 ? guard : (void)0)

/* For guards' arguments: the value at base + offset, or zero if the base is null. A "peek" is for a
 * load that the guarded code may not get to, and gives zero wherever nothing can be read. */
OMP2CUDA_BY_ADDRESS
unsigned long omp2cuda_peek(const volatile void *base, long offset, unsigned long bytes);
#define OMP2CUDA_READERS(name, type)                                                               \
    OMP2CUDA_INLINE type omp2cuda_##name##_at(const volatile void *omp2cuda_base,                  \
                                              long omp2cuda_offset) {                              \
        type omp2cuda_read = 0;                                                                    \
        if (omp2cuda_base)                                                                         \
            __builtin_memcpy(&omp2cuda_read, (const char *)omp2cuda_base + omp2cuda_offset,        \
                             sizeof omp2cuda_read);                                                \
        return omp2cuda_read;                                                                      \
    }                                                                                              \
    OMP2CUDA_INLINE type omp2cuda_peek_##name(const volatile void *omp2cuda_base,                  \
                                              long omp2cuda_offset) {                              \
        return (type)(omp2cuda_resident()                                                          \
                          ? omp2cuda_peek(omp2cuda_base, omp2cuda_offset, sizeof(type))            \
                          : 0);                                                                    \
    }
OMP2CUDA_READERS(pointer, void *)
OMP2CUDA_READERS(int, int)
OMP2CUDA_READERS(long, long)

OMP2CUDA_INLINE void omp2cuda_exit_scope(const int *omp2cuda_marker) {
    (void)omp2cuda_marker;
    omp2cuda_host_all(OMP2CUDA_UPDATE);
}

/* These are declarations, so that they can stand among the user's own in C89. */
#define OMP2CUDA_GUARDS(id, guards)                                                                \
    const int omp2cuda_guards_##id __attribute__((__unused__)) = (guards, 0)
#define OMP2CUDA_FETCH_ON_EXIT(id)                                                                 \
    const int omp2cuda_exit_##id __attribute__((__cleanup__(omp2cuda_exit_scope), __unused__)) = 0
#define OMP2CUDA_STATIC_OBJECT(name, use)                                                          \
    const int omp2cuda_static_##name __attribute__((__unused__)) =                                 \
        omp2cuda_has_device() && (omp2cuda_register_static(&name, sizeof name, use), 1)
#define OMP2CUDA_STACK_OBJECT(name)                                                                \
    const volatile void *const omp2cuda_stack_##name                                               \
        __attribute__((__cleanup__(omp2cuda_leave_stack), __unused__)) =                           \
            omp2cuda_enter_stack(&name, sizeof name)

#endif
