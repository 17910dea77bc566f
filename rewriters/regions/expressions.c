// Lowers expressions.
#include "rewriters/regions/lowering.h"
#include "rewriters/regions/reach.h"

IrExpr *refused_expr(void) {
    return ir_long(0);
}

IrExpr *new_temporary(Lowering *lowering, const char *name, IrType *type) {
    IrVar *var = ir_local(name, type);
    ir_add(lowering->temporaries, ir_declare(var, NULL));
    return ir_ref(var);
}

static IrExpr *copy_node(const IrExpr *expr, IrType *type) {
    IrExpr *copy = IR_NEW(IrExpr);
    *copy = *expr;
    copy->type = type;
    return copy;
}

static IrExpr *lower_name(Lowering *lowering, const IrExpr *name) {
    IrExpr *place = g_hash_table_lookup(lowering->variables, name->var);
    if (!place && name->var->is_thread_local)
        place = g_hash_table_lookup(lowering->variables, name->var->canonical);
    return place ? ir_copy_expr(place, NULL) : capture_variable(lowering, name->var, &name->span);
}

// GNU C counts a void pointer in bytes.
static IrExpr *as_steppable(IrExpr *pointer) {
    return pointer->type->base->size > 0 ? pointer
                                         : ir_cast(ir_pointer_type(ir_int_type(1, false)), pointer);
}

static IrExpr *scaled(Lowering *lowering, IrExpr *count, const IrType *pointee) {
    if (pointee->kind != TYPE_ARRAY || pointee->size >= 0) return count;
    return ir_binary(OP_MUL, ir_cast(ir_long_type(), count), part_count(lowering, pointee));
}

static IrExpr *as_unsigned(IrExpr *value) {
    return ir_cast(ir_int_type((int)value->type->size, false), value);
}

// "source" is the left operand's type before lowering.
static IrExpr *arithmetic(Lowering *lowering, IrOp op, IrExpr *a, IrExpr *b, const IrType *source) {
    if (lowering->site->refusal) return refused_expr();
    bool moves = a->type->kind == TYPE_POINTER && (op == OP_ADD || op == OP_SUB);
    if (moves && b->type->kind == TYPE_POINTER)
        return ir_binary(OP_DIV, ir_binary(OP_SUB, as_steppable(a), as_steppable(b)),
                         part_count(lowering, source->base));
    if (moves)
        return ir_cast(a->type, ir_binary(op, as_steppable(a), scaled(lowering, b, source->base)));
    bool overflows = op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_SHL;
    if (overflows && lowering->site->unit->semantics.wraps_signed && a->type->kind == TYPE_INT)
        return ir_cast(a->type, ir_binary(op, as_unsigned(a), as_unsigned(b)));
    return ir_binary(op, a, b);
}

static IrExpr *lower_index(Lowering *lowering, const IrExpr *expr) {
    IrExpr *base = lower_expr(lowering, expr->a), *index = lower_expr(lowering, expr->b);
    if (lowering->site->refusal) return refused_expr();
    if (expr->type->size >= 0) return ir_expr(EXPR_INDEX, expr->type, base, index);
    return array_at(arithmetic(lowering, OP_ADD, base, index, expr->a->type), expr->type);
}

static bool is_lvalue(const IrExpr *expr) {
    return expr->kind == EXPR_MEMBER ? is_lvalue(expr->a)
                                     : expr->kind >= EXPR_STRING && expr->kind <= EXPR_LITERAL;
}

// Makes a place that can be evaluated many times. What must happen first is added to *setup.
static IrExpr *stable_place(Lowering *lowering, IrExpr *place, IrExpr **setup) {
    if (!is_lvalue(place)) {
        IrExpr *copy = new_temporary(lowering, "value", place->type);
        *setup = ir_assign(copy, place);
        return ir_ref(copy->var);
    }
    if (!ir_expr_has(place, EXPR_ASSIGN) && !ir_expr_has(place, EXPR_CALL) &&
        !ir_expr_has(place, EXPR_STATEMENT))
        return place;
    IrExpr *pointer = new_temporary(lowering, "place", ir_pointer_type(place->type));
    *setup = ir_assign(pointer, ir_address(place));
    return ir_deref(ir_value(pointer->var));
}

