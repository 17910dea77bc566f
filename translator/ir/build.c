#include "translator/ir/build.h"

#include <stdarg.h>
#include <string.h>

enum { ARENA_CHUNK = 1 << 20, ARENA_ALIGN = 16 };

void *ir_allocate(size_t size) {
    static char *next;
    static size_t left;
    size = (size + ARENA_ALIGN) & ~(size_t)(ARENA_ALIGN - 1);
    if (size > left) {
        left = MAX(size, (size_t)ARENA_CHUNK);
        next = g_malloc0(left);
    }
    left -= size;
    next += size;
    return next - size;
}

const char *ir_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

void ir_append(GPtrArray **list, const void *item) {
    if (!*list) *list = g_ptr_array_new();
    g_ptr_array_add(*list, (void *)item);
}

bool ir_contains(const GPtrArray *list, const void *item) {
    return list && g_ptr_array_find((GPtrArray *)list, item, NULL);
}

void ir_append_once(GPtrArray **list, const void *item) {
    if (!ir_contains(*list, item)) ir_append(list, item);
}

#define OPERATOR_ROW(name, spelling, precedence) {spelling, precedence},
static const struct {
    const char *spelling;
    int precedence;
} operators[] = {IR_OPERATORS(OPERATOR_ROW)};

const char *ir_op_spelling(IrOp op) {
    return operators[op].spelling;
}

int ir_op_precedence(IrOp op) {
    return operators[op].precedence;
}

static IrType *new_type(IrType type) {
    IrType *copy = IR_NEW(IrType);
    *copy = type;
    return copy;
}

IrType *ir_void_type(void) {
    static IrType type = {.kind = TYPE_VOID, .size = -1, .align = 1, .spelling = "void"};
    return &type;
}

IrType *ir_int_type(int size, bool is_signed) {
    static IrType types[2][sizeof(int64_t) + 1];
    IrType *type = &types[is_signed][size];
    *type = (IrType){TYPE_INT, size, size, is_signed, .spelling = "an integer"};
    return type;
}

IrType *ir_long_type(void) {
    return ir_int_type(sizeof(int64_t), true);
}

IrType *ir_real_type(int size) {
    static IrType types[] = {{TYPE_FLOAT, sizeof(double), sizeof(double), .spelling = "double"},
                             {TYPE_FLOAT, sizeof(float), sizeof(float), .spelling = "float"}};
    return &types[size == sizeof(float)];
}

IrType *ir_complex_type(int part_size) {
    static IrType *types[2];
    IrType **type = &types[part_size == sizeof(float)];
    if (*type) return *type;
    IrRecord *record = IR_NEW(IrRecord);
    record->is_complex = true;
    for (int64_t k = 0; k < 2; k++) {
        IrField *field = IR_NEW(IrField);
        *field = (IrField){k ? "imag" : "real", ir_real_type(part_size),
                           .bit_offset = k * 8 * part_size};
        ir_append(&record->fields, field);
    }
    return *type = new_type((IrType){TYPE_RECORD, 2L * part_size, part_size, .record = record,
                                     .spelling = "a complex number"});
}

IrType *ir_pointer_type(IrType *base) {
    return new_type((IrType){TYPE_POINTER, sizeof(void *), sizeof(void *), .base = base,
                             .spelling = "a pointer"});
}

IrType *ir_array_type(IrType *element, int64_t length) {
    return new_type((IrType){TYPE_ARRAY, element->size * length, element->align, .base = element,
                             .length = length, .spelling = "an array"});
}

bool ir_is_integer(const IrType *type) {
    return type->kind == TYPE_INT || type->kind == TYPE_BOOL;
}

bool ir_is_arithmetic(const IrType *type) {
    return ir_is_integer(type) || type->kind == TYPE_FLOAT;
}

bool ir_is_scalar(const IrType *type) {
    return ir_is_arithmetic(type) || type->kind == TYPE_POINTER;
}

bool ir_is_complex(const IrType *type) {
    return type->kind == TYPE_RECORD && type->record->is_complex;
}

