#include "cli/words.h"

#include "cli/report.h"

#include <string.h>

Words *words_new(void) {
    return g_ptr_array_new_null_terminated(8, g_free, TRUE);
}

Words *words_copy(const char *const *list) {
    Words *words = words_new();
    words_extend(words, list);
    return words;
}

void words_extend(Words *words, const char *const *list) {
    for (; *list; list++) g_ptr_array_add(words, g_strdup(*list));
}

void words_printf(Words *words, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_ptr_array_add(words, g_strdup_vprintf(format, values));
    va_end(values);
}

const char *const *words_list(const Words *words) {
    return (const char *const *)words->pdata;
}

Words *words_from_environment(const char *name) {
    const char *text = g_getenv(name);
    if (!text || text[strspn(text, " \t\n")] == '\0') return words_new();
    g_auto(GStrv) list = NULL;
    GError *error = NULL;
    if (!g_shell_parse_argv(text, NULL, &list, &error)) fail("%s: %s", name, error->message);
    return words_copy((const char *const *)list);
}

char *words_quote(const char *const *list) {
    g_autoptr(Words) quoted = words_new();
    for (; *list; list++) {
        const char *plain = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+=/.,:@";
        bool is_plain = **list && (*list)[strspn(*list, plain)] == '\0';
        g_ptr_array_add(quoted, is_plain ? g_strdup(*list) : g_shell_quote(*list));
    }
    return g_strjoinv(" ", (char **)quoted->pdata);
}

bool word_matches(const char *word, const char *patterns) {
    while (*patterns) {
        size_t length = strcspn(patterns, " *");
        if (strncmp(word, patterns, length) == 0 && (patterns[length] == '*' || !word[length]))
            return true;
        patterns += length + strspn(patterns + length, " *");
    }
    return false;
}
