// Any words survive a response file and a shell's quoting.
#include "cli/arguments.h"

enum { SEED = 1, ROUNDS = 200 };

static Words *random_words(GRand *random) {
    static const char alphabet[] = "ab \t\n'\"\\$#*=,\xe9";
    Words *words = words_new();
    for (int count = g_rand_int_range(random, 1, 6); count > 0; count--) {
        char word[8] = "";
        for (int i = g_rand_int_range(random, 0, sizeof word) - 1; i >= 0; i--)
            word[i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        words_add(words, word);
    }
    return words;
}

static void check_response_file(const Words *words) {
    g_autofree char *reference = write_response_file(words_list(words));
    g_autoptr(GPtrArray) arguments = arguments_parse(LIST(reference));
    g_autoptr(Words) read = arguments_select(arguments, ARGS_INPUT);
    g_assert_cmpstrv(words_list(read), words_list(words));
}

static void check_shell_line(const Words *words) {
    g_autofree char *line = words_quote(words_list(words));
    g_auto(GStrv) read = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &read, NULL));
    g_assert_cmpstrv(read, words_list(words));
}

int main(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(Words) words = random_words(random);
        check_response_file(words);
        check_shell_line(words);
    }
    return 0;
}
