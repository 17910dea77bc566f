#include "config/options.h"

#include <glib.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *value_name; // NULL for a switch
    bool (*parse)(const char *value, void *field);
    size_t offset;
    const char *help;
} Flag;

static bool parse_switch(const char *value, void *field) {
    *(bool *)field = strcmp(value, "1") == 0;
    return *(bool *)field || strcmp(value, "0") == 0;
}

static bool parse_text(const char *value, void *field) {
    *(const char **)field = value;
    return *value != '\0';
}

static bool parse_architectures(const char *value, void *field) {
    return parse_text(value, field) &&
           g_regex_match_simple("^sm_[0-9]+[af]?(,sm_[0-9]+[af]?)*$", value, 0, 0);
}

static unsigned backend_named(const char *name) {
    if (strcmp(name, "cuda") == 0) return BACKEND_CUDA;
    if (strcmp(name, "opencl") == 0) return BACKEND_OPENCL;
    return strcmp(name, "cpu") == 0 ? BACKEND_CPU : 0;
}

static bool parse_backends(const char *value, void *field) {
    g_auto(GStrv) names = g_strsplit(value, ",", -1);
    unsigned backends = 0;
    for (char **name = names; *name; name++) {
        if (!backend_named(*name)) return false;
        backends |= backend_named(*name);
    }
    *(unsigned *)field = backends;
    return backends != 0;
}

static const Flag flags[] = {
    {"backend", "cuda,opencl,cpu", parse_backends, offsetof(Options, backends),
     "what to generate (default: all that can be built)"},
    {"cuda-arch", "sm_NN,...", parse_architectures, offsetof(Options, cuda_arch),
     "GPUs to build machine code for (default: those present)"},
    {"strict", NULL, parse_switch, offsetof(Options, strict), "a loop left behind is an error"},
    {"dump", "PASS", parse_text, offsetof(Options, dump),
     "print the state after a pass, or after \"all\""},
    {"time-passes", NULL, parse_switch, offsetof(Options, time_passes),
     "print the time that each pass takes"},
    {"verify-passes", NULL, parse_switch, offsetof(Options, verify_passes),
     "check the IR after each pass"},
};
static const Flag *const flags_end = flags + G_N_ELEMENTS(flags);

// The "name" of "--name=value", or "" for any other word.
static char *name_of(const char *word) {
    if (!g_str_has_prefix(word, "--")) return g_strdup("");
    return g_strndup(word + 2, strcspn(word + 2, "="));
}

static const Flag *find_flag(const char *word) {
    g_autofree char *name = name_of(word);
    for (const Flag *flag = flags; flag < flags_end; flag++)
        if (strcmp(flag->name, name) == 0) return flag;
    return NULL;
}

// Levenshtein's distance.
static size_t edit_distance(const char *from, const char *to) {
    size_t length = strlen(to);
    size_t *row = g_newa(size_t, length + 1);
    for (size_t j = 0; j <= length; j++) row[j] = j;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (*from != to[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *options_nearest(const char *word) {
    g_autofree char *name = name_of(word);
    const char *nearest = NULL;
    size_t least = 3; // the host compiler's --static is this far from --strict
    for (const Flag *flag = flags; flag < flags_end; flag++) {
        size_t distance = edit_distance(name, flag->name);
        if (distance >= least) continue;
        least = distance;
        nearest = flag->name;
    }
    return nearest;
}

char *options_apply(Options *options, const char *word) {
    const Flag *flag = find_flag(word);
    if (!flag) {
        const char *nearest = options_nearest(word);
        return nearest ? g_strdup_printf("unknown flag '%s'; did you mean '--%s'?", word, nearest)
                       : g_strdup_printf("unknown flag '%s'; see 'omp2cuda --help'", word);
    }
    const char *equals = strchr(word, '=');
    const char *implied = flag->value_name ? "" : "1";
    if (flag->parse(equals ? equals + 1 : implied, (char *)options + flag->offset)) return NULL;
    return g_strdup_printf("bad value in '%s'; expected --%s=%s", word, flag->name,
                           flag->value_name ? flag->value_name : "0 or 1");
}

void options_print_help(FILE *out) {
    for (const Flag *flag = flags; flag < flags_end; flag++) {
        g_autofree char *usage = g_strjoin("=", flag->name, flag->value_name, NULL);
        fprintf(out, "  --%-25s%s\n", usage, flag->help);
    }
}
