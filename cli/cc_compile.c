#include "cli/cc.h"

#include "cli/files.h"
#include "cli/object.h"
#include "cli/remarks.h"

typedef struct {
    const Invocation *invocation;
    const Argument *source;
    Job *preprocess;
    const char *output;
} Compilation;

// Returns the object that takes the ordinary one's place, or NULL after errors.
static const char *translate_alone(const Compilation *compilation, Snapshot *snapshot) {
    cc_require_translatable(snapshot->arguments);
    Options options = options_for_building(*compilation->invocation->options);
    Unit *unit = unit_new(snapshot);
    unit->awaits_link = true;
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_ptr_array_add(units, unit);
    units_unpack(units);
    units_translate(units, &options, NULL);
    remarks_print_problems(units, &options);
    if (remarks_fail_strict(units, &options)) return NULL;
    if (!unit_has_new_text(unit)) return compilation->output;
    const char *kept = cc_kept_text_folder(compilation->invocation, compilation->output);
    units_build(units, &(BuildSettings){&options, .carries_runtime = true, .keeps_text_in = kept});
    return unit->object;
}

static int better_object(void *data) {
    const Compilation *compilation = data;
    Snapshot *snapshot =
        cc_snapshot(compilation->invocation, compilation->source, compilation->preprocess);
    const char *object =
        snapshot->has_openmp ? translate_alone(compilation, snapshot) : compilation->output;
    if (!object) return EXIT_STRICT;
    if (arguments_last(snapshot->arguments, ARG_COVERAGE)) return EXIT_SUCCESS;
    g_autofree char *complete = object_with_snapshot(object, snapshot);
    install_file(complete ? complete : object, compilation->output);
    return EXIT_SUCCESS;
}

static char *object_path(const Invocation *invocation, const Argument *source) {
    const Argument *output = arguments_last(invocation->arguments, ARG_OUTPUT);
    if (output) return g_strdup(output->value);
    g_autofree char *stem = path_stem(source->value);
    return g_strconcat(stem, ".o", NULL);
}

int cc_compile(const Invocation *invocation) {
    g_autoptr(GPtrArray) compilations = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    Job ordinary = {.words = invocation->command};
    g_ptr_array_add(jobs, &ordinary);
    EACH(const Argument *, source, invocation->arguments) {
        if (source->role != ARG_C_SOURCE || !cc_can_reread(source)) continue;
        Compilation *compilation = g_new(Compilation, 1);
        *compilation = (Compilation){invocation, source, cc_preprocess_job(invocation, source),
                                     object_path(invocation, source)};
        g_ptr_array_add(compilations, compilation);
        g_ptr_array_add(jobs, compilation->preprocess);
    }
    jobs_run(jobs);
    if (ordinary.status != EXIT_SUCCESS) return ordinary.status;
    int status = EXIT_SUCCESS;
    EACH(Compilation *, compilation, compilations) {
        int settled = cc_settle(invocation, isolate(better_object, compilation),
                                compilation->output, "is built as ordinary OpenMP");
        status = MAX(status, settled);
    }
    return status;
}
