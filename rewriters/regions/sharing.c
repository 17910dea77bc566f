// Decides which variables from outside the loop are private, and finds those that should be.
#include <string.h>

#include "rewriters/regions/regions.h"
#include "rewriters/regions/updates.h"
#include "translator/analysis/flow.h"

static const IrStmt *innermost_body(const Site *site) {
    return ((const IrStmt *)site->nest->pdata[site->nest->len - 1])->body;
}

static PrivateVariable *make_private(Site *site, IrVar *var) {
    PrivateVariable *private = site_private(site, var);
    if (private) return private;
    private = IR_NEW(PrivateVariable);
    private->var = var;
    ir_append(&site->privates, private);
    return private;
}

typedef struct {
    const IrVar *var;
    bool found;
} Search;

static bool search(const IrStmt *code, const IrVar *var, IrVisitor visitor) {
    Search state = {.var = var};
    visitor.context = &state;
    ir_walk_stmt(code, &visitor);
    return state.found;
}

static bool find_declaration(IrStmt *stmt, void *context) {
    Search *state = context;
    state->found |= ir_contains(stmt->vars, state->var);
    return !state->found;
}

static bool is_automatic(const IrVar *var) {
    return var->storage == STORAGE_AUTO || var->storage == STORAGE_PARAMETER;
}

// Compilers keep these in registers, which hides a race on them.
static bool is_single_value(const IrVar *var) {
    return ir_is_scalar(var->type) || ir_is_complex(var->type);
}

bool is_private_in_team(const Site *site, const IrVar *var) {
    if (site->kind != SITE_TEAM) return false;
    if (!site->region) return is_automatic(var);
    const IrDirective *region = site->region->directive;
    const IrClause *fallback = ir_clause(region, "default");
    return clause_listing(region, "private", var) || clause_listing(region, "firstprivate", var) ||
           clause_listing(region, "reduction", var) ||
           (fallback && strstr(fallback->kind, "private") &&
            !clause_listing(region, "shared", var)) ||
           (is_automatic(var) && search(site->region, var, (IrVisitor){.stmt = find_declaration}));
}

static void make_reduction(Site *site, IrVar *var, const IrClause *clause) {
    PrivateVariable *private = make_private(site, var);
    private->is_reduction = true;
    IR_EACH(IrExpr, item, clause->items) {
        if (base_variable(item) != var) continue;
        bool has_elements = var->type->kind == TYPE_ARRAY || var->type->kind == TYPE_POINTER;
        private->section = has_elements ? item : NULL;
        private->declared = clause->declared->pdata[item_at];
    }
    if (private->declared ? private->section != NULL
                          : !combiner_named(clause->kind, &private->combiner))
        site_refuse(site, NULL, "declared-reduction",
                    "the declared reduction '%s' is not supported on arrays and pointers",
                    clause->kind);
}

// Whether a clause of this name lists the variable, or "default" does so for it.
static bool is_listed(const Site *site, const char *name, const IrVar *var) {
    const IrDirective *directive = site->stmt->directive;
    const IrClause *fallback = ir_clause(directive, "default");
    bool is_default = fallback && !strcmp(fallback->kind, name) && !var->is_thread_local;
    IR_EACH(IrClause, clause, directive->clauses)
        is_default &= !strcmp(clause->name, "aligned") || !strcmp(clause->name, "nontemporal") ||
                      !clause_listing(directive, clause->name, var);
    return is_default || clause_listing(directive, name, var);
}

// Returns whether a clause of the construct settles the variable.
static bool apply_clauses(Site *site, IrVar *var, VarUse use) {
    const IrDirective *directive = site->stmt->directive;
    const IrClause *clause;
    bool is_first = is_listed(site, "firstprivate", var);
    if ((clause = clause_listing(directive, "reduction", var))) {
        make_reduction(site, var, clause);
    } else if ((clause = clause_listing(directive, "linear", var))) {
        PrivateVariable *private = make_private(site, var);
        private->linear_step = clause->value ? clause->value : ir_long(1);
        private->copies_out = true;
    } else if ((clause = clause_listing(directive, "lastprivate", var))) {
        PrivateVariable *private = make_private(site, var);
        private->is_reduction = !g_strcmp0(clause->modifier, "conditional");
        private->copies_out = !private->is_reduction;
        private->copies_in = is_first;
    } else if (is_listed(site, "private", var)) {
        make_private(site, var);
    } else if (is_first && (use.is_written || use.is_address_taken)) {
        make_private(site, var)->copies_in = true;
    }
    return is_first || site_private(site, var);
}