bool ir_same_arithmetic(const IrType *a, const IrType *b) {
    return ir_is_arithmetic(a) && a->kind == b->kind && a->size == b->size &&
           (a->kind != TYPE_INT || a->is_signed == b->is_signed);
}

IrType *ir_element_type(IrType *type) {
    while (type->kind == TYPE_ARRAY) type = type->base;
    return type;
}

IrVar *ir_local(const char *name, IrType *type) {
    IrVar *var = IR_NEW(IrVar);
    *var = (IrVar){.name = name, .type = type, .is_definition = true, .canonical = var};
    return var;
}

IrExpr *ir_expr(IrExprKind kind, IrType *type, IrExpr *a, IrExpr *b) {
    IrExpr *expr = IR_NEW(IrExpr);
    *expr = (IrExpr){.kind = kind, .type = type, .a = a, .b = b};
    if (a) expr->span.location = a->span.location;
    return expr;
}

// The value that an integer of this type holds after being given these bits.
static int64_t wrap(const IrType *type, uint64_t bits) {
    if (type->kind == TYPE_BOOL) return bits != 0;
    if (type->size >= (int64_t)sizeof bits) return (int64_t)bits;
    int spare = 64 - 8 * (int)type->size;
    return type->is_signed ? (int64_t)(bits << spare) >> spare : (int64_t)(bits << spare >> spare);
}

IrExpr *ir_int(IrType *type, int64_t value) {
    IrExpr *expr = ir_expr(EXPR_INT, type, NULL, NULL);
    expr->integer = wrap(type, (uint64_t)value);
    return expr;
}

IrExpr *ir_long(int64_t value) {
    return ir_int(ir_long_type(), value);
}

IrExpr *ir_ref(IrVar *var) {
    IrExpr *expr = ir_expr(EXPR_VAR, var->type, NULL, NULL);
    expr->var = var;
    return expr;
}

IrExpr *ir_load(IrExpr *lvalue) {
    if (lvalue->type->kind == TYPE_ARRAY)
        return ir_expr(EXPR_DECAY, ir_pointer_type(lvalue->type->base), lvalue, NULL);
    return ir_expr(EXPR_LOAD, lvalue->type, lvalue, NULL);
}

IrExpr *ir_value(IrVar *var) {
    return ir_load(ir_ref(var));
}

IrExpr *ir_address(IrExpr *lvalue) {
    if (lvalue->kind == EXPR_DEREF) return lvalue->a;
    return ir_expr(EXPR_ADDRESS, ir_pointer_type(lvalue->type), lvalue, NULL);
}

IrExpr *ir_deref(IrExpr *pointer) {
    return ir_expr(EXPR_DEREF, pointer->type->base, pointer, NULL);
}

IrExpr *ir_complex_part(IrExpr *whole, bool is_imaginary) {
    IrField *field = whole->type->record->fields->pdata[is_imaginary];
    IrExpr *part = ir_expr(EXPR_MEMBER, field->type, whole, NULL);
    part->field = field;
    return part;
}

IrExpr *ir_index(IrExpr *base, IrExpr *index) {
    if (base->type->kind == TYPE_ARRAY) base = ir_load(base);
    return ir_expr(EXPR_INDEX, base->type->base, base, index);
}

IrExpr *ir_cast(IrType *type, IrExpr *value) {
    if (type == value->type || ir_same_arithmetic(type, value->type)) return value;
    if (value->kind == EXPR_INT && ir_is_integer(type)) return ir_int(type, value->integer);
    if (value->kind == EXPR_CAST && type->kind == TYPE_INT && value->type->kind == TYPE_INT &&
        value->type->size >= type->size && ir_same_arithmetic(type, value->a->type))
        return value->a;
    return ir_expr(EXPR_CAST, type, value, NULL);
}

static bool is_literal(const IrExpr *expr, int64_t value) {
    return expr->kind == EXPR_INT && expr->integer == value;
}

static bool is_small(const IrExpr *literal) {
    return literal->integer == (int32_t)literal->integer;
}

