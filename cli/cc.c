#include "cli/cc.h"

#include "cli/commands.h"
#include "cli/files.h"
#include "cli/toolchain.h"

#include <string.h>

bool cc_can_reread(const Argument *source) {
    return !word_matches(source->value, "- /dev/std* /dev/fd/* /proc/*") &&
           is_regular_file(source->value);
}

Job *cc_preprocess_job(const Invocation *invocation, const Argument *source) {
    g_autoptr(Words) flags = arguments_select(invocation->arguments, ARGS_COMPILE);
    return preprocess_job(source->value, flags, current_folder());
}

Snapshot *cc_snapshot(const Invocation *invocation, const Argument *source, const Job *job) {
    g_autoptr(Words) flags = arguments_select(invocation->arguments, ARGS_COMPILE);
    return snapshot_take(source->value, flags, job, invocation->options);
}

const char *cc_kept_text_folder(const Invocation *invocation, const char *output) {
    bool keeps = arguments_have(invocation->arguments, "-save-temps* --save-temps*");
    return keeps ? g_path_get_dirname(output) : NULL;
}

void cc_require_translatable(const GPtrArray *arguments) {
    const Argument *coverage = arguments_last(arguments, ARG_COVERAGE);
    if (coverage) fail("%s counts runs of the original lines", coverage->word);
}

int cc_settle(const Invocation *invocation, Outcome outcome, const char *output, const char *loss) {
    if (outcome.status == EXIT_SUCCESS) return EXIT_SUCCESS;
    const char *cause = outcome.cause ? outcome.cause : "internal fault";
    if (!invocation->options->strict) {
        report(SEVERITY_WARNING, "%s %s: %s", output, loss, cause);
        return EXIT_SUCCESS;
    }
    if (outcome.status != EXIT_STRICT) report(SEVERITY_ERROR, "cannot build %s: %s", output, cause);
    remove(output);
    return outcome.status == EXIT_INTERNAL_FAULT ? EXIT_INTERNAL_FAULT : EXIT_FAILURE;
}

static bool makes_object_or_program(const GPtrArray *arguments) {
    const Argument *output = arguments_last(arguments, ARG_OUTPUT);
    if (output && word_matches(output->value, "- /dev/std* /dev/fd/* /proc/*")) return false;
    if (output && g_file_test(output->value, G_FILE_TEST_EXISTS) && !is_regular_file(output->value))
        return false;
    return arguments_last(arguments, ARGS_INPUT) && !arguments_last(arguments, ARG_NO_OBJECT);
}

// FLAGS may stand anywhere, so that CFLAGS can hold them. A near miss is one of ours, misspelt.
static void sort_words(Options *options, Words *host_words, const char *const *words) {
    for (const char *previous = ""; *words; previous = *words++) {
        if (options_nearest(*words) && !g_str_has_prefix(previous, "-X"))
            apply_flag(options, *words);
        else
            words_add(host_words, *words);
    }
}

int run_cc(Options *options, const char *const *words) {
    Words *given = words_new();
    sort_words(options, given, words);
    if (given->len == 1 && strcmp(given->pdata[0], "--help") == 0) return print_help();
    bool is_launcher = given->len > 0 && names_compiler(given->pdata[0]);
    Words *host_words = host_choose(is_launcher ? given->pdata[0] : NULL);
    words_extend(host_words, words_list(given) + is_launcher);

    Invocation invocation = {options, host_command(), arguments_parse(words_list(host_words))};
    words_extend(invocation.command, words_list(host_words));
    const GPtrArray *arguments = invocation.arguments;
    bool wants_openmp =
        strcmp(arguments_find(arguments, "-fopenmp -fopenmp=* -fno-openmp"), "-fno-openmp") != 0;
    if (host_is_nested() || !wants_openmp || !makes_object_or_program(arguments))
        process_replace(invocation.command);
    if (arguments_have(arguments, "-w")) report_silence_warnings();
    if (arguments_have(arguments, "-v")) process_show_commands();
    return arguments_last(arguments, ARG_COMPILE_ONLY) ? cc_compile(&invocation)
                                                       : cc_link(&invocation);
}
