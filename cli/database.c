#include "cli/database.h"

#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/report.h"
#include "config/options.h"

#include <cJSON.h>

#include <string.h>

typedef struct {
    const char *path;
    int entry; // counted from 1
} Place;

static const char *text_field(const cJSON *entry, const char *key, Place place) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, key));
    if (!text) fail("%s: entry %d has no \"%s\"", place.path, place.entry, key);
    return text;
}

static Words *command_of(const cJSON *entry, Place place) {
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(entry, "arguments"), *item;
    if (!list) {
        g_auto(GStrv) words = NULL;
        GError *error = NULL;
        if (!g_shell_parse_argv(text_field(entry, "command", place), NULL, &words, &error))
            fail("%s: entry %d: %s", place.path, place.entry, error->message);
        return words_copy((const char *const *)words);
    }
    Words *words = words_new();
    cJSON_ArrayForEach(item, list) {
        if (!cJSON_IsString(item))
            fail("%s: entry %d has an argument that is no string", place.path, place.entry);
        words_add(words, item->valuestring);
    }
    return words;
}

// The compiler's name and any launcher look like inputs, and are dropped with those.
static Words *flags_of(const cJSON *entry, const char *directory, Place place) {
    g_autoptr(Words) command = command_of(entry, place), words = words_new();
    EACH(const char *, word, command) {
        if (word[0] == '@' && word[1] != '/')
            words_printf(words, "@%s/%s", directory, word + 1);
        else if (!options_nearest(word))
            words_add(words, word);
    }
    g_autoptr(GPtrArray) arguments = arguments_parse(words_list(words));
    return arguments_select(arguments, ARGS_COMPILE);
}

static Source *source_of(const cJSON *entry, Place place) {
    g_autofree char *home = g_path_get_dirname(place.path);
    g_autofree char *base = g_canonicalize_filename(home, current_folder());
    Source *source = g_new(Source, 1);
    source->path = text_field(entry, "file", place);
    source->directory = g_canonicalize_filename(text_field(entry, "directory", place), base);
    source->flags = flags_of(entry, source->directory, place);
    return source;
}

static cJSON *read_database(const char *path) {
    g_autofree char *text = read_text(path);
    const char *end = text;
    cJSON *entries = cJSON_ParseWithOpts(text, &end, true);
    int line = 1;
    for (const char *c = text; c < end; c++) line += *c == '\n';
    if (!entries) fail("%s:%d: invalid JSON", path, line);
    if (!cJSON_IsArray(entries)) fail("%s: expected a list of compile commands", path);
    return entries;
}

static char *identity_of(const char *path, const char *directory) {
    g_autofree char *absolute = g_canonicalize_filename(path, directory);
    char *real = realpath(absolute, NULL);
    return real ? real : g_steal_pointer(&absolute);
}

GPtrArray *database_sources(const char *place, const Words *files) {
    g_autofree char *path = is_regular_file(place)
                                ? g_strdup(place)
                                : g_build_filename(place, "compile_commands.json", NULL);
    g_autoptr(GHashTable) by_file = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *sources = g_ptr_array_new();
    const cJSON *entries = read_database(path), *entry;
    int count = 0;
    cJSON_ArrayForEach(entry, entries) {
        Source *source = source_of(entry, (Place){path, ++count});
        g_autofree char *identity = identity_of(source->path, source->directory);
        if (g_hash_table_contains(by_file, identity)) continue;
        g_hash_table_insert(by_file, g_steal_pointer(&identity), source);
        if (files->len == 0 && g_str_has_suffix(source->path, ".c"))
            g_ptr_array_add(sources, source);
    }
    EACH(const char *, file, files) {
        g_autofree char *identity = identity_of(file, current_folder());
        Source *source = g_hash_table_lookup(by_file, identity);
        if (!source) fail("%s has no entry for '%s'", path, file);
        g_ptr_array_add(sources, source);
    }
    return sources;
}
