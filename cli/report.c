#include "cli/report.h"

#include "cli/process.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CAUSE_BYTES = 4096, STACK_BYTES = 1 << 30, LEAST_STACK_BYTES = 8 << 20 };

static bool shows_warnings = true;
static char *cause_for_parent; // set in an isolated child

void report_silence_warnings(void) {
    shows_warnings = false;
}

bool report_shows_warnings(void) {
    return shows_warnings;
}

void report(Severity severity, const char *format, ...) {
    if (severity == SEVERITY_WARNING && !shows_warnings) return;
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    fprintf(stderr, "omp2cuda: %s: %s\n", severity == SEVERITY_ERROR ? "error" : "warning", text);
}

static G_NORETURN void leave_child(int status) {
    fflush(NULL);
    _exit(status); // the parent's exit handlers own the scratch folder
}

void fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    if (cause_for_parent) {
        g_strlcpy(cause_for_parent, text, CAUSE_BYTES);
        leave_child(EXIT_FAILURE);
    }
    report(SEVERITY_ERROR, "%s", text);
    exit(EXIT_FAILURE);
}

typedef struct {
    int (*work)(void *data);
    void *data;
} Task;

static void *run_task(void *pointer) {
    const Task *task = pointer;
    leave_child(task->work(task->data));
}

// A stack's pages are mapped as they are touched, but all count against "ulimit -v".
static G_NORETURN void run_on_deep_stack(Task *task) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_t thread;
    int error = 0;
    for (size_t bytes = STACK_BYTES; bytes >= LEAST_STACK_BYTES; bytes /= 4) {
        pthread_attr_setstacksize(&attributes, bytes);
        error = pthread_create(&thread, &attributes, run_task, task);
        if (error) continue;
        block_signals();            // they go to the task, which may put them off
        pthread_join(thread, NULL); // the task ends the process
    }
    fail("cannot start a thread: %s", strerror(error));
}

Outcome isolate(int (*work)(void *data), void *data) {
    char *cause =
        mmap(NULL, CAUSE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (cause == MAP_FAILED) fail("cannot map memory: %s", strerror(errno));
    pid_t child = process_fork();
    if (child == 0) {
        cause_for_parent = cause;
        run_on_deep_stack(&(Task){work, data});
    }
    int status = process_wait(child);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE) exit(128 + SIGPIPE); // as in "| head"
    if (WIFSIGNALED(status))
        return (Outcome){EXIT_INTERNAL_FAULT,
                         g_strdup_printf("internal fault (%s)", strsignal(WTERMSIG(status)))};
    return (Outcome){WEXITSTATUS(status), *cause ? cause : NULL};
}
