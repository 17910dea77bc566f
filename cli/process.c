#include "cli/process.h"

#include "cli/files.h"
#include "cli/report.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_PARALLEL_JOBS = 16, MAX_CHILDREN = MAX_PARALLEL_JOBS + 4, STATUS_NOT_RUN = 127 };

static volatile pid_t children[MAX_CHILDREN];
static volatile sig_atomic_t interruption;
static volatile sig_atomic_t is_forked;
static bool shows_commands;

static void replace_child(pid_t old, pid_t new) {
    for (int i = 0; i < MAX_CHILDREN; i++) {
        if (children[i] != old) continue;
        children[i] = new;
        return;
    }
}

static void signal_children(int number) {
    for (int i = 0; i < MAX_CHILDREN; i++)
        if (children[i]) kill(children[i], number);
}

static void wait_for_children(void) {
    for (int i = 0; i < MAX_CHILDREN; i++)
        if (children[i]) waitpid(children[i], NULL, 0);
}

static void end_by_signal(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

// A forked child has nothing to tidy, and may be deep in a pass, so it ends at once.
static void on_interruption(int number) {
    interruption = number;
    signal_children(number);
    if (!is_forked) return;
    wait_for_children();
    end_by_signal(number);
}

static void stop_if_interrupted(void) {
    if (!interruption) return;
    signal_children(interruption);
    wait_for_children();
    scratch_remove();
    end_by_signal(interruption);
}

void process_handle_interruptions(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction old, new = {.sa_handler = on_interruption, .sa_flags = SA_RESTART};
        sigaction(numbers[i], NULL, &old);
        if (old.sa_handler != SIG_IGN) sigaction(numbers[i], &new, NULL); // nohup holds
    }
    signal(SIGCHLD, SIG_DFL); // if it were ignored, no status could be read
    atexit(stop_if_interrupted);
}

void block_signals(void) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
}

void process_show_commands(void) {
    shows_commands = true;
}

pid_t process_fork(void) {
    stop_if_interrupted();
    fflush(NULL);
    pid_t child = fork();
    if (child < 0) fail("cannot start a process: %s", strerror(errno));
    if (child > 0) {
        replace_child(0, child);
    } else {
        for (int i = 0; i < MAX_CHILDREN; i++) children[i] = 0;
        is_forked = true;
    }
    return child;
}

int process_wait(pid_t child) {
    stop_if_interrupted();
    int status = 0;
    if (waitpid(child, &status, 0) < 0) fail("cannot wait for a process: %s", strerror(errno));
    replace_child(child, 0);
    stop_if_interrupted();
    return status;
}

void process_replace(const Words *words) {
    scratch_remove();
    execvp(words->pdata[0], (char **)words->pdata);
    fail("cannot run '%s': %s", words_list(words)[0], strerror(errno));
}

Job *job_new(Words *words) {
    Job *job = g_new(Job, 1);
    *job = (Job){.words = words, .is_ours = true};
    return job;
}

static int open_output(const char *path) {
    if (!path) return -1;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (descriptor < 0) fail("cannot write '%s': %s", path, strerror(errno));
    return descriptor;
}

static char **environment_for(const Job *job) {
    char **environment = g_get_environ();
    if (!job->is_ours) return environment;
    environment = g_environ_unsetenv(environment, "DEPENDENCIES_OUTPUT");
    environment = g_environ_unsetenv(environment, "SUNPRO_DEPENDENCIES");
    return g_environ_setenv(environment, "TMPDIR", scratch_root(), TRUE);
}

void job_start(Job *job) {
    stop_if_interrupted();
    if (shows_commands) {
        g_autofree char *line = words_quote(words_list(job->words));
        fprintf(stderr, " %s\n", line);
    }
    if (job->is_ours) job->log = scratch_path("log");
    int out = open_output(job->out ? job->out : job->log), errors = open_output(job->log);
    g_auto(GStrv) environment = environment_for(job);
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        G_SPAWN_LEAVE_DESCRIPTORS_OPEN | // make's job server
                        (job->is_ours ? 0 : G_SPAWN_CHILD_INHERITS_STDIN);
    g_autoptr(GError) error = NULL;
    if (g_spawn_async_with_fds(job->directory, (char **)job->words->pdata, environment, flags, NULL,
                               NULL, &job->pid, -1, out, errors, &error))
        replace_child(0, job->pid);
    else
        dprintf(job->is_ours ? errors : STDERR_FILENO, "%s\n", error->message);
    if (out >= 0) close(out);
    if (errors >= 0) close(errors);
}

int job_finish(Job *job) {
    if (!job->pid) return job->status = STATUS_NOT_RUN;
    int status = process_wait(job->pid);
    return job->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int job_run(Job *job) {
    job_start(job);
    return job_finish(job);
}

void jobs_run(GPtrArray *jobs) {
    guint width = MIN(g_get_num_processors(), MAX_PARALLEL_JOBS);
    for (guint started = 0, finished = 0; finished < jobs->len; finished++) {
        while (started < MIN(jobs->len, finished + width)) job_start(jobs->pdata[started++]);
        job_finish(jobs->pdata[finished]);
    }
}

char *job_describe_failure(const Job *job) {
    g_autofree char *program = g_path_get_basename(job->words->pdata[0]);
    g_autofree char *log = read_text(job->log);
    if (shows_commands) fputs(log, stderr);
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    char **line = lines;
    while (*line && !strstr(*line, "error") && !strstr(*line, "undefined")) line++;
    const char *message = *line ? *line : lines[0];
    return message ? g_strdup_printf("%s failed: %s", program, message)
                   : g_strdup_printf("%s failed with status %d", program, job->status);
}

void job_require_success(const Job *job) {
    if (job->status != 0) fail("%s", job_describe_failure(job));
}

void run_tool(Words *words) {
    Job job = {.words = words, .is_ours = true};
    job_run(&job);
    job_require_success(&job);
    g_ptr_array_unref(words);
}

char *output_of(Words *words) {
    g_autofree char *out = scratch_path("out");
    int status = job_run(&(Job){.words = words, .is_ours = true, .out = out});
    g_ptr_array_unref(words);
    return status == 0 ? read_text(out) : NULL;
}
