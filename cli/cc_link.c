// The ordinary link shows what the program is made of. Its units are then translated together,
// and it is linked again, from private copies of the objects and archives that changed.
#include "cli/cc.h"

#include "cli/files.h"
#include "cli/link_trace.h"
#include "cli/relevance.h"
#include "cli/remarks.h"
#include "cli/toolchain.h"

#include <string.h>

typedef struct {
    const Invocation *invocation;
    const char *output, *trace_path;
    LinkTrace *trace;
    GPtrArray *parts;           // Part
    GHashTable *mentions;       // a file's key to the arguments that name it
    GHashTable *replacements;   // Argument to the path that stands for it in the second link
    GHashTable *replaced_files; // their keys
    bool has_unknown_code, has_openmp, has_new_text;
} Link;

// A unit of the program, from a source on the command line or from an object. A source without
// OpenMP is given an object too.
typedef struct {
    Unit *unit;
    const Argument *source;
    LinkInput *input;
} Part;

static bool is_executable(const Link *link) {
    return !arguments_have(link->invocation->arguments, "-shared --shared") &&
           !arguments_tell_linker(link->invocation->arguments, "-shared --shared -Bshareable");
}

// ---- Finding the units

// A file's identity, or for -l the archive's name.
static char *key_of(const Argument *argument) {
    if (argument->role == ARG_LINK_FILE) return file_identity(argument->value);
    if (argument->value[0] == ':') return g_strdup(argument->value + 1);
    return g_strconcat("lib", argument->value, ".a", NULL);
}

static void index_arguments(Link *link) {
    EACH(Argument *, argument, link->invocation->arguments) {
        if (!(argument->role & (ARG_LINK_FILE | ARG_LIBRARY))) continue;
        char *key = key_of(argument);
        g_hash_table_insert(link->mentions, key,
                            g_slist_prepend(g_hash_table_lookup(link->mentions, key), argument));
    }
}

// None if only a linker script or -Wl names the input.
static GSList *arguments_naming(const Link *link, const LinkInput *input) {
    g_autofree char *identity = file_identity(input->path);
    g_autofree char *name = g_path_get_basename(input->path);
    GSList *by_path = g_hash_table_lookup(link->mentions, identity);
    return by_path ? by_path : g_hash_table_lookup(link->mentions, name);
}

static bool is_replaceable(const Link *link, const LinkInput *input) {
    return input->is_certain && arguments_naming(link, input);
}

// An object must not make the link run programs that the link's own command does not name.
static bool needs_other_tools(const Link *link, const Snapshot *snapshot) {
    g_autoptr(Words) allowed = arguments_select(link->invocation->arguments, ARG_TOOL);
    g_autoptr(Words) needed = arguments_select(snapshot->arguments, ARG_TOOL);
    EACH(const char *, word, needed)
        if (!g_strv_contains(words_list(allowed), word)) return true;
    return false;
}

static void add_part(Link *link, Snapshot *snapshot, const Argument *source, LinkInput *input) {
    Part *part = g_new(Part, 1);
    *part = (Part){unit_new(snapshot), source, input};
    part->unit->shows_warnings = source != NULL;
    link->has_openmp |= snapshot->has_openmp;
    g_ptr_array_add(link->parts, part);
}

static void find_objects(Link *link) {
    EACH(LinkInput *, input, link->trace->inputs) {
        Snapshot *snapshot = object_snapshot(input->object);
        if (snapshot && is_replaceable(link, input) && !needs_other_tools(link, snapshot))
            add_part(link, snapshot, NULL, input);
    }
}

// Under -save-temps a source's ordinary object is still there, and is no foreign code.
static void claim_kept_object(const Link *link, const Argument *source) {
    g_autofree char *stem = path_stem(source->value);
    g_autofree char *prefixed = g_strconcat("-", stem, NULL); // GCC adds the program's name
    EACH(LinkInput *, input, link->trace->inputs) {
        g_autofree char *name = path_stem(input->path);
        if (!input->members && (strcmp(name, stem) == 0 || g_str_has_suffix(name, prefixed)) &&
            !is_replaceable(link, input))
            input->is_ours = true;
    }
}

