// Decides where each run of a loop goes, and has a team's threads agree on it.
#include "device.h"
#include "launch.h"
#include "openmp.h"
#include "policy.h"
#include "reach.h"
#include "signals.h"
#include "sites.h"
#include "stats.h"
#include "verify.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const omp2cuda_launch *launch;
    bool is_unequal;
    bool is_on_device;
} Meeting;

// Every thread of a team must make the same choice of whether to meet. So what that choice reads
// is changed only while no other team can be running, and this one is meeting.
static bool is_only_team(void) {
    return !omp2cuda_may_have_threads();
}

// One thread's data is never left on the device while another launches.
static void note_launching_thread(void) {
    static _Thread_local char this_thread;
    static const char *latest_thread;
    if (latest_thread == &this_thread) return;
    latest_thread = &this_thread;
    omp2cuda_bring_all_home(OMP2CUDA_WRITE);
    if (gettid() != getpid()) omp2cuda_assume_threads();
}

static const omp2cuda_variant *choose_variant(const omp2cuda_launch *launch,
                                              const Footprint *footprint, bool has_witness) {
    for (int i = 0; i < launch->variant_count; i++) {
        const omp2cuda_variant *variant = &launch->variants[i];
        if (variant->step_count > 0 &&
            (has_witness || !(variant->flags & OMP2CUDA_NEEDS_WITNESS)) &&
            (!(variant->flags & OMP2CUDA_NEEDS_DISJOINT) ||
             omp2cuda_is_disjoint(launch, footprint)))
            return variant;
    }
    return NULL;
}

static void warn_once(const omp2cuda_site *site) {
    static bool has_warned;
    if (has_warned || !device_is_named()) return;
    has_warned = true;
    fprintf(stderr, "omp2cuda: warning: the region at %s:%d runs on the CPU, not on %s: %s\n",
            site->file, site->line, omp2cuda_path_names[omp2cuda_settings.device],
            omp2cuda_failure());
}

static bool run_variant(const omp2cuda_launch *launch, const omp2cuda_variant *variant,
                        Footprint *footprint) {
    const Kernel *kernels = omp2cuda_load_kernels(launch->site->module);
    unsigned long start = omp2cuda_keeps_stats ? omp2cuda_now() : 0;
    if (!kernels || !omp2cuda_run_on_device(launch, variant, kernels, footprint)) {
        warn_once(launch->site);
        return false;
    }
    // A device that is the CPU gains nothing by overlap, and may be compiling as the process ends.
    if (omp2cuda_keeps_stats || !omp2cuda_device.facts.is_gpu) omp2cuda_wait_for_device();
    if (omp2cuda_keeps_stats)
        omp2cuda_count_device_run(launch->site, omp2cuda_device.driver->path, start);
    return true;
}

// The search for what pointers reach takes time, so it comes last.
static bool open_and_run(const omp2cuda_launch *launch, Footprint *footprint, bool has_witness) {
    if (!omp2cuda_open_device(launch->site->module) ||
        (launch->reach && !omp2cuda_find_reach(launch, footprint)))
        return false;
    const omp2cuda_variant *variant = choose_variant(launch, footprint, has_witness);
    return variant && run_variant(launch, variant, footprint);
}

static bool run_beside_handlers(const omp2cuda_launch *launch, Footprint *footprint,
                                bool has_witness) {
    if (omp2cuda_resident() || !omp2cuda_may_get_handlers())
        return open_and_run(launch, footprint, has_witness);
    bool has_handler = omp2cuda_note_handlers();
    bool has_run = open_and_run(launch, footprint, has_witness);
    omp2cuda_publish_residency();
    if (has_handler) omp2cuda_bring_all_home(OMP2CUDA_WRITE);
    omp2cuda_excuse_new_handlers();
    return has_run;
}

static bool offer_to_device(const omp2cuda_launch *launch, bool has_witness) {
    static Footprint footprint;
    if (device_is_named()) omp2cuda_open_device(launch->site->module);
    if (omp2cuda_device.is_unusable) return false;
    note_launching_thread();
    if (!omp2cuda_find_footprint(launch, &footprint)) return false;
    if (launch->site->flags & OMP2CUDA_SWEEP && !omp2cuda_lies_on_device(&footprint)) return false;
    const omp2cuda_variant *variant = choose_variant(launch, &footprint, has_witness);
    return variant && (device_is_named() || omp2cuda_suits_gpu(launch, variant, &footprint)) &&
           run_beside_handlers(launch, &footprint, has_witness);
}

