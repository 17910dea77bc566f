// The two halves of "omp2cuda cc". Each first runs the host compiler on the untouched command, and
// then tries to better its output. They return the exit status.
#pragma once

#include "cli/arguments.h"
#include "cli/build.h"
#include "cli/report.h"

typedef struct {
    const Options *options;
    Words *command;       // the ordinary one
    GPtrArray *arguments; // Argument
} Invocation;

// Isolated work returns this after it has printed errors for --strict.
enum { EXIT_STRICT = 2 };

int cc_compile(const Invocation *invocation);
int cc_link(const Invocation *invocation);

// Whether a source can be read again, which a pipe cannot.
bool cc_can_reread(const Argument *source);
// The job that preprocesses a source, and the snapshot that is taken once it has finished.
Job *cc_preprocess_job(const Invocation *invocation, const Argument *source);
Snapshot *cc_snapshot(const Invocation *invocation, const Argument *source, const Job *job);
// Where -save-temps wants the generated text, or NULL.
const char *cc_kept_text_folder(const Invocation *invocation, const char *output);
// Fails if the flags ask for what translated loops cannot give.
void cc_require_translatable(const GPtrArray *arguments);

// Reports the failure, if any, to better an output, which is removed if that is an error. "loss"
// says what the output is left as.
int cc_settle(const Invocation *invocation, Outcome outcome, const char *output, const char *loss);
