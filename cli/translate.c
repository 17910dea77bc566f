#include "cli/commands.h"
#include "cli/files.h"
#include "cli/layout.h"
#include "cli/makefile.h"
#include "cli/output_folder.h"
#include "cli/remarks.h"
#include "cli/report.h"
#include "cli/toolchain.h"

#include <string.h>

static void add_generated(GHashTable *files, const Unit *unit, const char *suffix,
                          const char *text) {
    g_autofree char *name = g_strconcat(unit->translation.name, suffix, NULL);
    if (text) output_files_add_text(files, name, text);
}

// A name such as "a/../b.h" needs the folder "a", even if no file lies there.
static void add_passed_folder(GHashTable *files, const char *base, const Unit *unit,
                              const char *name) {
    const char *turn = strstr(name, "/../");
    if (!turn) return;
    g_autofree char *kept = g_strdup_printf("%.*s/.keep", (int)(turn - name), name);
    g_autofree char *place = layout_place(base, unit, kept);
    output_files_add_text(files, place, "");
}

static void add_unit(GHashTable *files, const char *base, const Unit *unit) {
    const TranslationUnit *made = &unit->translation;
    EACH(const SourceFile *, file, unit->snapshot->files) {
        g_autofree char *place = layout_place(base, unit, file->name);
        if (file_index > 0 || made->edited_files->len == 0)
            output_files_add(files, place, file->bytes);
        add_passed_folder(files, base, unit, file->name);
    }
    EACH(const EditedFile *, file, made->edited_files) {
        g_autofree char *place = layout_place(base, unit, file->path);
        output_files_add_text(files, place, file->text);
    }
    add_generated(files, unit, ".loops.c", made->loops);
    add_generated(files, unit, ".cu", made->cuda);
    add_generated(files, unit, ".cl", made->opencl);
}

static void add_runtime(GHashTable *files) {
    g_autofree char *folder = runtime_path("rt");
    GError *error = NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &error);
    if (!entries) fail("%s", error->message);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *place = g_build_filename("rt", name, NULL);
        g_autoptr(GBytes) bytes = read_bytes(path);
        output_files_add(files, place, bytes);
    }
}

static Words *real_source_paths(const Program *program) {
    Words *paths = words_new();
    EACH(const Unit *, unit, program->units)
        EACH(const SourceFile *, file, unit->snapshot->files) {
            g_autofree char *path = g_canonicalize_filename(file->name, unit->snapshot->directory);
            g_autofree char *real = realpath(path, NULL);
            words_add(paths, real);
        }
    return paths;
}

static void require_one_main(const Program *program) {
    if (program->mains->len < 2) return;
    const Unit *first = program->mains->pdata[0], *second = program->mains->pdata[1];
    fail("both %s and %s define main; name the files of one program",
         snapshot_path(first->snapshot), snapshot_path(second->snapshot));
}

static int translate(void *data) {
    const Request *request = data;
    Program program;
    int status = program_translate(&program, request);
    if (status != EXIT_SUCCESS) return status;
    require_one_main(&program);
    remarks_print_problems(program.units, request->options);
    if (remarks_fail_strict(program.units, request->options)) return EXIT_FAILURE;

    g_autofree char *base = layout_base(program.units);
    g_autoptr(GHashTable) files = output_files_new();
    EACH(const Unit *, unit, program.units) add_unit(files, base, unit);
    add_runtime(files);
    g_autofree char *makefile = makefile_text(&program, request->options, base);
    output_files_add_text(files, "Makefile", makefile);
    g_autoptr(Words) sources = real_source_paths(&program);
    output_folder_write(request->output, files, sources);
    return EXIT_SUCCESS;
}

int run_translate(Options *options, const char *const *words) {
    Request request = request_parse(options, words, "-o*");
    if (request.wants_help) return print_help();
    if (!request.output) fail("translate needs -o DIR, the folder to write");
    return run_isolated(translate, &request);
}