static void find_sources(Link *link) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new(), jobs = g_ptr_array_new();
    EACH(Argument *, argument, link->invocation->arguments) {
        if (argument->role == ARG_OTHER_SOURCE) link->has_unknown_code = true;
        if (argument->role != ARG_C_SOURCE) continue;
        if (cc_kept_text_folder(link->invocation, link->output)) claim_kept_object(link, argument);
        g_ptr_array_add(sources, argument);
        g_ptr_array_add(jobs, cc_preprocess_job(link->invocation, argument));
    }
    jobs_run(jobs);
    for (guint i = 0; i < sources->len; i++)
        add_part(link, cc_snapshot(link->invocation, sources->pdata[i], jobs->pdata[i]),
                 sources->pdata[i], NULL);
    if (link->trace->missing_count > (int)sources->len) link->has_unknown_code = true;
}

static void find_parts(Link *link) {
    link->trace = link_trace_read(link->trace_path, link->output);
    index_arguments(link);
    find_objects(link);
    find_sources(link);
}

static LinkInput *stand_for_source(Link *link, const Argument *source, const char *path) {
    g_hash_table_insert(link->replacements, (void *)source, (char *)path);
    return link_trace_add(link->trace, path);
}

// The ordinary link kept no objects, and only their symbols can tell which sources matter.
static void compile_plain_sources(Link *link) {
    g_autoptr(GPtrArray) plain = g_ptr_array_new(), jobs = g_ptr_array_new();
    EACH(Part *, part, link->parts) {
        if (!part->source) continue;
        cc_require_translatable(part->unit->snapshot->arguments);
        if (part->unit->snapshot->has_openmp) continue;
        g_ptr_array_add(plain, part);
        g_ptr_array_add(jobs, plain_object_job(part->unit->snapshot));
    }
    jobs_run(jobs);
    EACH(Part *, part, plain) {
        job_require_success(jobs->pdata[part_index]);
        part->input = stand_for_source(link, part->source, output_of_job(jobs->pdata[part_index]));
    }
}

static void keep_relevant_parts(Link *link) {
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(g_free);
    EACH(const Part *, part, link->parts) {
        Candidate candidate = {part->unit, part->input ? part->input->object : NULL};
        g_ptr_array_add(candidates, g_memdup2(&candidate, sizeof candidate));
    }
    g_autoptr(GHashTable) relevant = choose_relevant_units(candidates);
    g_autoptr(GPtrArray) all = link->parts;
    link->parts = g_ptr_array_new();
    EACH(Part *, part, all)
        if (g_hash_table_contains(relevant, part->unit)) g_ptr_array_add(link->parts, part);
}

static GPtrArray *units_of(const GPtrArray *parts) {
    GPtrArray *units = g_ptr_array_new();
    EACH(const Part *, part, parts) g_ptr_array_add(units, part->unit);
    return units;
}

// An object that can no longer be compiled as it was is linked as it stands, like a foreign one.
static void unpack_parts(Link *link) {
    g_autoptr(GPtrArray) units = units_of(link->parts);
    units_unpack(units);
    g_autoptr(GPtrArray) all = link->parts;
    link->parts = g_ptr_array_new();
    EACH(Part *, part, all) {
        if (part->input && part->unit->mismatch) continue;
        if (part->input) part->input->is_ours = true;
        if (is_executable(link)) part->unit->translation.semantics.is_interposable = false;
        g_ptr_array_add(link->parts, part);
    }
}

// ---- Translating

// Without --backend, a link keeps to what its objects were compiled for.
static Options link_options(const Link *link) {
    Options options = *link->invocation->options;
    if (options.backends) return options;
    EACH(const Part *, part, link->parts) options.backends |= part->unit->snapshot->backends;
    return options_for_building(options);
}

// Where the linker may redirect calls, no unit can rely on another's code.
static void translate_units(const Link *link, GPtrArray *units, const Options *options) {
    bool may_be_closed = is_executable(link) && !link->has_unknown_code;
    if (link_redirects_symbols(link->invocation->arguments))
        units_translate_each(units, options);
    else
        units_translate(units, options, may_be_closed ? link_foreign_symbols(link->trace) : NULL);
}

