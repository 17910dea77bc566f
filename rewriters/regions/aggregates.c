// Bit-fields, initialisers and literals, as plain accesses.
#include "rewriters/regions/lowering.h"

// A literal is set element by element, and so is a declaration that a jump may pass.
enum { MAX_ASSIGNMENTS = 4096 };

bool is_bit_field(const IrExpr *lvalue) {
    return lvalue->kind == EXPR_MEMBER && lvalue->field->bit_width;
}

static IrType *word_type(void) {
    return ir_int_type(sizeof(uint64_t), false);
}

static IrExpr *shifted_left(IrExpr *word, int64_t bits) {
    if (!bits) return word;
    return ir_binary(bits > 0 ? OP_SHL : OP_SHR, word, ir_int(ir_int_type(4, true), ABS(bits)));
}

// Going by bytes leaves the neighbouring members alone, which other threads may be writing.
static IrExpr *byte_of(const IrExpr *record, int64_t at) {
    IrExpr *start = ir_address(ir_copy_expr(record, NULL));
    return ir_index(ir_cast(ir_pointer_type(ir_int_type(1, false)), start), ir_long(at));
}

static IrExpr *narrowed(IrExpr *word, const IrField *field) {
    int spare = 64 - field->bit_width;
    IrExpr *top =
        ir_cast(ir_int_type(sizeof(int64_t), field->type->is_signed), shifted_left(word, spare));
    return ir_cast(field->type, shifted_left(top, -spare));
}

IrExpr *load_bit_field(IrExpr *record, const IrField *field) {
    IrExpr *word = NULL;
    for (int64_t at = field->bit_offset / 8; 8 * at < field->bit_offset + field->bit_width; at++) {
        IrExpr *part = shifted_left(ir_cast(word_type(), ir_load(byte_of(record, at))),
                                    8 * at - field->bit_offset);
        word = word ? ir_binary(OP_OR, word, part) : part;
    }
    return narrowed(word, field);
}

IrExpr *store_bit_field(Lowering *lowering, IrExpr *record, const IrField *field, IrExpr *value) {
    IrVar *bits = new_temporary(lowering, "bits", word_type())->var;
    IrExpr *steps = ir_assign(ir_ref(bits), ir_cast(word_type(), ir_cast(field->type, value)));
    int64_t end = field->bit_offset + field->bit_width;
    for (int64_t at = field->bit_offset / 8; 8 * at < end; at++) {
        int64_t low = MAX(field->bit_offset - 8 * at, 0), high = MIN(end - 8 * at, 8);
        int64_t mask = (1 << high) - (1 << low);
        IrExpr *kept = ir_binary(OP_AND, ir_cast(word_type(), ir_load(byte_of(record, at))),
                                 ir_int(word_type(), 0xff & ~mask));
        IrExpr *part = ir_binary(OP_AND, shifted_left(ir_value(bits), field->bit_offset - 8 * at),
                                 ir_int(word_type(), mask));
        steps = ir_binary(OP_COMMA, steps,
                          ir_assign(byte_of(record, at), ir_binary(OP_OR, kept, part)));
    }
    return ir_binary(OP_COMMA, steps, narrowed(ir_value(bits), field));
}

// ---- Initialisers

typedef struct {
    Lowering *lowering;
    GPtrArray *assignments;
    bool is_zeroed;
} Initialiser;

static void initialise(Initialiser *state, IrExpr *place, const IrExpr *init);

static const IrExpr *item_at(const IrExpr *init, int64_t at, IrType *element) {
    if (init && init->kind == EXPR_STRING) {
        if (element->size != 1) return refused_expr();
        return at < init->type->size && init->text[at] ? ir_int(element, init->text[at]) : NULL;
    }
    return init && at < ir_count(init->items) ? init->items->pdata[at] : NULL;
}

static void initialise_field(Initialiser *state, IrExpr *record, IrField *field,
                             const IrExpr *init) {
    if (field->bit_width && (init || !state->is_zeroed)) {
        IrExpr *value = init ? lower_expr(state->lowering, init) : ir_long(0);
        ir_append(&state->assignments, store_bit_field(state->lowering, record, field, value));
    } else if (!field->bit_width && field->type->size > 0) {
        IrExpr *member = ir_expr(EXPR_MEMBER, field->type, ir_copy_expr(record, NULL), NULL);
        member->field = field;
        initialise(state, member, init);
    }
}

