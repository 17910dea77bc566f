// Pointer arithmetic whose result is kept. The runtime finds an object by a pointer's value, so it
// must hear of pointers that leave theirs.
#include "rewriters/data/plan.h"
#include "translator/ir/build.h"

#include "rt/omp2cuda.h"

#include <limits.h>

typedef struct {
    Plan *plan;
    const IrUnit *unit;
    GHashTable *consumed;  // pointer expressions whose values are used up at once
    GHashTable *addressed; // lvalues whose addresses are kept
    bool may_edit;
} Search;

typedef struct {
    const IrExpr *pointer, *elements;
    bool subtracts;
} Move;

// Stands for every kind of element, since a pointer to bytes may walk over any.
static char any_element;

static void *element_kind(IrType *type) {
    type = ir_element_type(type);
    return GSIZE_TO_POINTER((gsize)type->size << CHAR_BIT | type->kind);
}

bool may_have_end_pointer(const Plan *plan, const IrVar *var) {
    return !plan->program->is_closed || plan->effects.punned_kinds ||
           var->type->kind != TYPE_ARRAY || ir_element_type(var->type)->kind == TYPE_RECORD ||
           g_hash_table_contains(plan->advanced, &any_element) ||
           g_hash_table_contains(plan->advanced, element_kind(var->type));
}

static Move move_in(const IrExpr *expr) {
    if (expr->kind == EXPR_ADDRESS && expr->a->kind == EXPR_INDEX &&
        expr->a->a->type->kind == TYPE_POINTER)
        return (Move){expr->a->a, expr->a->b, false};
    bool is_move = (expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN) &&
                   expr->type->kind == TYPE_POINTER && (expr->op == OP_ADD || expr->op == OP_SUB);
    return is_move ? (Move){expr->a, expr->b, expr->op == OP_SUB} : (Move){0};
}

// As in "-low" and "1 - low".
static bool looks_negative(const IrExpr *number) {
    number = ir_strip_casts(number);
    if (number->kind == EXPR_BINARY && number->op == OP_MUL)
        return looks_negative(number->a) || looks_negative(number->b);
    if (number->kind == EXPR_BINARY && number->op == OP_ADD) return looks_negative(number->a);
    return (number->kind == EXPR_INT && number->integer < 0) || number->op == OP_NEGATE ||
           (number->op == OP_SUB && number->kind == EXPR_BINARY &&
            (ir_strip_casts(number->a)->kind == EXPR_INT || looks_negative(number->a)));
}

static void report_step_back(const Search *search, const IrExpr *expr, Move move) {
    Editor *editor = plan_editor(search->plan, search->unit);
    int64_t size = expr->type->base->size, count = move.elements->integer;
    bool is_constant = move.elements->kind == EXPR_INT;
    if ((is_constant && size > 0 && ABS(count) <= OMP2CUDA_SHORT_STEP / size) || expr->yields_old ||
        ir_expr_has(expr, EXPR_LITERAL) || !editor_can_edit(editor, expr->span) ||
        !(is_constant || editor_can_edit(editor, move.elements->span)))
        return;
    int id = expr->span.last + expr->span.first;
    const char *before = ir_format("OMP2CUDA_MOVED(%d, %c, ", id, move.subtracts ? '-' : '+');
    if (is_constant)
        before = ir_format("%sOMP2CUDA_BY(%d, %" G_GINT64_FORMAT "), ", before, id, count);
    else
        editor_wrap(editor, move.elements->span, ir_format("OMP2CUDA_BY(%d, ", id), ")");
    editor_wrap(editor, expr->span, before, ")");
}

static void note_advance(const Search *search, const IrExpr *expr, Move move) {
    IrType *element = expr->type->base;
    bool is_untyped = element->kind == TYPE_VOID || move.pointer->kind == EXPR_CAST;
    g_hash_table_add(search->plan->advanced, is_untyped ? &any_element : element_kind(element));
}

static bool visit_expr(IrExpr *expr, void *context) {
    Search *search = context;
    bool is_consumed = g_hash_table_contains(search->consumed, expr);
    bool compares = expr->kind == EXPR_BINARY && expr->type->kind != TYPE_POINTER;
    if (expr->kind == EXPR_ADDRESS && !is_consumed) g_hash_table_add(search->addressed, expr->a);
    bool accesses = (expr->kind == EXPR_DEREF || expr->kind == EXPR_INDEX) &&
                    !g_hash_table_contains(search->addressed, expr);
    if (accesses || compares || (is_consumed && expr->kind == EXPR_BINARY))
        g_hash_table_add(search->consumed, expr->a);
    if (compares) g_hash_table_add(search->consumed, expr->b);

    Move move = move_in(expr);
    if (!move.pointer || (is_consumed && expr->kind != EXPR_ASSIGN)) return true;
    if (!move.subtracts) note_advance(search, expr, move);
    if (search->may_edit && (move.subtracts || looks_negative(move.elements)))
        report_step_back(search, expr, move);
    return true;
}

static bool visit_stmt(IrStmt *stmt, void *context);

static void search_without_edits(const Search *search, const IrStmt *stmt) {
    Search quiet = *search;
    quiet.may_edit = false;
    ir_walk_stmt(stmt, &(IrVisitor){visit_stmt, visit_expr, &quiet});
}

static bool keeps_pointers(const IrDirective *directive) {
    return ir_clause(directive, "lastprivate") || ir_clause(directive, "linear");
}

// OpenMP's loop headers and atomic updates, and static initialisers, must keep their form.
static bool visit_stmt(IrStmt *stmt, void *context) {
    const Search *search = context;
    bool is_launch = g_hash_table_contains(search->plan->launch_points, stmt);
    if (is_launch && !keeps_pointers(stmt->directive)) return false;
    bool is_fixed = is_launch || stmt->kind == STMT_FOR ||
                    (stmt->directive && ir_directive_has(stmt->directive, "atomic"));
    IR_EACH(IrVar, var, stmt->vars) is_fixed |= !var_is_automatic(var);
    if (!is_fixed || !search->may_edit) return true;
    IrStmt header = *stmt;
    if (stmt->kind == STMT_FOR) {
        header.body = NULL;
        ir_walk_stmt(stmt->body, &(IrVisitor){visit_stmt, visit_expr, context});
    }
    search_without_edits(search, &header);
    return false;
}

void watch_pointer_arithmetic(Plan *plan) {
    g_autoptr(GHashTable) consumed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) addressed = g_hash_table_new(NULL, NULL);
    IR_EACH(IrUnit, unit, plan->program->units) {
        Search search = {plan, unit, consumed, addressed, false};
        IrVisitor visitor = {visit_stmt, visit_expr, &search};
        IR_EACH(IrVar, var, unit->globals) ir_walk_expr(var->init, &visitor);
        search.may_edit = g_hash_table_contains(plan->editable, unit);
        IR_EACH(IrFunction, function, unit->functions) ir_walk_stmt(function->body, &visitor);
    }
}
