// Prints expressions, with the parentheses and conversions that their meaning needs.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "rewriters/print/printer.h"
#include "rewriters/regions/math.h"

enum {
    COMMA = 1,
    ASSIGNMENT = 2,
    SELECTION = 3,
    EQUALITY = 9,
    SUM = 12,
    PREFIX = 14,
    POSTFIX = 15
};

typedef struct {
    Printer *printer;
    GString *out;
} Writer;

static void write_expr(Writer *writer, const IrExpr *expr, int context);

static void put(Writer *writer, const char *text) {
    g_string_append(writer->out, text);
}

static const char *integer_text(const IrExpr *expr) {
    const IrType *type = expr->type;
    const char *suffix = type->size == 8 && type->kind == TYPE_INT ? "L" : "";
    if (type->kind == TYPE_INT && !type->is_signed && type->size >= 4)
        return ir_format("%" G_GUINT64_FORMAT "U%s", (uint64_t)expr->integer, suffix);
    if (expr->integer == (type->size == 8 ? INT64_MIN : INT32_MIN))
        return ir_format("(%" G_GINT64_FORMAT "%s - 1)", expr->integer + 1, suffix);
    return ir_format("%" G_GINT64_FORMAT "%s", expr->integer, suffix);
}

// The fewest digits that give the same value back.
static const char *real_text(const IrExpr *expr) {
    bool is_float = expr->type->size == sizeof(float);
    if (!isfinite(expr->real))
        return ir_format("%s(%s)OMP2CUDA_%s", signbit(expr->real) ? "-" : "",
                         is_float ? "float" : "double", isnan(expr->real) ? "NAN" : "INFINITY");
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (int count = 6; count <= 17; count++) {
        g_ascii_formatd(digits, sizeof digits, ir_format("%%.%dg", count), expr->real);
        double back = g_ascii_strtod(digits, NULL);
        if (is_float ? count >= 9 || (count == 6 && (float)back == (float)expr->real)
                     : back == expr->real)
            break;
    }
    return ir_format("%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", is_float ? "f" : "");
}

static bool is_arithmetic_cast(const IrExpr *expr) {
    return expr->kind == EXPR_CAST && ir_is_arithmetic(expr->a->type) &&
           ir_is_arithmetic(expr->type) && expr->type->kind != TYPE_BOOL;
}

static bool is_promotion(const IrExpr *expr) {
    return is_arithmetic_cast(expr) && expr->type->kind == TYPE_INT && expr->type->is_signed &&
           expr->type->size == sizeof(int) && ir_is_integer(expr->a->type) &&
           expr->a->type->size < expr->type->size;
}

// An assignment converts by itself.
const IrExpr *as_assigned(const IrExpr *value, const IrType *to) {
    return is_arithmetic_cast(value) && value->is_implicit && ir_same_arithmetic(value->type, to)
               ? value->a
               : value;
}

// An operand converts by itself to the wider type of the other.
static const IrExpr *as_operand(const IrExpr *operand, const IrExpr *other) {
    if (is_promotion(operand)) return operand->a;
    if (!other || !is_arithmetic_cast(operand) || other->kind == EXPR_CAST ||
        !ir_same_arithmetic(operand->type, other->type))
        return operand;
    const IrType *from = operand->a->type, *to = operand->type;
    bool widens = from->kind == to->kind ? from->size < to->size : to->kind == TYPE_FLOAT;
    return widens && to->size >= 4 ? operand->a : operand;
}

static void write_binary(Writer *writer, const IrExpr *expr) {
    int precedence = ir_op_precedence(expr->op);
    bool is_shift = expr->op == OP_SHL || expr->op == OP_SHR;
    bool balances = expr->op >= OP_OR && !is_shift;
    // Operators whose precedence surprises readers get parentheses around their operands.
    int left = precedence, right = precedence + 1;
    if (is_shift || (expr->op >= OP_OR && expr->op <= OP_AND)) left = right = PREFIX;
    if (expr->op == OP_LOGICAL_OR && expr->a->op != OP_LOGICAL_OR) left = EQUALITY;
    if (expr->op == OP_LOGICAL_OR) right = EQUALITY;
    write_expr(writer, as_operand(expr->a, balances ? expr->b : NULL), left);
    put(writer, expr->op == OP_COMMA ? ", " : ir_format(" %s ", ir_op_spelling(expr->op)));
    write_expr(writer, as_operand(expr->b, balances ? expr->a : NULL), right);
}

