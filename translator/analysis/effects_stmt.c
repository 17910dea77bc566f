// The effects of statements and OpenMP constructs.
#include "translator/analysis/effects_walk.h"
#include "translator/ir/build.h"

#include <string.h>

// Returns the variables that are certain to be assigned if the statement runs.
static GSList *walk_branch(Walk *walk, const IrStmt *stmt, const Formula *condition) {
    GSList *before = walk->effects->defined;
    const Formula *path = walk->path;
    walk->path = formula_both(path, condition);
    walk->conditions++;
    walk_stmt(walk, stmt);
    walk->conditions--;
    walk->path = path;
    GSList *after = walk->effects->defined;
    walk->effects->defined = before;
    return after;
}

static bool always_returns(const IrStmt *stmt) {
    while (stmt->kind == STMT_BLOCK && ir_count(stmt->items))
        stmt = stmt->items->pdata[stmt->items->len - 1];
    return stmt->kind == STMT_RETURN;
}

static void walk_if(Walk *walk, const IrStmt *stmt) {
    const Formula *holds = walk_condition(walk, stmt->condition), *fails = formula_not(holds);
    GSList *then = walk_branch(walk, stmt->body, holds);
    GSList *otherwise = walk_branch(walk, stmt->otherwise, fails);
    walk->effects->defined = var_list_common(then, otherwise);
    if (always_returns(stmt->body)) walk->path = formula_both(walk->path, fails);
}

static void walk_declaration(Walk *walk, const IrStmt *stmt) {
    walk_value(walk, stmt->value);
    IR_EACH(IrVar, var, stmt->vars) {
        note_declaration(walk, var);
        if (!var_is_automatic(var)) continue;
        if (var->has_cleanup) note_unknown_code(walk);
        walk_extents(walk, var->type, stmt->span);
        if (!var->init) continue;
        note_assignment(walk, var, walk_value(walk, var->init));
        note_definition(walk, var);
    }
}

// ---- Loops

// The sign of the constant that the step adds to a plain integer variable, or 0.
static int step_direction(const IrExpr *step) {
    if (!step || step->kind != EXPR_ASSIGN || step->a->kind != EXPR_VAR) return 0;
    const IrVar *counter = step->a->var;
    if (counter->type->kind != TYPE_INT || counter->type->size < (int64_t)sizeof(int) ||
        counter->canonical->address_escapes)
        return 0;
    IrOp op = step->op;
    const IrExpr *amount = step->b;
    if (op == OP_NONE && amount->kind == EXPR_BINARY && ir_loaded_var(amount->a) == counter) {
        op = amount->op;
        amount = amount->b;
    }
    if (amount->kind != EXPR_INT || amount->integer <= 0 || amount->integer > INT32_MAX) return 0;
    return op == OP_ADD ? 1 : op == OP_SUB ? -1 : 0;
}

static bool is_counted(const IrStmt *loop) {
    const IrExpr *test = loop->condition;
    int direction = step_direction(loop->step);
    if (!direction || !test || test->kind != EXPR_BINARY) return false;
    const IrExpr *tested = test->a;
    if (tested->kind == EXPR_CAST && tested->is_implicit && tested->type->kind == TYPE_INT)
        tested = tested->a;
    return ir_loaded_var(tested) == loop->step->a->var &&
           (direction > 0 ? test->op == OP_LT || test->op == OP_LE
                          : test->op == OP_GT || test->op == OP_GE);
}

// Walks the initialisation and the condition. The range has no counter unless the loop counts.
static CounterRange walk_header(Walk *walk, const IrStmt *loop) {
    IrVar *counter = is_counted(loop) ? loop->step->a->var : NULL;
    guint before = counter ? assignment_count(walk->effects, counter) : 0;
    walk_stmt(walk, loop->init);
    if (!counter || assignment_count(walk->effects, counter) != before + 1 ||
        !g_slist_find(walk->effects->defined, counter)) {
        walk_value(walk, loop->condition);
        return (CounterRange){0};
    }
    const Assignments *entry = g_hash_table_lookup(walk->effects->assigned, counter->canonical);
    const Formula *first = entry->values->pdata[before];
    walk_value(walk, loop->condition->a);
    const Formula *last = walk_value(walk, loop->condition->b);
    IrOp op = loop->condition->op;
    last = formula_operation(OP_ADD, last,
                             formula_constant(op == OP_LT   ? -1
                                              : op == OP_GT ? 1
                                                            : 0));
    if (assignment_count(walk->effects, counter) != before + 1) return (CounterRange){0};
    return op == OP_LT || op == OP_LE ? (CounterRange){counter, first, last}
                                      : (CounterRange){counter, last, first};
}

