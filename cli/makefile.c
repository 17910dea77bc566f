#include "cli/makefile.h"

#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/layout.h"
#include "cli/report.h"
#include "cli/toolchain.h"

#include <string.h>

typedef struct {
    GString *text;
    const Program *program;
    const char *base;
    Words *cflags; // what all units share of the flags that may be overridden
} Makefile;

#define emit(makefile, ...) g_string_append_printf((makefile)->text, __VA_ARGS__)

// ---- Users' text in a Makefile

// Words as they stand in a recipe, each after a space.
static const char *for_recipe(const char *const *words) {
    g_autofree char *quoted = words_quote(words);
    if (strchr(quoted, '\n')) fail("a Makefile cannot hold the line break in %s", quoted);
    g_autoptr(GString) text = g_string_new(*words ? " " : "");
    g_string_append(text, quoted);
    g_string_replace(text, "$", "$$", 0);
    return g_intern_string(text->str);
}

static const char *for_variable(const char *const *words) {
    g_autoptr(GString) text = g_string_new(for_recipe(words));
    g_string_replace(text, "#", "$(shell printf '\\043')", 0);
    return g_intern_string(text->str);
}

static bool is_plain_name(const char *name) {
    return g_regex_match_simple("^[\\w.\\x80-\\xff][\\w./+\\x80-\\xff-]*$", name,
                                G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

// make has no sound way to spell most odd characters in a rule, so such a file is no prerequisite.
static void emit_prerequisite(Makefile *makefile, const Unit *unit, const char *path) {
    g_autofree char *place = layout_place(makefile->base, unit, path);
    g_autoptr(GString) name = g_string_new(place);
    g_string_replace(name, " ", "_", 0);
    if (!is_plain_name(name->str)) return;
    g_string_replace(g_string_assign(name, place), " ", "\\ ", 0);
    emit(makefile, " %s", name->str);
}

// ---- Flags

static bool is_overridable(const char *word) {
    return word_matches(word, "-O* -g* -march=* -mtune=* -mcpu=* -fsanitize=*");
}

static Words *filter_overridable(const Words *flags, bool keeps) {
    Words *kept = words_new();
    g_autoptr(GPtrArray) arguments = arguments_parse(words_list(flags));
    EACH(const Argument *, argument, arguments)
        if (is_overridable(argument->word) == keeps) argument_append(kept, argument);
    return kept;
}

static Words *shared_cflags(const GPtrArray *units) {
    g_autoptr(Words) shared = NULL;
    EACH(const Unit *, unit, units) {
        g_autoptr(Words) flags = arguments_select(unit->snapshot->arguments, ARGS_COMPILE);
        g_autoptr(Words) own = filter_overridable(flags, true);
        if (shared && !g_strv_equal(words_list(shared), words_list(own))) return words_new();
        if (!shared) shared = g_steal_pointer(&own);
    }
    return g_steal_pointer(&shared);
}

// The flags that the translation depends on, which CFLAGS does not replace.
static Words *fixed_flags(const Makefile *makefile, const Unit *unit, unsigned roles) {
    g_autoptr(Words) flags = layout_flags(makefile->base, unit, roles);
    return makefile->cflags->len ? filter_overridable(flags, false) : g_steal_pointer(&flags);
}

// Keeps __FILE__ as it was, given that the source is compiled as "./PLACE".
static void add_file_name_map(Words *flags, const char *spelled, const char *place) {
    if (!g_str_has_suffix(spelled, place) || g_str_has_prefix(spelled, "./")) return;
    int length = (int)(strlen(spelled) - strlen(place));
    if (!memchr(spelled, '=', length))
        words_printf(flags, "-fmacro-prefix-map=./=%.*s", length, spelled);
}

static Words *link_flags(const Makefile *makefile) {
    const Program *program = makefile->program;
    Words *flags = fixed_flags(makefile, program->mains->pdata[0], ARG_CODE | ARG_COVERAGE);
    EACH(const Argument *, argument, program->link_flags) {
        if (argument->role == ARG_LINK_FILE || strcmp(argument->option, "-L") == 0) {
            g_autofree char *path = g_canonicalize_filename(argument->value, current_folder());
            words_printf(flags, "%s%s", argument->option, path);
        } else if (argument->role & ARGS_LINK) {
            argument_append(flags, argument);
        }
    }
    return flags;
}

// ---- Rules

static void emit_host_rule(Makefile *makefile, const Unit *unit) {
    emit(makefile, "\nobj/%s.o:", unit->translation.name);
    EACH(const SourceFile *, file, unit->snapshot->files)
        emit_prerequisite(makefile, unit, file->name);
    EACH(const EditedFile *, file, unit->translation.edited_files)
        if (file_index > 0) emit_prerequisite(makefile, unit, file->path);
    const char *spelled = snapshot_path(unit->snapshot);
    g_autofree char *place = layout_place(makefile->base, unit, spelled);
    g_autoptr(Words) flags = fixed_flags(makefile, unit, ARGS_COMPILE);
    bool has_moved = strcmp(spelled, place) != 0 || place[0] == '-';
    if (has_moved) add_file_name_map(flags, spelled, place);
    if (!g_str_has_suffix(place, ".c")) words_add(flags, "-x", "c");
    words_printf(flags, "%s%s", has_moved ? "./" : "", place);
    emit(makefile, " Makefile | obj\n\t$(COMPILE)%s\n", for_recipe(words_list(flags)));
}

static void emit_loops_rule(Makefile *makefile, const Unit *unit) {
    const TranslationUnit *made = &unit->translation;
    emit(makefile, "\nobj/%s.loops.o: %s.loops.c", made->name, made->name);
    if (made->opencl) emit(makefile, " obj/%s.opencl.inc", made->name);
    if (made->cuda) emit(makefile, " $(if $(NVCC),obj/%s.cuda.inc)", made->name);
    g_autoptr(Words) flags = fixed_flags(makefile, unit, ARG_CODE);
    g_ptr_array_extend_and_steal(flags,
                                 host_loop_flags(unit->snapshot->arguments, made->semantics));
    emit(makefile, " Makefile | obj\n\t$(COMPILE)%s -iquote obj%s $<\n",
         for_recipe(words_list(flags)), made->cuda ? " $(if $(NVCC),-DOMP2CUDA_HAVE_CUDA)" : "");
    if (!made->cuda) return;
    emit(makefile, "\nobj/%s.fatbin: %s.cu Makefile | obj\n", made->name, made->name);
    emit(makefile, "\t$(NVCC) -fatbin -w %s $(NVCCFLAGS) -o $@ $<\n",
         nvcc_rounding_flag(made->semantics));
}

static void emit_settings(Makefile *makefile, const Options *options) {
    emit(makefile,
         "# Written by omp2cuda translate. Settings can be given to make, as in\n"
         "#     make CFLAGS=\"-O3 -march=native\" NVCC=\n"
         "# where the empty NVCC leaves CUDA out. Run \"make clean\" when they change.\n\n");
    emit(makefile, "CC =%s\n", for_variable(host_program()));
    emit(makefile, "CFLAGS =%s\n", for_variable(words_list(makefile->cflags)));
    emit(makefile, "NVCC ?= $(shell command -v nvcc || command -v /usr/local/cuda/bin/nvcc)\n");
    g_autoptr(Words) targets =
        nvcc_architecture_flags(options->cuda_arch ? options->cuda_arch : "");
    emit(makefile, "NVCCFLAGS ?=%s\n",
         targets->len ? for_variable(words_list(targets))
                      : " $(if $(wildcard /dev/nvidiactl),-arch=native)");
    emit(makefile, "\nIS_GCC := $(findstring Free Software Foundation,$(shell $(CC) --version))\n"
                   "OPENMP = -fopenmp $(if $(IS_GCC),-foffload=disable)\n"
                   "COMPILE = $(CC) $(OPENMP) $(CFLAGS) -w -idirafter rt -c -o $@\n"
                   "RUNTIME = $(patsubst rt/%%.c,obj/rt-%%.o,$(wildcard rt/*.c))\n"
                   "OBJECTS =");
    EACH(const Unit *, unit, makefile->program->units) {
        emit(makefile, " \\\n    obj/%s.o", unit->translation.name);
        if (unit->translation.loops) emit(makefile, " obj/%s.loops.o", unit->translation.name);
    }
    emit(makefile, "\n");
}

static bool has_edits(const Program *program) {
    EACH(const Unit *, unit, program->units)
        if (unit->translation.edited_files->len) return true;
    return false;
}

static bool has_openmp(const Program *program) {
    EACH(const Unit *, unit, program->units)
        if (unit->snapshot->has_openmp) return true;
    return false;
}

static void emit_program_rule(Makefile *makefile) {
    const Program *program = makefile->program;
    bool has_wraps = has_edits(program) && program->wrap_flags->len;
    if (has_wraps) {
        emit(makefile, "# These show the program's allocations to the runtime.\nWRAP =");
        EACH(const char *, flag, program->wrap_flags) emit(makefile, " \\\n    %s", flag);
        emit(makefile, "\n\n");
    }
    g_autoptr(Words) flags = link_flags(makefile);
    // This starts the runtime, and so has its settings heeded, even if no loop calls it.
    if (has_openmp(program)) words_add(flags, "-Wl,-u,omp2cuda_checks_device");
    emit(makefile,
         "$(TARGET): $(OBJECTS) obj/libomp2cuda.a\n"
         "\t$(CC) $(OPENMP) $(CFLAGS) $(LDFLAGS) -o $@ $^%s -lm $(LDLIBS)%s\n\n"
         "obj/libomp2cuda.a: $(RUNTIME)\n",
         for_recipe(words_list(flags)), has_wraps ? " $(WRAP)" : "");
}

// A program is named after the file with main, and a library after the first file.
static char *target_name(const Makefile *makefile) {
    const Program *program = makefile->program;
    const Unit *first = (program->mains->len ? program->mains : program->units)->pdata[0];
    g_autofree char *stem = path_stem(snapshot_path(first->snapshot));
    g_autofree char *name = is_plain_name(stem) ? g_strdup(stem) : unit_stem(first);
    if (program->mains->len == 0) return g_strconcat("lib", name, ".a", NULL);
    g_autofree char *prefixes = g_strdup_printf("%s %s/*", name, name);
    bool is_taken = word_matches(name, "all clean obj rt external Makefile makefile .*");
    EACH(const Unit *, unit, program->units)
        EACH(const SourceFile *, file, unit->snapshot->files) {
            g_autofree char *place = layout_place(makefile->base, unit, file->name);
            is_taken |= word_matches(place, prefixes);
        }
    return g_strconcat(name, is_taken ? ".out" : "", NULL);
}

static void emit_common_rules(Makefile *makefile) {
    emit(makefile, "\nobj/rt-%%.o: rt/%%.c $(wildcard rt/*.h) | obj\n"
                   "\t$(CC) -std=gnu17 -O2 -fPIC -c -o $@ $<\n\n"
                   "AS_NUMBERS = od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@\n"
                   "obj/%%.opencl.inc: %%.cl | obj\n\t$(AS_NUMBERS)\n"
                   "obj/%%.cuda.inc: obj/%%.fatbin\n\t$(AS_NUMBERS)\n\n"
                   "obj:\n\tmkdir -p $@\n\n"
                   "clean:\n\trm -f $(TARGET) obj/*.o obj/*.a obj/*.inc obj/*.fatbin\n\n"
                   ".PHONY: all clean\n.DELETE_ON_ERROR:\n.SUFFIXES:\n");
}

char *makefile_text(const Program *program, const Options *options, const char *base) {
    g_autoptr(Words) cflags = shared_cflags(program->units);
    Makefile makefile = {g_string_new(""), program, base, cflags};
    emit_settings(&makefile, options);
    g_autofree char *target = target_name(&makefile);
    emit(&makefile, "TARGET = %s\n\nall: $(TARGET)\n\n", target);
    if (program->mains->len)
        emit_program_rule(&makefile);
    else
        emit(&makefile, "$(TARGET): $(OBJECTS) $(RUNTIME)\n");
    emit(&makefile, "\trm -f $@ && $(AR) qcs $@ $^\n");
    EACH(const Unit *, unit, program->units) {
        emit_host_rule(&makefile, unit);
        if (unit->translation.loops) emit_loops_rule(&makefile, unit);
    }
    emit_common_rules(&makefile);
    return g_string_free(makefile.text, FALSE);
}
