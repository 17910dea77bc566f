// The effects and symbolic values of expressions.
#include "translator/analysis/effects_walk.h"
#include "translator/ir/build.h"

#include <limits.h>

// The size of an lvalue of this variable-length type that the pointer points to. Its length may
// have been written with variables that have changed since, so only sizeof can tell.
static const Formula *row_size(const IrExpr *pointer) {
    int subscripts = 1;
    for (; pointer->kind == EXPR_DECAY && pointer->a->kind == EXPR_INDEX; pointer = pointer->a->a)
        subscripts++;
    if ((pointer->kind != EXPR_DECAY && pointer->kind != EXPR_LOAD) || pointer->a->kind != EXPR_VAR)
        return NULL;
    return formula_make(
        (Formula){.kind = FORMULA_ROW_SIZE, .var = pointer->a->var, .constant = subscripts});
}

static const Formula *element_size(const IrExpr *pointer) {
    const IrType *element = pointer->type->base;
    if (pointer->type->kind != TYPE_POINTER) return NULL;
    if (element->kind == TYPE_VOID) return formula_constant(1);
    if (element->size >= 0) return formula_constant(element->size);
    return element->kind == TYPE_ARRAY ? row_size(pointer) : NULL;
}

static const Formula *advance(const IrExpr *pointer, const Formula *start,
                              const Formula *elements) {
    return formula_shift(start, formula_operation(OP_MUL, elements, element_size(pointer)));
}

const Formula *walk_address(Walk *walk, const IrExpr *lvalue) {
    switch (lvalue->kind) {
    case EXPR_VAR:
        if (g_slist_find(walk->privates, lvalue->var)) return formula_fresh();
        return formula_make((Formula){.kind = FORMULA_ADDRESS, .var = lvalue->var});
    case EXPR_DEREF: return walk_value(walk, lvalue->a);
    case EXPR_INDEX: {
        if (lvalue->a->type->kind != TYPE_POINTER) {
            walk_value(walk, lvalue->b);
            return formula_shift(walk_address(walk, lvalue->a), NULL);
        }
        const Formula *start = walk_value(walk, lvalue->a);
        return advance(lvalue->a, start, walk_value(walk, lvalue->b));
    }
    case EXPR_MEMBER:
        return formula_shift(walk_address(walk, lvalue->a),
                             formula_constant(lvalue->field->bit_offset / CHAR_BIT));
    case EXPR_SECTION:
        walk_value(walk, lvalue->b);
        walk_value(walk, lvalue->c);
        if (lvalue->a->kind == EXPR_SECTION) return walk_address(walk, lvalue->a);
        return formula_shift(walk_value(walk, lvalue->a), NULL);
    case EXPR_LITERAL: walk_value(walk, lvalue->a); return formula_fresh();
    case EXPR_STRING: return formula_fresh();
    default: walk_value(walk, lvalue); return formula_fresh();
    }
}

static bool is_bit_field(const IrExpr *lvalue) {
    return lvalue->kind == EXPR_MEMBER && lvalue->field->bit_width;
}

static const Formula *lvalue_size(const IrExpr *lvalue) {
    if (!is_bit_field(lvalue))
        return lvalue->type->size >= 0 ? formula_constant(lvalue->type->size) : NULL;
    int64_t bits = lvalue->field->bit_offset % CHAR_BIT + lvalue->field->bit_width;
    return formula_constant((bits + CHAR_BIT - 1) / CHAR_BIT);
}

static void note_use(Walk *walk, const IrExpr *lvalue, const Formula *address, Use use) {
    if (lvalue->type->is_volatile || lvalue->type->is_atomic) note_boundary(walk);
    const IrVar *named = ir_named_object(lvalue);
    if (named && !effects_may_stay_on_device(walk->context, named)) return;
    note_access(walk, address, lvalue_size(lvalue), use);
}

static bool is_tracked(const IrType *type) {
    return type->kind == TYPE_POINTER ||
           (ir_is_integer(type) && type->size <= (int64_t)sizeof(int64_t));
}