static IrExpr *fold(IrOp op, IrExpr *a, IrExpr *b) {
    if (a->kind == EXPR_INT && b->kind == EXPR_INT) {
        uint64_t x = (uint64_t)a->integer, y = (uint64_t)b->integer;
        if (op == OP_ADD) return ir_int(a->type, (int64_t)(x + y));
        if (op == OP_SUB) return ir_int(a->type, (int64_t)(x - y));
        if (op == OP_MUL) return ir_int(a->type, (int64_t)(x * y));
    }
    bool adds_literal = (op == OP_ADD || op == OP_SUB) && b->kind == EXPR_INT;
    if (adds_literal && b->integer == 0) return a;
    if (adds_literal && a->kind == EXPR_BINARY && (a->op == OP_ADD || a->op == OP_SUB) &&
        a->b->kind == EXPR_INT && a->type->size == sizeof(int64_t) && is_small(a->b) &&
        is_small(b)) {
        int64_t sum =
            (a->op == OP_ADD ? 1 : -1) * a->b->integer + (op == OP_ADD ? 1 : -1) * b->integer;
        return ir_binary(sum < 0 ? OP_SUB : OP_ADD, a->a, ir_int(a->type, ABS(sum)));
    }
    if ((op == OP_MUL || op == OP_DIV) && is_literal(b, 1)) return a;
    if ((op == OP_ADD && is_literal(a, 0)) || (op == OP_MUL && is_literal(a, 1))) return b;
    return NULL;
}

IrExpr *ir_binary(IrOp op, IrExpr *a, IrExpr *b) {
    IrExpr *folded = a->type->kind == TYPE_INT && b->type->kind == TYPE_INT ? fold(op, a, b) : NULL;
    if (folded) return folded;
    IrType *type = op == OP_COMMA ? b->type : a->type;
    if (op == OP_LOGICAL_OR || op == OP_LOGICAL_AND || (op >= OP_EQ && op <= OP_GE))
        type = ir_int_type(sizeof(int), true);
    else if (op == OP_SUB && b->type->kind == TYPE_POINTER)
        type = ir_long_type();
    IrExpr *expr = ir_expr(EXPR_BINARY, type, a, b);
    expr->op = op;
    return expr;
}

IrExpr *ir_select(IrExpr *condition, IrExpr *then, IrExpr *otherwise) {
    IrExpr *expr = ir_expr(EXPR_SELECT, then->type, condition, then);
    expr->c = otherwise;
    return expr;
}

IrExpr *ir_assign(IrExpr *lvalue, IrExpr *value) {
    if (ir_is_arithmetic(lvalue->type) && !ir_same_arithmetic(lvalue->type, value->type)) {
        value = ir_expr(EXPR_CAST, lvalue->type, value, NULL);
        value->is_implicit = true;
    }
    return ir_expr(EXPR_ASSIGN, lvalue->type, lvalue, value);
}

IrExpr *ir_call(IrFunction *function, GPtrArray *arguments) {
    IrExpr *call = ir_expr(EXPR_CALL, function->result, NULL, NULL);
    call->function = function;
    call->items = arguments;
    if (!arguments)
        IR_EACH(IrVar, parameter, function->parameters)
            ir_append(&call->items, ir_value(parameter));
    return call;
}

IrExpr *ir_intrinsic(const char *name, IrType *result, ...) {
    IrExpr *call = ir_expr(EXPR_CALL, result, NULL, NULL);
    call->function = IR_NEW(IrFunction);
    *call->function = (IrFunction){.name = name, .result = result, .is_library = true};
    call->items = g_ptr_array_new();
    va_list arguments;
    va_start(arguments, result);
    for (IrExpr *argument; (argument = va_arg(arguments, IrExpr *));)
        ir_append(&call->items, argument);
    va_end(arguments);
    return call;
}

IrStmt *ir_stmt(IrStmtKind kind) {
    IrStmt *stmt = IR_NEW(IrStmt);
    stmt->kind = kind;
    return stmt;
}

IrStmt *ir_evaluate(IrExpr *value) {
    IrStmt *stmt = ir_stmt(STMT_EXPR);
    stmt->value = value;
    return stmt;
}

