#include "translator/analysis/pointers.h"

typedef struct Node {
    PointerClass class;
    struct Node *parent;
} Node;

struct Pointers {
    GHashTable *nodes; // a variable, a function (for its result) or a null literal, to its Node
    GPtrArray *variables, *functions, *values; // all that have a pointer type
    IrFunction *current;
    const IrExpr *offender;
};

static Node *find(Node *node) {
    while (node->parent) node = node->parent;
    return node;
}

static Node *node_of(Pointers *pointers, const void *key) {
    Node *node = g_hash_table_lookup(pointers->nodes, key);
    if (!node) {
        node = IR_NEW(Node);
        g_hash_table_insert(pointers->nodes, (void *)key, node);
    }
    return find(node);
}

static Node *unite(Node *a, Node *b) {
    a = find(a);
    b = find(b);
    if (a == b) return a;
    IR_EACH(IrVar, var, b->class.shared) ir_append(&a->class.shared, var);
    IR_EACH(IrVar, var, b->class.own) ir_append(&a->class.own, var);
    a->class.is_compared |= b->class.is_compared;
    b->parent = a;
    return a;
}

bool moves_pointer(const IrExpr *call) {
    return call->kind == EXPR_CALL && !call->function->body && call->type->kind == TYPE_POINTER;
}

static Node *value_node(Pointers *pointers, const IrExpr *expr);

static Node *place_node(Pointers *pointers, const IrExpr *lvalue) {
    switch (lvalue->kind) {
    case EXPR_MEMBER: return place_node(pointers, lvalue->a);
    case EXPR_DEREF:
    case EXPR_INDEX: return value_node(pointers, lvalue->a);
    case EXPR_VAR: {
        Node *node = node_of(pointers, lvalue->var);
        ir_append_once(&node->class.own, lvalue->var);
        return node;
    }
    default: return node_of(pointers, lvalue);
    }
}

static Node *value_node(Pointers *pointers, const IrExpr *expr) {
    switch (expr->kind) {
    case EXPR_LOAD:
    case EXPR_ASSIGN: return node_of(pointers, expr->a->var ? (void *)expr->a->var : expr);
    case EXPR_ADDRESS:
    case EXPR_DECAY: return place_node(pointers, expr->a);
    case EXPR_CAST: return value_node(pointers, expr->a);
    case EXPR_BINARY: return value_node(pointers, expr->op == OP_COMMA ? expr->b : expr->a);
    case EXPR_SELECT: return unite(value_node(pointers, expr->b), value_node(pointers, expr->c));
    case EXPR_CALL:
        if (moves_pointer(expr)) return value_node(pointers, expr->items->pdata[0]);
        return node_of(pointers, expr->function);
    case EXPR_STATEMENT: {
        const IrStmt *last = expr->body->items->pdata[expr->body->items->len - 1];
        return last->value ? value_node(pointers, last->value) : node_of(pointers, expr);
    }
    default: return node_of(pointers, expr);
    }
}

static bool is_pointer(const IrExpr *expr) {
    return expr && expr->type->kind == TYPE_POINTER;
}

static bool offends(const IrExpr *expr) {
    switch (expr->kind) {
    case EXPR_LOAD:
    case EXPR_ASSIGN: return is_pointer(expr) && expr->a->kind != EXPR_VAR;
    case EXPR_MEMBER: return is_pointer(expr);
    case EXPR_ADDRESS: return is_pointer(expr->a);
    case EXPR_INT: return is_pointer(expr) && expr->integer != 0;
    case EXPR_INIT: return ir_element_type(expr->type)->kind == TYPE_POINTER;
    case EXPR_CAST: return is_pointer(expr) && !is_pointer(expr->a);
    default: return false;
    }
}

static void bind(Pointers *pointers, IrVar *var, const IrExpr *value) {
    if (var->type->kind != TYPE_POINTER) return;
    ir_append(&pointers->variables, var);
    if (value) unite(node_of(pointers, var), value_node(pointers, value));
}

static bool visit_stmt(IrStmt *stmt, void *context) {
    Pointers *pointers = context;
    IR_EACH(IrVar, var, stmt->vars) bind(pointers, var, var->init);
    if (stmt->kind == STMT_RETURN && is_pointer(stmt->value))
        unite(node_of(pointers, pointers->current), value_node(pointers, stmt->value));
    return true;
}

static bool visit_expr(IrExpr *expr, void *context) {
    Pointers *pointers = context;
    if (offends(expr) && !pointers->offender) pointers->offender = expr;
    if (is_pointer(expr)) {
        ir_append(&pointers->values, expr);
        value_node(pointers, expr);
    }
    if (is_pointer(expr->a) && is_pointer(expr->b) &&
        (expr->kind == EXPR_ASSIGN || (expr->kind == EXPR_BINARY && expr->op != OP_COMMA &&
                                       expr->op != OP_LOGICAL_AND && expr->op != OP_LOGICAL_OR))) {
        bool compares = expr->kind == EXPR_BINARY;
        Node *both =
            unite(value_node(pointers, compares ? expr->a : expr), value_node(pointers, expr->b));
        both->class.is_compared |= compares && ir_strip_casts(expr->a)->kind != EXPR_INT &&
                                   ir_strip_casts(expr->b)->kind != EXPR_INT;
    }
    if (expr->kind == EXPR_CALL && expr->function->body) {
        IrFunction *caller = pointers->current, *callee = expr->function;
        IR_EACH(IrVar, parameter, callee->parameters)
            bind(pointers, parameter, expr->items->pdata[parameter_at]);
        if (is_pointer(expr)) ir_append(&pointers->functions, callee);
        pointers->current = callee;
        ir_walk_stmt(callee->body, &(IrVisitor){visit_stmt, visit_expr, pointers});
        pointers->current = caller;
    }
    return true;
}

Pointers *analyze_pointers(const IrStmt *code, const GPtrArray *parameters,
                           const IrExpr **offender) {
    Pointers *pointers = IR_NEW(Pointers);
    pointers->nodes = g_hash_table_new(NULL, NULL);
    IR_EACH(IrVar, parameter, parameters)
        if (parameter->type->kind == TYPE_POINTER)
            ir_append(&node_of(pointers, parameter)->class.shared, parameter);
    ir_walk_stmt(code, &(IrVisitor){visit_stmt, visit_expr, pointers});
    *offender = pointers->offender;
    return pointers->offender ? NULL : pointers;
}

const PointerClass *pointers_of_value(Pointers *pointers, const IrExpr *pointer) {
    return &value_node(pointers, pointer)->class;
}

const PointerClass *pointers_of_place(Pointers *pointers, const IrExpr *lvalue) {
    return &place_node(pointers, lvalue)->class;
}

const PointerClass *pointers_of_root(Pointers *pointers, const IrVar *root) {
    return &node_of(pointers, root)->class;
}

static void mark(IrType **type, const Node *node, const GPtrArray *excepted) {
    bool is_own = node->class.own && !node->class.shared;
    IR_EACH(IrVar, var, node->class.own) is_own &= !ir_contains(excepted, var);
    *type = ir_pointer_type((*type)->base);
    (*type)->is_thread_memory = is_own;
}

void pointers_mark_thread_memory(Pointers *pointers, const GPtrArray *excepted) {
    IR_EACH(IrVar, var, pointers->variables) mark(&var->type, node_of(pointers, var), excepted);
    IR_EACH(IrFunction, function, pointers->functions)
        mark(&function->result, node_of(pointers, function), excepted);
    IR_EACH(IrExpr, value, pointers->values)
        mark(&value->type, value_node(pointers, value), excepted);
}