static bool is_step(const IrExpr *expr) {
    return (expr->op == OP_ADD || expr->op == OP_SUB) && expr->type->kind != TYPE_FLOAT &&
           (expr->yields_old || (expr->b->kind == EXPR_INT && expr->b->integer == 1));
}

static void write_assignment(Writer *writer, const IrExpr *expr) {
    const char *step = expr->op == OP_ADD ? "++" : "--";
    if (is_step(expr)) {
        put(writer, expr->yields_old ? "" : step);
        write_expr(writer, expr->a, expr->yields_old ? POSTFIX : PREFIX);
        put(writer, expr->yields_old ? step : "");
        return;
    }
    write_expr(writer, expr->a, PREFIX);
    put(writer, ir_format(" %s= ", ir_op_spelling(expr->op)));
    write_expr(writer, expr->op == OP_NONE ? as_assigned(expr->b, expr->type) : expr->b,
               ASSIGNMENT);
}

static void write_list(Writer *writer, const GPtrArray *items) {
    IR_EACH(IrExpr, item, items) {
        put(writer, item_at ? ", " : "");
        write_expr(writer, item, ASSIGNMENT);
    }
}

static const char *callee_text(Printer *printer, const IrFunction *function) {
    if (function->body) return function_name(printer, function);
    bool is_float;
    const MathFunction *math = math_function(function->name, &is_float);
    if (!math || printer->dialect == DIALECT_CUDA) return function->name;
    if (printer->dialect == DIALECT_OPENCL) return math->name;
    bool is_choice = !strcmp(math->name, "fmin") || !strcmp(math->name, "fmax");
    return ir_format("%s%s", is_choice ? "omp2cuda_" : "__builtin_", function->name);
}

static bool is_null(const IrExpr *expr) {
    return expr->type->kind == TYPE_POINTER && ir_strip_casts(expr)->kind == EXPR_INT;
}

static void write_cast(Writer *writer, const IrExpr *expr) {
    if (expr->type->kind == TYPE_BOOL) {
        write_expr(writer, expr->a, EQUALITY + 1);
        put(writer, " != 0");
        return;
    }
    put(writer, ir_format("(%s)", declaration_text(writer->printer, expr->type, "")));
    write_expr(writer, expr->a, PREFIX);
}

static void write_member(Writer *writer, const IrExpr *expr) {
    bool has_arrow = expr->a->kind == EXPR_DEREF;
    write_expr(writer, has_arrow ? expr->a->a : expr->a, POSTFIX);
    put(writer, has_arrow ? "->" : ".");
    put(writer, field_name(writer->printer, expr->a->type, expr->field));
}

static void write_select(Writer *writer, const IrExpr *expr) {
    // OpenCL takes no floating condition.
    bool is_real = expr->a->type->kind == TYPE_FLOAT;
    write_expr(writer, expr->a, is_real ? EQUALITY + 1 : SELECTION + 1);
    put(writer, is_real ? " != 0 ? " : " ? ");
    write_expr(writer, expr->b, ASSIGNMENT);
    put(writer, " : ");
    write_expr(writer, expr->c, SELECTION);
}

static void write_statement(Writer *writer, const IrExpr *expr) {
    FunctionText *function = &writer->printer->function;
    GString *outer = function->text;
    function->text = writer->out;
    put(writer, "({\n");
    guint scope = ir_count(function->visible);
    function->depth++;
    print_items(writer->printer, expr->body);
    close_block(writer->printer, scope);
    writer->out->str[writer->out->len - 1] = ')';
    function->text = outer;
}

