// Messages of the driver itself, and the boundary that keeps our failures from stopping a build.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { EXIT_INTERNAL_FAULT = 70 };

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

// Prints "omp2cuda: error: ..." or a warning; the latter not after report_silence_warnings.
void report(Severity severity, const char *format, ...) G_GNUC_PRINTF(2, 3);
void report_silence_warnings(void);
bool report_shows_warnings(void);

// Ends the innermost "isolate" with this cause. Outside one it is an error, with exit status 1.
G_NORETURN void fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

typedef struct {
    int status;        // the work's own; 1 after "fail"; EXIT_INTERNAL_FAULT after a crash
    const char *cause; // of a failure or crash, else NULL
} Outcome;

// Runs work in a child process, on a stack that is deep enough for the recursive passes.
Outcome isolate(int (*work)(void *data), void *data);