static void bound_accesses(Walk *walk, guint first, const CounterRange *range) {
    for (guint i = first; i < walk->accesses->len; i++) {
        HostAccess *access = &g_array_index(walk->accesses, HostAccess, i);
        access->begin = formula_bound(access->begin, range, false);
        access->end = formula_bound(access->end, range, true);
    }
}

static void walk_loop(Walk *walk, const IrStmt *loop) {
    CounterRange range = loop->kind == STMT_DO ? (CounterRange){0} : walk_header(walk, loop);
    guint first = walk->accesses->len;
    guint assignments = range.counter ? assignment_count(walk->effects, range.counter) : 0;
    int exits = walk->exits, meetings = walk->meetings;
    bool may_have_broken = walk->may_have_broken;
    walk_branch(walk, loop->body, NULL);
    if (range.counter) {
        bool is_steady =
            assignments == assignment_count(walk->effects, range.counter) &&
            (var_is_automatic(range.counter) || !(walk->effects->stores & STORE_GLOBALS));
        if (is_steady && exits == walk->exits) bound_accesses(walk, first, &range);
    }
    IrStmt after = {.kind = STMT_EXPR,
                    .value = loop->kind == STMT_DO ? loop->condition : loop->step};
    walk_branch(walk, &after, NULL);
    walk->may_have_broken = may_have_broken;
    if (walk->meetings != meetings) note_meeting(walk, first);
}

static void walk_switch(Walk *walk, const IrStmt *stmt) {
    walk_value(walk, stmt->condition);
    SwitchEntry outer = walk->at_switch;
    walk->at_switch = (SwitchEntry){walk->effects->defined, walk->path, walk->conditions};
    walk_branch(walk, stmt->body, NULL);
    walk->at_switch = outer;
}

static void walk_labelled(Walk *walk, const IrStmt *stmt) {
    if (stmt->kind == STMT_CASE && walk->conditions == walk->at_switch.conditions + 1) {
        walk->effects->defined = walk->at_switch.defined;
        walk->path = walk->at_switch.path;
        walk->may_have_broken = true;
    } else {
        walk->effects->defined = NULL;
        walk->has_stray_label = true;
        note_exit(walk);
    }
    walk_stmt(walk, stmt->body);
}

// ---- OpenMP

static bool is_one_of(const char *name, const char *const *names) {
    return g_strv_contains(names, name);
}

static void walk_listed(Walk *walk, const IrClause *clause, const IrExpr *item) {
    static const char *const reading[] = {"firstprivate", NULL};
    static const char *const writing[] = {"lastprivate",    "linear", "reduction",   "in_reduction",
                                          "task_reduction", "copyin", "copyprivate", NULL};
    const Formula *address = walk_address(walk, item);
    if (is_one_of(clause->name, reading)) note_access(walk, address, NULL, USE_READ);
    if (!is_one_of(clause->name, writing)) return;
    note_access(walk, address, NULL, USE_WRITE);
    if (item->kind == EXPR_VAR)
        note_assignment(walk, item->var, NULL);
    else
        note_store(walk, address, STORE_INTEGER);
}

static void walk_clauses(Walk *walk, const IrDirective *directive) {
    static const char *const synchronising[] = {"critical", "atomic", NULL};
    if (!strcmp(directive->name, "flush") ||
        (walk->context->is_concurrent && is_one_of(directive->name, synchronising)))
        note_boundary(walk);
    IR_EACH(IrClause, clause, directive->clauses) {
        if (clause->is_user_defined) note_unknown_code(walk);
        walk_value(walk, clause->value);
        IR_EACH(IrExpr, item, clause->items) walk_listed(walk, clause, item);
    }
}

