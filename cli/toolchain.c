#include "cli/toolchain.h"

#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/process.h"
#include "cli/report.h"

#include <stdio.h>
#include <string.h>

// ---- The host compiler

static struct {
    Words *program;
    const char *identity;
    bool is_gcc, is_nested;
} host;

bool names_compiler(const char *word) {
    const char *pattern = "^(?!-)(.*/)?[^/]*((?<!\\.)cc|clang|icx|[cg]\\+\\+)(-[0-9.]+)?$";
    if (!g_regex_match_simple(pattern, word, G_REGEX_RAW, 0)) return false;
    g_autofree char *found = g_find_program_in_path(word);
    return found != NULL;
}

static void identify_host(void) {
    Words *command = words_copy(host_program());
    words_add(command, "--version");
    char *version = output_of(command);
    if (!version)
        fail("cannot run the host compiler '%s'; set OMP2CUDA_CC to GCC or Clang",
             words_quote(host_program()));
    host.is_gcc = strstr(version, "Free Software Foundation") != NULL;
    version[strcspn(version, "\n")] = '\0';
    host.identity = version + strcspn(version, " "); // "cc" and "gcc" differ in the first word
}

Words *host_choose(const char *launched) {
    // OMP2CUDA_CC, or a launcher's compiler, may lead back here. Then the chain ends with gcc.
    host.is_nested = g_getenv("OMP2CUDA_NESTED") != NULL;
    g_setenv("OMP2CUDA_NESTED", "1", TRUE);
    g_autoptr(Words) words = launched         ? words_copy(LIST(launched))
                             : host.is_nested ? words_new()
                                              : words_from_environment("OMP2CUDA_CC");
    host.program = words_new();
    const char *const *word = words_list(words);
    for (; *word && **word != '-'; word++) // some jobs run in other folders
        g_ptr_array_add(host.program, strchr(*word, '/') ? g_canonicalize_filename(*word, NULL)
                                                         : g_strdup(*word));
    if (host.program->len == 0) words_add(host.program, "gcc");
    identify_host();
    return words_copy(word);
}

bool host_is_nested(void) {
    return host.is_nested;
}

const char *const *host_program(void) {
    return words_list(host.program);
}

Words *host_command(void) {
    Words *command = words_copy(host_program());
    words_add(command, "-fopenmp", host.is_gcc ? "-foffload=disable" : NULL);
    return command;
}

const char *host_identity(void) {
    return host.identity;
}

static bool defines(const char *macros, const char *name) {
    g_autofree char *definition = g_strdup_printf("#define %s ", name);
    return strstr(macros, definition) != NULL;
}

// Whether the last of the options for and against something is one for it.
static bool is_on(const GPtrArray *arguments, const char *on, const char *off) {
    g_autofree char *either = g_strjoin(" ", on, off, NULL);
    return word_matches(arguments_find(arguments, either), on);
}

static bool gcc_fuses(const GPtrArray *arguments, const char *macros) {
    if (!defines(macros, "__FP_FAST_FMA")) return false;
    const char *level = arguments_find(arguments, "-O*");
    if (!*level || word_matches(level, "-O -O0 -O1 -Og")) return false; // the pass needs -O2
    const char *contract = arguments_find(arguments, "-ffp-contract=*");
    if (*contract) return strcmp(contract, "-ffp-contract=fast") == 0;
    return !defines(macros, "__STRICT_ANSI__") || defines(macros, "__FAST_MATH__");
}

static bool clang_fuses(const GPtrArray *arguments, const char *macros) {
    return (defines(macros, "__FMA__") || defines(macros, "__ARM_FEATURE_FMA")) &&
           !is_on(arguments, "-ffp-contract=off -ffp-model=strict", "-ffp-contract=* -ffp-model=*");
}

IrSemantics host_semantics(const GPtrArray *arguments, const char *macros) {
    return (IrSemantics){
        .fuses_multiply_add = (host.is_gcc ? gcc_fuses : clang_fuses)(arguments, macros),
        .reassociates =
            defines(macros, "__FAST_MATH__") ||
            is_on(arguments, "-ffast-math -fassociative-math -funsafe-math-optimizations",
                  "-fno-fast-math -fno-associative-math -fno-unsafe-math-optimizations"),
        .wraps_signed = is_on(arguments, "-fwrapv -fno-strict-overflow", "-fno-wrapv"),
        .is_interposable = defines(macros, "__PIC__") && !defines(macros, "__PIE__") &&
                           !arguments_have(arguments, "-fno-semantic-interposition"),
    };
}

