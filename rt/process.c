#include "process.h"

#include "coherence.h"
#include "lifetimes.h"
#include "stats.h"
#include "verify.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int omp2cuda_is_resident;
int omp2cuda_may_use_device = 1;
bool omp2cuda_knows_heap = true;
Settings omp2cuda_settings;
const char *const omp2cuda_path_names[] = {"cuda", "opencl", "cpu", "original", "auto"};

// See wrappers.c.
extern const char omp2cuda_has_foreign_code __attribute__((weak));
INTERNAL extern const char omp2cuda_wrappers_are_linked __attribute__((weak));
void omp2cuda_free(void *block) __attribute__((weak));
void *omp2cuda_realloc(void *block, size_t bytes) __attribute__((weak));

// Where several modules embed the runtime, the first one's public symbols serve them all. That is
// one runtime only if it has every one, so this pulls each file that defines some from the archive.
typedef void (*Function)(void);
__attribute__((used)) static const Function public_files[] = {
    (Function)omp2cuda_place,          (Function)omp2cuda_disjoint,  (Function)omp2cuda_fetch_all,
    (Function)omp2cuda_note_block,     (Function)omp2cuda_loop_done, (Function)omp2cuda_place_copy,
    (Function)omp2cuda_note_step_back,
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
_Thread_local volatile bool omp2cuda_has_lock;
static _Thread_local bool locked_for_fork;
static int callers_errno;
static bool saw_foreign_code, saw_threads;

bool omp2cuda_lock(void) {
    if (omp2cuda_has_lock) return false;
    omp2cuda_has_lock = true;
    pthread_mutex_lock(&mutex);
    callers_errno = errno;
    return true;
}

void omp2cuda_unlock(void) {
    errno = callers_errno;
    pthread_mutex_unlock(&mutex);
    omp2cuda_has_lock = false;
}

bool omp2cuda_may_miss_releases(void) {
    return !&omp2cuda_wrappers_are_linked || &omp2cuda_has_foreign_code || saw_foreign_code;
}

bool omp2cuda_may_have_threads(void) {
    return saw_threads || omp2cuda_may_miss_releases();
}

bool omp2cuda_has_seen_threads(void) {
    return saw_threads;
}

void omp2cuda_assume_foreign_code(void) {
    saw_foreign_code = true;
    __atomic_store_n(&omp2cuda_knows_heap, false, __ATOMIC_RELAXED);
}

void omp2cuda_assume_threads(void) {
    saw_threads = true;
}

void omp2cuda_stop(const char *format, ...) {
    fflush(NULL);
    va_list arguments;
    va_start(arguments, format);
    fputs("omp2cuda: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    fflush(stderr);
    _exit(EXIT_FAILURE); // exit handlers could read data that never came home
}

void *omp2cuda_new(size_t count, size_t size) {
    void *record = calloc(larger(count, 1), size);
    if (!record) omp2cuda_stop("out of memory");
    return record;
}

void *omp2cuda_make_room(void *array, size_t *capacity, size_t count, size_t size) {
    if (count <= *capacity) return array;
    *capacity = 2 * count;
    void *grown = reallocarray(array, *capacity, size);
    if (!grown) omp2cuda_stop("out of memory");
    return grown;
}

static Path parse_device(const char *value) {
    static const char blanks[] = " \t\r\n";
    const char *word = value + strspn(value, blanks);
    size_t length = strlen(word);
    while (length > 0 && strchr(blanks, word[length - 1])) length--;
    if (length == 0) return PATH_AUTO;
    for (Path path = 0; path <= PATH_AUTO; path++) {
        const char *name = omp2cuda_path_names[path];
        if (strlen(name) == length && strncasecmp(word, name, length) == 0) return path;
    }
    omp2cuda_stop("OMP2CUDA_DEVICE is '%s', but must be auto, cuda, opencl, cpu or original",
                  value);
}

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

// Loading a driver only to find no GPU would cost more than many programs take.
static void look_for_gpus(Settings *settings) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    bool has_nvidia = exists("/dev/nvidiactl") || exists("/dev/dxg");
    settings->may_have_cuda = visible ? *visible != '\0' : has_nvidia;
    settings->may_have_opencl = has_nvidia || exists("/dev/dri/renderD128");
}

static void before_fork(void) {
    locked_for_fork = omp2cuda_lock();
    if (locked_for_fork) omp2cuda_bring_all_home(OMP2CUDA_WRITE);
}

static void after_fork(void) {
    if (locked_for_fork) omp2cuda_unlock();
}

// A driver's threads and handles do not survive a fork.
static void after_fork_in_child(void) {
    omp2cuda_may_use_device = 0;
    after_fork();
}

static bool is_interposed(void) {
    return omp2cuda_free && dlsym(RTLD_DEFAULT, "free") == (void *)omp2cuda_free &&
           dlsym(RTLD_DEFAULT, "realloc") == (void *)omp2cuda_realloc;
}

static void read_settings(Settings *settings) {
    __atomic_store_n(&omp2cuda_knows_heap, !omp2cuda_may_miss_releases() || is_interposed(),
                     __ATOMIC_RELAXED);
    const char *device = getenv("OMP2CUDA_DEVICE");
    settings->device = parse_device(device ? device : "");
    settings->may_have_cuda = settings->device == PATH_CUDA;
    settings->may_have_opencl = settings->device == PATH_OPENCL;
    if (settings->device == PATH_AUTO) look_for_gpus(settings);

    // Verification needs the table of objects, as a device does.
    bool may_use_device =
        omp2cuda_start_verifying() || settings->may_have_cuda || settings->may_have_opencl;
    __atomic_store_n(&omp2cuda_may_use_device, may_use_device, __ATOMIC_RELAXED);
    bool uses_lock = omp2cuda_start_stats() || may_use_device;
    if (uses_lock && pthread_atfork(before_fork, after_fork, after_fork_in_child) != 0)
        omp2cuda_stop("out of memory");
    __atomic_store_n(&settings->is_read, true, __ATOMIC_RELEASE);
}

void omp2cuda_start(void) {
    if (!omp2cuda_lock()) return;
    if (!omp2cuda_settings.is_read) read_settings(&omp2cuda_settings);
    omp2cuda_unlock();
}
