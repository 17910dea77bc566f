// Linker wrappers that show the runtime the program's heap blocks, mappings and threads.
//
// For each NAME in wrap.txt, link with -Wl,--wrap=NAME -Wl,-u,__wrap_NAME. A link without these
// must leave this file out, as an archive does by itself; the runtime then assumes the worst.
//
// Where code outside the link might free a block or start a thread (other shared libraries, or the
// output is itself one), add -Wl,--defsym=omp2cuda_has_foreign_code=omp2cuda_is_resident. Only the
// symbol's presence counts; it is an alias so that it has an address in a PIE. A wrapped call of
// dlopen has the same effect from then on.
//
// An executable with such libraries and no sanitizer keeps its heap's extents if GNU ld or gold,
// but not lld, also gets
// -Wl,-u,omp2cuda_free,--defsym=free=omp2cuda_free,--defsym=realloc=omp2cuda_realloc.
#include "lifetimes.h"

#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WRAPPER(type, name, parameters)                                                            \
    type __real_##name parameters;                                                                 \
    INTERNAL type __wrap_##name parameters

// Tells the runtime something, then makes the call.
#define WRAP_AFTER(notice, type, name, parameters, arguments)                                      \
    WRAPPER(type, name, parameters) {                                                              \
        if (omp2cuda_has_device()) notice;                                                         \
        return __real_##name arguments;                                                            \
    }

// The part for devices stands alone, so that without one the wrapper is a test and a jump.
#define WRAP_ALLOCATOR(name, parameters, arguments, old_block, bytes)                              \
    void *__real_##name parameters;                                                                \
    static __attribute__((noinline)) void *noted_##name parameters {                               \
        if (old_block) omp2cuda_note_resize(old_block);                                            \
        void *block = __real_##name arguments;                                                     \
        if (block) omp2cuda_note_block(block, bytes);                                              \
        return block;                                                                              \
    }                                                                                              \
    WRAPPER(void *, name, parameters) {                                                            \
        return omp2cuda_has_device() ? noted_##name arguments : __real_##name arguments;           \
    }

#define WRAP_MMAP(name)                                                                            \
    WRAPPER(void *, name, (void *at, size_t bytes, int access, int flags, int file, long start)) { \
        if (!omp2cuda_has_device()) return __real_##name(at, bytes, access, flags, file, start);   \
        if (flags & MAP_FIXED) omp2cuda_note_unmapping(at, bytes);                                 \
        void *begin = __real_##name(at, bytes, access, flags, file, start);                        \
        if (begin != MAP_FAILED) omp2cuda_note_mapping(begin, bytes, access, flags, file, start);  \
        return begin;                                                                              \
    }

#define WRAP_CONCURRENT(name, parameters, arguments)                                               \
    WRAP_AFTER(omp2cuda_note_thread(), int, name, parameters, arguments)

INTERNAL const char omp2cuda_wrappers_are_linked = 1;

// clang-format off
WRAP_ALLOCATOR(malloc, (size_t bytes), (bytes), NULL, bytes)
WRAP_ALLOCATOR(calloc, (size_t count, size_t size), (count, size), NULL, count * size)
WRAP_ALLOCATOR(realloc, (void *old, size_t bytes), (old, bytes), old, bytes)
WRAP_ALLOCATOR(reallocarray, (void *old, size_t count, size_t size), (old, count, size), old,
               count * size)
WRAP_ALLOCATOR(aligned_alloc, (size_t align, size_t bytes), (align, bytes), NULL, bytes)
WRAP_ALLOCATOR(memalign, (size_t align, size_t bytes), (align, bytes), NULL, bytes)
WRAP_ALLOCATOR(valloc, (size_t bytes), (bytes), NULL, bytes)
WRAP_ALLOCATOR(strdup, (const char *text), (text), NULL, strlen(block) + 1)
WRAP_ALLOCATOR(strndup, (const char *text, size_t most), (text, most), NULL, strlen(block) + 1)

// The C library may resize the line. Its new size is only a lower bound, so it stays unknown.
WRAP_AFTER(omp2cuda_note_resize(line ? *line : NULL), long, getline,
           (char **line, size_t *size, void *file), (line, size, file))
WRAP_AFTER(omp2cuda_note_resize(line ? *line : NULL), long, getdelim,
           (char **line, size_t *size, int last, void *file), (line, size, last, file))
WRAP_AFTER(omp2cuda_note_resize(line ? *line : NULL), long, __getdelim,
           (char **line, size_t *size, int last, void *file), (line, size, last, file))

WRAP_AFTER(omp2cuda_note_stream_buffer(buffer), int, setvbuf,
           (void *file, char *buffer, int mode, size_t bytes), (file, buffer, mode, bytes))

WRAP_MMAP(mmap)
WRAP_MMAP(mmap64)
WRAP_AFTER(omp2cuda_note_unmapping(at, bytes), int, munmap, (void *at, size_t bytes), (at, bytes))
WRAP_AFTER(omp2cuda_note_unmapping(at, bytes), int, mprotect,
           (void *at, size_t bytes, int access), (at, bytes, access))
WRAP_AFTER(omp2cuda_note_foreign_code(), void *, dlopen, (const char *path, int mode), (path, mode))
WRAP_AFTER(omp2cuda_note_unloading(), int, dlclose, (void *library), (library))

WRAP_CONCURRENT(pthread_create, (void *id, void *options, void *(*run)(void *), void *data),
                (id, options, run, data))
WRAP_CONCURRENT(thrd_create, (void *id, int (*run)(void *), void *data), (id, run, data))
WRAP_CONCURRENT(timer_create, (int clock, void *event, void *id), (clock, event, id))
WRAP_CONCURRENT(aio_read, (void *request), (request))
WRAP_CONCURRENT(aio_read64, (void *request), (request))
WRAP_CONCURRENT(aio_write, (void *request), (request))
WRAP_CONCURRENT(aio_write64, (void *request), (request))
WRAP_CONCURRENT(lio_listio, (int mode, void *list, int count, void *event),
                (mode, list, count, event))
WRAP_CONCURRENT(lio_listio64, (int mode, void *list, int count, void *event),
                (mode, list, count, event))

WRAPPER(void, free, (void *block)) {
    if (omp2cuda_has_device()) omp2cuda_note_free(block);
    __real_free(block);
}

WRAPPER(void, setbuf, (void *file, char *buffer)) {
    if (omp2cuda_has_device()) omp2cuda_note_stream_buffer(buffer);
    __real_setbuf(file, buffer);
}
// clang-format on

WRAPPER(int, posix_memalign, (void **block, size_t align, size_t bytes)) {
    if (!omp2cuda_has_device()) return __real_posix_memalign(block, align, bytes);
    int error = __real_posix_memalign(block, align, bytes);
    if (!error) omp2cuda_note_block(*block, bytes);
    return error;
}

WRAPPER(void *, mremap, (void *old, size_t old_bytes, size_t bytes, int flags, ...)) {
    va_list rest;
    va_start(rest, flags);
    void *target = flags & MREMAP_FIXED ? va_arg(rest, void *) : NULL;
    va_end(rest);
    if (omp2cuda_has_device()) {
        omp2cuda_note_unmapping(old, old_bytes);
        if (target) omp2cuda_note_unmapping(target, bytes);
    }
    return __real_mremap(old, old_bytes, bytes, flags, target);
}
// NOLINTEND(bugprone-macro-parentheses)
