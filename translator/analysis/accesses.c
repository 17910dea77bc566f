// Walks a kernel in program order, into its callees, with symbolic values for its variables.
#include "translator/analysis/accesses.h"

#include "translator/analysis/limits.h"

enum { SHORT_LOOP = 8 };

typedef struct {
    Accesses *result;
    Values values;
    Pointers *pointers;
    const GPtrArray *parameters;
    GHashTable *scopes;    // IrVar to the Loop around its declaration
    GHashTable *untracked; // IrVar: the address is taken, or a jump may skip an assignment
    const IrExpr *discarded;
    const Limit *limits;
    bool has_labels; // a jump may pass the tests
    bool is_certain;
} Walk;

static void walk_stmt(Walk *walk, IrStmt *stmt);
static void walk_expr(Walk *walk, IrExpr *expr);

typedef struct {
    GPtrArray *assigned, *declared;
} Assignments;

static bool note_declared(IrStmt *stmt, void *context) {
    IR_EACH(IrVar, var, stmt->vars) ir_append(&((Assignments *)context)->declared, var);
    return true;
}

static bool note_assigned(IrExpr *expr, void *context) {
    Assignments *found = context;
    if (expr->kind == EXPR_ASSIGN && expr->a->kind == EXPR_VAR &&
        !ir_contains(found->declared, expr->a->var))
        ir_append_once(&found->assigned, expr->a->var);
    return true;
}

GPtrArray *assigned_in(const IrStmt *stmt) {
    Assignments found = {0};
    ir_walk_stmt(stmt, &(IrVisitor){note_declared, note_assigned, &found});
    return found.assigned;
}

static void forget(Walk *walk, const GPtrArray *vars) {
    IR_EACH(IrVar, var, vars) values_forget(&walk->values, var);
}

static bool note_address(IrExpr *expr, void *untracked) {
    if (expr->kind == EXPR_ADDRESS && expr->a->kind == EXPR_VAR)
        g_hash_table_add(untracked, expr->a->var);
    return true;
}

static bool note_any_assignment(IrExpr *expr, void *untracked) {
    if (expr->kind == EXPR_ASSIGN && expr->a->kind == EXPR_VAR)
        g_hash_table_add(untracked, expr->a->var);
    return true;
}

static bool note_jump_targets(IrStmt *stmt, void *untracked) {
    if (stmt->kind == STMT_SWITCH)
        IR_EACH(IrVar, var, assigned_in(stmt)) g_hash_table_add(untracked, var);
    return true;
}

static void find_untracked(Walk *walk, const IrStmt *code) {
    ir_walk_stmt(code, &(IrVisitor){note_jump_targets, note_address, walk->untracked});
    walk->has_labels |= ir_stmt_has(code, STMT_LABEL) || ir_stmt_has(code, STMT_CASE);
    if (ir_stmt_has(code, STMT_LABEL))
        ir_walk_stmt(code, &(IrVisitor){.expr = note_any_assignment, .context = walk->untracked});
}

static void assign(Walk *walk, const IrVar *var, Value value) {
    if (ir_is_scalar(var->type) && !g_hash_table_contains(walk->untracked, var))
        values_set(&walk->values, var, value);
}

static void rely_on(Walk *walk, const Value *value) {
    if (!value->polynomial) return;
    IR_EACH(Assumption, assumption, value->assumptions)
        ir_append_once(&walk->result->assumptions, assumption);
}

static Access *add_access(Walk *walk, Access access, IrVar *root) {
    Access *added = IR_NEW(Access);
    *added = access;
    added->root = root;
    added->is_shared = ir_contains(walk->parameters, root);
    added->loop = walk->values.loop;
    added->scope = g_hash_table_lookup(walk->scopes, root);
    ir_append(&walk->result->accesses, added);
    return added;
}

static void record(Walk *walk, IrExpr *place, Value address, Access access) {
    access.place = place;
    access.size = place->type->size;
    if (address.root) {
        access.offset = address.polynomial;
        access.is_certain = walk->is_certain;
        access.limits = walk->has_labels ? NULL : walk->limits;
        rely_on(walk, &address);
        place->access = add_access(walk, access, address.root);
        return;
    }
    const PointerClass *class = pointers_of_place(walk->pointers, place);
    IR_EACH(IrVar, root, class->shared) add_access(walk, access, root);
    IR_EACH(IrVar, root, class->own) add_access(walk, access, root);
}

static bool is_register(const Walk *walk, const IrExpr *place) {
    return place->kind == EXPR_VAR && ir_is_scalar(place->type) &&
           !g_hash_table_contains(walk->untracked, place->var);
}

