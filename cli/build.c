#include "cli/build.h"

#include "cli/arguments.h"
#include "cli/cache.h"
#include "cli/files.h"
#include "cli/report.h"
#include "cli/toolchain.h"

#include <string.h>

// One unit's jobs. Those that are not needed are NULL.
typedef struct {
    Unit *unit;
    char *key; // in the cache, or NULL
    Job *host, *nvcc, *loops;
} Build;

Options options_for_building(Options options) {
    if (!options.backends) options.backends = ALL_BACKENDS & ~(nvcc_path() ? 0 : BACKEND_CUDA);
    return options;
}

static void digest_text(GChecksum *sum, const Unit *unit, const char *text) {
    g_autofree char *portable = unit_without_mirror(unit, text);
    g_checksum_update(sum, (const guchar *)portable, (gssize)strlen(portable) + 1);
}

static char *generated_digest(const Unit *unit) {
    const TranslationUnit *made = &unit->translation;
    if (made->edited_files->len == 0 && !made->loops) return g_strdup("");
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    EACH(const EditedFile *, file, made->edited_files) digest_text(sum, unit, file->text);
    digest_text(sum, unit, made->loops);
    digest_text(sum, unit, made->cuda);
    digest_text(sum, unit, made->opencl);
    return g_strdup(g_checksum_get_string(sum));
}

bool unit_has_new_text(const Unit *unit) {
    g_autofree char *digest = generated_digest(unit);
    return strcmp(digest, unit->snapshot->generated_digest) != 0;
}

// ---- Files

static char *generated_name(const Unit *unit, const char *suffix) {
    return g_strconcat(unit->translation.name, suffix, NULL);
}

static char *generated_path(const Unit *unit, const char *folder, const char *suffix) {
    return g_strconcat(folder, "/", unit->translation.name, suffix, NULL);
}

static void write_generated(const Unit *unit, const char *folder, const char *suffix,
                            const char *text) {
    g_autofree char *path = generated_path(unit, folder, suffix);
    if (text) write_text(path, text);
}

static void write_kernels_and_loops(const Unit *unit, const char *folder) {
    write_generated(unit, folder, ".loops.c", unit->translation.loops);
    write_generated(unit, folder, ".cu", unit->translation.cuda);
    write_generated(unit, folder, ".cl", unit->translation.opencl);
}

static void write_as_numbers(const Unit *unit, const char *suffix, const void *data, gsize size) {
    g_autoptr(GString) text = g_string_sized_new(4 * size);
    for (gsize i = 0; i < size; i++)
        g_string_append_printf(text, i % 32 == 31 ? "%d,\n" : "%d,", ((const guchar *)data)[i]);
    write_generated(unit, unit->folder, suffix, text->str);
}

static void write_files(const Unit *unit, const BuildSettings *settings) {
    const TranslationUnit *made = &unit->translation;
    EACH(const EditedFile *, file, made->edited_files) {
        g_autofree char *path = unit_mirror_path(unit, unit_real_path(unit, file->path));
        write_text(path, file->text);
    }
    write_kernels_and_loops(unit, unit->folder);
    if (made->opencl) write_as_numbers(unit, ".opencl.inc", made->opencl, strlen(made->opencl));
    if (!settings->keeps_text_in || made->edited_files->len == 0) return;
    write_kernels_and_loops(unit, settings->keeps_text_in);
    write_generated(unit, settings->keeps_text_in, ".host.c",
                    ((const EditedFile *)made->edited_files->pdata[0])->text);
}

// ---- Jobs. Each command ends with the path of its output.

static Job *job_with_output(const char *directory, Words *command, const char *output_name) {
    words_add(command, "-o");
    g_ptr_array_add(command, scratch_path(output_name));
    Job *job = job_new(command);
    job->directory = directory;
    return job;
}

const char *output_of_job(const Job *job) {
    return job->words->pdata[job->words->len - 1];
}

Job *plain_object_job(const Snapshot *snapshot) {
    Words *command = host_command();
    g_ptr_array_extend_and_steal(command, arguments_select(snapshot->arguments, ARGS_COMPILE));
    words_add(command, "-w", "-fno-lto", "-c", "-x", "c", snapshot_path(snapshot));
    g_autofree char *stem = path_stem(snapshot_path(snapshot));
    g_autofree char *name = g_strconcat(stem, ".o", NULL);
    return job_with_output(snapshot->directory, command, name);
}

// The runtime's folder comes last, so that its headers hide none of the user's or the system's.
static Job *compile_job(const Unit *unit, const Words *flags, const char *source,
                        const char *output_name) {
    Words *command = host_command();
    g_autofree char *headers = runtime_path("rt");
    words_extend(command, words_list(flags));
    words_add(command, "-w", "-fno-lto", "-idirafter", headers, "-c", "-x", "c", source);
    return job_with_output(unit->folder, command, output_name);
}

static Job *loops_job(const Unit *unit) {
    g_autoptr(Words) flags = arguments_select(unit->snapshot->arguments, ARG_CODE);
    g_ptr_array_extend_and_steal(flags, unit_prefix_maps(unit));
    g_ptr_array_extend_and_steal(
        flags, host_loop_flags(unit->snapshot->arguments, unit->translation.semantics));
    gsize size;
    const void *fatbin = g_bytes_get_data(unit->snapshot->fatbin, &size);
    if (size) {
        write_as_numbers(unit, ".cuda.inc", fatbin, size);
        words_add(flags, "-DOMP2CUDA_HAVE_CUDA");
    }
    g_autofree char *source = generated_name(unit, ".loops.c");
    return compile_job(unit, flags, source, "loops.o");
}

