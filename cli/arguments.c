#include "cli/arguments.h"

#include "cli/files.h"
#include "cli/report.h"

#include <string.h>

enum { MAX_RESPONSE_FILES = 2000 }; // as in GCC

typedef struct {
    const char *names;
    ArgumentRole role;
} OptionGroup;

// Options whose value is joined or in the next word. A name comes before any that it starts with.
static const OptionGroup options_with_value[] = {
    {"-o --output", ARG_OUTPUT},
    {"-x --language", ARG_LANGUAGE},
    {"-l", ARG_LIBRARY},
    {"-I -iquote --include-directory", ARG_SEARCH_PATH},
    {"-isystem -idirafter -isysroot", ARG_SYSTEM_PATH},
    {"-include-pch -iprefix -iwithprefixbefore -iwithprefix -imultilib -D -U -A -Xpreprocessor "
     "--param --std --define-macro --undefine-macro",
     ARG_SOURCE_FLAG},
    {"-include -imacros --include", ARG_FORCED_INCLUDE},
    {"-ffile-prefix-map= -fdebug-prefix-map= -fmacro-prefix-map=", ARG_PREFIX_MAP},
    {"-MF -MT -MQ -MJ -aux-info -dumpbase-ext -dumpbase -dumpdir --serialize-diagnostics",
     ARG_REPORT},
    {"-Xlinker -L -T -u -z -e -rpath", ARG_LINK_FLAG},
    {"-Xassembler -target --target --sysroot", ARG_CODE},
    {"-B -specs --specs -wrapper -Xclang -mllvm --config", ARG_TOOL},
};

// The other options, as patterns. The first match counts.
static const OptionGroup plain_options[] = {
    {"-c --compile", ARG_COMPILE_ONLY},
    {"-E -S -M -MM -fsyntax-only -### --version --help* --target-help -print-* --print-* "
     "-dumpversion -dumpfullversion -dumpmachine -dumpspecs -emit-llvm -emit-ast --analyze "
     "--preprocess --assemble",
     ARG_NO_OBJECT},
    {"--coverage -coverage -ftest-coverage -fprofile-arcs -fprofile-generate* "
     "-fprofile-instr-generate*",
     ARG_COVERAGE},
    {"-Wl,* -static* --static -shared* --shared -rdynamic -r -s -pie -no-pie -nostdlib "
     "-nostartfiles -nodefaultlibs -nolibc -fuse-ld=* --ld-path=* -rtlib=* --rtlib=*",
     ARG_LINK_FLAG},
    {"-Wp,-M* -Wa,-a* -M* -v -H -Q -w -pedantic* -save-temps* --save-temps* -gsplit-dwarf* "
     "-fdump-* -fopt-info* -fstack-usage -fcallgraph-info* -ftime-* -fanalyzer -fdiagnostics-* "
     "-fcolor-diagnostics -fsave-optimization-record* -R* -P -C -CC -dD -dM",
     ARG_REPORT},
    {"-fplugin* -fpass-plugin=* --gcc-toolchain=* --gcc-install-dir=*", ARG_TOOL},
    // Clang needs some -Wno- options even with -w.
    {"-Wp,* -Wno-* -undef -emit-* -fsanitize-coverage*", ARG_SOURCE_FLAG},
    {"-m* -g* -Wa,* -pthread -fopenmp=* -fpic -fPIC -fpie -fPIE -fno-pic -fno-PIC -fno-pie "
     "-fno-PIE -fsanitize* -fno-sanitize* -fstack-protector* -fno-stack-protector "
     "-fstack-clash-protection -fcf-protection* -fno-omit-frame-pointer -fno-plt -fwrapv "
     "-fno-wrapv -ftrapv -fno-strict-overflow -fstrict-aliasing -fno-strict-aliasing -ffast-math "
     "-fno-fast-math -funsafe-math-optimizations -fno-unsafe-math-optimizations "
     "-fassociative-math -fno-associative-math -freciprocal-math -fno-reciprocal-math "
     "-ffinite-math-only -fno-finite-math-only -fsigned-zeros -fno-signed-zeros -ftrapping-math "
     "-fno-trapping-math -frounding-math -fsignaling-nans -fexcess-precision=* -ffloat-store "
     "-fcx-* -ffp-model=*",
     ARG_CODE},
    {"-W*", ARG_REPORT},
};

// ---- Response files

// GCC's rules: quotes of both kinds group, and a backslash escapes anything anywhere.
static Words *split_response(const char *text) {
    Words *words = words_new();
    for (;;) {
        while (g_ascii_isspace(*text)) text++;
        if (!*text) return words;
        GString *word = g_string_new("");
        for (char quote = 0; *text && (quote || !g_ascii_isspace(*text)); text++) {
            if (*text == '\\' && text[1])
                g_string_append_c(word, *++text);
            else if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = quote ? 0 : *text;
            else
                g_string_append_c(word, *text);
        }
        g_ptr_array_add(words, g_string_free(word, FALSE));
    }
}

static void expand_responses(Words *out, const char *const *words, int *files_left) {
    for (; *words; words++) {
        if (**words != '@' || !is_regular_file(*words + 1)) {
            words_add(out, *words);
            continue;
        }
        if (--*files_left < 0)
            fail("%s: more than %d response files; does one name itself?", *words + 1,
                 MAX_RESPONSE_FILES);
        g_autofree char *text = read_text(*words + 1);
        g_autoptr(Words) inner = split_response(text);
        expand_responses(out, words_list(inner), files_left);
    }
}

