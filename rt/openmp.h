// What the runtime uses of the OpenMP library. LLVM's libomp exports GCC's entry points too, so one
// build of the runtime serves both.
#pragma once

int omp_get_level(void);
int omp_in_parallel(void);
int omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_get_max_threads(void);

void GOMP_barrier(void);
// Returns null to one thread of the team, and to the others what that one passes to the end.
void *GOMP_single_copy_start(void);
void GOMP_single_copy_end(void *shared);
