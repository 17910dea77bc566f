#include "policy.h"

#include "device.h"
#include "launch.h"
#include "openmp.h"
#include "verify.h"

// Rough rates, in the operations that a launch's work counts.
#define CORE_WORK_PER_SECOND 1e9
#define GPU_THREAD_WORK_PER_SECOND 2e7
#define DRIVER_START_SECONDS 0.25
// Bringing data home and sending it back.
#define ROUND_TRIP_SECONDS 5e-5
#define ROUND_TRIP_BYTES_PER_SECOND 5e9

// The most threads that any step can keep busy.
static double width_of(const omp2cuda_variant *variant) {
    double widest = 1;
    for (int i = 0; i < variant->step_count; i++) {
        const long *extent = variant->steps[i].extent;
        double width = (double)extent[0] * (double)extent[1] * (double)extent[2];
        if (!is_skipped(&variant->steps[i]) && width > widest) widest = width;
    }
    return widest;
}

// What the host would have to fetch before it reads, or also to drop before it writes.
static size_t bytes_in_the_way(const Footprint *footprint, bool counts_writes) {
    size_t bytes = 0;
    for (size_t i = 0; i < footprint->piece_count; i++) {
        const Piece *piece = &footprint->pieces[i];
        bool is_written = counts_writes && piece->is_written;
        EACH_RUN(run, omp2cuda_first_in,
                 omp2cuda_blocking(is_written ? OMP2CUDA_UPDATE : OMP2CUDA_READ), piece->range) {
            bytes += size_of(run);
        }
    }
    return bytes;
}

bool omp2cuda_lies_on_device(const Footprint *footprint) {
    size_t all = 0;
    for (size_t i = 0; i < footprint->piece_count; i++) all += size_of(footprint->pieces[i].range);
    return all > OMP2CUDA_SMALL_OBJECT &&
           (omp2cuda_may_verify || bytes_in_the_way(footprint, true) >= all / 4);
}

bool omp2cuda_suits_gpu(const omp2cuda_launch *launch, const omp2cuda_variant *variant,
                        const Footprint *footprint) {
    static double forgone_seconds;
    // Atomics on a few cells take turns, so a GPU's width is of no use.
    if (launch->site->flags & OMP2CUDA_CONTENDED) return false;
    int cores = omp_get_level() > 0 ? omp_get_num_threads() : omp_get_max_threads();
    double cpu_seconds = launch->work / (cores * CORE_WORK_PER_SECOND);
    double gpu_seconds = launch->work / (width_of(variant) * GPU_THREAD_WORK_PER_SECOND);
    bool is_worthy = launch->work >= WORTHY_WORK && gpu_seconds < cpu_seconds;
    if (!omp2cuda_device.driver) {
        if (is_worthy) forgone_seconds += cpu_seconds;
        return is_worthy && forgone_seconds >= DRIVER_START_SECONDS;
    }
    if (is_worthy) return true;
    double stranded =
        (double)(launch->reach ? omp2cuda_blocking(OMP2CUDA_READ)->bytes
                               : bytes_in_the_way(footprint, launch->site->flags & OMP2CUDA_SWEEP));
    return stranded > 0 &&
           gpu_seconds < cpu_seconds + ROUND_TRIP_SECONDS + stranded / ROUND_TRIP_BYTES_PER_SECOND;
}