static void replace_file(Link *link, const LinkInput *input, const char *path) {
    g_hash_table_add(link->replaced_files, file_identity(input->path));
    for (const GSList *each = arguments_naming(link, input); each; each = each->next)
        g_hash_table_insert(link->replacements, each->data, (char *)path);
}

static void use_new_objects(Link *link, const GPtrArray *parts) {
    g_autoptr(GHashTable) archives = g_hash_table_new(NULL, NULL);
    EACH(const Part *, part, parts) {
        const char *path = part->unit->object;
        if (part->source) {
            stand_for_source(link, part->source, path);
        } else if (part->input->members) {
            part->input->object->bytes = read_bytes(path);
        } else {
            replace_file(link, part->input, path);
        }
    }
    EACH(const Part *, part, parts) {
        const LinkInput *input = part->input;
        if (!input || !input->members || !g_hash_table_add(archives, input->members)) continue;
        g_autofree char *name = g_path_get_basename(input->path);
        replace_file(link, input, archive_write(name, input->members));
    }
}

static void rebuild_changed_parts(Link *link, const Options *options) {
    g_autoptr(GPtrArray) stale = g_ptr_array_new();
    EACH(Part *, part, link->parts) {
        bool is_new = unit_has_new_text(part->unit);
        if (is_new || !part->input) g_ptr_array_add(stale, part);
        link->has_new_text |= is_new;
    }
    if (!link->has_new_text) return;
    g_autoptr(GPtrArray) units = units_of(stale);
    const char *kept = cc_kept_text_folder(link->invocation, link->output);
    units_build(units, &(BuildSettings){options, .keeps_text_in = kept});
    use_new_objects(link, stale);
}

// ---- Linking again

static bool has_translated_code(const Link *link) {
    EACH(const LinkInput *, input, link->trace->inputs)
        if (input->object->is_relocatable &&
            g_hash_table_contains(input->object->symbols, "omp2cuda_place"))
            return true;
    return link->has_new_text;
}

// A program with OpenMP heeds the runtime's settings even if none of its loops is translated.
static bool uses_runtime(const Link *link) {
    return has_translated_code(link) || (link->has_openmp && is_executable(link));
}

static void add_inputs(Words *words, const Link *link) {
    EACH(const Argument *, argument, link->invocation->arguments) {
        const char *replacement = g_hash_table_lookup(link->replacements, argument);
        if (replacement && strcmp(argument->language, "none") != 0)
            words_add(words, "-x", "none", replacement, "-x", argument->language);
        else if (replacement)
            words_add(words, replacement);
        else if (!(argument->role & (ARG_OUTPUT | ARG_REPORT | ARG_HEADER)))
            argument_append(words, argument);
    }
}

// The units are right only together, so none of the old code may get in by another way.
static void require_replaced(const Link *link, const LinkTrace *trace) {
    EACH(const LinkInput *, input, trace->inputs) {
        g_autofree char *identity = file_identity(input->path);
        if (input->object->is_relocatable && g_hash_table_contains(link->replaced_files, identity))
            fail("the link names '%s' in more than one way", input->path);
    }
}

// Sanitizers stand in for it themselves, and other linkers would give a wrapped alias no address.
static bool can_stand_in_for_free(const GPtrArray *arguments) {
    if (arguments_have(arguments, "-fsanitize=* -fuse-ld=* --ld-path=* -B*")) return false;
    Words *words = host_command();
    words_add(words, "-Wl,--version");
    g_autofree char *version = output_of(words);
    return version && g_str_has_prefix(version, "GNU ");
}

static void add_runtime(Words *words, const Link *link) {
    g_ptr_array_add(words, runtime_path("runtime.o"));
    if (!is_executable(link)) return;
    g_ptr_array_add(words, runtime_path("named_device.o"));
    if (!has_translated_code(link)) return;
    g_autoptr(Words) wraps = link_wrap_flags(link->trace, link->invocation->arguments);
    words_extend(words, words_list(wraps));
    if (wraps->len && link_has_foreign_code(link->trace) &&
        can_stand_in_for_free(link->invocation->arguments))
        words_add(
            words,
            "-Wl,-u,omp2cuda_free,--defsym=free=omp2cuda_free,--defsym=realloc=omp2cuda_realloc");
    if (wraps->len) g_ptr_array_add(words, runtime_path("libomp2cuda.a")); // for its wrappers
}

