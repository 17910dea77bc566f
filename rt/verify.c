// The course of a verified run: save, run the other path, rewind, run the original, compare.
#include "verify.h"

#include "device.h"
#include "openmp.h"
#include "verify_compare.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// One run of a loop, which the threads of a team share.
typedef struct {
    omp2cuda_site *site;
    omp2cuda_outputs outputs; // without its variables, which were the launcher's
    Snapshot snapshot;
    const char *obstacle; // why it is not verified, or null
    Path path;            // that was rewound; PATH_ORIGINAL if none was
} Check;

// A loop that this thread is in. The original of one may reach others.
typedef struct Frame {
    struct Frame *outer;
    Check *check;
} Frame;

static _Thread_local Frame *innermost;

// Each holds the addresses of the sites that have had their message.
static RangeSet reported, excused;

static bool is_first_mention(RangeSet *mentioned, const omp2cuda_site *site) {
    Range mark = range_at((uintptr_t)site, 1);
    if (set_meets(mentioned, mark)) return false;
    omp2cuda_set_add(mentioned, mark);
    return true;
}

// ---- Teams

static bool is_of_team(const omp2cuda_site *site) {
    return (site->flags & OMP2CUDA_IN_TEAM) && omp_get_num_threads() > 1;
}

static void meet(const omp2cuda_site *site) {
    if (is_of_team(site)) GOMP_barrier();
}

static bool is_primary(const omp2cuda_site *site) {
    return !is_of_team(site) || omp_get_thread_num() == 0;
}

// One thread takes a step, while the rest of its team stands still.
static void take_step(Check *check, void (*step)(Check *)) {
    const omp2cuda_site *site = check->site;
    meet(site);
    if (is_primary(site)) {
        omp2cuda_host_all(OMP2CUDA_UPDATE);
        omp2cuda_lock();
        step(check);
        omp2cuda_unlock();
    }
    meet(site);
}

static Check *share_new_check(omp2cuda_site *site, const omp2cuda_outputs *outputs) {
    Check *check = is_of_team(site) ? GOMP_single_copy_start() : NULL;
    if (check) return check;
    omp2cuda_lock();
    check = omp2cuda_new(1, sizeof *check);
    omp2cuda_unlock();
    *check = (Check){.site = site, .outputs = *outputs, .path = PATH_ORIGINAL};
    check->outputs.variables = NULL;
    if (is_of_team(site)) GOMP_single_copy_end(check);
    return check;
}

// Whether threads may be running that are not the loop's own.
static bool has_company(const omp2cuda_site *site) {
    if (is_primary(site) && omp_get_level() <= is_of_team(site) && gettid() != getpid())
        omp2cuda_assume_threads();
    return omp2cuda_has_seen_threads() || (omp_in_parallel() && omp_get_level() > is_of_team(site));
}

// ---- Before the original

// A signal handler that interrupts the runtime cannot take the lock.
int omp2cuda_enter_loop(void) {
    ensure_started();
    if (!omp2cuda_may_verify || !omp2cuda_lock()) return 0;
    Frame *frame = omp2cuda_new(1, sizeof *frame);
    omp2cuda_unlock();
    frame->outer = innermost;
    innermost = frame;
    return 1;
}

int omp2cuda_verifies_sweeps(void) {
    return device_is_named() && omp_get_level() == 0 && !omp2cuda_has_seen_threads();
}

static void save(Check *check) {
    if (!check->obstacle && !omp2cuda_take_snapshot(&check->snapshot))
        check->obstacle = "there is no memory for a copy of what it writes";
    if (check->obstacle && is_first_mention(&excused, check->site))
        fprintf(stderr, "omp2cuda: warning: the region at %s:%d runs unverified, as written: %s\n",
                check->site->file, check->site->line, check->obstacle);
}

int omp2cuda_save_outputs(const omp2cuda_launch *launch, const omp2cuda_outputs *outputs) {
    Check *check = innermost->check = share_new_check(launch->site, outputs);
    meet(check->site); // others may still be setting the pointers that are followed
    omp2cuda_lock();
    if (!check->obstacle)
        check->obstacle =
            omp2cuda_add_views(&check->snapshot, launch, outputs, has_company(check->site));
    omp2cuda_unlock();
    take_step(check, save);
    return !check->obstacle;
}

static void rewind_cpu(Check *check) {
    check->path = PATH_CPU;
    omp2cuda_swap_snapshot(&check->snapshot);
}

static void rewind_device(Check *check) {
    check->path = omp2cuda_device.driver->path;
    omp2cuda_swap_snapshot(&check->snapshot);
}

void omp2cuda_rewind(omp2cuda_placement placement) {
    take_step(innermost->check, placement == OMP2CUDA_RUN_CPU ? rewind_cpu : rewind_device);
}

// ---- After it

// glibc lets a handler call exit again, and still runs the remaining ones.
static void fail_at_exit(int status, void *process) {
    if (status == EXIT_SUCCESS && (uintptr_t)process == (uintptr_t)getpid()) exit(EXIT_FAILURE);
}

static void compare(Check *check) {
    const omp2cuda_site *site = check->site;
    Difference difference;
    if (check->path == PATH_ORIGINAL || set_meets(&reported, range_at((uintptr_t)site, 1)) ||
        !omp2cuda_find_difference(&check->snapshot, &check->outputs, &difference))
        return;
    if (reported.bytes == 0 && on_exit(fail_at_exit, pointer_at((uintptr_t)getpid())) != 0)
        omp2cuda_stop("out of memory");
    is_first_mention(&reported, site);
    fprintf(stderr,
            "omp2cuda: error: the region at %s:%d differs: %s%s is %s on %s, but %s in the "
            "original (%s)\n",
            site->file, site->line, difference.place,
            difference.is_combined ? ", combined over the threads," : "", difference.tried,
            omp2cuda_path_names[check->path], difference.original, difference.tolerance);
}

static void compare_and_free(Check *check) {
    compare(check);
    omp2cuda_clear_snapshot(&check->snapshot);
    free(check);
}

void omp2cuda_leave_loop(void) {
    Frame *frame = innermost;
    if (!frame || omp2cuda_has_lock) return;
    if (frame->check) take_step(frame->check, compare_and_free);
    innermost = frame->outer;
    omp2cuda_lock();
    free(frame);
    omp2cuda_unlock();
}