IrExpr *after(IrExpr *setup, IrExpr *value) {
    return setup ? ir_binary(OP_COMMA, setup, value) : value;
}

static void check_access(Lowering *lowering, const IrExpr *place) {
    if (place->type->is_volatile || place->type->is_atomic)
        site_refuse(lowering->site, &place->span, "volatile", "it accesses %s data",
                    place->type->is_volatile ? "volatile" : "_Atomic");
}

static IrExpr *constant_value(const IrExpr *place) {
    const IrVar *var = place->kind == EXPR_VAR ? place->var : NULL;
    if (!var || !var->type->is_const || !var->init || !ir_is_arithmetic(var->type) ||
        (var->init->kind != EXPR_INT && var->init->kind != EXPR_FLOAT) ||
        !ir_same_arithmetic(var->type, var->init->type))
        return NULL;
    return copy_node(var->init, var->type);
}

static IrExpr *lower_load(Lowering *lowering, const IrExpr *place) {
    check_access(lowering, place);
    IrExpr *known = constant_value(place);
    if (!known) known = choose_held(lowering, place, NULL);
    if (!known) known = capture_path(lowering, place);
    if (known) return known;
    if (ir_contains(lowering->site->thread_numbers, place->var)) return ir_int(place->type, 0);
    if (!is_bit_field(place)) {
        IrExpr *lowered = lower_expr(lowering, place);
        if (place->type->kind != TYPE_POINTER || lowered->kind == EXPR_VAR ||
            lowering->site->refusal)
            return ir_load(lowered);
        return load_stored_pointer(lowering->site, lowered,
                                   lower_type(lowering, place->type, &place->span));
    }
    IrExpr *setup = NULL, *record = stable_place(lowering, lower_expr(lowering, place->a), &setup);
    return lowering->site->refusal ? refused_expr()
                                   : after(setup, load_bit_field(record, place->field));
}

// The place of an assignment that has to be spelled out.
typedef struct {
    IrExpr *setup, *place;
    const IrField *bits; // if set, the place is its record
} Target;

static Target lower_target(Lowering *lowering, const IrExpr *place) {
    Target target = {.bits = is_bit_field(place) ? place->field : NULL};
    target.place =
        stable_place(lowering, lower_expr(lowering, target.bits ? place->a : place), &target.setup);
    return target;
}

static IrExpr *store(Lowering *lowering, const Target *target, IrExpr *value) {
    if (lowering->site->refusal) return refused_expr();
    return target->bits ? store_bit_field(lowering, target->place, target->bits, value)
                        : ir_assign(ir_copy_expr(target->place, NULL), value);
}

// Conditional lastprivate variables remember which iteration assigned them.
static IrExpr *note_iteration(Lowering *lowering, const IrExpr *place, IrExpr *assignment) {
    IrExpr *lowered =
        place->kind == EXPR_VAR ? g_hash_table_lookup(lowering->variables, place->var) : NULL;
    IR_EACH(Reduction, reduction, lowering->site->kernel.reductions)
        if (lowered && reduction->when && reduction->accumulator == lowered->var)
            return after(
                ir_assign(ir_ref(reduction->when), ir_copy_expr(lowering->iteration, NULL)),
                assignment);
    return assignment;
}

IrExpr *lower_store(Lowering *lowering, const IrExpr *place, IrExpr *value) {
    Target target = lower_target(lowering, place);
    return note_iteration(lowering, place, after(target.setup, store(lowering, &target, value)));
}

static IrExpr *spell_out_update(Lowering *lowering, const IrExpr *expr, IrType *type) {
    Target target = lower_target(lowering, expr->a);
    IrExpr *operand = lower_expr(lowering, expr->b);
    if (lowering->site->refusal) return refused_expr();
    IrExpr *old = target.bits ? load_bit_field(target.place, target.bits) : ir_load(target.place);
    IrVar *kept = expr->yields_old ? new_temporary(lowering, "old", type)->var : NULL;
    if (kept) old = ir_assign(ir_ref(kept), old);
    if (type->kind != TYPE_POINTER) old = ir_cast(expr->computation, old);
    if (type->kind != TYPE_POINTER && expr->op != OP_SHL && expr->op != OP_SHR)
        operand = ir_cast(expr->computation, operand);
    IrExpr *result = store(lowering, &target,
                           ir_cast(type, arithmetic(lowering, expr->op, old, operand, expr->type)));
    return after(target.setup, kept ? after(result, ir_value(kept)) : result);
}

