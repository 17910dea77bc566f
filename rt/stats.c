#include "stats.h"

#include "openmp.h"
#include "sites.h"
#include "verify.h"
#include "whole_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS = 1000000000, MAX_NESTED_RUNS = 16 };

Totals omp2cuda_totals;
bool omp2cuda_keeps_stats;

static char *stats_path;
static pid_t owner;

// Loops on the host can call other loops. Those nested more deeply are counted but not timed.
typedef struct {
    SiteRecord *record; // null where another thread of the team keeps the time
    unsigned long start;
} HostRun;
static _Thread_local HostRun host_runs[MAX_NESTED_RUNS];
static _Thread_local size_t host_run_count;

unsigned long omp2cuda_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (unsigned long)now.tv_sec * NANOSECONDS + (unsigned long)now.tv_nsec;
}

static void add_time(SiteRecord *record, unsigned long start) {
    __atomic_fetch_add(&record->nanoseconds, omp2cuda_now() - start, __ATOMIC_RELAXED);
}

void omp2cuda_count_device_run(omp2cuda_site *site, Path path, unsigned long start) {
    SiteRecord *record = omp2cuda_site_record(site);
    record->runs[path]++;
    add_time(record, start);
}

void omp2cuda_begin_host_run(omp2cuda_site *site, Path path) {
    SiteRecord *record = NULL;
    if ((!(site->flags & OMP2CUDA_IN_TEAM) || omp_get_thread_num() == 0) && omp2cuda_lock()) {
        record = omp2cuda_site_record(site);
        record->runs[path]++;
        omp2cuda_unlock();
    }
    if (host_run_count < MAX_NESTED_RUNS)
        host_runs[host_run_count] = (HostRun){record, omp2cuda_now()};
    host_run_count++;
}

void omp2cuda_loop_done(void) {
    if (omp2cuda_may_verify) omp2cuda_leave_loop();
    if (!omp2cuda_keeps_stats || host_run_count == 0) return;
    if (--host_run_count >= MAX_NESTED_RUNS) return;
    const HostRun *run = &host_runs[host_run_count];
    if (run->record) add_time(run->record, run->start);
}

// The length of the UTF-8 sequence that begins here, or 0 if there is no valid one.
static size_t utf8_length(const unsigned char *text) {
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = (size_t)__builtin_clz(~((unsigned)*text << 24));
    if (length < 2 || length > 4) return 0;
    unsigned code = *text & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

// Bytes that are not UTF-8 are taken for Latin-1.
static void write_string(FILE *out, const char *string) {
    fputc('"', out);
    for (const unsigned char *text = (const unsigned char *)string; *text;) {
        size_t length = utf8_length(text);
        if (length)
            fwrite(text, length, 1, out);
        else if (*text < ' ' || *text > '~' || *text == '"' || *text == '\\')
            fprintf(out, "\\u%04x", *text);
        else
            fputc(*text, out);
        text += larger(length, 1);
    }
    fputc('"', out);
}

// Seconds are printed as integers, since the program's locale may have a decimal comma.
static void write_region(FILE *out, const SiteRecord *record) {
    fputs("\n  {\"file\": ", out);
    write_string(out, record->file);
    fprintf(out, ", \"line\": %d, \"seconds\": %lu.%09lu, \"runs\": {", record->line,
            record->nanoseconds / NANOSECONDS, record->nanoseconds % NANOSECONDS);
    for (Path path = 0; path < PATH_AUTO; path++)
        fprintf(out, "%s\"%s\": %lu", path ? ", " : "", omp2cuda_path_names[path],
                record->runs[path]);
    fputs(record->next ? "}}," : "}}", out);
}

static bool write_report(void) {
    WholeFile report;
    if (!omp2cuda_begin_file(&report, stats_path, DEFFILEMODE)) return false;
    fprintf(report.stream,
            "{\"kernel_launches\": %lu, \"bytes_to_device\": %lu, \"bytes_to_host\": %lu, "
            "\"tasks\": 0,\n \"regions\": [",
            omp2cuda_totals.kernel_launches, omp2cuda_totals.bytes_to_device,
            omp2cuda_totals.bytes_to_host);
    for (const SiteRecord *record = omp2cuda_first_site; record; record = record->next)
        write_region(report.stream, record);
    fputs("]}\n", report.stream);
    return omp2cuda_commit_file(&report);
}

static void write_at_exit(void) {
    if (getpid() != owner || !omp2cuda_lock()) return;
    fflush(stdout); // the report may be going to the same place
    if (!write_report())
        fprintf(stderr, "omp2cuda: warning: OMP2CUDA_STATS: cannot write %s: %s\n", stats_path,
                strerror(errno));
    omp2cuda_unlock();
}

// The path is made absolute, as the program may change its folder.
bool omp2cuda_start_stats(void) {
    const char *path = secure_getenv("OMP2CUDA_STATS");
    if (!path || !*path) return false;
    char *folder = *path == '/' ? NULL : get_current_dir_name();
    if (asprintf(&stats_path, "%s%s%s", folder ? folder : "", folder ? "/" : "", path) < 0 ||
        atexit(write_at_exit) != 0)
        omp2cuda_stop("out of memory");
    free(folder);
    owner = getpid();
    omp2cuda_keeps_stats = true;
    return true;
}

// A program that never reaches a loop still writes its report. The call crosses files so that it
// goes to the process's one runtime, which need not be this copy.
__attribute__((constructor)) static void start_with_the_program(void) {
    omp2cuda_start();
}