char *write_response_file(const char *const *words) {
    g_autoptr(GString) text = g_string_new("");
    for (; *words; words++) {
        g_string_append_c(text, '"');
        for (const char *c = *words; *c; c++) {
            if (*c == '"' || *c == '\\') g_string_append_c(text, '\\');
            g_string_append_c(text, *c);
        }
        g_string_append(text, "\"\n");
    }
    g_autofree char *path = scratch_path("arguments");
    write_text(path, text->str);
    return g_strconcat("@", path, NULL);
}

// ---- Parsing

static ArgumentRole role_of_file(const char *name, const char *language) {
    if (g_str_has_suffix(language, "-header")) return ARG_HEADER;
    if (strcmp(language, "none") != 0)
        return strcmp(language, "c") == 0 ? ARG_C_SOURCE : ARG_OTHER_SOURCE;
    const char *suffix = strrchr(name, '.');
    if (strcmp(name, "-") == 0) return ARG_OTHER_SOURCE;
    if (!suffix) return ARG_LINK_FILE;
    if (strcmp(suffix, ".c") == 0) return ARG_C_SOURCE;
    if (word_matches(suffix, ".h .hh .hpp")) return ARG_HEADER;
    const char *others = ".i .ii .s .S .sx .cc .cp .cxx .cpp .CPP .c++ .C .m .mm .cu "
                         ".f .F .for .f90 .F90 .f95 .F95 .f03 .F03 .f08 .F08 .ll .bc";
    return word_matches(suffix, others) ? ARG_OTHER_SOURCE : ARG_LINK_FILE;
}

// The name in a list that a word starts with, or NULL. Long options join their values with "=".
static const char *option_in(const char *word, const char *names) {
    for (size_t length; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        if (strncmp(word, names, length) != 0) continue;
        if (names[1] != '-' || word[length] == '=' || !word[length]) return g_strndup(word, length);
    }
    return NULL;
}

static bool parse_option_with_value(Argument *argument, const char *next) {
    if (word_matches(argument->word, "-undef -emit-*")) return false; // not -u or -e
    for (size_t i = 0; i < G_N_ELEMENTS(options_with_value); i++) {
        const char *option = option_in(argument->word, options_with_value[i].names);
        if (!option) continue;
        const char *rest = argument->word + strlen(option);
        argument->option = option;
        argument->role = options_with_value[i].role;
        if (*rest)
            argument->value = rest + (option[1] == '-');
        else if (next)
            argument->value = argument->separate = next;
        else
            argument->role = ARG_NO_OBJECT; // the host compiler will say that the value is missing
        return true;
    }
    return false;
}

static ArgumentRole role_of_plain_option(const char *word) {
    for (size_t i = 0; i < G_N_ELEMENTS(plain_options); i++)
        if (word_matches(word, plain_options[i].names)) return plain_options[i].role;
    return ARG_SOURCE_FLAG;
}

static Argument *parse_argument(const char *word, const char *next, const char *language) {
    Argument *argument = g_new(Argument, 1);
    *argument = (Argument){.word = word, .option = word, .value = "", .language = language};
    if (word[0] != '-' || !word[1]) {
        argument->role = role_of_file(word, language);
        argument->option = "";
        argument->value = word;
    } else if (!parse_option_with_value(argument, next)) {
        argument->role = role_of_plain_option(word);
    }
    return argument;
}

GPtrArray *arguments_parse(const char *const *words) {
    Words *expanded = words_new();
    expand_responses(expanded, words, &(int){MAX_RESPONSE_FILES});
    GPtrArray *arguments = g_ptr_array_new();
    const char *language = "none";
    for (const char *const *word = words_list(expanded); *word; word++) {
        Argument *argument = parse_argument(word[0], word[1], language);
        if (argument->separate) word++;
        if (argument->role == ARG_LANGUAGE) language = argument->value;
        g_ptr_array_add(arguments, argument);
    }
    return arguments;
}

// ---- Questions

void argument_append(Words *words, const Argument *argument) {
    words_add(words, argument->word, argument->separate);
}

Words *arguments_select(const GPtrArray *arguments, unsigned roles) {
    Words *words = words_new();
    EACH(const Argument *, argument, arguments)
        if (argument->role & roles) argument_append(words, argument);
    return words;
}

const Argument *arguments_last(const GPtrArray *arguments, unsigned roles) {
    const Argument *last = NULL;
    EACH(const Argument *, argument, arguments)
        if (argument->role & roles) last = argument;
    return last;
}

const char *arguments_find(const GPtrArray *arguments, const char *patterns) {
    const char *last = "";
    EACH(const Argument *, argument, arguments)
        if (word_matches(argument->word, patterns)) last = argument->word;
    return last;
}

bool arguments_have(const GPtrArray *arguments, const char *patterns) {
    return *arguments_find(arguments, patterns) != '\0';
}

bool arguments_tell_linker(const GPtrArray *arguments, const char *patterns) {
    EACH(const Argument *, argument, arguments) {
        if (strcmp(argument->option, "-Xlinker") == 0 && word_matches(argument->value, patterns))
            return true;
        if (!g_str_has_prefix(argument->word, "-Wl,")) continue;
        g_auto(GStrv) words = g_strsplit(argument->word, ",", -1);
        for (char **word = words + 1; *word; word++)
            if (word_matches(*word, patterns)) return true;
    }
    return false;
}
