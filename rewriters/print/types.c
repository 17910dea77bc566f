// Prints types with the host's sizes and layout.
#include "rewriters/print/printer.h"

static bool has_dialect_type(const IrType *type) {
    switch (type->kind) {
    case TYPE_ARRAY: return has_dialect_type(type->base);
    case TYPE_INT: return type->size <= (int64_t)sizeof(int64_t);
    case TYPE_FLOAT: return type->size == sizeof(float) || type->size == sizeof(double);
    case TYPE_RECORD: return type->size > 0;
    default: return type->kind == TYPE_BOOL || type->kind == TYPE_POINTER;
    }
}

// A pointer in memory is the host's address, which kernels handle as a word.
static IrType *member_type(IrType *type) {
    if (type->kind == TYPE_ARRAY)
        return ir_array_type(member_type(type->base), MAX(type->length, 0));
    return type->kind == TYPE_POINTER ? ir_int_type((int)type->size, false) : type;
}

static int64_t natural_align(IrType *type) {
    type = ir_element_type(type);
    return type->kind == TYPE_RECORD ? type->align : type->size;
}

static void add_padding(GString *text, int64_t from, int64_t to) {
    if (to > from)
        g_string_append_printf(text, "    unsigned char omp2cuda_bytes_%d[%d];\n", (int)from,
                               (int)(to - from));
}

// Bit-fields and members of other types are left as padding, which is spelled out so that copies
// keep it.
static const char *define_record(Printer *printer, const IrType *type) {
    const IrRecord *record = type->record;
    g_autoptr(GString) text =
        g_string_new(record->is_union ? "union " NAME_MARK " {\n" : "struct " NAME_MARK " {\n");
    int64_t end = 0, align = 1;
    bool is_packed = false;
    GPtrArray *names = NULL;
    if (record->is_union) add_padding(text, 0, type->size);
    IR_EACH(IrField, field, record->fields) {
        if (field->bit_width || !has_dialect_type(field->type)) continue;
        IrType *member = member_type(field->type);
        int64_t offset = field->bit_offset / 8;
        const char *name = field->name ? safe_name(field->name) : NULL;
        if (!name || ir_contains(names, name)) name = ir_format("omp2cuda_part_%u", field_at);
        ir_append(&names, name);
        g_hash_table_insert(printer->defined, field, (void *)name);
        add_padding(text, end, offset);
        g_string_append_printf(text, "    %s;\n", declaration_text(printer, member, name));
        end = offset + member->size;
        align = MAX(align, natural_align(member));
        is_packed |= offset % natural_align(member) != 0;
    }
    if (!record->is_union) add_padding(text, end, type->size);
    is_packed |= align > type->align;
    g_string_append_c(text, '}');
    if (is_packed) g_string_append(text, " __attribute__((packed))");
    if ((is_packed || align < type->align) && type->size % type->align == 0)
        g_string_append_printf(text, " __attribute__((aligned(%d)))", (int)type->align);
    const char *name = ir_format("user_%s", safe_name(record->name ? record->name : "record"));
    return define_once(printer, name, ir_format("%s;\n", text->str));
}

static const char COMPLEX_PRELUDE[] = {
#include "complex.prelude.inc"
    0};

// The types come with their functions, in the same words for each dialect.
static const char *complex_text(Printer *printer, const IrType *type) {
    if (g_hash_table_insert(printer->defined, (void *)COMPLEX_PRELUDE, NULL))
        g_string_append_printf(
            printer->out, "\n#define OMP2CUDA_HELPER %s\n#define OMP2CUDA_LIBM(name) %sname\n%s",
            printer->dialect == DIALECT_OPENCL ? "static inline" : "OMP2CUDA_INLINE",
            printer->dialect == DIALECT_C ? "__builtin_##" : "", COMPLEX_PRELUDE);
    return type->size == 2 * sizeof(float) ? "omp2cuda_cfloat" : "omp2cuda_cdouble";
}

static const char *record_text(Printer *printer, const IrType *type) {
    if (ir_is_complex(type)) return complex_text(printer, type);
    const char *name = g_hash_table_lookup(printer->defined, type->record);
    if (!name)
        g_hash_table_insert(printer->defined, type->record,
                            (void *)(name = define_record(printer, type)));
    return ir_format("%s %s", type->record->is_union ? "union" : "struct", name);
}

const char *field_name(Printer *printer, const IrType *record, const IrField *field) {
    record_text(printer, record);
    return ir_is_complex(record) ? field->name : g_hash_table_lookup(printer->defined, field);
}

static const char *base_text(Printer *printer, const IrType *type) {
    static const char *const integers[][2] = {[1] = {"unsigned char", "signed char"},
                                              [2] = {"unsigned short", "short"},
                                              [4] = {"unsigned", "int"},
                                              [8] = {"unsigned long", "long"}};
    switch (type->kind) {
    case TYPE_BOOL: return "unsigned char";
    case TYPE_POINTER: return "unsigned long";
    case TYPE_INT: return integers[type->size][type->is_signed];
    case TYPE_FLOAT: return type->size == sizeof(float) ? "float" : "double";
    case TYPE_RECORD: return type->size > 0 ? record_text(printer, type) : "void";
    default: return "void";
    }
}

const char *declaration_text(Printer *printer, const IrType *type, const char *name) {
    const char *space = "";
    for (const IrType *whole = type; type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY;
         type = type->base) {
        if (type->kind == TYPE_POINTER && type != whole) break;
        if (type->kind == TYPE_ARRAY) {
            name = ir_format("%s[%" G_GINT64_FORMAT "]", name, type->length);
            continue;
        }
        name = ir_format(type->base->kind == TYPE_ARRAY ? "(*%s)" : "*%s", name);
        if (printer->dialect == DIALECT_OPENCL && !type->is_thread_memory) space = "__global ";
    }
    return ir_format("%s%s%s%s", space, base_text(printer, type), *name ? " " : "", name);
}

const char *restricted_text(Printer *printer, const IrType *pointer, const char *name) {
    const char *keyword = printer->dialect == DIALECT_CUDA ? "__restrict__" : "restrict";
    return declaration_text(printer, pointer, ir_format("%s %s", keyword, name));
}
