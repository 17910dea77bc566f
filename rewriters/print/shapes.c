#include "rewriters/print/shapes.h"

#include <limits.h>

// Stands for "up to the end of the object", in a flexible array and the struct that ends in one.
static const int64_t OPEN_BITS = INT64_C(1) << 60;

static bool is_open(const IrType *type) {
    if (type->kind == TYPE_ARRAY) return type->length <= 0;
    const GPtrArray *fields = type->kind == TYPE_RECORD ? type->record->fields : NULL;
    return fields && fields->len && is_open(((IrField *)fields->pdata[fields->len - 1])->type);
}

static bool is_describable(const IrType *type) {
    if (type->kind == TYPE_ARRAY) return type->base->size > 0 && !type->extent;
    return type->size > 0 && type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION;
}

// Returns whether the rows are new, and have yet to be filled.
static bool reserve_rows(Shapes *shapes, const void *key, guint count, guint *first) {
    const guint *known = g_hash_table_lookup(shapes->parts, key);
    *first = known ? *known : shapes->rows->len;
    if (known) return false;
    guint *number = IR_NEW(guint);
    *number = *first;
    g_hash_table_insert(shapes->parts, (void *)key, number);
    g_ptr_array_set_size(shapes->rows, (int)(*first + count));
    return true;
}

static void fill_row(Shapes *shapes, guint number, const IrField *field);

static guint member_rows(Shapes *shapes, const IrRecord *record) {
    guint first;
    if (reserve_rows(shapes, record, ir_count(record->fields), &first))
        IR_EACH(IrField, field, record->fields) fill_row(shapes, first + field_at, field);
    return first;
}

static const char *kind_name(const IrType *type) {
    switch (type->kind) {
    case TYPE_RECORD: return type->record->is_union ? "UNION" : "STRUCT";
    case TYPE_POINTER: return "POINTER";
    case TYPE_FLOAT: return type->size >= (int64_t)sizeof(float) ? "FLOATING" : "UNSIGNED";
    case TYPE_BOOL:
    case TYPE_INT:
        if (type->size <= (int64_t)sizeof(long)) return type->is_signed ? "SIGNED" : "UNSIGNED";
        return "ARRAY";
    default: return "ARRAY";
    }
}

// A complex number is two elements, and a type that no loop computes with is so many bytes.
static const IrType *part_type(const Shapes *shapes, const IrType *type) {
    if (type->kind == TYPE_POINTER)
        return shapes->has_pointees && is_describable(type->base) ? type->base : NULL;
    if (!g_str_equal(kind_name(type), "ARRAY")) return NULL;
    return type->base ? type->base : ir_int_type(1, false);
}

static void fill_row(Shapes *shapes, guint number, const IrField *field) {
    const IrType *type = field->type, *part = part_type(shapes, type);
    guint first = part ? shape_number(shapes, part) : 0, count = part != NULL;
    if (type->kind == TYPE_RECORD) {
        first = member_rows(shapes, type->record);
        count = ir_count(type->record->fields);
    }
    int64_t bits = is_open(type) ? OPEN_BITS : MAX(type->size, 0) * CHAR_BIT;
    shapes->rows->pdata[number] = (void *)ir_format(
        "{OMP2CUDA_%s, %" G_GINT64_FORMAT ", %" G_GINT64_FORMAT ", %u, %u, %s}", kind_name(type),
        field->bit_offset, field->bit_width ? field->bit_width : bits, first, count,
        field->name ? string_literal(field->name) : "0");
}

guint shape_number(Shapes *shapes, const IrType *type) {
    guint number;
    if (reserve_rows(shapes, type, 1, &number))
        fill_row(shapes, number, &(IrField){.type = (IrType *)type});
    return number;
}

void print_shapes(Printer *printer, const Shapes *shapes) {
    print_line(printer, "static const omp2cuda_shape shapes[] = {");
    IR_EACH(const char, row, shapes->rows) print_line(printer, "    %s,", row);
    print_line(printer, "};");
}
