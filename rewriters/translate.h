// The translator as the subcommands see it: C files in, generated text and remarks out. Nothing
// here writes a file. Results live until the process ends.
#pragma once

#include "config/options.h"
#include "translator/frontend/frontend.h"
#include "translator/remark.h"

typedef struct {
    const char *path; // absolute: the main file's own, or a new name beside an edited header
    const char *text;
} EditedFile;

typedef struct {
    // Filled by the caller.
    FrontendInput input;
    const char *name; // an identifier; no other object of the final link may have the same
    IrSemantics semantics;

    // Filled by translate_program.
    // EditedFile, the main file first; empty if the original serves. The text includes
    // "omp2cuda.h", and restores __FILE__ and __LINE__.
    GPtrArray *edited_files;
    // Launchers and tuned CPU loops, or NULL: GNU C17 with OpenMP that includes
    // "omp2cuda_loops.h". Where opencl is set, it includes "NAME.opencl.inc"; where cuda is set
    // and OMP2CUDA_HAVE_CUDA is defined, "NAME.cuda.inc". These hold the bytes of the OpenCL text,
    // and of nvcc's fatbin, as numbers that are each followed by a comma.
    const char *loops;
    const char *cuda, *opencl; // self-contained kernels, or NULL
    GPtrArray *remarks;        // Remark, in source order
} TranslationUnit;

typedef struct {
    const Options *options;
    GPtrArray *units; // TranslationUnit
    // As in IrProgram. A unit that the front end rejects makes the program open.
    bool is_closed;
    GHashTable *foreign_symbols;
} Translation;

// The results are right only if every unit is built from them, or is_closed was false and there
// was one unit.
void translate_program(Translation *translation);

// The names that --dump takes, ended by NULL.
const char *const *translate_pass_names(void);
