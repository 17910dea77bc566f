// Lists of strings, for command lines. A list owns copies, and always ends with NULL.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef GPtrArray Words;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Words, g_ptr_array_unref)

// Declares "item" and "item_index" for each element of a GPtrArray that holds no NULL. "break" does
// not leave the loop.
#define EACH(Type, item, array)                                                                    \
    for (guint item##_index = 0; item##_index < (array)->len; item##_index++)                      \
        for (Type item = (array)->pdata[item##_index]; (item); (item) = NULL)

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define words_add(words, ...) words_extend(words, LIST(__VA_ARGS__))

Words *words_new(void);
Words *words_copy(const char *const *list);
void words_extend(Words *words, const char *const *list);
void words_printf(Words *words, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *const *words_list(const Words *words);

// Splits an environment variable as a shell would. An unset or blank one gives no words.
Words *words_from_environment(const char *name);

// One line that a shell splits into the same words.
char *words_quote(const char *const *list);

// Whether a word matches one of some space-separated patterns, where a last "*" is any ending.
bool word_matches(const char *word, const char *patterns);
