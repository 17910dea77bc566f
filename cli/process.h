// Child processes. An interruption is forwarded to them; once they have ended, the scratch folder
// is removed and the signal is raised again.
#pragma once

#include "cli/words.h"

#include <sys/types.h>

typedef struct {
    Words *words;
    const char *directory; // or NULL
    const char *out;       // a file for the standard output, or NULL to share ours
    bool is_ours;          // the user did not ask for it: its messages and temporaries stay private

    const char *log; // the messages of a job of ours
    pid_t pid;
    int status; // as a shell gives it
} Job;

void process_handle_interruptions(void);
// Puts off all signals for this thread, and for the processes that it forks.
void block_signals(void);
// Prints each command from now on, for -v.
void process_show_commands(void);

pid_t process_fork(void);
// Returns the status as waitpid gives it.
int process_wait(pid_t child);
// Becomes another program.
G_NORETURN void process_replace(const Words *words);

// A job of ours. It takes over the words.
Job *job_new(Words *words);
void job_start(Job *job);
int job_finish(Job *job);
int job_run(Job *job);
// Runs jobs to their ends, several at a time.
void jobs_run(GPtrArray *jobs);

// For a finished job of ours: the program's name and its first error.
char *job_describe_failure(const Job *job);
void job_require_success(const Job *job);
// Runs a job of ours, which must succeed.
void run_tool(Words *words);
// What a command prints, or NULL if it fails.
char *output_of(Words *words);