static void refuse_carried(Site *site, const IrVar *var) {
    site_refuse(site, NULL, "thread-state",
                "each thread carries its own '%s' from one iteration to the next", var->name);
}

static bool find_use_outside_loops(IrExpr *expr, void *context) {
    Search *state = context;
    state->found |= expr->kind == EXPR_VAR && expr->var == state->var;
    return true;
}

static bool skip_shared_loops(IrStmt *stmt, void *context) {
    Search *state = context;
    state->found |= ir_contains(stmt->vars, state->var) && state->var->init;
    if (stmt->kind != STMT_OMP || !ir_directive_has(stmt->directive, "for")) return true;
    VarUse use = flow_of(stmt, state->var);
    state->found |= use.is_read && !use.is_written && !use.is_address_taken;
    return false;
}

// A variable that only shared-out loops touch, each of which sets it, holds nothing that a program
// can count on.
static bool is_scratch(const Site *site, const IrStmt *scope, const IrVar *var) {
    return var->storage != STORAGE_PARAMETER &&
           !(site->region && !clause_listing(site->region->directive, "private", var) &&
             !search(scope, var, (IrVisitor){.stmt = find_declaration})) &&
           !search(scope, var, (IrVisitor){skip_shared_loops, find_use_outside_loops, NULL});
}

static void classify_threadprivate(Site *site, IrVar *var) {
    if (!is_threadprivate_scratch(site, var)) {
        site_refuse(site, NULL, "threadprivate", "each thread keeps its own '%s' beyond this loop",
                    var->name);
        return;
    }
    make_private(site, var)->copies_in =
        !ir_is_scalar(var->type) || g_hash_table_contains(site->survey.in_callees, var->canonical);
    ir_append(&site->borrowed, var);
    site->needs_original = true;
}

// Such a schedule may give one thread all iterations, and a program has to allow for that.
static bool is_dealt_freely(const Site *site) {
    const IrClause *schedule = ir_clause(site->stmt->directive, "schedule");
    return schedule && (!strcmp(schedule->kind, "dynamic") || !strcmp(schedule->kind, "guided"));
}

static void keep_in_one_thread(Site *site, IrVar *var) {
    make_private(site, var)->is_reduction = true;
    site->needs_original = true;
}

static void classify_team_private(Site *site, IrVar *var, VarUse use) {
    const IrStmt *scope = site->region ? site->region->body : site->function->body;
    const IrClause *reduction =
        site->region ? clause_listing(site->region->directive, "reduction", var) : NULL;
    Combiner combiner;
    if (reduction && use.is_written && !reduction->is_user_defined &&
        combiner_named(reduction->kind, &combiner) &&
        only_accumulates(innermost_body(site), var, combiner))
        make_reduction(site, var, reduction);
    else if (!reduction &&
             (is_scratch(site, scope, var) || (is_single_value(var) && !use.is_exposed &&
                                               !flow_is_live_after(scope, site->stmt, var, false))))
        make_private(site, var);
    else if (!reduction && ir_is_arithmetic(var->type) && use.is_written &&
             find_combiner(innermost_body(site), var, false, &combiner) &&
             is_only_merged(site, var, combiner))
        *make_private(site, var) =
            (PrivateVariable){.var = var, .is_reduction = true, .combiner = combiner};
    else if (is_dealt_freely(site) && ir_is_arithmetic(var->type) && !use.is_read)
        keep_in_one_thread(site, var);
    else if (use.is_written)
        site_refuse(site, NULL, "thread-state",
                    "each thread keeps its own '%s' beyond one iteration", var->name);
}

