// What the runtime keeps for each region. The caller holds the lock.
#pragma once

#include "ballot.h"
#include "process.h"

typedef struct SiteRecord {
    struct SiteRecord *next; // in order of first use
    char *file;              // a copy, since the region's library may be unloaded
    int line;
    Ballot *ballot;
    unsigned long runs[PATH_AUTO];
    unsigned long nanoseconds;
} SiteRecord;

// Makes the record on first use.
INTERNAL SiteRecord *omp2cuda_site_record(omp2cuda_site *site);
INTERNAL extern SiteRecord *omp2cuda_first_site;