static IrExpr *update_complex(Lowering *lowering, const IrExpr *expr, IrType *type) {
    Target target = lower_target(lowering, expr->a);
    IrExpr *operand = lower_complex_operand(lowering, expr->b);
    if (lowering->site->refusal) return refused_expr();
    IrExpr *old = target.bits ? load_bit_field(target.place, target.bits) : ir_load(target.place);
    IrExpr *result = complex_binary(lowering, expr->op, expr->computation, old, operand);
    return after(target.setup, store(lowering, &target, convert(lowering, type, result)));
}

static IrExpr *lower_assignment(Lowering *lowering, const IrExpr *expr, IrType *type) {
    check_access(lowering, expr->a);
    IrExpr *held = choose_held(lowering, expr->a, expr->b);
    if (held) return held;
    if (expr->op != OP_NONE && ir_is_complex(expr->computation))
        return note_iteration(lowering, expr->a, update_complex(lowering, expr, type));
    if (expr->op == OP_NONE && is_bit_field(expr->a))
        return lower_store(lowering, expr->a, lower_expr(lowering, expr->b));
    bool is_step = expr->b->kind == EXPR_INT && expr->b->integer == 1 && expr->op != OP_SHL;
    bool is_special =
        is_bit_field(expr->a) || type->kind == TYPE_BOOL ||
        (type->kind == TYPE_FLOAT && expr->yields_old) ||
        (type->kind == TYPE_POINTER && expr->type->base->size <= 0) ||
        (type->kind == TYPE_INT && lowering->site->unit->semantics.wraps_signed && !is_step);
    if (expr->op != OP_NONE && is_special)
        return note_iteration(lowering, expr->a, spell_out_update(lowering, expr, type));
    IrExpr *copy = copy_node(expr, type);
    if (expr->op != OP_NONE)
        copy->computation = lower_type(lowering, expr->computation, &expr->span);
    copy->a = lower_expr(lowering, expr->a);
    copy->b = lower_expr(lowering, expr->b);
    return note_iteration(lowering, expr->a, copy);
}

static IrExpr *lower_conditional(Lowering *lowering, const IrExpr *expr) {
    lowering->conditions++;
    IrExpr *lowered = lower_expr(lowering, expr);
    lowering->conditions--;
    return lowered;
}

static IrExpr *lower_binary(Lowering *lowering, const IrExpr *expr) {
    bool may_skip = expr->op == OP_LOGICAL_AND || expr->op == OP_LOGICAL_OR;
    IrType *wider = ir_is_complex(expr->a->type) ? expr->a->type : expr->b->type;
    if (expr->op > OP_LOGICAL_AND && ir_is_complex(wider)) {
        IrExpr *left = lower_complex_operand(lowering, expr->a);
        return complex_binary(lowering, expr->op, wider, left,
                              lower_complex_operand(lowering, expr->b));
    }
    IrExpr *a = lower_expr(lowering, expr->a);
    IrExpr *b = (may_skip ? lower_conditional : lower_expr)(lowering, expr->b);
    if (may_skip) {
        a = as_test(lowering, a);
        b = as_test(lowering, b);
    }
    return arithmetic(lowering, expr->op, a, b, expr->a->type);
}

static IrExpr *lower_select(Lowering *lowering, const IrExpr *expr, IrType *type) {
    IrExpr *select = copy_node(expr, type);
    select->a = lower_expr(lowering, expr->a);
    if (expr->b) {
        select->b = lower_conditional(lowering, expr->b);
    } else {
        IrExpr *kept = new_temporary(lowering, "tested", select->a->type);
        select->a = ir_assign(kept, select->a);
        select->b = convert(lowering, type, ir_value(kept->var));
    }
    select->a = as_test(lowering, select->a);
    select->c = lower_conditional(lowering, expr->c);
    return select;
}

