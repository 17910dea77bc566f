// Finds out whether the program uses the same memory as values of different types. C forbids it,
// but it works without optimisation, or with -fno-strict-aliasing.
#include "translator/analysis/effects_walk.h"
#include "translator/analysis/libc.h"
#include "translator/ir/build.h"

// Beside STORE_INTEGER and STORE_POINTER.
enum { HOLDS_REAL = 4 };

// What pointers point to: scalars of these kinds, and records that hold these kinds.
typedef struct {
    int scalars, records;
} Contents;

typedef struct {
    Contents erased;   // converted to a pointer to void or char
    Contents restored; // converted from one
    int punned;
} Casts;

static int kinds_in(IrType *type) {
    type = ir_element_type(type);
    if (type->kind == TYPE_FLOAT || type->kind == TYPE_COMPLEX || ir_is_complex(type))
        return HOLDS_REAL;
    if (type->kind != TYPE_RECORD) return store_kinds(type) == STORE_BYTES ? 0 : store_kinds(type);
    int kinds = 0;
    IR_EACH(IrField, field, type->record->fields) kinds |= kinds_in(field->type);
    return kinds;
}

static void add_pointee(Contents *contents, const IrType *pointer) {
    bool is_record = ir_element_type(pointer->base)->kind == TYPE_RECORD;
    *(is_record ? &contents->records : &contents->scalars) |= kinds_in(pointer->base);
}

static bool is_mixed(int kinds) {
    return kinds & (kinds - 1);
}

// A record is taken to come back as itself, or as one that begins like it.
static int confused_kinds(Contents from, Contents to) {
    int kinds = 0;
    if (from.scalars && (to.scalars || to.records)) kinds |= from.scalars | to.scalars | to.records;
    if (from.records && to.scalars) kinds |= from.records | to.scalars;
    return is_mixed(kinds) ? kinds & STORE_BYTES : 0;
}

static void note_cast(Casts *casts, const IrExpr *cast) {
    const IrExpr *operand = cast->a;
    while (operand->kind == EXPR_CAST && operand->a->type->kind == TYPE_POINTER)
        operand = operand->a;
    bool is_typed = kinds_in(operand->type->base), stays_typed = kinds_in(cast->type->base);
    Contents from = {0}, to = {0};
    if (is_typed) add_pointee(stays_typed ? &from : &casts->erased, operand->type);
    // An untyped result is new memory, from malloc or from a function like it.
    if (stays_typed && (is_typed || operand->kind != EXPR_CALL))
        add_pointee(is_typed ? &to : &casts->restored, cast->type);
    casts->punned |= confused_kinds(from, to);
}

static bool visit(IrExpr *expr, void *casts) {
    IrVisitor visitor = {.expr = visit, .context = casts};
    const LibcFunction *known = expr->kind == EXPR_CALL ? libc_lookup(expr->function) : NULL;
    if (known && !(known->flags & LIBC_OPAQUE)) {
        IR_EACH(IrExpr, item, expr->items) ir_walk_expr(ir_strip_casts(item), &visitor);
        return false;
    }
    if (expr->kind == EXPR_CAST && expr->type->kind == TYPE_POINTER &&
        expr->a->type->kind == TYPE_POINTER)
        note_cast(casts, expr);
    return true;
}

int find_punned_kinds(const IrProgram *program) {
    Casts casts = {0};
    IrVisitor visitor = {.expr = visit, .context = &casts};
    IR_EACH(IrUnit, unit, program->units) {
        IR_EACH(IrVar, var, unit->globals) ir_walk_expr(var->init, &visitor);
        IR_EACH(IrFunction, function, unit->functions) ir_walk_stmt(function->body, &visitor);
    }
    return casts.punned | confused_kinds(casts.erased, casts.restored);
}
