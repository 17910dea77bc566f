// Keeps the user's names, except where a dialect gives them another meaning.
#include <string.h>

#include "rewriters/print/printer.h"
#include "rewriters/regions/math.h"

static const char RESERVED[] =
    // C++
    " alignas alignof and and_eq asm bitand bitor bool catch char8_t char16_t char32_t class compl"
    " concept const_cast consteval constexpr constinit co_await co_return co_yield decltype delete"
    " dynamic_cast explicit export false friend inline mutable namespace new noexcept not not_eq"
    " nullptr operator or or_eq private protected public reinterpret_cast requires restrict"
    " static_assert static_cast template this thread_local throw true try typeid typename typeof"
    " using virtual wchar_t xor xor_eq"
    // CUDA, and macros of its headers
    " blockDim blockIdx gridDim threadIdx warpSize dim3 errno linux unix stdin stdout stderr"
    " math_errhandling"
    // OpenCL
    " complex constant generic global half imaginary kernel local pipe quad read_only read_write"
    " uniform vec_step write_only uchar ushort uint ulong size_t ptrdiff_t event_t sampler_t"
    // what the preludes' macros call
    " barrier get_global_id get_global_size isnan isfinite signbit as_float as_uint as_ulong ";

static bool is_vector_type(const char *name) {
    return g_regex_match_simple(
        "^(u?(char|short|int|long)|float|double|half|bool)[0-9]+$|^image.d_", name, 0, 0);
}

// Macros of the dialects' headers are in capitals, or start like one.
static bool looks_like_macro(const char *name) {
    bool has_lower = false;
    for (const char *at = name; *at; at++) has_lower |= g_ascii_islower(*at);
    return g_ascii_isupper(name[0]) && (strchr(name, '_') || (!has_lower && strlen(name) > 2));
}

static const char *make_safe(const char *name) {
    static const char *const prefixes[] = {"_",   "omp2cuda", "omp_",  "user_", "loop_",
                                           "cl_", "cuda",     "atom_", "atomic"};
    g_autofree char *ascii = g_str_to_ascii(name, "C");
    g_strcanon(ascii, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    for (size_t k = 0; k < G_N_ELEMENTS(prefixes); k++)
        if (g_str_has_prefix(ascii, prefixes[k])) return ir_format("my_%s", ascii);
    bool is_float;
    bool is_reserved = strstr(RESERVED, ir_format(" %s ", ascii)) || looks_like_macro(ascii) ||
                       math_function(ascii, &is_float) || is_vector_type(ascii);
    return ir_format("%s%s", ascii, is_reserved ? "_" : "");
}

const char *safe_name(const char *name) {
    static GHashTable *known;
    if (!known) known = g_hash_table_new(g_str_hash, g_str_equal);
    const char *safe = g_hash_table_lookup(known, name);
    if (!safe)
        g_hash_table_insert(known, (void *)g_intern_string(name), (void *)(safe = make_safe(name)));
    return safe;
}

const char *fresh_name(Printer *printer, const char *name) {
    const char *base = safe_name(name), *fresh = base;
    for (int number = 2; ir_contains(printer->function.visible, fresh); number++)
        fresh = ir_format("%s_%d", base, number);
    ir_append(&printer->function.visible, fresh);
    return fresh;
}

const char *declare_name(Printer *printer, const IrVar *var) {
    const char *name = fresh_name(printer, var->name ? var->name : "unused");
    g_hash_table_insert(printer->function.names, (void *)var, (void *)name);
    return name;
}

const char *name_of(const Printer *printer, const IrVar *var) {
    const char *name = g_hash_table_lookup(printer->function.names, var);
    if (!name) g_error("the variable '%s' is used outside its scope", var->name);
    return name;
}

const char *define_once(Printer *printer, const char *name, const char *text) {
    const char *unique = g_hash_table_lookup(printer->by_text, text);
    if (unique) return unique;
    unique = name;
    for (int number = 2; !g_hash_table_add(printer->taken, (void *)unique); number++)
        unique = ir_format("%s_v%d", name, number);
    g_hash_table_insert(printer->by_text, (void *)text, (void *)unique);
    g_autoptr(GString) named = g_string_new(text);
    g_string_replace(named, NAME_MARK, unique, 0);
    g_string_append_printf(printer->out, "\n%s", named->str);
    return unique;
}

const char *string_literal(const char *text) {
    g_autofree char *escaped = g_strescape(text, NULL);
    g_autoptr(GString) literal = g_string_new(escaped);
    g_string_replace(literal, "?", "\\?", 0);
    return ir_format("\"%s\"", literal->str);
}

const char *place_comment(IrLocation location) {
    g_autofree char *name = g_path_get_basename(location.file);
    g_autofree char *escaped = g_strescape(name, NULL);
    return ir_format("// %s:%d", escaped, location.line);
}
