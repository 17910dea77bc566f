#include "sites.h"

#include <string.h>

SiteRecord *omp2cuda_first_site;
static SiteRecord **end_of_sites = &omp2cuda_first_site;

SiteRecord *omp2cuda_site_record(omp2cuda_site *site) {
    if (site->state) return site->state;
    size_t name_bytes = strlen(site->file) + 1;
    SiteRecord *record = omp2cuda_new(1, sizeof *record);
    record->file = memcpy(omp2cuda_new(name_bytes, 1), site->file, name_bytes);
    record->line = site->line;
    *end_of_sites = record;
    end_of_sites = &record->next;
    __atomic_store_n(&site->state, record, __ATOMIC_RELEASE);
    return record;
}