static const IrExpr *without_silent_nodes(const IrExpr *expr) {
    while (expr->kind == EXPR_LOAD || expr->kind == EXPR_DECAY) expr = expr->a;
    return expr;
}

static int precedence_of(const IrExpr *expr) {
    if (is_null(expr)) return POSTFIX;
    switch (expr->kind) {
    case EXPR_BINARY: return ir_op_precedence(expr->op);
    case EXPR_ASSIGN: return !is_step(expr) ? ASSIGNMENT : expr->yields_old ? POSTFIX : PREFIX;
    case EXPR_SELECT: return SELECTION;
    case EXPR_CAST: return expr->type->kind == TYPE_BOOL ? EQUALITY : PREFIX;
    case EXPR_INT:
    case EXPR_FLOAT:
    case EXPR_DEREF:
    case EXPR_ADDRESS:
    case EXPR_UNARY: return PREFIX;
    default: return POSTFIX;
    }
}

static void write_unary(Writer *writer, const IrExpr *expr) {
    const IrExpr *operand = without_silent_nodes(as_operand(expr->a, NULL));
    bool may_start_with_sign = operand->kind == EXPR_UNARY || operand->kind == EXPR_ASSIGN ||
                               operand->kind == EXPR_INT || operand->kind == EXPR_FLOAT;
    put(writer, ir_op_spelling(expr->op));
    write_expr(writer, operand, may_start_with_sign ? POSTFIX : PREFIX);
}

static void write_node(Writer *writer, const IrExpr *expr) {
    switch (expr->kind) {
    case EXPR_INT: put(writer, integer_text(expr)); break;
    case EXPR_FLOAT: put(writer, real_text(expr)); break;
    case EXPR_VAR: put(writer, name_of(writer->printer, expr->var)); break;
    case EXPR_MEMBER: write_member(writer, expr); break;
    case EXPR_CAST: write_cast(writer, expr); break;
    case EXPR_UNARY: write_unary(writer, expr); break;
    case EXPR_BINARY: write_binary(writer, expr); break;
    case EXPR_ASSIGN: write_assignment(writer, expr); break;
    case EXPR_SELECT: write_select(writer, expr); break;
    case EXPR_STATEMENT: write_statement(writer, expr); break;
    case EXPR_DEREF:
    case EXPR_ADDRESS:
        put(writer, expr->kind == EXPR_DEREF ? "*" : "&");
        write_expr(writer, expr->a, PREFIX);
        break;
    case EXPR_INDEX:
        write_expr(writer, expr->a, POSTFIX);
        put(writer, "[");
        write_expr(writer, expr->b, COMMA);
        put(writer, "]");
        break;
    case EXPR_CALL:
        // Naming a complex type brings in the prelude that has its functions.
        if (ir_is_complex(expr->type)) declaration_text(writer->printer, expr->type, "");
        put(writer, ir_format("%s(", callee_text(writer->printer, expr->function)));
        write_list(writer, expr->items);
        put(writer, ")");
        break;
    case EXPR_INIT:
        put(writer, ir_count(expr->items) ? "{" : "{0");
        write_list(writer, expr->items);
        put(writer, "}");
        break;
    default: g_error("a kernel holds an expression that was not lowered");
    }
}

static void write_expr(Writer *writer, const IrExpr *expr, int context) {
    expr = without_silent_nodes(expr);
    bool needs_parentheses = precedence_of(expr) < context;
    put(writer, needs_parentheses ? "(" : "");
    if (is_null(expr) && context < POSTFIX && context != PREFIX && context != SUM)
        put(writer, "0");
    else
        write_node(writer, expr);
    put(writer, needs_parentheses ? ")" : "");
}

const char *expr_text(Printer *printer, const IrExpr *expr) {
    g_autoptr(GString) text = g_string_new(NULL);
    write_expr(&(Writer){printer, text}, expr, ASSIGNMENT);
    return g_intern_string(text->str);
}
