// A thread's own small array of pointers, or struct with pointers, whose address is never taken.
// Each pointer becomes a variable, so that the analyses and OpenCL know where it leads.
#include "rewriters/regions/lowering.h"

enum { MAX_HELD_POINTERS = 16 };

static bool is_element(const IrExpr *place) {
    return place->kind == EXPR_INDEX && place->a->kind == EXPR_DECAY;
}

// The variable that a place is directly an element or member of, or NULL.
static IrVar *holder_of(const IrExpr *place) {
    if (is_element(place)) return place->a->a->var;
    return place->kind == EXPR_MEMBER ? place->a->var : NULL;
}

typedef struct {
    const IrVar *var;
    bool is_filled, is_used_whole;
} Uses;

static bool note_use(IrExpr *expr, void *context) {
    Uses *uses = context;
    bool is_access = expr->kind == EXPR_LOAD ||
                     (expr->kind == EXPR_ASSIGN && (expr->op == OP_NONE || !is_element(expr->a)));
    if (is_access && expr->type->kind == TYPE_POINTER && holder_of(expr->a) == uses->var) {
        IrVisitor visitor = {.expr = note_use, .context = uses};
        uses->is_filled |= expr->kind == EXPR_ASSIGN;
        ir_walk_expr(expr->a->b, &visitor);
        ir_walk_expr(expr->b, &visitor);
        return false;
    }
    if (holder_of(expr) == uses->var && expr->type->kind != TYPE_POINTER) return false;
    uses->is_used_whole |= expr->var == uses->var;
    return true;
}

// The type of each element or field, or NULL for those that are no pointers.
static GPtrArray *pointer_types(IrType *type) {
    GPtrArray *types = NULL;
    bool has_pointer = false;
    if (type->kind == TYPE_ARRAY && type->length <= MAX_HELD_POINTERS) {
        has_pointer = type->base->kind == TYPE_POINTER;
        for (int64_t k = 0; k < type->length; k++) ir_append(&types, type->base);
    } else if (type->kind == TYPE_RECORD && !type->record->is_union) {
        IR_EACH(IrField, field, type->record->fields) {
            has_pointer |= field->type->kind == TYPE_POINTER;
            ir_append(&types, field->type->kind == TYPE_POINTER ? field->type : NULL);
        }
    }
    return has_pointer ? types : NULL;
}

static const char *part_name(const IrVar *var, guint at) {
    if (var->type->kind == TYPE_ARRAY) return ir_format("%s_%u", var->name, at);
    return ir_format("%s_%s", var->name, ((IrField *)var->type->record->fields->pdata[at])->name);
}

bool declare_holder(Lowering *lowering, IrVar *var, const IrExpr *init, IrStmt *block) {
    GPtrArray *types = pointer_types(var->type), *parts = NULL;
    if (!types || (init && (init->kind != EXPR_INIT || lowering->has_jumps))) return false;
    Uses uses = {var, .is_filled = init != NULL};
    ir_walk_stmt(lowering->caller ? lowering->function->body : lowering->site->stmt->body,
                 &(IrVisitor){.expr = note_use, .context = &uses});
    if (!uses.is_filled || uses.is_used_whole || ir_expr_uses(init, var)) return false;
    IrExpr *rest = init ? ir_expr(EXPR_INIT, var->type, NULL, NULL) : NULL;
    IR_EACH(IrType, type, types) {
        const IrExpr *item =
            init && type_at < ir_count(init->items) ? init->items->pdata[type_at] : NULL;
        IrVar *part =
            type ? lower_variable(lowering, ir_local(part_name(var, type_at), type)) : NULL;
        ir_append(&parts, part);
        if (rest) ir_append(&rest->items, part ? NULL : item);
        // Choosing among the elements may read those that were never set.
        if (part) declare_initialised(lowering, part, item ? item : ir_int(type, 0), block);
    }
    g_hash_table_insert(lowering->holders, var, parts);
    if (var->type->kind == TYPE_ARRAY) return true;
    IrVar *others = lower_variable(lowering, var);
    g_hash_table_insert(lowering->variables, var, ir_ref(others));
    declare_initialised(lowering, others, rest, block);
    return true;
}

static const GPtrArray *parts_for(const Lowering *lowering, const IrExpr *place) {
    return place->type->kind == TYPE_POINTER
               ? g_hash_table_lookup(lowering->holders, holder_of(place))
               : NULL;
}

IrExpr *held_place(const Lowering *lowering, const IrExpr *place) {
    const GPtrArray *parts = parts_for(lowering, place);
    guint at = G_MAXUINT;
    if (parts && place->kind == EXPR_MEMBER)
        g_ptr_array_find(place->a->type->record->fields, place->field, &at);
    else if (parts && place->b->kind == EXPR_INT)
        at = (guint)place->b->integer;
    return at < ir_count(parts) ? ir_ref(parts->pdata[at]) : NULL;
}

IrExpr *choose_held(Lowering *lowering, const IrExpr *place, const IrExpr *stored) {
    const GPtrArray *parts = parts_for(lowering, place);
    if (!parts || held_place(lowering, place)) return NULL;
    IrVar *index = new_temporary(lowering, "index", ir_long_type())->var, *value = NULL;
    IrExpr *setup = ir_assign(ir_ref(index), lower_expr(lowering, place->b)), *choice = NULL;
    if (stored) {
        value = new_temporary(lowering, "pointer", lower_type(lowering, place->type, NULL))->var;
        setup = after(setup, ir_assign(ir_ref(value), lower_expr(lowering, stored)));
    }
    for (guint at = parts->len; at-- > 0;) {
        IrExpr *part = ir_ref(parts->pdata[at]);
        IrExpr *access = stored ? ir_assign(part, ir_value(value)) : ir_load(part);
        choice = choice ? ir_select(ir_binary(OP_EQ, ir_value(index), ir_long(at)), access, choice)
                        : access;
    }
    return after(setup, choice);
}
