#include "cli/snapshot.h"

#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/toolchain.h"

#include <string.h>

#define FORMAT_NAME "omp2cuda snapshot 1, " OMP2CUDA_VERSION
// Names and flags are byte strings, as they need not be UTF-8.
#define FORMAT_TYPE "(aya(ayay)aayayaybuayayayayay)"
#define FORMAT_FIELDS "(^ay@a(ayay)^aay^ay^aybu^ay^ay^ay@ay^ay)"

// ---- Reading the preprocessor's output

Job *preprocess_job(const char *path, const Words *flags, const char *directory) {
    Job *job = job_new(host_command());
    words_extend(job->words, words_list(flags));
    words_add(job->words, "-w", "-D__DATE__=\"\"", "-D__TIME__=\"\"", "-D__TIMESTAMP__=\"\"", "-E",
              "-x", "c", path);
    job->directory = directory;
    job->out = scratch_path("expanded.i");
    return job;
}

// Cuts the next line off a text, without its indentation. Returns NULL at the end.
static char *next_line(char **text) {
    char *line = strsep(text, "\n");
    return line ? line + strspn(line, " \t") : NULL;
}

static bool is_line_marker(const char *line) {
    return line[0] == '#' && line[1] == ' ' && g_ascii_isdigit(line[2]);
}

char *preprocessed_digest(const Job *job) {
    g_autofree char *text = read_text(job->out);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    for (char *rest = text, *line; (line = next_line(&rest));)
        if (*line && !is_line_marker(line))
            g_checksum_update(sum, (const guchar *)line, (gssize)strlen(line) + 1);
    return g_strdup(g_checksum_get_string(sum));
}

// The user's file that a marker such as '# 1 "name" 1' enters, or NULL. A system header counts if
// its name is relative, as it could not be found from elsewhere.
static char *entered_file(char *marker) {
    char *begin = strchr(marker, '"'), *end = strrchr(marker, '"');
    if (begin == end || !g_str_has_prefix(end, "\" 1")) return NULL;
    if (strchr(end, '3') && begin[1] == '/') return NULL;
    *end = '\0';
    return g_strcompress(begin + 1);
}

static void add_file(Snapshot *snapshot, const char *name, GBytes *bytes) {
    g_ptr_array_add(snapshot->files, g_memdup2(&(SourceFile){name, bytes}, sizeof(SourceFile)));
}

static void add_file_once(Snapshot *snapshot, GHashTable *seen, const char *name) {
    if (!name || !g_hash_table_add(seen, (char *)name)) return;
    g_autofree char *path =
        g_path_is_absolute(name) ? g_strdup(name) : g_strjoin("/", snapshot->directory, name, NULL);
    if (is_regular_file(path)) add_file(snapshot, name, read_bytes(path)); // not "<built-in>"
}

Snapshot *snapshot_take(const char *path, const Words *flags, const Job *job,
                        const Options *options) {
    job_require_success(job);
    Snapshot *snapshot = g_new(Snapshot, 1);
    *snapshot = (Snapshot){.directory = job->directory,
                           .files = g_ptr_array_new(),
                           .arguments = arguments_parse(words_list(flags)),
                           .host = host_identity(),
                           .expansion = preprocessed_digest(job),
                           .backends = options->backends,
                           .cuda_arch = options->cuda_arch,
                           .generated_digest = "",
                           .cuda_digest = "",
                           .fatbin = g_bytes_new(NULL, 0)};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    add_file_once(snapshot, seen, path);
    g_autofree char *text = read_text(job->out);
    for (char *rest = text, *line; (line = next_line(&rest));) {
        if (is_line_marker(line)) add_file_once(snapshot, seen, entered_file(line));
        if (g_str_has_prefix(line, "#pragma omp")) snapshot->has_openmp = true;
    }
    return snapshot;
}

const char *snapshot_path(const Snapshot *snapshot) {
    return ((const SourceFile *)snapshot->files->pdata[0])->name;
}

