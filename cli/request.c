#include "cli/request.h"

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/database.h"
#include "cli/files.h"
#include "cli/link_trace.h"
#include "cli/report.h"
#include "cli/toolchain.h"

#include <string.h>

// ---- The command line

// Takes the value of a one-letter option, joined or from the next word.
static const char *take_value(const char *const **word) {
    const char *option = **word;
    if (option[2]) return option + 2;
    const char *value = *++*word;
    if (!value || !*value) fail("%s needs a folder", option);
    return value;
}

Request request_parse(Options *options, const char *const *words, const char *accepted) {
    Request request = {.options = options, .files = words_new(), .cflags = words_new()};
    for (; *words && strcmp(*words, "--") != 0; words++) {
        bool is_own = word_matches(*words, accepted);
        if (word_matches(*words, "--help -h"))
            request.wants_help = true;
        else if (is_own && strcmp(*words, "--json") == 0)
            request.wants_json = true;
        else if (is_own && g_str_has_prefix(*words, "-o"))
            request.output = take_value(&words);
        else if (g_str_has_prefix(*words, "-p") && !word_matches(*words, "-pthread -pedantic*"))
            request.database = take_value(&words);
        else if (g_str_has_prefix(*words, "--"))
            apply_flag(options, *words);
        else if (**words == '-')
            fail("unknown option '%s'; the compiler's flags go after '--'", *words);
        else
            words_add(request.files, *words);
    }
    if (*words) words_extend(request.cflags, words + 1);
    if (!options->backends) options->backends = ALL_BACKENDS;
    return request;
}

static GPtrArray *find_sources(const Request *request) {
    if (request->database) return database_sources(request->database, request->files);
    GPtrArray *sources = g_ptr_array_new();
    EACH(const char *, path, request->files) {
        Source source = {path, current_folder(), words_new()};
        g_ptr_array_add(sources, g_memdup2(&source, sizeof source));
    }
    return sources;
}

// ---- The program

static Words *flags_of(const Source *source, const Words *host_flags, const Words *cflags) {
    g_autoptr(Words) all = words_copy(words_list(host_flags));
    words_extend(all, words_list(source->flags));
    words_extend(all, words_list(cflags));
    g_autoptr(GPtrArray) arguments = arguments_parse(words_list(all));
    Words *flags = arguments_select(arguments, ARGS_COMPILE);
    if (!arguments_have(arguments, "-O*")) words_add(flags, "-O2");
    if (arguments_have(arguments, "-w")) report_silence_warnings();
    return flags;
}

// Some of OpenMP's rules are checked only when code is generated.
static Job *check_job(const Source *source, const char *object, bool is_quick) {
    Job *job = job_new(host_command());
    words_extend(job->words, words_list(source->flags));
    words_add(job->words, "-w", "-g0", "-fno-lto", "-c", "-x", "c", source->path, "-o", object,
              is_quick ? "-O0" : NULL);
    job->directory = source->directory;
    return job;
}

// Code may need the optimiser to compile, so only a check with the user's flags can reject it.
static int confirm_check(const Source *source, const char *object, const Job *quick) {
    if (quick->status == EXIT_SUCCESS) return EXIT_SUCCESS;
    Job *full = check_job(source, object, false);
    job_run(full);
    fputs(read_text(full->log), stderr);
    return full->status;
}

