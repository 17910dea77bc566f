// All that is needed to translate and compile a C file again, wherever its object is linked.
#pragma once

#include "cli/process.h"
#include "config/options.h"

#define SNAPSHOT_SECTION ".omp2cuda"

typedef struct {
    const char *name; // as the compiler found it, so perhaps relative
    GBytes *bytes;
} SourceFile;

typedef struct {
    const char *directory; // where the compiler ran
    GPtrArray *files;      // SourceFile: the main file, then the user's headers
    GPtrArray *arguments;  // Argument: those of ARGS_COMPILE
    const char *host;      // as host_identity gives it
    const char *expansion; // a digest of the preprocessed text
    bool has_openmp;
    unsigned backends; // as in Options
    const char *cuda_arch;

    // What the object was built from. Digests are "" where nothing was generated.
    const char *generated_digest, *cuda_digest;
    GBytes *fatbin;            // empty if there is none
    const char *object_digest; // tells whether another tool has changed the object since
} Snapshot;

// A job that preprocesses a file, giving the same text at any time of day.
Job *preprocess_job(const char *path, const Words *flags, const char *directory);
// The digest of a finished job's text.
char *preprocessed_digest(const Job *job);

// Takes a snapshot, given the finished job that preprocessed the file.
Snapshot *snapshot_take(const char *path, const Words *flags, const Job *job,
                        const Options *options);
const char *snapshot_path(const Snapshot *snapshot);
// A digest of the source, its place and its flags.
char *snapshot_digest(const Snapshot *snapshot);

GBytes *snapshot_encode(const Snapshot *snapshot);
// NULL if the bytes are damaged or of another version.
Snapshot *snapshot_decode(GBytes *bytes);