// ---- A forgotten "private"

static bool is_live_after(const Site *site, const IrVar *var) {
    if (var->canonical->address_escapes) return true;
    if (is_automatic(var)) return flow_is_live_after(site->function->body, site->stmt, var, false);
    IR_EACH(IrUnit, unit, site->program->units)
        IR_EACH(IrFunction, function, unit->functions)
            if (flow_is_live_after(function->body, site->stmt, var, true)) return true;
    return false;
}

static bool find_synchronised_use(IrStmt *stmt, void *context) {
    Search *state = context;
    if (stmt->kind == STMT_OMP && !is_inner_loop_construct(stmt->directive))
        state->found |= !stmt->body || ir_stmt_uses(stmt->body, state->var);
    return !state->found;
}

static bool find_lock(IrExpr *expr, void *context) {
    if (expr->kind == EXPR_CALL && expr->function)
        ((Search *)context)->found |= strstr(expr->function->name, "_lock") != NULL ||
                                      g_str_has_prefix(expr->function->name, "sem_");
    return true;
}

static bool can_repair(const Site *site, const IrVar *var, VarUse use) {
    bool is_reachable = !is_automatic(var) || var->address_escapes;
    return is_single_value(var) && use.is_read && use.is_written && !use.is_exposed &&
           !use.is_address_taken && !var->type->is_volatile && !var->type->is_atomic &&
           !g_hash_table_contains(site->survey.in_callees, var->canonical) &&
           !(is_reachable && site->survey.calls_unknown) &&
           !search(innermost_body(site), var, (IrVisitor){find_synchronised_use, find_lock, NULL});
}

// The counter of an inner "simd" is private without being declared so.
static bool find_inner_private(IrStmt *stmt, void *context) {
    Search *state = context;
    LoopForm form;
    if (stmt->kind == STMT_OMP && stmt->body)
        state->found |=
            clause_listing(stmt->directive, "private", state->var) ||
            (loop_form(sole_statement(stmt->body), &form) && form.counter == state->var);
    return !state->found;
}

static void keep_last_value(PrivateVariable *private, VarUse use) {
    private->copies_out = use.is_assigned;
    private->is_reduction = !use.is_assigned;
}

static void repair(Site *site, IrVar *var, VarUse use, bool is_live) {
    if (is_live && (clause_listing(site->stmt->directive, "shared", var) ||
                    (!use.is_assigned && var->type->kind == TYPE_POINTER))) {
        site_refuse(site, NULL, "race", "all threads write the shared '%s'", var->name);
        return;
    }
    PrivateVariable *private = make_private(site, var);
    if (is_live) keep_last_value(private, use);
    if (site->kind == SITE_SIMD ||
        search(innermost_body(site), var, (IrVisitor){.stmt = find_inner_private}))
        return;
    ir_append(&site->repairs, private);
    site_remark(site, REMARK_WARNING, NULL, "forgotten-private",
                ir_format("'%s' is shared, but each iteration writes it before reading it; it is "
                          "made private",
                          var->name));
}

static bool skip_atomics(IrStmt *stmt, void *context) {
    (void)context;
    return stmt->kind != STMT_OMP || is_inner_loop_construct(stmt->directive);
}

static bool find_computed_store(IrExpr *expr, void *context) {
    Search *state = context;
    state->found |= expr->kind == EXPR_ASSIGN && ir_named_object(expr->a) == state->var &&
                    (expr->op != OP_NONE || ir_strip_casts(expr->b)->kind != EXPR_INT);
    return true;
}