// Fills the program's units, and a list of their ordinary objects.
static int load_units(Program *program, const Request *request, const GPtrArray *sources,
                      Words *objects) {
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    EACH(const Source *, source, sources) {
        g_ptr_array_add(objects, scratch_path("ordinary.o"));
        g_ptr_array_add(jobs, check_job(source, objects->pdata[source_index], true));
        g_ptr_array_add(jobs, preprocess_job(source->path, source->flags, source->directory));
    }
    jobs_run(jobs);
    int status = EXIT_SUCCESS;
    Job **job = (Job **)jobs->pdata;
    EACH(const Source *, source, sources) {
        const Job *check = *job++, *preprocess = *job++;
        int checked = confirm_check(source, objects->pdata[source_index], check);
        status = MAX(status, checked);
        if (checked != EXIT_SUCCESS) continue;
        Unit *unit =
            unit_new(snapshot_take(source->path, source->flags, preprocess, request->options));
        g_ptr_array_add(program->units, unit);
        if (g_hash_table_contains(object_read(objects->pdata[source_index])->definitions, "main"))
            g_ptr_array_add(program->mains, unit);
    }
    return status;
}

// Links the ordinary objects, to learn what else the program holds. NULL if they are not all of it.
static LinkTrace *trace_link(const Program *program, const Words *objects) {
    g_autofree char *output = scratch_path("program");
    Job *job = job_new(host_command());
    const Unit *main_unit = program->mains->pdata[0];
    g_ptr_array_extend_and_steal(job->words,
                                 arguments_select(main_unit->snapshot->arguments, ARG_CODE));
    words_extend(job->words, words_list(objects));
    g_ptr_array_extend_and_steal(job->words, arguments_select(program->link_flags, ARGS_LINK));
    words_add(job->words, "-lm", LINK_TRACE_FLAG, "-o", output);
    job->out = scratch_path("trace");
    if (job_run(job) != EXIT_SUCCESS) return NULL;
    LinkTrace *trace = link_trace_read(job->out, output);
    EACH(LinkInput *, input, trace->inputs)
        input->is_ours = g_strv_contains(words_list(objects), input->path);
    return trace;
}

// The files of a whole program can go by their own names.
static void shorten_names(GPtrArray *units) {
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(Unit *, unit, units) {
        char *stem = unit_stem(unit);
        if (g_hash_table_add(taken, stem)) unit->translation.name = stem;
    }
}

static void translate_units(Program *program, const Options *options, const Words *objects) {
    units_unpack(program->units);
    if (program->mains->len > 1 || link_redirects_symbols(program->link_flags)) {
        units_translate_each(program->units, options);
        return;
    }
    const LinkTrace *trace = program->mains->len ? trace_link(program, objects) : NULL;
    if (trace) {
        program->wrap_flags = link_wrap_flags(trace, program->link_flags);
        shorten_names(program->units);
        EACH(Unit *, unit, program->units) unit->translation.semantics.is_interposable = false;
    }
    bool may_be_closed = trace && trace->missing_count == 0;
    units_translate(program->units, options, may_be_closed ? link_foreign_symbols(trace) : NULL);
}

int program_translate(Program *program, const Request *request) {
    g_autoptr(Words) host_flags = host_choose(NULL), objects = words_new();
    g_autoptr(GPtrArray) sources = find_sources(request);
    if (sources->len == 0) fail("no input files; see 'omp2cuda --help'");
    EACH(Source *, source, sources) source->flags = flags_of(source, host_flags, request->cflags);
    g_autoptr(Words) common_flags = words_copy(words_list(host_flags));
    words_extend(common_flags, words_list(request->cflags));
    *program = (Program){.units = g_ptr_array_new(),
                         .mains = g_ptr_array_new(),
                         .link_flags = arguments_parse(words_list(common_flags)),
                         .wrap_flags = words_new()};
    const Argument *stray = arguments_last(program->link_flags, ARG_C_SOURCE | ARG_OTHER_SOURCE);
    if (stray) fail("'%s' stands among the compiler's flags; C files go before '--'", stray->word);
    int status = load_units(program, request, sources, objects);
    if (status == EXIT_SUCCESS) translate_units(program, request->options, objects);
    return status;
}

int run_isolated(int (*work)(void *data), void *data) {
    scratch_root();
    Outcome outcome = isolate(work, data);
    if (outcome.cause) report(SEVERITY_ERROR, "%s", outcome.cause);
    return outcome.status;
}