static IrExpr *lower_address(Lowering *lowering, const IrExpr *expr, IrType *type) {
    IrExpr *place = lower_expr(lowering, expr->a);
    if (lowering->site->refusal) return refused_expr();
    IrExpr *setup = NULL;
    if (!is_lvalue(place) && place->kind == EXPR_MEMBER)
        place->a = stable_place(lowering, place->a, &setup);
    bool is_start =
        expr->kind == EXPR_DECAY || (expr->a->type->kind == TYPE_ARRAY && expr->a->type->size < 0);
    IrExpr *address = is_start ? array_start(place) : ir_address(place);
    if (address->type->base != type->base && address->type->base->size != type->base->size)
        address = ir_cast(type, address);
    return after(setup, address);
}

static IrExpr *lower_operands(Lowering *lowering, const IrExpr *expr, IrType *type) {
    IrExpr *copy = copy_node(expr, type);
    copy->a = lower_expr(lowering, expr->a);
    if (lowering->site->refusal) return refused_expr();
    if (expr->kind == EXPR_CAST && (ir_is_complex(type) || ir_is_complex(copy->a->type)))
        return convert(lowering, type, copy->a);
    if (expr->kind == EXPR_UNARY && ir_is_complex(type))
        return complex_unary(lowering, expr->op, copy->a);
    if (expr->op == OP_NOT) copy->a = as_test(lowering, copy->a);
    if (expr->kind == EXPR_CAST && copy->a->kind == EXPR_INT && ir_is_integer(type))
        return ir_int(type, copy->a->integer);
    if (expr->kind == EXPR_CAST && type->kind == TYPE_RECORD)
        site_refuse(lowering->site, &expr->span, "expression",
                    "casts to a union are not supported");
    if (expr->kind == EXPR_DEREF && expr->type->kind == TYPE_ARRAY && expr->type->size < 0)
        return array_at(copy->a, expr->type);
    return copy;
}

static IrExpr *lower_node(Lowering *lowering, const IrExpr *expr) {
    IrType *type = lower_type(lowering, expr->type, &expr->span);
    if (expr->kind == EXPR_INIT && !ir_is_complex(type))
        site_refuse(lowering->site, &expr->span, "expression", "these braces are not supported");
    if (lowering->site->refusal) return refused_expr();
    IrExpr *held = held_place(lowering, expr);
    if (held) return held;
    switch (expr->kind) {
    case EXPR_INT:
    case EXPR_FLOAT: return copy_node(expr, type);
    case EXPR_VAR: return lower_name(lowering, expr);
    case EXPR_STRING:
    case EXPR_LITERAL: return lower_literal(lowering, expr);
    case EXPR_INDEX: return lower_index(lowering, expr);
    case EXPR_LOAD: return lower_load(lowering, expr->a);
    case EXPR_ADDRESS:
    case EXPR_DECAY: return lower_address(lowering, expr, type);
    case EXPR_DEREF:
    case EXPR_MEMBER:
    case EXPR_CAST:
    case EXPR_UNARY: return lower_operands(lowering, expr, type);
    case EXPR_BINARY: return lower_binary(lowering, expr);
    case EXPR_ASSIGN: return lower_assignment(lowering, expr, type);
    case EXPR_SELECT: return lower_select(lowering, expr, type);
    case EXPR_CALL: return lower_call(lowering, expr);
    case EXPR_INIT: {
        IrExpr *parts[2] = {0};
        IR_EACH(IrExpr, part, expr->items) parts[part_at] = lower_expr(lowering, part);
        return make_complex(type, parts[0], parts[1]);
    }
    case EXPR_SIZEOF: return ir_cast(type, size_in_bytes(lowering, expr->computation));
    case EXPR_STATEMENT: {
        IrExpr *copy = copy_node(expr, type);
        copy->body = lower_stmt(lowering, expr->body);
        return copy;
    }
    default:
        site_refuse(lowering->site, &expr->span, "expression", "'%s' is not supported",
                    expr->text ? expr->text : "this expression");
        return refused_expr();
    }
}

IrExpr *lower_expr(Lowering *lowering, const IrExpr *expr) {
    if (!expr) return NULL;
    IrExpr *lowered = lower_node(lowering, expr);
    lowered->span = (IrSpan){.location = expr->span.location};
    return lowered;
}