// The address is taken before the walk, since side effects in it change variables.
static void walk_access(Walk *walk, IrExpr *place, Access access) {
    if (is_register(walk, place)) return;
    Value address = address_of(&walk->values, place);
    if (ir_expr_has(place, EXPR_ASSIGN)) address.polynomial = NULL;
    walk_expr(walk, place);
    record(walk, place, address, access);
}

static void walk_assignment(Walk *walk, IrExpr *expr) {
    Value value = {0};
    if (is_register(walk, expr->a) && !ir_expr_has(expr->b, EXPR_ASSIGN)) {
        IrExpr *result = expr->b;
        if (expr->op != OP_NONE && expr->type->kind == TYPE_POINTER)
            result = ir_binary(expr->op, ir_load(expr->a), expr->b);
        else if (expr->op != OP_NONE)
            result =
                ir_cast(expr->type,
                        ir_binary(expr->op, ir_cast(expr->computation, ir_load(expr->a)), expr->b));
        value = value_of(&walk->values, result);
    }
    walk_expr(walk, expr->b);
    walk_access(walk, expr->a, (Access){.is_read = expr->op != OP_NONE, .is_write = true});
    if (expr->a->kind == EXPR_VAR) assign(walk, expr->a->var, value);
}

// Walks code that may not run; what it assigns is unknown afterwards.
static void walk_maybe(Walk *walk, IrStmt *stmt, const Limit *limits) {
    if (!stmt) return;
    bool was_certain = walk->is_certain;
    const Limit *outer = walk->limits;
    walk->is_certain = false;
    walk->limits = limits;
    walk_stmt(walk, stmt);
    walk->limits = outer;
    forget(walk, assigned_in(stmt));
    walk->is_certain = was_certain;
}

static const Limit *limits_if(Walk *walk, const IrExpr *condition, bool holds) {
    return add_limits(walk->limits, &walk->values, condition, holds);
}

static void walk_choice(Walk *walk, IrExpr *condition, IrStmt *if_true, IrStmt *if_false) {
    const Limit *when_true = limits_if(walk, condition, true),
                *when_false = limits_if(walk, condition, false);
    walk_expr(walk, condition);
    walk_maybe(walk, if_true, when_true);
    walk_maybe(walk, if_false, when_false);
}

static void declare(Walk *walk, IrVar *var, Value value) {
    ir_append(&walk->result->objects, var);
    g_hash_table_insert(walk->scopes, var, walk->values.loop);
    assign(walk, var, value);
}

static Value walk_value(Walk *walk, IrExpr *expr) {
    Value value = ir_expr_has(expr, EXPR_ASSIGN) ? (Value){0} : value_of(&walk->values, expr);
    walk_expr(walk, expr);
    return value;
}

// Whether the accesses from "middle" on touch what those before it change, or the reverse.
static bool interfere(const GPtrArray *accesses, guint first, guint middle) {
    for (guint a = first; a < middle; a++)
        for (guint b = middle; b < accesses->len; b++) {
            const Access *one = accesses->pdata[a], *other = accesses->pdata[b];
            if (one->root == other->root && (one->is_write || other->is_write) &&
                !(one->commutes && other->commutes))
                return true;
        }
    return false;
}

static void walk_arguments(Walk *walk, IrExpr *call) {
    Accesses *result = walk->result;
    bool commutes =
        call == walk->discarded && g_str_has_prefix(call->function->name, "omp2cuda_add_");
    guint first = ir_count(result->accesses);
    IR_EACH(IrExpr, argument, call->items) {
        guint middle = ir_count(result->accesses);
        if (call->function->body) {
            declare(walk, call->function->parameters->pdata[argument_at],
                    walk_value(walk, argument));
        } else if (argument->type->kind == TYPE_POINTER && !moves_pointer(call)) {
            walk_access(walk, ir_deref(argument),
                        (Access){.is_read = true, .is_write = true, .commutes = commutes});
        } else {
            walk_expr(walk, argument);
        }
        // An intrinsic touches what it points to only after all of its arguments are known.
        if (!call->function->body && argument->type->kind == TYPE_POINTER)
            first = ir_count(result->accesses);
        else if (interfere(result->accesses, first, middle))
            result->unordered_call = call;
    }
}

static void walk_call(Walk *walk, IrExpr *call) {
    IrFunction *callee = call->function;
    if (callee->body) find_untracked(walk, callee->body);
    walk_arguments(walk, call);
    if (!callee->body) return;
    bool was_certain = walk->is_certain;
    walk_stmt(walk, callee->body);
    walk->is_certain = was_certain;
}

