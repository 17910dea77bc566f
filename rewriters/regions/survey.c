// Lists what a loop and its callees name and change.
#include "rewriters/regions/math.h"
#include "rewriters/regions/regions.h"

typedef struct {
    Survey *survey;
    GHashTable *seen; // variables that are declared inside or already listed, and callees
    bool is_in_callee;
} Surveyor;

static bool visit_expr(IrExpr *expr, void *context);

static bool visit_stmt(IrStmt *stmt, void *context) {
    Surveyor *surveyor = context;
    IR_EACH(IrVar, var, stmt->vars)
        if (var->storage != STORAGE_EXTERN) g_hash_table_add(surveyor->seen, var);
    return true;
}

static void note_change(Survey *survey, const IrExpr *place) {
    if (place->kind == EXPR_VAR) g_hash_table_add(survey->changeable, place->var->canonical);
    if (place->kind == EXPR_MEMBER && place->field->name)
        g_hash_table_add(survey->fields, (void *)place->field->name);
}

static bool may_be_pointed_to(const IrVar *var) {
    return var->type->kind == TYPE_RECORD || var->canonical->address_escapes;
}

static void note_call(Surveyor *surveyor, const IrExpr *call) {
    IrFunction *callee = call->function ? call->function->definition : NULL;
    if (!callee) {
        surveyor->survey->calls_unknown |=
            !call->function || !(is_math_function(call->function) || is_byte_function(call));
        surveyor->survey->stores_bytes |= call->function && is_byte_function(call);
        IR_EACH(IrExpr, argument, call->items)
            if (argument->type->kind == TYPE_POINTER)
                ir_append(&surveyor->survey->stored_types, argument->type->base);
    } else if (g_hash_table_add(surveyor->seen, callee)) {
        ir_append(&surveyor->survey->callees, callee);
        Surveyor inner = {surveyor->survey, surveyor->seen, true};
        ir_walk_stmt(callee->body, &(IrVisitor){visit_stmt, visit_expr, &inner});
    }
}

static bool visit_expr(IrExpr *expr, void *context) {
    Surveyor *surveyor = context;
    Survey *survey = surveyor->survey;
    if (expr->kind == EXPR_VAR && surveyor->is_in_callee && expr->var->is_thread_local &&
        !expr->var->function)
        ir_append_once(&survey->thread_locals, expr->var);
    if (expr->kind == EXPR_VAR && surveyor->is_in_callee)
        g_hash_table_add(survey->in_callees, expr->var->canonical);
    else if (expr->kind == EXPR_VAR && g_hash_table_add(surveyor->seen, expr->var))
        ir_append(&survey->variables, expr->var);
    else if (expr->kind == EXPR_CALL)
        note_call(surveyor, expr);
    else if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_ADDRESS)
        note_change(survey, expr->a);
    if (expr->kind == EXPR_ASSIGN && (expr->a->kind != EXPR_VAR || may_be_pointed_to(expr->a->var)))
        ir_append(&survey->stored_types, expr->type);
    return true;
}

void survey_site(Site *site) {
    Survey *survey = &site->survey;
    survey->in_callees = g_hash_table_new(NULL, NULL);
    survey->changeable = g_hash_table_new(NULL, NULL);
    survey->fields = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Surveyor surveyor = {survey, seen, false};
    ir_walk_stmt(site->stmt, &(IrVisitor){visit_stmt, visit_expr, &surveyor});
    IR_EACH(IrClause, clause, site->stmt->directive->clauses)
        IR_EACH(IrReduction, declared, clause->declared) {
            if (!declared) continue;
            note_call(&surveyor, ir_call(declared->combiner, NULL));
            note_call(&surveyor, ir_call(declared->initialiser, NULL));
        }
}