static void classify_shared_scalar(Site *site, IrVar *var, VarUse use) {
    const IrStmt *body = innermost_body(site);
    Combiner combiner;
    if (can_repair(site, var, use)) {
        repair(site, var, use, is_live_after(site, var));
    } else if (site->kind == SITE_SIMD && !use.is_read && ir_is_arithmetic(var->type)) {
        keep_last_value(make_private(site, var), use);
    } else if (ir_is_arithmetic(var->type) && !use.is_address_taken &&
               !g_hash_table_contains(site->survey.in_callees, var->canonical) &&
               find_combiner(body, var, true, &combiner)) {
        *make_private(site, var) =
            (PrivateVariable){.var = var, .is_reduction = true, .combiner = combiner};
    } else if (use.is_read &&
               search(body, var, (IrVisitor){skip_atomics, find_computed_store, NULL})) {
        site_refuse(site, NULL, "race", "all threads read and write the shared '%s' unprotected",
                    var->name);
    }
}

// With no map, the threads share a copy that ends with the target region.
static void classify_target_scalar(Site *site, IrVar *var, VarUse use) {
    if (is_automatic(var) && !ir_is_complex(var->type) &&
        !ir_clause(site->stmt->directive, "defaultmap") && can_repair(site, var, use))
        repair(site, var, use, false);
    else
        site_refuse(site, NULL, "target-scalar", "the target region writes its own copy of '%s'",
                    var->name);
}

static void note_copyin(Site *site, IrVar *var) {
    ir_append(&site->copied_in, var);
    if (!ir_is_scalar(var->type) || g_hash_table_contains(site->survey.changeable, var->canonical))
        site_refuse(site, NULL, "threadprivate", "'%s' is copied in, but is no read-only scalar",
                    var->name);
}

static void classify(Site *site, IrVar *var) {
    VarUse use = flow_of(innermost_body(site), var);
    if (clause_listing(site->stmt->directive, "copyin", var)) note_copyin(site, var);
    if (apply_clauses(site, var, use)) {
        const PrivateVariable *private = site_private(site, var);
        if (private && ir_is_scalar(var->type) && use.is_written && use.is_exposed &&
            private->copies_in && !use.is_address_taken)
            refuse_carried(site, var);
    } else if (ir_contains(site->thread_numbers, var)) {
        make_private(site, var);
    } else if ((!ir_is_arithmetic(var->type) && !var->is_thread_local &&
                gather_partials(site, var)) ||
               (!use.is_written && !use.is_address_taken)) {
        return;
    } else if (var->is_thread_local) {
        classify_threadprivate(site, var);
    } else if (is_private_in_team(site, var)) {
        classify_team_private(site, var, use);
    } else if (is_single_value(var) && use.is_written) {
        const IrDirective *directive = site->stmt->directive;
        if (ir_directive_has(directive, "target") && !clause_listing(directive, "map", var))
            classify_target_scalar(site, var, use);
        else
            classify_shared_scalar(site, var, use);
    }
}

static bool is_classified(const Site *site, const IrVar *var) {
    IR_EACH(PrivateVariable, private, site->privates)
        if (private->var->canonical == var->canonical) return true;
    return false;
}

static bool is_changed_in_callee(const Site *site, const IrVar *var) {
    IR_EACH(IrFunction, callee, site->survey.callees) {
        VarUse use = flow_of(callee->body, var);
        if (use.is_written || use.is_address_taken) return true;
    }
    return false;
}

void classify_variables(Site *site) {
    GPtrArray *counters = NULL;
    IR_EACH(IrStmt, loop, site->nest) {
        LoopForm form;
        loop_form(loop, &form);
        ir_append(&counters, form.counter);
        if (loop->init->kind == STMT_DECLARE) continue;
        const IrDirective *directive = site->stmt->directive;
        make_private(site, form.counter)->copies_out =
            clause_listing(directive, "lastprivate", form.counter) ||
            (ir_directive_has(directive, "simd") &&
             !clause_listing(directive, "private", form.counter) &&
             is_live_after(site, form.counter));
    }
    find_thread_numbers(site);
    IR_EACH(IrVar, var, site->survey.variables)
        if (!ir_contains(counters, var)) classify(site, var);
    IR_EACH(IrVar, var, site->survey.thread_locals)
        if (!is_classified(site, var) && is_changed_in_callee(site, var))
            classify_threadprivate(site, var);
    check_partials(site);
}
