#include "host_memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

// One core copies at a fraction of the speed of a GPU's link.
enum { MAX_COPIERS = 8, MIN_COPIER_BYTES = 1 << 20 };
enum { PAGES_PER_PROBE = 256 };

// The kernel reads a byte of each page on our behalf, and reports a fault instead of raising it.
bool omp2cuda_is_readable(Range range) {
    size_t page = (size_t)getpagesize();
    char bytes[PAGES_PER_PROBE];
    struct iovec probes[PAGES_PER_PROBE];
    while (!is_empty(range)) {
        size_t count = 0;
        for (; count < PAGES_PER_PROBE && !is_empty(range); count++) {
            probes[count] = (struct iovec){pointer_at(range.begin), 1};
            range.begin = range_at(range.begin, page - range.begin % page).end;
        }
        struct iovec sink = {bytes, count};
        if (process_vm_readv(getpid(), &sink, 1, probes, count, 0) != (ssize_t)count) return false;
    }
    return true;
}

bool omp2cuda_list_mappings(Mappings *mappings) {
    FILE *list = fopen("/proc/self/maps", "re");
    if (!list) return false;
    Range range;
    for (char mode[5]; fscanf(list, "%lx-%lx %4s%*[^\n]", &range.begin, &range.end, mode) == 3;)
        if (mode[0] == 'r')
            omp2cuda_set_add(mode[1] == 'w' ? &mappings->writable : &mappings->read_only, range);
    fclose(list);
    return true;
}

sigset_t omp2cuda_block_signals(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    return before;
}

typedef struct {
    char *to;
    const char *from;
    size_t bytes;
    pthread_t thread;
    bool has_thread;
} Copy;

static void *run_copy(void *data) {
    const Copy *copy = data;
    return memcpy(copy->to, copy->from, copy->bytes);
}

static size_t count_copiers(size_t bytes) {
    size_t wanted = smaller(bytes / MIN_COPIER_BYTES, MAX_COPIERS);
    cpu_set_t cores;
    if (wanted < 2 || sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
    return smaller(wanted, (size_t)CPU_COUNT(&cores));
}

// An OpenMP team is no use here: the caller may be in one, and starting one of another size can
// lose the program's threadprivate data.
void omp2cuda_copy_in_parallel(void *to, const void *from, size_t bytes) {
    size_t count = count_copiers(bytes);
    if (count == 1) {
        memcpy(to, from, bytes);
        return;
    }
    Copy copies[MAX_COPIERS];
    size_t share = divide_up(bytes, count);
    sigset_t signals = omp2cuda_block_signals();
    for (size_t i = count; i-- > 0;) {
        Copy *copy = &copies[i];
        *copy = (Copy){.to = (char *)to + i * share,
                       .from = (const char *)from + i * share,
                       .bytes = smaller(share, bytes - i * share)};
        copy->has_thread = i > 0 && pthread_create(&copy->thread, NULL, run_copy, copy) == 0;
        if (!copy->has_thread) run_copy(copy);
    }
    for (size_t i = 0; i < count; i++)
        if (copies[i].has_thread) pthread_join(copies[i].thread, NULL);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
}

typedef uint64_t __attribute__((may_alias, aligned(1))) Word;

__attribute__((no_sanitize("address", "thread"))) bool omp2cuda_refresh_copy(unsigned char *copy,
                                                                             Range range) {
    const volatile unsigned char *host = pointer_at(range.begin);
    size_t bytes = size_of(range);
    uint64_t changes = 0;
    size_t i = 0;
    for (; i + sizeof(Word) <= bytes; i += sizeof(Word)) {
        uint64_t word = *(const volatile Word *)(host + i);
        changes |= word ^ *(Word *)(copy + i);
        *(Word *)(copy + i) = word;
    }
    for (; i < bytes; i++) {
        unsigned char byte = host[i];
        changes |= byte ^ copy[i];
        copy[i] = byte;
    }
    return changes != 0;
}

void omp2cuda_store_changes(Range range, unsigned char *before, const unsigned char *after) {
    volatile unsigned char *host = pointer_at(range.begin);
    size_t bytes = size_of(range);
    for (size_t i = 0; i < bytes; i++) {
        if (i + sizeof(Word) <= bytes && *(const Word *)(before + i) == *(const Word *)(after + i))
            i += sizeof(Word) - 1;
        else if (before[i] != after[i])
            host[i] = before[i] = after[i];
    }
}