char *snapshot_digest(const Snapshot *snapshot) {
    g_autoptr(Words) words = arguments_select(snapshot->arguments, ARGS_COMPILE);
    words_add(words, snapshot->directory, snapshot_path(snapshot), snapshot->expansion);
    g_autofree char *text = words_quote(words_list(words));
    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);
}

// ---- The stored form: the format's name, a digest of the rest, and a GVariant

static GVariant *variant_of_bytes(GBytes *bytes) {
    return g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, TRUE);
}

static char *header_for(GBytes *body) {
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, body);
    return g_strconcat(FORMAT_NAME " ", digest, "\n", NULL);
}

GBytes *snapshot_encode(const Snapshot *snapshot) {
    GVariantBuilder files;
    g_variant_builder_init(&files, G_VARIANT_TYPE("a(ayay)"));
    EACH(const SourceFile *, file, snapshot->files)
        g_variant_builder_add(&files, "(^ay@ay)", file->name, variant_of_bytes(file->bytes));
    g_autoptr(Words) flags = arguments_select(snapshot->arguments, ARGS_COMPILE);
    g_autoptr(GVariant) value = g_variant_new(
        FORMAT_FIELDS, snapshot->directory, g_variant_builder_end(&files), words_list(flags),
        snapshot->host, snapshot->expansion, (gboolean)snapshot->has_openmp, snapshot->backends,
        snapshot->cuda_arch ? snapshot->cuda_arch : "", snapshot->generated_digest,
        snapshot->cuda_digest, variant_of_bytes(snapshot->fatbin), snapshot->object_digest);
    g_autoptr(GBytes) body = g_variant_get_data_as_bytes(value);
    g_autofree char *header = header_for(body);
    GString *stored = g_string_new(header);
    g_string_append_len(stored, g_bytes_get_data(body, NULL), (gssize)g_bytes_get_size(body));
    return g_string_free_to_bytes(stored);
}

static GBytes *checked_body(GBytes *bytes) {
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    const char *newline = size ? memchr(data, '\n', size) : NULL;
    if (!newline) return NULL;
    gsize header_size = newline + 1 - data;
    g_autoptr(GBytes) body = g_bytes_new(newline + 1, size - header_size);
    g_autofree char *header = header_for(body);
    return strncmp(header, data, header_size) == 0 ? g_steal_pointer(&body) : NULL;
}

Snapshot *snapshot_decode(GBytes *bytes) {
    g_autoptr(GBytes) body = checked_body(bytes);
    if (!body) return NULL;
    g_autoptr(GVariant) value = g_variant_new_from_bytes(G_VARIANT_TYPE(FORMAT_TYPE), body, FALSE);
    g_autoptr(GVariant) files = NULL;
    g_auto(GStrv) flags = NULL;
    GVariant *fatbin, *contents;
    gboolean has_openmp;
    Snapshot *snapshot = g_new0(Snapshot, 1);
    g_variant_get(value, FORMAT_FIELDS, &snapshot->directory, &files, &flags, &snapshot->host,
                  &snapshot->expansion, &has_openmp, &snapshot->backends, &snapshot->cuda_arch,
                  &snapshot->generated_digest, &snapshot->cuda_digest, &fatbin,
                  &snapshot->object_digest);
    snapshot->has_openmp = has_openmp;
    if (!*snapshot->cuda_arch) snapshot->cuda_arch = NULL;
    snapshot->fatbin = g_variant_get_data_as_bytes(fatbin);
    snapshot->arguments = arguments_parse((const char *const *)flags);
    snapshot->files = g_ptr_array_new();
    GVariantIter each;
    g_variant_iter_init(&each, files);
    for (char *name; g_variant_iter_next(&each, "(^ay@ay)", &name, &contents);)
        add_file(snapshot, name, g_variant_get_data_as_bytes(contents));
    if (snapshot->files->len == 0) g_clear_pointer(&snapshot, g_free);
    return snapshot;
}
