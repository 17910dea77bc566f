// Compiles what the translator generated.
#pragma once

#include "cli/unit.h"

typedef struct {
    const Options *options;
    // Whether each object gets a copy of the runtime, so that any driver can link it.
    bool carries_runtime;
    const char *keeps_text_in; // a folder for the generated files, or NULL
} BuildSettings;

// The options with the back ends settled: those asked for, or all that can be built here.
Options options_for_building(Options options);

// Whether a translated unit's text is other than what its object was built from.
bool unit_has_new_text(const Unit *unit);

// A job that compiles a source where it lies, as it is.
Job *plain_object_job(const Snapshot *snapshot);
// The file that such a job makes.
const char *output_of_job(const Job *job);

// Gives each unit an object, and notes in its snapshot what that was built from. Units that come
// from objects go through the cache.
void units_build(GPtrArray *units, const BuildSettings *settings);