static void enter_private_copies(Walk *walk, const IrDirective *directive) {
    IR_EACH(IrClause, clause, directive->clauses) {
        if (strcmp(clause->name, "private") != 0) continue;
        IR_EACH(IrExpr, item, clause->items) {
            if (item->kind != EXPR_VAR) continue;
            walk->privates = var_list_add(walk->privates, item->var);
            note_definition(walk, item->var);
        }
    }
}

// A task may run after the variables that it shares have changed.
static void forget_addresses(Walk *walk, guint first) {
    for (guint i = first; i < walk->accesses->len; i++) {
        HostAccess *access = &g_array_index(walk->accesses, HostAccess, i);
        bool is_fixed = access->base && (access->base->kind == FORMULA_ADDRESS ||
                                         access->base->kind == FORMULA_FRESH);
        *access = (HostAccess){.base = is_fixed ? access->base : NULL, .use = access->use};
    }
}

static bool is_exclusive(const IrDirective *directive) {
    static const char *const names[] = {"critical", "ordered", NULL};
    return is_one_of(directive->name, names) || ir_clause(directive, "read") ||
           ir_clause(directive, "capture");
}

// Another thread may hand over a pointer here, without having passed the same guard.
static void note_exclusion(Walk *walk) {
    note_meeting(walk, walk->accesses->len);
    if (!walk->is_in_own_team) walk->effects->stores |= STORE_POINTER | STORE_SHARED;
}

static bool ends_in_wait(const IrDirective *directive) {
    static const char *const names[] = {"barrier", "for",      "for simd",  "sections",
                                        "single",  "taskwait", "taskgroup", NULL};
    return is_one_of(directive->name, names);
}

static void walk_construct(Walk *walk, const IrStmt *stmt) {
    const IrDirective *directive = stmt->directive;
    walk_clauses(walk, directive);
    GSList *privates = walk->privates, *defined = walk->effects->defined;
    guint first = walk->accesses->len;
    enter_private_copies(walk, directive);
    bool was_in_own_team = walk->is_in_own_team;
    walk->is_in_own_team |= ir_directive_has(directive, "parallel");
    if (is_exclusive(directive)) note_exclusion(walk);
    bool always_runs = ir_directive_has(directive, "for") || ir_directive_has(directive, "simd") ||
                       !strcmp(directive->name, "parallel");
    if (always_runs)
        walk_stmt(walk, stmt->body);
    else
        walk_branch(walk, stmt->body, NULL);
    // Other threads may get to a "free" before this one gets to its guard.
    for (guint i = first; i < walk->accesses->len; i++)
        g_array_index(walk->accesses, HostAccess, i).is_freed = false;
    if (ir_directive_has(directive, "task") || ir_clause(directive, "nogroup") ||
        (ir_directive_has(directive, "target") && ir_clause(directive, "nowait")))
        forget_addresses(walk, first);
    if (ir_directive_has(directive, "cancel")) note_exit(walk);
    if (ends_in_wait(directive)) note_meeting(walk, walk->accesses->len);
    walk->is_in_own_team = was_in_own_team;
    walk->privates = privates;
    walk->effects->defined = defined;
}

void walk_stmt(Walk *walk, const IrStmt *stmt) {
    if (!stmt) return;
    switch (stmt->kind) {
    case STMT_EMPTY: break;
    case STMT_EXPR: walk_value(walk, stmt->value); break;
    case STMT_DECLARE: walk_declaration(walk, stmt); break;
    case STMT_BLOCK:
        IR_EACH(IrStmt, item, stmt->items) walk_stmt(walk, item);
        break;
    case STMT_IF: walk_if(walk, stmt); break;
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_DO: walk_loop(walk, stmt); break;
    case STMT_SWITCH: walk_switch(walk, stmt); break;
    case STMT_CASE:
    case STMT_LABEL: walk_labelled(walk, stmt); break;
    case STMT_BREAK:
    case STMT_CONTINUE:
        walk->may_have_broken = true;
        walk->exits++;
        break;
    case STMT_GOTO:
    case STMT_RETURN:
        walk_value(walk, stmt->value);
        note_exit(walk);
        break;
    case STMT_ASM:
        walk_value(walk, stmt->value);
        note_unknown_code(walk);
        break;
    case STMT_OMP: walk_construct(walk, stmt); break;
    }
}
