// A forward walk that tracks whether the variable is certain to have been assigned.
#include "translator/analysis/flow.h"

#include <string.h>

#include "translator/analysis/loop_form.h"

typedef struct {
    const IrVar *var;
    const IrStmt *source; // where the value of interest is made, for liveness
    bool calls_are_sources;
    bool assigned; // true also where the walk's position cannot be reached
    bool at_break, at_continue, at_switch, at_label;
    int sources_passed;
    VarUse use;
} Flow;

static void walk_stmt(Flow *flow, const IrStmt *stmt);
static void walk_expr(Flow *flow, const IrExpr *expr);

static bool is_part(const Flow *flow, const IrExpr *lvalue) {
    const IrVar *object = ir_named_object(lvalue);
    return object && object->canonical == flow->var->canonical;
}

static void note_read(Flow *flow) {
    flow->use.is_read = true;
    flow->use.is_exposed |= !flow->assigned;
}

static void pass_source(Flow *flow) {
    flow->assigned = false;
    flow->sources_passed++;
}

// Walks what an lvalue computes, without touching the object that it names.
static void walk_place(Flow *flow, const IrExpr *lvalue) {
    if (lvalue->kind == EXPR_MEMBER) {
        walk_place(flow, lvalue->a);
    } else if ((lvalue->kind == EXPR_INDEX || lvalue->kind == EXPR_DEREF) &&
               lvalue->a->kind == EXPR_DECAY) {
        walk_place(flow, lvalue->a->a);
        walk_expr(flow, lvalue->b);
    } else if (lvalue->kind != EXPR_VAR) {
        walk_expr(flow, lvalue);
    }
}

static void walk_maybe(Flow *flow, const IrExpr *expr) {
    bool before = flow->assigned;
    walk_expr(flow, expr);
    flow->assigned &= before;
}

static void walk_argument(Flow *flow, const IrExpr *argument) {
    const IrExpr *pointer = ir_strip_casts(argument);
    if (argument->type->kind == TYPE_POINTER && argument->type->base->is_const &&
        (pointer->kind == EXPR_DECAY || pointer->kind == EXPR_ADDRESS)) {
        walk_place(flow, pointer->a);
        if (is_part(flow, pointer->a)) note_read(flow);
    } else {
        walk_expr(flow, argument);
    }
}

static void walk_assignment(Flow *flow, const IrExpr *expr) {
    walk_expr(flow, expr->b);
    walk_place(flow, expr->a);
    if (!is_part(flow, expr->a)) return;
    if (expr->op != OP_NONE) note_read(flow);
    flow->use.is_written = true;
    flow->assigned |= expr->a->kind == EXPR_VAR;
}

static void walk_select(Flow *flow, const IrExpr *expr) {
    walk_expr(flow, expr->a);
    bool before = flow->assigned;
    walk_expr(flow, expr->b);
    bool after_first = flow->assigned;
    flow->assigned = before;
    walk_expr(flow, expr->c);
    flow->assigned &= after_first;
}

static void walk_expr(Flow *flow, const IrExpr *expr) {
    if (!expr) return;
    switch (expr->kind) {
    case EXPR_ASSIGN: walk_assignment(flow, expr); break;
    case EXPR_SELECT: walk_select(flow, expr); break;
    case EXPR_VAR:
    case EXPR_LOAD:
    case EXPR_ADDRESS:
    case EXPR_DECAY: {
        const IrExpr *place = expr->kind == EXPR_VAR ? expr : expr->a;
        walk_place(flow, place);
        if (!is_part(flow, place)) break;
        note_read(flow);
        flow->use.is_address_taken |= expr->kind != EXPR_LOAD;
        break;
    }
    case EXPR_CALL:
        walk_expr(flow, expr->a);
        IR_EACH(IrExpr, argument, expr->items) walk_argument(flow, argument);
        if (flow->calls_are_sources && !(expr->function && expr->function->is_library))
            pass_source(flow);
        break;
    default:
        walk_expr(flow, expr->a);
        if (expr->op == OP_LOGICAL_AND || expr->op == OP_LOGICAL_OR)
            walk_maybe(flow, expr->b);
        else
            walk_expr(flow, expr->b);
        walk_expr(flow, expr->c);
        IR_EACH(IrExpr, item, expr->items) walk_expr(flow, item);
        walk_stmt(flow, expr->body);
    }
}

// Returns whether the variable is assigned when the loop ends after this pass over it.
static bool walk_iteration(Flow *flow, const IrStmt *loop) {
    if (loop->kind != STMT_DO) walk_expr(flow, loop->condition);
    bool at_exit = flow->assigned;
    flow->at_continue = true;
    walk_stmt(flow, loop->body);
    flow->assigned &= flow->at_continue;
    walk_expr(flow, loop->step);
    if (loop->kind != STMT_DO) return at_exit;
    walk_expr(flow, loop->condition);
    return flow->assigned;
}

static void walk_loop(Flow *flow, const IrStmt *loop) {
    bool outer_break = flow->at_break, outer_continue = flow->at_continue;
    walk_stmt(flow, loop->init);
    flow->at_break = true;
    bool at_entry = flow->assigned;
    bool at_exit = walk_iteration(flow, loop);
    // Only a source inside can make a later iteration start worse off than the first.
    if (at_entry && !flow->assigned) at_exit &= walk_iteration(flow, loop);
    flow->assigned = at_exit && flow->at_break;
    flow->at_break = outer_break;
    flow->at_continue = outer_continue;
}

static bool find_default(IrStmt *stmt, void *found) {
    *(bool *)found |= stmt->kind == STMT_CASE && !stmt->value;
    return stmt->kind != STMT_SWITCH;
}