static void lose_cuda(const Unit *unit, const Options *options, const char *cause) {
    if (options->strict) fail("%s", cause);
    report(SEVERITY_WARNING, "%s is built without CUDA: %s", snapshot_path(unit->snapshot), cause);
}

// NULL if there is no CUDA to build, or the snapshot's fatbin still serves.
static Job *nvcc_job(const Unit *unit, const Options *options) {
    Snapshot *snapshot = unit->snapshot;
    const char *cuda = unit->translation.cuda;
    const char *digest = cuda ? g_compute_checksum_for_string(G_CHECKSUM_SHA1, cuda, -1) : "";
    if (strcmp(digest, snapshot->cuda_digest) == 0) return NULL;
    snapshot->cuda_digest = digest;
    snapshot->fatbin = g_bytes_new(NULL, 0);
    if (!cuda) return NULL;
    if (!nvcc_path()) {
        lose_cuda(unit, options, "nvcc was not found; set OMP2CUDA_NVCC");
        return NULL;
    }
    Words *command = words_copy(
        LIST(nvcc_path(), "-fatbin", "-w", nvcc_rounding_flag(unit->translation.semantics)));
    g_ptr_array_extend_and_steal(
        command, nvcc_target_flags(options->cuda_arch ? options->cuda_arch : snapshot->cuda_arch));
    g_ptr_array_add(command, generated_name(unit, ".cu"));
    // nvcc hands its folder's name to a shell, so it does not run in one that the user named.
    Job *job = job_with_output(NULL, command, "kernels.fatbin");
    job->directory = g_path_get_dirname(output_of_job(job));
    write_generated(unit, job->directory, ".cu", cuda);
    return job;
}

static void collect_fatbin(const Build *build, const Options *options) {
    if (!build->nvcc) return;
    if (build->nvcc->status == 0)
        build->unit->snapshot->fatbin = read_bytes(output_of_job(build->nvcc));
    else
        lose_cuda(build->unit, options, job_describe_failure(build->nvcc));
}

static char *new_object_path(const Unit *unit) {
    g_autofree char *name = generated_name(unit, ".o");
    return scratch_path(name);
}

static char *merge_objects(const Build *build, const BuildSettings *settings) {
    char *merged = new_object_path(build->unit);
    Words *command = words_copy(LIST("ld", "-r", "-o", merged, output_of_job(build->host)));
    if (build->loops) words_add(command, output_of_job(build->loops));
    if (settings->carries_runtime) g_ptr_array_add(command, runtime_path("runtime.o"));
    run_tool(command);
    return merged;
}

static void add_job(GPtrArray *jobs, Job *job) {
    if (job) g_ptr_array_add(jobs, job);
}

// ---- The cache

// The old object's digest, in the snapshot, stands for what the source does not show, such as a
// profile or the date. A source on the command line has no such object, and so no key.
static char *cache_key(const Unit *unit, const BuildSettings *settings) {
    if (!unit->snapshot->object_digest || settings->keeps_text_in) return NULL;
    g_autoptr(GBytes) snapshot = snapshot_encode(unit->snapshot);
    g_autofree char *source = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, snapshot);
    g_autofree char *generated = generated_digest(unit);
    g_autofree char *text =
        g_strjoin("\n", source, generated, tools_stamp(), unit->translation.input.host_macros,
                  settings->options->cuda_arch, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);
}

static bool take_from_cache(Unit *unit, const char *key) {
    g_autoptr(GBytes) bytes = key ? cache_find(key) : NULL;
    if (!bytes) return false;
    unit->object = new_object_path(unit);
    write_bytes(unit->object, bytes);
    return true;
}

// An object that has lost its CUDA is built again next time, when nvcc may work.
static void keep_in_cache(const Build *build) {
    const Unit *unit = build->unit;
    if (!build->key || (unit->translation.cuda && !g_bytes_get_size(unit->snapshot->fatbin)))
        return;
    g_autoptr(GBytes) bytes = read_bytes(unit->object);
    cache_store(build->key, bytes);
}

// ---- All units

// The loops embed the fatbin, so nvcc runs beside the host code's compiler, and they come after.
void units_build(GPtrArray *units, const BuildSettings *settings) {
    g_autoptr(GPtrArray) builds = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) first = g_ptr_array_new(), second = g_ptr_array_new();
    EACH(Unit *, unit, units) {
        char *key = cache_key(unit, settings);
        if (take_from_cache(unit, key)) continue;
        write_files(unit, settings);
        Build *build = g_new0(Build, 1);
        build->unit = unit;
        build->key = key;
        build->host = compile_job(unit, unit->flags, unit->translation.input.path, "host.o");
        build->nvcc = nvcc_job(unit, settings->options);
        g_ptr_array_add(builds, build);
        add_job(first, build->nvcc);
        add_job(build->nvcc ? first : second, build->host);
    }
    jobs_run(first);
    EACH(Build *, build, builds) {
        collect_fatbin(build, settings->options);
        if (build->unit->translation.loops) build->loops = loops_job(build->unit);
        add_job(second, build->loops);
    }
    jobs_run(second);
    EACH(const Build *, build, builds) {
        job_require_success(build->host);
        if (build->loops) job_require_success(build->loops);
        build->unit->object = merge_objects(build, settings);
        build->unit->snapshot->generated_digest = generated_digest(build->unit);
        keep_in_cache(build);
    }
}