static bool try_device(const omp2cuda_launch *launch, bool has_witness) {
    if (!omp2cuda_lock()) return false;
    __atomic_store_n(&omp2cuda_device.is_placing, true, __ATOMIC_SEQ_CST);
    bool has_run = offer_to_device(launch, has_witness);
    omp2cuda_publish_residency();
    __atomic_store_n(&omp2cuda_device.is_placing, false, __ATOMIC_RELEASE);
    if (is_only_team()) {
        if (has_witness) omp2cuda_reset_ballot(&omp2cuda_site_record(launch->site)->ballot);
        if (omp2cuda_device.is_unusable && !omp2cuda_device.driver && !omp2cuda_may_verify)
            __atomic_store_n(&omp2cuda_may_use_device, 0, __ATOMIC_RELAXED);
    }
    omp2cuda_unlock();
    return has_run;
}

// Each thread's own copy of a small table serves as well as another's. It is never on a device.
static bool are_equal_copies(const omp2cuda_buffer *a, const omp2cuda_buffer *b) {
    return (a->flags & (OMP2CUDA_NAMED | OMP2CUDA_WRITE | OMP2CUDA_FOLLOWS)) == OMP2CUDA_NAMED &&
           a->object_bytes <= OMP2CUDA_SMALL_OBJECT &&
           !memcmp((const void *)a->base, (const void *)b->base, a->object_bytes);
}

static bool same_buffer(const omp2cuda_buffer *a, const omp2cuda_buffer *b) {
    return a->begin == b->begin && a->end == b->end && a->flags == b->flags &&
           a->object_bytes == b->object_bytes && (a->base == b->base || are_equal_copies(a, b));
}

static bool same_arguments(const omp2cuda_launch *a, const omp2cuda_launch *b) {
    if (a->site != b->site) return false;
    for (int i = 0; i < a->buffer_count; i++)
        if (!same_buffer(&a->buffers[i], &b->buffers[i])) return false;
    for (int i = 0; i < a->value_count; i++)
        if (memcmp(a->values[i].bytes, b->values[i].bytes, a->values[i].size) != 0) return false;
    return true;
}

static bool try_device_as_team(const omp2cuda_launch *launch) {
    // Not on the stack, as others read the answer after its owner may have returned.
    static _Thread_local Meeting hosted;
    Meeting *meeting = GOMP_single_copy_start();
    if (!meeting) {
        meeting = &hosted;
        meeting->launch = launch;
        meeting->is_unequal = false;
        GOMP_single_copy_end(meeting);
    } else if (!same_arguments(launch, meeting->launch)) {
        __atomic_store_n(&meeting->is_unequal, true, __ATOMIC_RELAXED);
    }
    GOMP_barrier();
    if (omp_get_thread_num() == 0)
        meeting->is_on_device = !meeting->is_unequal && try_device(launch, true);
    GOMP_barrier();
    return meeting->is_on_device;
}

static bool runs_on_device(const omp2cuda_launch *launch) {
    const omp2cuda_module *module = launch->site->module;
    if (!module || !(device_is_named() || module->cuda_image || module->opencl_source))
        return false;
    int level = omp_get_level();
    if (level > (launch->site->flags & OMP2CUDA_IN_TEAM ? 1 : 0)) return false;
    bool is_small = !device_is_named() && launch->work < WORTHY_WORK;
    if (level == 0 || omp_get_num_threads() == 1)
        return (!is_small || omp2cuda_resident()) && try_device(launch, false);

    const SiteRecord *record = __atomic_load_n(&launch->site->state, __ATOMIC_ACQUIRE);
    bool wish = !is_small || omp2cuda_resident() || !is_only_team();
    return omp2cuda_team_meets(record ? record->ballot : NULL, wish) && try_device_as_team(launch);
}

static bool prefers_tuned_code(const omp2cuda_site *site) {
    if (!(site->flags & OMP2CUDA_HAS_CPU) || omp2cuda_settings.device == PATH_ORIGINAL)
        return false;
    return omp2cuda_settings.device == PATH_CPU || !(site->flags & OMP2CUDA_PREFERS_ORIGINAL);
}

omp2cuda_placement omp2cuda_place(const omp2cuda_launch *launch) {
    ensure_started();
    if (omp2cuda_has_device()) {
        if (runs_on_device(launch)) return OMP2CUDA_RAN_ON_DEVICE;
        omp2cuda_fetch_buffers(launch);
    }
    bool is_tuned = prefers_tuned_code(launch->site);
    if (omp2cuda_keeps_stats && !(launch->site->flags & OMP2CUDA_SWEEP))
        omp2cuda_begin_host_run(launch->site, is_tuned ? PATH_CPU : PATH_ORIGINAL);
    return is_tuned ? OMP2CUDA_RUN_CPU : OMP2CUDA_RUN_ORIGINAL;
}

void omp2cuda_decline(omp2cuda_site *site) {
    ensure_started();
    omp2cuda_host_all(OMP2CUDA_UPDATE);
    if (omp2cuda_keeps_stats) omp2cuda_begin_host_run(site, PATH_ORIGINAL);
}
