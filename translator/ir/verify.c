// Checks a tree against the rules of ir.h, so that a faulty pass is caught where it runs.
#include "translator/ir/build.h"

static bool is_lvalue(const IrExpr *expr) {
    switch (expr->kind) {
    case EXPR_STRING:
    case EXPR_VAR:
    case EXPR_DEREF:
    case EXPR_INDEX:
    case EXPR_LITERAL:
    case EXPR_SECTION: return true;
    case EXPR_MEMBER: return is_lvalue(expr->a);
    default: return false;
    }
}

// EXPR_OTHER may be either an lvalue or a value.
static bool is_place(const IrExpr *expr) {
    return expr && (is_lvalue(expr) || expr->kind == EXPR_OTHER ||
                    (expr->kind == EXPR_MEMBER && is_place(expr->a)));
}

static bool is_value(const IrExpr *expr) {
    return expr && (!is_lvalue(expr) || expr->type->kind == TYPE_VOID);
}

static bool is_pointer(const IrExpr *expr) {
    return is_value(expr) && expr->type->kind == TYPE_POINTER;
}

static bool are_values(const GPtrArray *items) {
    IR_EACH(IrExpr, item, items)
        if (!is_value(item)) return false;
    return true;
}

static bool lacks_conversion(const IrType *wanted, const IrExpr *value) {
    return value && ir_is_arithmetic(wanted) && ir_is_arithmetic(value->type) &&
           !ir_same_arithmetic(wanted, value->type);
}

static const char *unless(bool holds, const char *rule) {
    return holds ? NULL : rule;
}

static const char *check_binary(const IrExpr *expr) {
    if (!is_value(expr->a) || !is_value(expr->b)) return "an operator needs two values";
    if (expr->op < OP_COMMA || expr->op > OP_REM) return "the operator is not binary";
    if (expr->op == OP_ADD && is_pointer(expr->b)) return "the pointer must come first in a sum";
    bool may_differ = expr->op <= OP_LOGICAL_AND || expr->op == OP_SHL || expr->op == OP_SHR;
    return unless(may_differ || !lacks_conversion(expr->a->type, expr->b),
                  "the operands must have their common type");
}

static const char *check_assign(const IrExpr *expr) {
    if (!is_place(expr->a) || !is_value(expr->b))
        return "an assignment needs an lvalue and a value";
    if (expr->op != OP_NONE)
        return unless(expr->computation, "a compound assignment needs its computation type");
    return unless(!lacks_conversion(expr->a->type, expr->b), "the value must be converted");
}

static const char *check_expr(const IrExpr *expr) {
    const IrExpr *a = expr->a;
    switch (expr->kind) {
    case EXPR_INT:
        return unless(ir_is_integer(expr->type) || expr->type->kind == TYPE_POINTER,
                      "an integer needs an integer or pointer type");
    case EXPR_FLOAT: return unless(expr->type->kind == TYPE_FLOAT, "a real needs a floating type");
    case EXPR_STRING:
    case EXPR_OTHER: return unless(expr->text, "the text is missing");
    case EXPR_VAR: return unless(expr->var, "the variable is missing");
    case EXPR_FUNCTION: return unless(expr->function, "the function is missing");
    case EXPR_DEREF: return unless(is_pointer(a), "a dereference needs a pointer");
    case EXPR_INDEX:
        return unless(is_pointer(a) && is_value(expr->b),
                      "a subscript needs a pointer and a value");
    case EXPR_MEMBER:
        return unless(a && a->type->kind == TYPE_RECORD && expr->field,
                      "a member needs a record and a field");
    case EXPR_LOAD:
        return unless(is_place(a) && a->type->kind != TYPE_ARRAY,
                      "a load needs an lvalue that is no array");
    case EXPR_ADDRESS: return unless(is_place(a), "an address needs an lvalue");
    case EXPR_DECAY: return unless(a && a->type->kind == TYPE_ARRAY, "only an array decays");
    case EXPR_CAST: return unless(is_value(a), "a cast needs a value");
    case EXPR_UNARY:
        return unless(is_value(a) && expr->op >= OP_NEGATE, "a unary operator needs a value");
    case EXPR_BINARY: return check_binary(expr);
    case EXPR_ASSIGN: return check_assign(expr);
    case EXPR_SELECT:
        return unless(is_value(a) && (!expr->b || is_value(expr->b)) && is_value(expr->c),
                      "a selection needs values");
    case EXPR_CALL:
        return unless((expr->function || is_pointer(a)) && are_values(expr->items),
                      "a call needs a callee and values");
    case EXPR_SIZEOF: return unless(expr->computation, "sizeof needs a type");
    case EXPR_STATEMENT: return unless(expr->body, "the body is missing");
    case EXPR_LITERAL:
    case EXPR_SECTION: return unless(a, "the operand is missing");
    case EXPR_INIT: return NULL;
    }
    return "the kind of expression is unknown";
}

static const char *check_stmt(const IrStmt *stmt) {
    switch (stmt->kind) {
    case STMT_EXPR:
    case STMT_ASM: return unless(stmt->value, "the expression is missing");
    case STMT_FOR:
        return unless(stmt->body && (!stmt->condition || is_value(stmt->condition)),
                      "a loop needs a body, and a value to test");
    case STMT_IF:
    case STMT_WHILE:
    case STMT_DO:
    case STMT_SWITCH:
        return unless(stmt->body && is_value(stmt->condition), "the condition or body is missing");
    case STMT_CASE: return unless(stmt->body, "a case needs a statement");
    case STMT_LABEL: return unless(stmt->label && stmt->body, "the label or statement is missing");
    case STMT_GOTO: return unless(stmt->label || stmt->value, "a jump needs a target");
    case STMT_OMP: return unless(stmt->directive, "the directive is missing");
    default: return NULL;
    }
}

// Keeps the first broken rule, and says whether the walk goes on.
static bool report(const char **fault, IrSpan span, const char *rule) {
    IrLocation at = span.location;
    if (!rule && (span.first > span.last || !span.first != !span.last)) rule = "the span is broken";
    if (rule && !*fault)
        *fault = at.file ? ir_format("%s:%d:%d: %s", at.file, at.line, at.column, rule) : rule;
    return !*fault;
}

static bool visit_expr(IrExpr *expr, void *fault) {
    bool is_typed = expr->type && (!expr->a || expr->a->type) && (!expr->b || expr->b->type);
    return report(fault, expr->span, is_typed ? check_expr(expr) : "a type is missing");
}

static bool visit_stmt(IrStmt *stmt, void *fault) {
    return report(fault, stmt->span, check_stmt(stmt));
}

const char *ir_verify_stmt(const IrStmt *stmt) {
    const char *fault = NULL;
    ir_walk_stmt(stmt, &(IrVisitor){visit_stmt, visit_expr, &fault});
    return fault;
}

const char *ir_verify_unit(const IrUnit *unit) {
    const char *fault = ir_verify_stmt(&(IrStmt){.kind = STMT_DECLARE, .vars = unit->globals});
    IR_EACH(IrFunction, function, unit->functions)
        if (!fault) fault = ir_verify_stmt(function->body);
    return fault;
}