static void initialise(Initialiser *state, IrExpr *place, const IrExpr *init) {
    IrType *type = place->type;
    Site *site = state->lowering->site;
    if (ir_count(state->assignments) > MAX_ASSIGNMENTS)
        site_refuse(site, NULL, "too-large", "an initialiser has over %d elements",
                    MAX_ASSIGNMENTS);
    if (init && init->kind == EXPR_STRING && type->base->size != 1)
        site_refuse(site, &init->span, "type", "wide strings are not supported");
    if (site->refusal || (!init && state->is_zeroed)) return;
    if (type->kind == TYPE_ARRAY) {
        for (int64_t at = 0; at < type->length && !site->refusal; at++)
            initialise(state, ir_index(ir_copy_expr(place, NULL), ir_long(at)),
                       item_at(init, at, type->base));
    } else if (type->kind == TYPE_RECORD && (!init || init->kind == EXPR_INIT)) {
        bool is_choice = type->record->is_union && init && init->field;
        IR_EACH(IrField, field, type->record->fields)
            if (!is_choice || field == init->field)
                initialise_field(state, place, field,
                                 item_at(init, is_choice ? 0 : field_at, NULL));
    } else {
        if (init && init->kind == EXPR_INIT) init = item_at(init, 0, NULL);
        lower_type(state->lowering, type, init ? &init->span : NULL);
        IrExpr *value = init ? lower_expr(state->lowering, init) : ir_cast(type, ir_long(0));
        ir_append(&state->assignments, ir_assign(place, value));
    }
}

// Braces serve for arrays of numbers; records have members for their padding.
static IrExpr *braced(Lowering *lowering, IrType *type, const IrExpr *init) {
    if (type->kind != TYPE_ARRAY)
        return init ? lower_expr(lowering, init) : ir_cast(type, ir_long(0));
    IrExpr *list = ir_expr(EXPR_INIT, type, NULL, NULL);
    int64_t count = !init                       ? 0
                    : init->kind == EXPR_STRING ? init->type->length
                                                : ir_count(init->items);
    for (int64_t at = 0; at < MIN(count, type->length); at++)
        ir_append(&list->items, braced(lowering, type->base, item_at(init, at, type->base)));
    return list;
}

void declare_initialised(Lowering *lowering, IrVar *var, const IrExpr *init, IrStmt *block) {
    bool is_list = init && (init->kind == EXPR_INIT || init->kind == EXPR_STRING);
    if (!init || (!is_list && !lowering->has_jumps)) {
        ir_add(block, ir_declare(var, init ? lower_expr(lowering, init) : NULL));
        return;
    }
    IrType *element = ir_element_type(var->type);
    if (!lowering->has_jumps && var->type->kind == TYPE_ARRAY && ir_is_arithmetic(element) &&
        (init->kind == EXPR_INIT || element->size == 1)) {
        ir_add(block, ir_declare(var, braced(lowering, var->type, init)));
        return;
    }
    Initialiser state = {lowering, .is_zeroed = !lowering->has_jumps && !ir_is_scalar(var->type)};
    ir_add(block,
           ir_declare(var, state.is_zeroed ? ir_expr(EXPR_INIT, var->type, NULL, NULL) : NULL));
    initialise(&state, ir_ref(var), init);
    IR_EACH(IrExpr, assignment, state.assignments) ir_add(block, ir_evaluate(assignment));
}

void check_lifetime(Lowering *lowering, const IrSpan *place) {
    if (lowering->caller && lowering->function->result->kind == TYPE_POINTER)
        site_refuse(lowering->site, place, "static-local",
                    "'%s' may return a pointer to its static data", lowering->function->name);
}

IrExpr *lower_literal(Lowering *lowering, const IrExpr *literal) {
    if (literal->kind == EXPR_STRING) check_lifetime(lowering, &literal->span);
    IrType *type = lower_type(lowering, literal->type, &literal->span);
    IrExpr *temporary = new_temporary(lowering, "literal", type);
    Initialiser state = {.lowering = lowering};
    initialise(&state, temporary, literal->kind == EXPR_STRING ? literal : literal->a);
    IrExpr *steps = NULL;
    IR_EACH(IrExpr, step, state.assignments)
        steps = steps ? ir_binary(OP_COMMA, steps, step) : step;
    IrExpr *address = ir_address(ir_ref(temporary->var));
    return ir_deref(steps ? ir_binary(OP_COMMA, steps, address) : address);
}

IrStmt *copy_object(Lowering *lowering, IrExpr *to, IrExpr *from, IrType *type) {
    if (type->kind != TYPE_ARRAY) return ir_evaluate(ir_assign(to, ir_load(from)));
    IrType *element = ir_element_type(type), *flat = ir_pointer_type(element);
    IrVar *at = ir_local("at", ir_long_type());
    IrExpr *count = ir_binary(OP_DIV, size_in_bytes(lowering, type), ir_long(element->size));
    IrExpr *copy = ir_assign(ir_index(ir_cast(flat, array_start(to)), ir_value(at)),
                             ir_load(ir_index(ir_cast(flat, array_start(from)), ir_value(at))));
    return ir_for(at, ir_long(0), count, ir_long(1), ir_evaluate(copy));
}
