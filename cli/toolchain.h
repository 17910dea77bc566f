// The programs and files that the driver works with: the host compiler, nvcc and the runtime.
#pragma once

#include "cli/words.h"
#include "translator/ir/ir.h"

// Whether a word names a compiler, as the first does when CMake uses us as a launcher.
bool names_compiler(const char *word);

// Settles the host compiler: "launched" if given, else OMP2CUDA_CC, else gcc. Returns the flags
// that OMP2CUDA_CC holds, which go before the command line's.
Words *host_choose(const char *launched);
// Whether this process is itself the host compiler of another omp2cuda.
bool host_is_nested(void);
// The compiler alone, and with the flags that turn on OpenMP.
const char *const *host_program(void);
Words *host_command(void);
// Its version, as it states it.
const char *host_identity(void);

// What a unit's flags (Argument items) and predefined macros allow.
IrSemantics host_semantics(const GPtrArray *arguments, const char *macros);
// The flags for a unit's generated loops, but for those of the user's that are ARG_CODE.
Words *host_loop_flags(const GPtrArray *arguments, IrSemantics semantics);

// NULL if there is none.
const char *nvcc_path(void);
// Asks for machine code and PTX for each of some comma-separated architectures.
Words *nvcc_architecture_flags(const char *architectures);
// PTX for the toolkit's oldest architecture, and machine code for these or else the GPUs present.
Words *nvcc_target_flags(const char *architectures);
const char *nvcc_rounding_flag(IrSemantics semantics);

// A file of lib/omp2cuda, which lies beside this program's folder.
char *runtime_path(const char *name);

// A text that changes when omp2cuda, its runtime or nvcc is replaced.
const char *tools_stamp(void);