static void walk_expr(Walk *walk, IrExpr *expr) {
    if (!expr) return;
    if (expr->kind == EXPR_LOAD) {
        walk_access(walk, expr->a, (Access){.is_read = true});
    } else if (expr->kind == EXPR_ASSIGN) {
        walk_assignment(walk, expr);
    } else if (expr->kind == EXPR_CALL) {
        walk_call(walk, expr);
    } else if (expr->kind == EXPR_SELECT || expr->op == OP_LOGICAL_AND ||
               expr->op == OP_LOGICAL_OR) {
        if (expr->op == OP_LOGICAL_OR)
            walk_choice(walk, expr->a, NULL, ir_evaluate(expr->b));
        else
            walk_choice(walk, expr->a, ir_evaluate(expr->b), ir_evaluate(expr->c));
    } else {
        walk_expr(walk, expr->a);
        walk_expr(walk, expr->b);
        IR_EACH(IrExpr, item, expr->items) walk_expr(walk, item);
        walk_stmt(walk, expr->body);
    }
}

static bool is_counted(const Walk *walk, Loop *loop) {
    const LoopForm *form = &loop->form;
    if (!loop_form(loop->stmt, &loop->form) || form->step->kind != EXPR_INT ||
        form->counter->type->kind != TYPE_INT || form->counter->type->size < 4 ||
        g_hash_table_contains(walk->untracked, form->counter) ||
        ir_contains(loop->assigned, form->counter) || ir_expr_has(form->first, EXPR_ASSIGN) ||
        ir_expr_has(form->limit, EXPR_ASSIGN) || ir_expr_has(form->limit, EXPR_CALL))
        return false;
    IR_EACH(IrVar, var, loop->assigned)
        if (ir_expr_uses(form->limit, var)) return false;
    return true;
}

static bool subtracts(const Polynomial *poly) {
    for (int k = 0; k < poly->count; k++)
        if (poly->terms[k].coefficient < 0) return true;
    return false;
}

static void assume_not_negative(Walk *walk, const Polynomial *bound) {
    int64_t value;
    if (poly_is_constant(bound, &value) && value >= 0) return;
    Assumption *assumption = IR_NEW(Assumption);
    *assumption = (Assumption){bound, walk->values.loop, .is_bound = true};
    ir_append(&walk->result->assumptions, assumption);
}

// Below zero, the lower operand skips the loop, and the upper leaves only an early exit to end it.
static void check_unsigned_bounds(Walk *walk, Loop *loop, const Polynomial *lower,
                                  const Polynomial *upper) {
    loop->may_be_skipped = subtracts(lower);
    if (!loop->may_be_skipped) assume_not_negative(walk, lower);
    if (loop->has_exit) assume_not_negative(walk, upper);
}

static void find_bounds(Walk *walk, Loop *loop, Value first) {
    const LoopForm *form = &loop->form;
    bool up = loop_counts_up(form), strict = form->test == OP_LT || form->test == OP_GT;
    Value limit = exact_value_of(&walk->values, form->limit);
    const Polynomial *last = poly_add(limit.polynomial, poly_constant(!strict ? 0 : up ? -1 : 1));
    // An unsigned counter that steps down past zero goes on where the bounds would stop it.
    bool is_unsigned = !form->limit->type->is_signed;
    if (!first.polynomial || !last || (is_unsigned && !up && form->step->integer != -1) ||
        (loop->stmt->condition->op == OP_NE && is_unsigned && !up))
        return;
    rely_on(walk, &first);
    rely_on(walk, &limit);
    loop->low = up ? first.polynomial : last;
    loop->high = up ? last : first.polynomial;
    if (is_unsigned)
        check_unsigned_bounds(walk, loop, (up ? first : limit).polynomial,
                              (up ? limit : first).polynomial);
    loop->takes_both_bounds =
        ABS(form->step->integer) == 1 && !loop->has_exit && !loop->may_be_skipped;
}