IrStmt *ir_declare(IrVar *var, IrExpr *init) {
    IrStmt *stmt = ir_stmt(STMT_DECLARE);
    var->init = init;
    ir_append(&stmt->vars, var);
    return stmt;
}

IrStmt *ir_return(IrExpr *value) {
    IrStmt *stmt = ir_stmt(STMT_RETURN);
    stmt->value = value;
    return stmt;
}

IrDirective *ir_directive(const char *name) {
    IrDirective *directive = IR_NEW(IrDirective);
    directive->name = name;
    return directive;
}

IrStmt *ir_block(void) {
    IrStmt *block = ir_stmt(STMT_BLOCK);
    block->items = g_ptr_array_new();
    return block;
}

void ir_add(IrStmt *block, IrStmt *item) {
    if (item) ir_append(&block->items, item);
}

IrStmt *ir_if(IrExpr *condition, IrStmt *then) {
    IrStmt *stmt = ir_stmt(STMT_IF);
    stmt->condition = condition;
    stmt->body = then;
    return stmt;
}

IrStmt *ir_for(IrVar *counter, IrExpr *first, IrExpr *end, IrExpr *step, IrStmt *body) {
    IrStmt *loop = ir_stmt(STMT_FOR);
    loop->init = ir_declare(counter, first);
    loop->condition = ir_binary(OP_LT, ir_value(counter), end);
    loop->step = ir_assign(ir_ref(counter), step);
    loop->step->op = OP_ADD;
    loop->step->computation = counter->type;
    loop->body = body;
    return loop;
}

IrVar *ir_loaded_var(const IrExpr *expr) {
    return expr && expr->kind == EXPR_LOAD && expr->a->kind == EXPR_VAR ? expr->a->var : NULL;
}

IrExpr *ir_strip_casts(const IrExpr *expr) {
    while (expr->kind == EXPR_CAST) expr = expr->a;
    return (IrExpr *)expr;
}

IrVar *ir_named_object(const IrExpr *lvalue) {
    switch (lvalue->kind) {
    case EXPR_VAR: return lvalue->var;
    case EXPR_MEMBER: return ir_named_object(lvalue->a);
    case EXPR_INDEX:
    case EXPR_DEREF:
    case EXPR_SECTION: return lvalue->a->kind == EXPR_DECAY ? ir_named_object(lvalue->a->a) : NULL;
    default: return NULL;
    }
}

bool ir_equal(const IrExpr *a, const IrExpr *b) {
    if (!a || !b) return a == b;
    bool same_real = a->real == b->real && __builtin_signbit(a->real) == __builtin_signbit(b->real);
    bool same_callee = a->function == b->function ||
                       (a->function && b->function && !a->function->body && !b->function->body &&
                        !strcmp(a->function->name, b->function->name));
    if (a->kind != b->kind || a->op != b->op || a->var != b->var || a->field != b->field ||
        a->integer != b->integer || !same_real || !same_callee || a->text != b->text ||
        a->body != b->body || a->yields_old != b->yields_old || a->type->kind != b->type->kind ||
        a->type->size != b->type->size || a->type->is_signed != b->type->is_signed ||
        ir_count(a->items) != ir_count(b->items))
        return false;
    if (a->kind == EXPR_SIZEOF && a->computation != b->computation) return false;
    if (a->type->kind == TYPE_POINTER && a->type->base->size != b->type->base->size) return false;
    IR_EACH(IrExpr, item, a->items)
        if (!ir_equal(item, b->items->pdata[item_at])) return false;
    return ir_equal(a->a, b->a) && ir_equal(a->b, b->b) && ir_equal(a->c, b->c);
}

IrClause *ir_clause(const IrDirective *directive, const char *name) {
    IR_EACH(IrClause, clause, directive->clauses)
        if (!strcmp(clause->name, name)) return clause;
    return NULL;
}

bool ir_directive_has(const IrDirective *directive, const char *word) {
    g_auto(GStrv) words = g_strsplit(directive->name, " ", -1);
    return g_strv_contains((const char *const *)words, word);
}
