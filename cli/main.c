#include "cli/commands.h"
#include "cli/process.h"
#include "cli/report.h"
#include "rewriters/translate.h"

#include <string.h>

static const struct {
    const char *name;
    int (*run)(Options *options, const char *const *words);
} commands[] = {{"cc", run_cc}, {"translate", run_translate}, {"explain", run_explain}};

int print_help(void) {
    puts("Runs OpenMP C on CUDA, OpenCL and tuned CPU code.\n"
         "\n"
         "Usage:\n"
         "  omp2cuda cc [FLAGS] ARGS...\n"
         "      A drop-in C compiler, also named omp2cuda-cc: make CC=\"omp2cuda cc\"\n"
         "  omp2cuda [translate] [FLAGS] -o DIR [-p BUILD] FILE.c... [-- CFLAGS]\n"
         "      Writes host C, kernels, the runtime and a Makefile to DIR.\n"
         "  omp2cuda explain [FLAGS] [--json] [-p BUILD] FILE.c... [-- CFLAGS]\n"
         "      Says what happens to each loop, and why.\n"
         "  omp2cuda --help | --version\n"
         "\n"
         "-p takes the flags, and without FILE.c the files, from BUILD/compile_commands.json.\n"
         "\n"
         "FLAGS:");
    options_print_help(stdout);
    puts("\n"
         "Environment:\n"
         "  OMP2CUDA_FLAGS   FLAGS, read before those of the command line\n"
         "  OMP2CUDA_CC      the host compiler, GCC or Clang (default: gcc)\n"
         "  OMP2CUDA_NVCC    the CUDA compiler (default: nvcc, if there is one)\n"
         "  OMP2CUDA_DEVICE  when a program runs: auto, cuda, opencl, cpu or original");
    return EXIT_SUCCESS;
}

void apply_flag(Options *options, const char *word) {
    const char *error = options_apply(options, word);
    if (error) fail("%s", error);
    const char *dump = options->dump;
    if (dump && strcmp(dump, "all") != 0 && !g_strv_contains(translate_pass_names(), dump))
        fail("no pass is named '%s'; --dump takes all, %s", dump,
             g_strjoinv(", ", (char **)translate_pass_names()));
}

static int run(const char *program, const char *const *words) {
    static Options options;
    const Words *preset = words_from_environment("OMP2CUDA_FLAGS");
    EACH(const char *, word, preset) apply_flag(&options, word);
    if (g_str_has_suffix(program, "omp2cuda-cc")) return run_cc(&options, words);
    if (!*words) fail("nothing to do; see 'omp2cuda --help'");
    if (strcmp(*words, "--version") == 0) {
        puts("omp2cuda " OMP2CUDA_VERSION);
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strcmp(*words, commands[i].name) == 0) return commands[i].run(&options, words + 1);
    if (!strpbrk(*words, "-./") && !g_file_test(*words, G_FILE_TEST_EXISTS))
        fail("unknown command '%s'; there are cc, translate and explain", *words);
    return run_translate(&options, words);
}

int main(G_GNUC_UNUSED int count, char **words) {
    process_handle_interruptions();
    return run(words[0], (const char *const *)words + 1);
}