static void walk_loop(Walk *walk, IrStmt *stmt) {
    Loop *parent = walk->values.loop, *loop = stmt->loop = IR_NEW(Loop);
    *loop = (Loop){.stmt = stmt,
                   .parent = parent,
                   .depth = parent ? parent->depth + 1 : 1,
                   .has_exit = loop_body_jumps(stmt->body, false),
                   .assigned = assigned_in(stmt->body)};
    ir_append(&walk->result->loops, loop);
    loop->is_counted = is_counted(walk, loop);
    Value first = loop->is_counted ? exact_value_of(&walk->values, loop->form.first) : (Value){0};
    walk_stmt(walk, stmt->init);
    GPtrArray *changed = assigned_in(&(IrStmt){
        .kind = STMT_WHILE, .condition = stmt->condition, .step = stmt->step, .body = stmt->body});
    forget(walk, changed);
    if (loop->is_counted) find_bounds(walk, loop, first);

    bool was_certain = walk->is_certain;
    walk->is_certain &= loop->takes_both_bounds;
    walk->values.loop = loop;
    loop->first_access = ir_count(walk->result->accesses);
    if (loop->low) values_add_counter(&walk->values, loop);
    if (stmt->kind != STMT_DO) walk_expr(walk, stmt->condition);
    walk_stmt(walk, stmt->body);
    forget(walk, loop->assigned);
    walk_expr(walk, stmt->kind == STMT_DO ? stmt->condition : stmt->step);
    loop->end_access = ir_count(walk->result->accesses);
    walk->values.loop = parent;
    walk->is_certain = was_certain;
    forget(walk, changed);
}

static void walk_block(Walk *walk, IrStmt *block) {
    const Limit *outer = walk->limits;
    IR_EACH(IrStmt, item, block->items) {
        const IrStmt *branch = item->kind == STMT_IF && !item->otherwise ? item->body : NULL;
        if (branch && ir_count(branch->items))
            branch = branch->items->pdata[branch->items->len - 1];
        bool skips_rest = branch && (branch->kind == STMT_CONTINUE || branch->kind == STMT_RETURN);
        const Limit *afterwards =
            skips_rest ? limits_if(walk, item->condition, false) : walk->limits;
        walk_stmt(walk, item);
        walk->limits = afterwards;
        if (walk->is_certain && loop_body_jumps(item, true)) walk->is_certain = false;
    }
    walk->limits = outer;
}

static void walk_declaration(Walk *walk, IrVar *var) {
    if (var->type->extent) {
        IrExpr *length = walk_value(walk, var->type->extent).invariant;
        if (length) g_hash_table_insert(walk->result->lengths, var, length);
    }
    declare(walk, var, var->init ? walk_value(walk, var->init) : (Value){0});
}

static void walk_stmt(Walk *walk, IrStmt *stmt) {
    if (!stmt) return;
    switch (stmt->kind) {
    case STMT_DECLARE:
        IR_EACH(IrVar, var, stmt->vars) walk_declaration(walk, var);
        break;
    case STMT_BLOCK: walk_block(walk, stmt); break;
    case STMT_IF:
    case STMT_SWITCH: walk_choice(walk, stmt->condition, stmt->body, stmt->otherwise); break;
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_DO: walk_loop(walk, stmt); break;
    default:
        walk->discarded = stmt->kind == STMT_EXPR ? stmt->value : NULL;
        walk_expr(walk, stmt->value);
        walk_stmt(walk, stmt->body);
    }
}

Accesses *analyze_accesses(IrStmt *code, const GPtrArray *parameters, Pointers *pointers,
                           bool signed_wraps) {
    Accesses *result = IR_NEW(Accesses);
    result->lengths = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) scopes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) untracked = g_hash_table_new(NULL, NULL);
    Walk walk = {.result = result,
                 .values = {.variables = variables, .signed_wraps = signed_wraps},
                 .pointers = pointers,
                 .parameters = parameters,
                 .scopes = scopes,
                 .untracked = untracked,
                 .is_certain = true};
    IR_EACH(IrVar, parameter, parameters) values_add_parameter(&walk.values, parameter);
    find_untracked(&walk, code);
    walk_stmt(&walk, code);
    return result;
}

bool loop_encloses(const Loop *outer, const Loop *inner) {
    while (inner && inner != outer) inner = inner->parent;
    return inner == outer;
}

bool loop_is_rectangular(const Loop *loop) {
    return poly_is_invariant(loop->low) && poly_is_invariant(loop->high);
}

bool loop_is_short(const Loop *loop) {
    int64_t span;
    return poly_is_constant(poly_subtract(loop->high, loop->low), &span) &&
           span + 1 < SHORT_LOOP * ABS(loop->form.step->integer);
}

const Polynomial *extreme_value(const Polynomial *poly, const Loop *innermost, bool largest) {
    for (const Loop *loop = innermost; loop && poly; loop = loop->parent) {
        int64_t stride;
        if (!poly_uses(poly, loop)) continue;
        if (!poly_is_constant(poly_stride(poly, loop), &stride)) return NULL;
        const Polynomial *bound = (stride > 0) == largest ? loop->high : loop->low;
        poly = poly_add(poly, poly_scale(poly_subtract(bound, poly_symbol(&loop->symbol)), stride));
    }
    return poly;
}
