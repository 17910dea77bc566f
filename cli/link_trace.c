#include "cli/link_trace.h"

#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/toolchain.h"

#include <string.h>

// ---- Reading the trace

typedef struct {
    GPtrArray *members;
    GHashTable *uses; // a member's name to how often the trace lists it
} UsedArchive;

static void add_input(LinkTrace *trace, LinkInput input) {
    g_ptr_array_add(trace->inputs, g_memdup2(&input, sizeof input));
}

LinkInput *link_trace_add(LinkTrace *trace, const char *path) {
    add_input(trace, (LinkInput){.object = object_read(path), .path = path, .is_certain = true});
    return trace->inputs->pdata[trace->inputs->len - 1];
}

static int count_of(GHashTable *counts, const char *name) {
    return GPOINTER_TO_INT(g_hash_table_lookup(counts, name));
}

static void count_up(GHashTable *counts, const char *name) {
    g_hash_table_insert(counts, (char *)name, GINT_TO_POINTER(count_of(counts, name) + 1));
}

// Splits "(ARCHIVE)MEMBER" or "ARCHIVE(MEMBER)" in place. Either name may hold brackets.
static char *split_member(char *line, const char **archive) {
    bool is_prefixed = line[0] == '(' && !g_str_has_suffix(line, ")");
    if (!is_prefixed && !g_str_has_suffix(line, ")")) return NULL;
    char bracket = is_prefixed ? ')' : '(';
    *archive = line + is_prefixed;
    for (char *cut = line; (cut = strchr(cut + 1, bracket)); *cut = bracket) {
        *cut = '\0';
        if (!is_regular_file(*archive)) continue;
        if (!is_prefixed) cut[strlen(cut + 1)] = '\0';
        return cut + 1;
    }
    return NULL;
}

// Two spellings of one archive's path share an entry.
static bool note_member(GHashTable *archives, char *line) {
    const char *spelled;
    const char *member = split_member(line, &spelled);
    char *path = member ? realpath(spelled, NULL) : NULL;
    if (!path) return false;
    UsedArchive *archive = g_hash_table_lookup(archives, path);
    if (!archive) {
        archive = g_new(UsedArchive, 1);
        *archive = (UsedArchive){archive_read(path), g_hash_table_new(g_str_hash, g_str_equal)};
        g_hash_table_insert(archives, g_strdup(path), archive);
    }
    free(path);
    count_up(archive->uses, member);
    return archive->members != NULL;
}

static void add_used_members(LinkTrace *trace, const char *path, const UsedArchive *archive) {
    if (!archive->members) return;
    g_autoptr(GHashTable) namesakes = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Object *, member, archive->members) count_up(namesakes, member->name);
    EACH(Object *, member, archive->members) {
        int uses = count_of(archive->uses, member->name);
        if (uses == 0) continue;
        add_input(trace, (LinkInput){.object = member,
                                     .path = path,
                                     .members = archive->members,
                                     .is_certain = uses == count_of(namesakes, member->name)});
    }
    g_autoptr(GList) names = g_hash_table_get_keys(archive->uses);
    for (const GList *name = names; name; name = name->next)
        trace->missing_count += count_of(namesakes, name->data) == 0;
}

LinkTrace *link_trace_read(const char *trace_path, const char *output_path) {
    LinkTrace *trace = g_new(LinkTrace, 1);
    *trace = (LinkTrace){.inputs = g_ptr_array_new(), .output = object_read(output_path)};
    g_autoptr(GHashTable) archives = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char *rest = read_text(trace_path), *line; (line = strsep(&rest, "\n"));) {
        if (!is_regular_file(line))
            trace->missing_count += *line && !note_member(archives, line);
        else if (g_hash_table_add(seen, line))
            link_trace_add(trace, line);
    }
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(archives), (GCompareFunc)strcmp);
    for (const GList *path = paths; path; path = path->next)
        add_used_members(trace, path->data, g_hash_table_lookup(archives, path->data));
    return trace;
}

// ---- Symbols

bool link_redirects_symbols(const GPtrArray *arguments) {
    return arguments_have(arguments, "-e* -T* -nostartfiles -nostdlib") ||
           arguments_tell_linker(arguments, "--wrap* -wrap* --defsym* -defsym* muldefs -zmuldefs "
                                            "--allow-multiple-definition -e --entry* -init* "
                                            "-fini* --init* --fini* @*");
}

static void add_names(GHashTable *set, GHashTable *names) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) g_hash_table_add(set, name);
}

// The output exports just what shared libraries, or -rdynamic, may use.
GHashTable *link_foreign_symbols(const LinkTrace *trace) {
    g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
    add_names(symbols, trace->output->definitions);
    EACH(const LinkInput *, input, trace->inputs) {
        if (input->is_ours || input->object->is_linked) continue;
        if (input->object->has_bytecode) return NULL;
        add_names(symbols, input->object->symbols);
    }
    return g_steal_pointer(&symbols);
}

// ---- Wrapping the allocator

// These free none of the program's blocks, and start no thread that uses them unasked.
static bool is_system_library(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    return word_matches(name, "libc.* libc_nonshared.a libm.* libmvec.* ld-linux* libdl.* librt.* "
                              "libpthread.* libgcc* libatomic.* libgomp.* libomp.* libomp-* "
                              "libiomp5.* libasan.* libtsan.* liblsan.* libubsan.* libclang_rt.*");
}

static bool program_defines(const LinkTrace *trace, const GPtrArray *arguments, const char *name) {
    // Only the output shows what bytecode defines, but a sanitizer may define the name there too.
    if (g_hash_table_contains(trace->output->definitions, name) &&
        !arguments_have(arguments, "-fsanitize=*"))
        return true;
    EACH(const LinkInput *, input, trace->inputs)
        if (!input->object->is_linked && g_hash_table_contains(input->object->definitions, name) &&
            !is_system_library(input->path))
            return true;
    return false;
}

static bool user_wraps(const GPtrArray *arguments, const char *name) {
    g_autofree char *spellings = g_strdup_printf("--wrap=%s -wrap=%s %s @*", name, name, name);
    return arguments_tell_linker(arguments, spellings);
}

bool link_has_foreign_code(const LinkTrace *trace) {
    EACH(const LinkInput *, input, trace->inputs)
        if (input->object->is_linked && !is_system_library(input->path)) return true;
    return false;
}

Words *link_wrap_flags(const LinkTrace *trace, const GPtrArray *arguments) {
    g_autofree char *path = runtime_path("rt/wrap.txt"), *text = read_text(path);
    g_auto(GStrv) names = g_strsplit(g_strstrip(text), "\n", -1);
    g_autoptr(Words) flags = words_new();
    for (char **name = names; *name; name++) {
        if (program_defines(trace, arguments, *name) || user_wraps(arguments, *name))
            return words_new();
        words_printf(flags, "-Wl,--wrap=%s,-u,__wrap_%s", *name, *name);
    }
    if (link_has_foreign_code(trace))
        words_add(flags, "-Wl,--defsym=omp2cuda_has_foreign_code=omp2cuda_is_resident");
    return g_steal_pointer(&flags);
}
