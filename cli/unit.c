#include "cli/unit.h"

#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/report.h"
#include "cli/toolchain.h"

#include <string.h>

char *unit_stem(const Unit *unit) {
    g_autofree char *stem = path_stem(snapshot_path(unit->snapshot));
    g_strcanon(stem, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
    return g_strdup_printf("%s%.40s", g_ascii_isalpha(*stem) ? "" : "unit_", stem);
}

Unit *unit_new(Snapshot *snapshot) {
    Unit *unit = g_new0(Unit, 1);
    unit->snapshot = snapshot;
    unit->shows_warnings = true;
    g_autofree char *stem = unit_stem(unit), *digest = snapshot_digest(snapshot);
    unit->translation.name = g_strdup_printf("%s_%.12s", stem, digest);
    return unit;
}

// ---- The mirror

char *unit_mirror_path(const Unit *unit, const char *path) {
    char *mirrored = g_path_is_absolute(path)
                         ? g_strconcat(unit->root, path, NULL)
                         : g_strconcat(unit->root, unit->snapshot->directory, "/", path, NULL);
    g_autofree char *canonical = g_canonicalize_filename(mirrored, NULL);
    g_autofree char *folder = g_strconcat(canonical, "/", NULL);
    if (!path_inside(folder, unit->root)) fail("the path '%s' leads above the root", path);
    return mirrored;
}

const char *unit_real_path(const Unit *unit, const char *path) {
    return path_inside(path, unit->root) ? path + strlen(unit->root) : path;
}

char *unit_without_mirror(const Unit *unit, const char *text) {
    GString *outside = g_string_new(text);
    g_string_replace(outside, unit->root, "", 0);
    return g_string_free(outside, FALSE);
}

// Only absolute names change on the command line.
static char *mirror_name(const Unit *unit, const char *name) {
    return g_strconcat(g_path_is_absolute(name) ? unit->root : "", name, NULL);
}

Words *unit_prefix_maps(const Unit *unit) {
    Words *maps = words_new();
    words_printf(maps, "-ffile-prefix-map=%s=", unit->root);
    EACH(const Argument *, argument, unit->snapshot->arguments) {
        if (argument->role != ARG_PREFIX_MAP) continue;
        argument_append(maps, argument);
        if (g_path_is_absolute(argument->value))
            words_printf(maps, "%s%s%s", argument->option, unit->root, argument->value);
    }
    return maps;
}

static bool names_mirrored_file(const Unit *unit, const Argument *argument) {
    if (argument->role == ARG_SEARCH_PATH) return true;
    if (argument->role != ARG_FORCED_INCLUDE) return false;
    g_autofree char *path = unit_mirror_path(unit, argument->value);
    return is_regular_file(path);
}

static Words *mirror_flags(const Unit *unit, unsigned roles) {
    Words *flags = unit_prefix_maps(unit);
    EACH(const Argument *, argument, unit->snapshot->arguments) {
        if (!(argument->role & roles & ~ARG_PREFIX_MAP)) continue;
        if (g_path_is_absolute(argument->value) && names_mirrored_file(unit, argument)) {
            words_add(flags, argument->option);
            g_ptr_array_add(flags, mirror_name(unit, argument->value));
        } else {
            argument_append(flags, argument);
        }
    }
    return flags;
}

static void lay_out_mirror(Unit *unit) {
    unit->root = scratch_path("root");
    g_autofree char *folder = unit_mirror_path(unit, unit->snapshot->directory);
    unit->folder = g_canonicalize_filename(folder, NULL);
    make_folder(unit->folder);
    EACH(const SourceFile *, file, unit->snapshot->files) {
        g_autofree char *path = unit_mirror_path(unit, file->name);
        write_bytes(path, file->bytes);
    }
    unit->flags = mirror_flags(unit, ARGS_COMPILE);
    unit->translation.input = (FrontendInput){
        .path = mirror_name(unit, snapshot_path(unit->snapshot)),
        .directory = unit->folder,
        .flags = words_list(unit->flags),
        .mirror_root = unit->root,
    };
}

static const char *find_mismatch(const Unit *unit, const Job *expansion, const Job *macros) {
    if (expansion->status != 0) return job_describe_failure(expansion);
    if (macros->status != 0) return job_describe_failure(macros);
    g_autofree char *digest = preprocessed_digest(expansion);
    if (strcmp(digest, unit->snapshot->expansion) != 0)
        return "a copy of it and its headers does not preprocess to the same text";
    if (!strstr(unit->translation.input.host_macros, "#define __LP64__ "))
        return "only 64-bit targets are supported";
    return NULL;
}

// Units with the same flags share one job, which "known" finds by those flags.
static Job *shared_macros_job(const Unit *unit, GHashTable *known, GPtrArray *jobs) {
    g_autoptr(Words) flags = mirror_flags(unit, ARGS_COMPILE & ~ARG_FORCED_INCLUDE);
    g_autofree char *quoted = words_quote(words_list(flags));
    g_autofree char *key = unit_without_mirror(unit, quoted);
    Job *job = g_hash_table_lookup(known, key);
    if (job) return job;
    job = job_new(host_command());
    words_extend(job->words, words_list(flags));
    words_add(job->words, "-w", "-dM", "-E", "-x", "c", "/dev/null");
    job->directory = unit->folder;
    job->out = scratch_path("macros.h");
    g_hash_table_insert(known, g_steal_pointer(&key), job);
    g_ptr_array_add(jobs, job);
    return job;
}

static void unpack(const GPtrArray *units) {
    g_autoptr(GPtrArray) jobs = g_ptr_array_new(), macro_jobs = g_ptr_array_new();
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH(Unit *, unit, units) {
        lay_out_mirror(unit);
        g_ptr_array_add(jobs,
                        preprocess_job(unit->translation.input.path, unit->flags, unit->folder));
    }
    EACH(const Unit *, unit, units)
        g_ptr_array_add(macro_jobs, shared_macros_job(unit, known, jobs));
    jobs_run(jobs);
    EACH(Unit *, unit, units) {
        const Job *expansion = jobs->pdata[unit_index], *macros = macro_jobs->pdata[unit_index];
        const char *defined = unit->translation.input.host_macros = read_text(macros->out);
        unit->translation.semantics = host_semantics(unit->snapshot->arguments, defined);
        unit->mismatch = find_mismatch(unit, expansion, macros);
        remove_tree(expansion->out);
    }
}

void units_unpack(const GPtrArray *units) {
    g_autoptr(GPtrArray) packed = g_ptr_array_new();
    EACH(Unit *, unit, units)
        if (!unit->root) g_ptr_array_add(packed, unit);
    unpack(packed);
}

IrUnit *unit_parse(Unit *unit) {
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, unit);
    units_unpack(alone);
    IrLocation location;
    const char *error;
    return unit->mismatch ? NULL : frontend_parse(&unit->translation.input, &location, &error);
}

void units_translate(GPtrArray *units, const Options *options, GHashTable *foreign_symbols) {
    Translation translation = {
        .options = options,
        .units = g_ptr_array_new(),
        .is_closed = foreign_symbols != NULL,
        .foreign_symbols =
            foreign_symbols ? foreign_symbols : g_hash_table_new(g_str_hash, g_str_equal),
    };
    EACH(Unit *, unit, units) {
        if (unit->mismatch)
            fail("%s: %s", snapshot_path(unit->snapshot),
                 unit_without_mirror(unit, unit->mismatch));
        g_ptr_array_add(translation.units, &unit->translation);
    }
    translate_program(&translation);
}

void units_translate_each(const GPtrArray *units, const Options *options) {
    EACH(Unit *, unit, units) {
        g_autoptr(GPtrArray) alone = g_ptr_array_new();
        g_ptr_array_add(alone, unit);
        units_translate(alone, options, NULL);
    }
}