static const Formula *walk_load(Walk *walk, const IrExpr *lvalue) {
    const Formula *address = walk_address(walk, lvalue);
    note_use(walk, lvalue, address, USE_READ);
    if (!is_tracked(lvalue->type) || is_bit_field(lvalue)) return NULL;
    const IrVar *named = ir_named_object(lvalue);
    if (named && named->type->kind == TYPE_ARRAY && lvalue->type->kind == TYPE_POINTER &&
        holds_only_literals(walk->context, named))
        return formula_fresh();
    if (lvalue->kind == EXPR_VAR) {
        IrVar *var = lvalue->var;
        if (var->is_thread_local) return NULL;
        bool is_reassigned = g_slist_find(walk->effects->defined, var);
        return formula_make(
            (Formula){.kind = FORMULA_VALUE, .var = var, .is_reassigned = is_reassigned});
    }
    if (lvalue->type->size < (int64_t)sizeof(int)) return NULL;
    return walk_load_formula(walk, address, lvalue->type);
}

PendingStore walk_operands(Walk *walk, const IrExpr *assignment) {
    PendingStore store = {.target = assignment->a, .value = walk_value(walk, assignment->b)};
    store.address = walk_address(walk, store.target);
    note_use(walk, store.target, store.address, USE_WRITE);
    if (assignment->op == OP_NONE) return store;
    bool moves_pointer = store.target->kind == EXPR_VAR && store.target->type->kind == TYPE_POINTER;
    store.value = moves_pointer ? formula_shift(walk_load(walk, store.target), NULL) : NULL;
    return store;
}

// Whether the lvalue's own type says nothing of the object that it changes.
static bool is_punned(const IrExpr *lvalue) {
    if (lvalue->kind == EXPR_MEMBER)
        return lvalue->a->type->record->is_union || is_punned(lvalue->a);
    if (lvalue->kind != EXPR_DEREF && lvalue->kind != EXPR_INDEX) return false;
    return lvalue->a->kind == EXPR_DECAY ? is_punned(lvalue->a->a) : lvalue->a->kind == EXPR_CAST;
}

void walk_store(Walk *walk, PendingStore store) {
    const IrExpr *target = store.target;
    if (target->kind == EXPR_VAR) {
        note_assignment(walk, target->var, store.value);
        note_definition(walk, target->var);
    } else {
        int kinds = store_kinds(target->type) | walk->context->punned_kinds;
        note_store(walk, store.address, is_punned(target) ? STORE_BYTES : kinds);
    }
}

static const Formula *walk_assignment(Walk *walk, const IrExpr *expr) {
    PendingStore store = walk_operands(walk, expr);
    walk_store(walk, store);
    return store.value;
}

static const Formula *walk_conditional(Walk *walk, const IrExpr *expr) {
    GSList *defined = walk->effects->defined;
    walk->conditions++;
    const Formula *value = walk_value(walk, expr);
    walk->conditions--;
    walk->effects->defined = defined;
    return value;
}

static const Formula *walk_select(Walk *walk, const IrExpr *expr) {
    const Formula *tested = walk_value(walk, expr->a);
    const Formula *then = expr->b ? walk_conditional(walk, expr->b) : tested;
    const Formula *otherwise = walk_conditional(walk, expr->c);
    if (expr->type->kind != TYPE_POINTER) return NULL;
    return formula_make((Formula){.kind = FORMULA_EITHER, .a = then, .b = otherwise});
}

// Hashes overflow before they are reduced to an index, whatever the standard says.
static const Formula *wrapped(const Formula *formula, const IrType *type) {
    return formula && (formula->op == OP_ADD || formula->op == OP_MUL)
               ? formula_convert(formula, ir_long_type(), type)
               : formula;
}

static const Formula *integer_operation(IrOp op, const IrType *type, const Formula *a,
                                        const Formula *b) {
    if (!is_tracked(type)) return NULL;
    if (op == OP_AND) return formula_operation(op, wrapped(a, type), wrapped(b, type));
    if (op == OP_DIV || op == OP_REM) {
        Formula division = {.kind = FORMULA_OPERATION, .op = op, .type = type};
        division.a = wrapped(a, type);
        division.b = wrapped(b, type);
        return formula_make(division);
    }
    if (op != OP_ADD && op != OP_SUB && op != OP_MUL) return NULL;
    const Formula *result = formula_operation(op, a, b);
    return type->is_signed ? result : formula_convert(result, ir_long_type(), type);
}

