#include "ballot.h"

#include "openmp.h"
#include "process.h"

#include <stdlib.h>

enum { CACHE_LINE = 64 };

struct Ballot {
    int threads;
    // Twice the number of the latest run that has been decided, plus one if the team meets for it.
    unsigned long decision;
    struct {
        char padding[CACHE_LINE];
        unsigned long skipped_runs;
    } seats[];
};

void omp2cuda_reset_ballot(Ballot **ballot) {
    int threads = omp_get_num_threads();
    free(*ballot);
    *ballot = omp2cuda_new(1, sizeof(Ballot) + (size_t)threads * sizeof(*ballot)->seats[0]);
    (*ballot)->threads = threads;
}

// No thread gets past a meeting alone, so if a later run has been decided, this one was skipped.
bool omp2cuda_team_meets(Ballot *ballot, bool wish) {
    if (!ballot || ballot->threads != omp_get_num_threads()) return true;
    unsigned long *skipped = &ballot->seats[omp_get_thread_num()].skipped_runs;
    unsigned long run = *skipped + 1;
    unsigned long decision = __atomic_load_n(&ballot->decision, __ATOMIC_RELAXED);
    if (decision / 2 < run &&
        __atomic_compare_exchange_n(&ballot->decision, &decision, 2 * run + wish, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        decision = 2 * run + wish;
    if (decision == 2 * run + 1) return true;
    *skipped = run;
    return false;
}