static void walk_switch(Flow *flow, const IrStmt *stmt) {
    bool outer_break = flow->at_break, outer_switch = flow->at_switch, has_default = false;
    ir_walk_stmt(stmt->body, &(IrVisitor){.stmt = find_default, .context = &has_default});
    walk_expr(flow, stmt->condition);
    flow->at_switch = flow->assigned;
    flow->at_break = has_default || flow->assigned;
    walk_stmt(flow, stmt->body);
    flow->assigned &= flow->at_break;
    flow->at_break = outer_break;
    flow->at_switch = outer_switch;
}

static void walk_branches(Flow *flow, const IrStmt *stmt) {
    walk_expr(flow, stmt->condition);
    bool before = flow->assigned;
    walk_stmt(flow, stmt->body);
    bool after_first = flow->assigned;
    flow->assigned = before;
    walk_stmt(flow, stmt->otherwise);
    flow->assigned &= after_first;
}

// A construct's body may be run by other threads, or on their copies, so it assigns nothing.
static void walk_construct(Flow *flow, const IrStmt *stmt) {
    static const char *const reading[] = {"firstprivate", "reduction",   "in_reduction",
                                          "linear",       "copyprivate", "task_reduction"};
    for (size_t k = 0; k < G_N_ELEMENTS(reading); k++)
        if (clause_listing(stmt->directive, reading[k], flow->var)) note_read(flow);
    IR_EACH(IrClause, clause, stmt->directive->clauses) walk_maybe(flow, clause->value);
    bool before = flow->assigned;
    int sources_before = flow->sources_passed;
    Flow inner = *flow;
    walk_stmt(&inner, stmt->body);
    bool is_private = clause_listing(stmt->directive, "private", flow->var) ||
                      ir_contains(private_counters(stmt), flow->var);
    if (!is_private || inner.sources_passed != sources_before) *flow = inner;
    flow->assigned &= before;
}

static void walk_declaration(Flow *flow, const IrStmt *stmt) {
    walk_expr(flow, stmt->value);
    IR_EACH(IrVar, var, stmt->vars) {
        for (const IrType *type = var->type; type; type = type->base) walk_expr(flow, type->extent);
        walk_expr(flow, var->init);
        if (var != flow->var || var->storage != STORAGE_AUTO) continue;
        flow->use.is_written |= var->init != NULL;
        flow->assigned = true;
    }
}

static void walk_stmt(Flow *flow, const IrStmt *stmt) {
    if (!stmt) return;
    if (stmt == flow->source) {
        pass_source(flow);
        return;
    }
    switch (stmt->kind) {
    case STMT_DECLARE: walk_declaration(flow, stmt); return;
    case STMT_IF: walk_branches(flow, stmt); return;
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_DO: walk_loop(flow, stmt); return;
    case STMT_SWITCH: walk_switch(flow, stmt); return;
    case STMT_OMP: walk_construct(flow, stmt); return;
    case STMT_CASE: flow->assigned &= flow->at_switch; break;
    case STMT_LABEL: flow->assigned &= flow->at_label; break;
    case STMT_BREAK: flow->at_break &= flow->assigned; break;
    case STMT_CONTINUE: flow->at_continue &= flow->assigned; break;
    default: break;
    }
    walk_expr(flow, stmt->value);
    walk_stmt(flow, stmt->body);
    IR_EACH(IrStmt, item, stmt->items) walk_stmt(flow, item);
    if (stmt->kind == STMT_GOTO) flow->at_label &= flow->assigned;
    flow->assigned |= stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE ||
                      stmt->kind == STMT_RETURN || stmt->kind == STMT_GOTO;
}

// All labels share one state: the worst that any goto brings, which takes a second walk.
static Flow run(Flow start, const IrStmt *stmt) {
    start.at_break = start.at_continue = start.at_label = true;
    Flow flow = start;
    walk_stmt(&flow, stmt);
    if (flow.at_label) return flow;
    flow = start;
    flow.at_label = false;
    walk_stmt(&flow, stmt);
    return flow;
}

VarUse flow_of(const IrStmt *stmt, const IrVar *var) {
    Flow flow = run((Flow){.var = var}, stmt);
    flow.use.is_assigned = flow.assigned && flow.at_continue && flow.use.is_written;
    return flow.use;
}

bool flow_is_live_after(const IrStmt *scope, const IrStmt *stmt, const IrVar *var,
                        bool across_calls) {
    Flow start = {
        .var = var, .source = stmt, .calls_are_sources = across_calls, .assigned = !across_calls};
    return run(start, scope).use.is_exposed;
}

IrClause *clause_listing(const IrDirective *directive, const char *name, const IrVar *var) {
    IR_EACH(IrClause, clause, directive->clauses) {
        if (strcmp(clause->name, name) != 0) continue;
        IR_EACH(IrExpr, item, clause->items) {
            const IrExpr *base = item;
            while (base->kind != EXPR_VAR && base->a) base = base->a;
            if (base->var && base->var->canonical == var->canonical) return clause;
        }
    }
    return NULL;
}

GPtrArray *private_counters(const IrStmt *construct) {
    const IrDirective *directive = construct->directive;
    if (!ir_directive_has(directive, "for") || ir_directive_has(directive, "simd")) return NULL;
    GPtrArray *counters = NULL;
    LoopForm form;
    int64_t count = collapse_count(directive);
    for (const IrStmt *loop = sole_statement(construct->body);
         count-- > 0 && loop_form(loop, &form); loop = sole_statement(loop->body))
        if (!loop->init->vars && !clause_listing(directive, "lastprivate", form.counter) &&
            !ir_expr_uses(form.first, form.counter))
            ir_append(&counters, form.counter);
    return counters;
}