// The runtime comes first, so its symbols pull no member with a copy of it out of an archive.
static void link_with_runtime(const Link *link) {
    const GPtrArray *arguments = link->invocation->arguments;
    g_autofree char *name = g_path_get_basename(link->output), *result = scratch_path(name);
    g_autoptr(Words) words = words_copy(LIST("-w", LINK_TRACE_FLAG, "-o", result));
    add_runtime(words, link);
    add_inputs(words, link);
    if (arguments_tell_linker(arguments, "--dependency-file*")) // the first link's is the true one
        words_printf(words, "-Wl,--dependency-file=%s.d", result);
    Job *job = job_new(host_command());
    g_ptr_array_add(job->words, write_response_file(words_list(words)));
    job->out = scratch_path("trace");
    job_run(job);
    job_require_success(job);
    require_replaced(link, link_trace_read(job->out, result));
    install_file(result, link->output);
}

static int link_original_objects(void *data) {
    Link *link = data;
    find_parts(link);
    if (uses_runtime(link)) link_with_runtime(link);
    return EXIT_SUCCESS;
}

static int link_whole_program(void *data) {
    Link *link = data;
    find_parts(link);
    if (link->has_openmp) {
        compile_plain_sources(link);
        keep_relevant_parts(link);
        unpack_parts(link);
        Options options = link_options(link);
        g_autoptr(GPtrArray) units = units_of(link->parts);
        translate_units(link, units, &options);
        remarks_print_problems(units, &options);
        if (remarks_fail_strict(units, &options)) return EXIT_STRICT;
        rebuild_changed_parts(link, &options);
    }
    if (uses_runtime(link)) link_with_runtime(link);
    return EXIT_SUCCESS;
}

// ---- The ordinary link

static bool can_link_again(const GPtrArray *arguments) {
    EACH(const Argument *, argument, arguments)
        if ((argument->role & (ARG_C_SOURCE | ARG_OTHER_SOURCE)) && !cc_can_reread(argument))
            return false;
    return !arguments_have(arguments, "-r") &&
           !arguments_tell_linker(arguments, "-r -i -Ur --relocatable --version --help -o");
}

// The trace takes the standard output, so a link that prints there runs once without it.
static int link_ordinarily(const Link *link) {
    const char *printing = "-M -t -v -V -y* --print-* --trace* --verbose* -verbose --cref -Map=-";
    bool prints = arguments_tell_linker(link->invocation->arguments, printing);
    if (prints) {
        int status = job_run(&(Job){.words = link->invocation->command});
        if (status != EXIT_SUCCESS) return status;
    }
    g_autoptr(Words) command = words_copy(words_list(link->invocation->command));
    words_add(command, LINK_TRACE_FLAG);
    return job_run(&(Job){.words = command, .out = link->trace_path, .is_ours = prints});
}

int cc_link(const Invocation *invocation) {
    if (!can_link_again(invocation->arguments)) process_replace(invocation->command);
    const Argument *output = arguments_last(invocation->arguments, ARG_OUTPUT);
    Link link = {.invocation = invocation,
                 .output = output ? output->value : "a.out",
                 .trace_path = scratch_path("trace"),
                 .parts = g_ptr_array_new(),
                 .mentions = g_hash_table_new(g_str_hash, g_str_equal),
                 .replacements = g_hash_table_new(NULL, NULL),
                 .replaced_files = g_hash_table_new(g_str_hash, g_str_equal)};
    int status = link_ordinarily(&link);
    if (status != EXIT_SUCCESS) return status;
    Outcome outcome = isolate(link_whole_program, &link);
    if (outcome.status != EXIT_SUCCESS && !invocation->options->strict)
        isolate(link_original_objects, &link);
    return cc_settle(invocation, outcome, link.output, "is linked without further translation");
}
