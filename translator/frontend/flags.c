#include "translator/frontend/flags.h"

#include <stdbool.h>
#include <string.h>

// Optimisation and machine flags are left out: the user's files learn of them through the host's
// macros, and without them system headers declare plain functions under their plain names.

#define PATH_OR_MACRO                                                                              \
    "-[DUI]|-include|-imacros|-isystem|-iquote|-idirafter|-iprefix|-iwithprefix(before)?|"         \
    "-isysroot|--sysroot"

static const char takes_next_word[] = PATH_OR_MACRO;

static const char followed[] =
    "(" PATH_OR_MACRO ").+|-nostdinc|-pthread|-ansi|-trigraphs|"
    "-std=((c|gnu)(89|90|99|9x|11|1x|17|18|2x|23)|iso9899:(1990|199409|1999|2011|2017|2018))|"
    "-f(no-)?((un)?signed-char|short-enums|short-wchar|pack-struct|ms-extensions|gnu89-inline|asm)|"
    "-fpack-struct=[0-9]+|-fvisibility=(default|hidden|internal|protected)|"
    "-f(macro|file)-prefix-map=.*=.*|-m(no-)?ms-bitfields|-mlong-double-(64|80|128)";

static const char refused[] =
    "-fsingle-precision-constant|-funsigned-bitfields|-fno-signed-bitfields|-fplan9-extensions|"
    "-frounding-math|-fsso-struct=big-endian|-f(input|exec|wide-exec)-charset=(?!(?i)utf-?8$).*|"
    "-m(16|32|x32)|-mfpmath=(?!sse$).*|-traditional(-cpp)?|-I-";

static bool matches(const char *pattern, const char *flag) {
    g_autofree char *whole = g_strdup_printf("^(%s)$", pattern);
    return g_regex_match_simple(whole, flag, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

// The flags, with those that are addressed to the preprocessor taken out of their wrapping.
static GPtrArray *unwrap(const char *const *flags) {
    GPtrArray *words = g_ptr_array_new();
    for (; flags && *flags; flags++) {
        if (g_str_has_prefix(*flags, "-Wp,")) {
            g_auto(GStrv) parts = g_strsplit(*flags + strlen("-Wp,"), ",", -1);
            for (char **part = parts; *part; part++)
                g_ptr_array_add(words, (void *)g_intern_string(*part));
        } else if (strcmp(*flags, "-Xpreprocessor") != 0) {
            g_ptr_array_add(words, (void *)*flags);
        }
    }
    return words;
}

const char *frontend_select_flags(const char *const *flags, GPtrArray *selected) {
    g_autoptr(GPtrArray) words = unwrap(flags);
    for (guint at = 0; at < words->len; at++) {
        char *flag = words->pdata[at];
        if (matches(refused, flag)) return flag;
        if (matches(takes_next_word, flag) && at + 1 < words->len) {
            g_ptr_array_add(selected, flag);
            g_ptr_array_add(selected, words->pdata[++at]);
        } else if (matches(followed, flag)) {
            g_ptr_array_add(selected, flag);
        }
    }
    return NULL;
}
