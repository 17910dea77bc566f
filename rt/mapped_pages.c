// Lets a launch read a member before its loop has shown that the pointer to it is set.
#include "base.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { REMEMBERED_PAGES = 64, SMALLEST_PAGE = 4096 };

int omp2cuda_is_mapped(const volatile void *address) {
    static uintptr_t remembered[REMEMBERED_PAGES];
    uintptr_t number = (uintptr_t)address / SMALLEST_PAGE,
              *slot = &remembered[number % REMEMBERED_PAGES];
    if (!number || __atomic_load_n(slot, __ATOMIC_RELAXED) == number) return number != 0;
    int saved = errno;
    unsigned char is_in_memory;
    void *page = pointer_at((uintptr_t)address & -(uintptr_t)getpagesize());
    bool is_mapped = mincore(page, 1, &is_in_memory) == 0 || errno != ENOMEM;
    errno = saved;
    if (is_mapped) __atomic_store_n(slot, number, __ATOMIC_RELAXED);
    return is_mapped;
}