Words *host_loop_flags(const GPtrArray *arguments, IrSemantics semantics) {
    Words *flags = words_copy(LIST("-std=gnu17", "-O3", "-fvisibility=hidden"));
    if (is_on(arguments, "-Ofast", "-O* -fno-fast-math")) words_add(flags, "-ffast-math");
    // Vector code computes both sides of a choice. That changes no value, only exception flags.
    if (!arguments_have(arguments, "-ftrapping-math")) words_add(flags, "-fno-trapping-math");
    words_add(flags, "-fno-math-errno",
              semantics.fuses_multiply_add ? "-ffp-contract=fast" : "-ffp-contract=off");
    return flags;
}

// ---- nvcc

const char *nvcc_path(void) {
    const char *chosen = g_getenv("OMP2CUDA_NVCC");
    if (chosen && !*chosen) return NULL;
    if (chosen) return strchr(chosen, '/') ? g_canonicalize_filename(chosen, NULL) : chosen;
    const char *found = g_find_program_in_path("nvcc");
    return found ? found : g_find_program_in_path("/usr/local/cuda/bin/nvcc");
}

Words *nvcc_architecture_flags(const char *architectures) {
    Words *flags = words_new();
    g_auto(GStrv) names = g_strsplit(architectures, ",", -1);
    for (char **name = names; *name; name++) {
        const char *number = *name + strlen("sm_");
        words_printf(flags, "-gencode=arch=compute_%s,code=[sm_%s,compute_%s]", number, number,
                     number);
    }
    return flags;
}

// The architectures of the GPUs present, without those that the toolkit does not know.
static char *present_architectures(const char *known) {
    const char *query = "--query-gpu=compute_cap";
    g_autofree char *listed =
        output_of(words_copy(LIST("nvidia-smi", query, "--format=csv,noheader")));
    g_auto(GStrv) lines = g_strsplit(listed ? listed : "", "\n", -1);
    g_autoptr(Words) names = words_new();
    for (char **line = lines; *line; line++) {
        int major, minor;
        if (sscanf(*line, "%d.%d", &major, &minor) != 2) continue;
        g_autofree char *entry = g_strdup_printf("compute_%d%d\n", major, minor);
        g_autofree char *name = g_strdup_printf("sm_%d%d", major, minor);
        if (strstr(known, entry) && !g_strv_contains(words_list(names), name))
            words_add(names, name);
    }
    return g_strjoinv(",", (char **)names->pdata);
}

Words *nvcc_target_flags(const char *architectures) {
    g_autofree char *known = output_of(words_copy(LIST(nvcc_path(), "--list-gpu-arch")));
    int oldest;
    if (!known || sscanf(known, "compute_%d", &oldest) != 1) return words_new();
    g_autofree char *chosen =
        architectures ? g_strdup(architectures) : present_architectures(known);
    Words *flags = nvcc_architecture_flags(chosen);
    words_printf(flags, "-gencode=arch=compute_%d,code=compute_%d", oldest, oldest);
    return flags;
}

const char *nvcc_rounding_flag(IrSemantics semantics) {
    return semantics.fuses_multiply_add ? "-fmad=true" : "-fmad=false";
}

// ---- The runtime

char *runtime_path(const char *name) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    if (!self) fail("cannot find this program's own file; is /proc mounted?");
    g_autofree char *path = g_build_filename(self, "../../lib/omp2cuda", name, NULL);
    return g_canonicalize_filename(path, NULL);
}

static char *program_stamp(const char *name) {
    g_autofree char *path = name ? g_find_program_in_path(name) : NULL;
    return file_stamp(path ? path : "");
}

const char *tools_stamp(void) {
    static const char *stamp;
    if (stamp) return stamp;
    g_autofree char *runtime = runtime_path("runtime.o");
    g_autoptr(Words) words = words_copy(host_program());
    g_ptr_array_add(words, file_stamp("/proc/self/exe"));
    g_ptr_array_add(words, file_stamp(runtime));
    g_ptr_array_add(words, program_stamp(nvcc_path()));
    g_ptr_array_add(words, g_strdup(g_getenv("NVCC_PREPEND_FLAGS") ?: ""));
    g_ptr_array_add(words, g_strdup(g_getenv("NVCC_APPEND_FLAGS") ?: ""));
    return stamp = words_quote(words_list(words));
}