static const Formula *comparison(IrOp op, const IrType *type, const Formula *a, const Formula *b) {
    bool fits = type->is_signed || type->size < (int64_t)sizeof(int64_t);
    if (!fits && op != OP_EQ && op != OP_NE) return NULL;
    return formula_operation(op, wrapped(a, type), wrapped(b, type));
}

static const Formula *as_condition(const Formula *value, const IrType *type) {
    return ir_is_integer(type) ? wrapped(value, type) : NULL;
}

const Formula *walk_condition(Walk *walk, const IrExpr *expr) {
    return as_condition(walk_value(walk, expr), expr->type);
}

static const Formula *walk_binary(Walk *walk, const IrExpr *expr) {
    const Formula *a = walk_value(walk, expr->a);
    if (expr->op == OP_LOGICAL_AND || expr->op == OP_LOGICAL_OR) {
        const Formula *b = walk_conditional(walk, expr->b);
        return formula_operation(expr->op, as_condition(a, expr->a->type),
                                 as_condition(b, expr->b->type));
    }
    const Formula *b = walk_value(walk, expr->b);
    if (expr->op == OP_COMMA) return b;
    if (expr->type->kind == TYPE_POINTER)
        return advance(expr->a, a, formula_operation(expr->op, formula_constant(0), b));
    if (expr->a->type->kind == TYPE_POINTER) return NULL;
    if (expr->op >= OP_EQ && expr->op <= OP_GE) return comparison(expr->op, expr->a->type, a, b);
    return integer_operation(expr->op, expr->type, a, b);
}

static const Formula *walk_unary(Walk *walk, const IrExpr *expr) {
    const Formula *operand = walk_value(walk, expr->a);
    if (expr->op == OP_NOT) return formula_not(as_condition(operand, expr->a->type));
    if (expr->op != OP_NEGATE) return NULL;
    return integer_operation(OP_SUB, expr->type, formula_constant(0), operand);
}

void walk_extents(Walk *walk, const IrType *type, IrSpan written) {
    for (; type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER; type = type->base) {
        const IrExpr *extent = type->extent;
        if (extent && extent->span.first >= written.first && extent->span.last <= written.last)
            walk_value(walk, extent);
    }
}

const Formula *walk_value(Walk *walk, const IrExpr *expr) {
    if (!expr) return NULL;
    switch (expr->kind) {
    case EXPR_INT:
        if (expr->type->kind == TYPE_POINTER) return expr->integer ? NULL : formula_fresh();
        return formula_constant(expr->integer);
    case EXPR_FLOAT: return NULL;
    case EXPR_FUNCTION: return formula_fresh();
    case EXPR_VAR:
    case EXPR_STRING:
    case EXPR_DEREF:
    case EXPR_INDEX:
    case EXPR_MEMBER:
    case EXPR_LITERAL:
    case EXPR_SECTION: walk_address(walk, expr); return NULL;
    case EXPR_LOAD: return walk_load(walk, expr->a);
    case EXPR_ADDRESS:
    case EXPR_DECAY: return walk_address(walk, expr->a);
    case EXPR_CAST:
        if (!expr->is_implicit) walk_extents(walk, expr->type, expr->span);
        return formula_convert(walk_value(walk, expr->a), expr->a->type, expr->type);
    case EXPR_UNARY: return walk_unary(walk, expr);
    case EXPR_BINARY: return walk_binary(walk, expr);
    case EXPR_ASSIGN: return walk_assignment(walk, expr);
    case EXPR_SELECT: return walk_select(walk, expr);
    case EXPR_CALL: return walk_call(walk, expr);
    case EXPR_SIZEOF: walk_extents(walk, expr->computation, expr->span); return NULL;
    case EXPR_STATEMENT: walk_stmt(walk, expr->body); return NULL;
    case EXPR_OTHER:
        if (!g_str_has_suffix(expr->text, "va_start")) note_unknown_code(walk);
        break;
    case EXPR_INIT: break;
    }
    IR_EACH(IrExpr, item, expr->items) walk_value(walk, item);
    return NULL;
}
