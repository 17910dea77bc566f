// Finds where threads gather results without a reduction clause: under "critical", in memory of
// their own, or in a slot that their number selects. A device's many threads then all update one
// place atomically, as if a single thread of the team had run every iteration.
#include <string.h>

#include "rewriters/regions/regions.h"
#include "rewriters/regions/updates.h"
#include "translator/analysis/flow.h"

static const IrStmt *team_code(const Site *site) {
    if (site->kind != SITE_TEAM) return site->stmt;
    return site->region ? site->region : site->function->body;
}

static bool is_call_to(const IrExpr *expr, const char *name) {
    expr = ir_strip_casts(expr);
    return expr->kind == EXPR_CALL && expr->function && !expr->function->definition &&
           !strcmp(expr->function->name, name);
}

bool is_thread_number(const Site *site, const IrExpr *expr) {
    return is_call_to(expr, "omp_get_thread_num") ||
           ir_contains(site->thread_numbers, ir_loaded_var(expr));
}

typedef struct {
    Site *site;
    const IrVar *var;
    int count, matches;
    bool (*accepts)(const Site *site, const IrExpr *value);
} Definitions;

static void note_definition(Definitions *search, const IrExpr *value) {
    search->count++;
    search->matches += value && search->accepts(search->site, value);
}

static bool find_initialiser(IrStmt *stmt, void *context) {
    Definitions *search = context;
    if (ir_contains(stmt->vars, search->var) && search->var->init)
        note_definition(search, search->var->init);
    return true;
}

static bool find_assignment(IrExpr *expr, void *context) {
    Definitions *search = context;
    if ((expr->kind == EXPR_ASSIGN || expr->kind == EXPR_ADDRESS) && expr->a->var == search->var)
        note_definition(search, expr->op == OP_NONE ? expr->b : NULL);
    return true;
}

// Whether the variable is private, and the team gives it only values of one kind.
static bool is_always(Site *site, const IrVar *var, bool (*accepts)(const Site *, const IrExpr *)) {
    const IrStmt *scope = team_code(site);
    Definitions search = {site, var, .accepts = accepts};
    ir_walk_stmt(scope, &(IrVisitor){find_initialiser, find_assignment, &search});
    bool is_private = !ir_contains(site->survey.variables, var) || is_private_in_team(site, var) ||
                      clause_listing(site->stmt->directive, "private", var);
    return is_private && var->storage != STORAGE_PARAMETER && search.count &&
           search.matches == search.count;
}

typedef struct {
    Site *site;
    int count;
} Numbers;

static bool count_thread_number(IrExpr *expr, void *context) {
    Numbers *numbers = context;
    numbers->count += expr->kind != EXPR_CAST && is_thread_number(numbers->site, expr);
    return true;
}

int thread_numbers_in(const Site *site, const IrExpr *expr) {
    Numbers numbers = {(Site *)site, 0};
    ir_walk_expr(expr, &(IrVisitor){.expr = count_thread_number, .context = &numbers});
    return numbers.count;
}

static bool asks_for_number(const Site *site, const IrExpr *value) {
    (void)site;
    return is_call_to(value, "omp_get_thread_num");
}

static bool is_own_memory(const Site *site, const IrExpr *value) {
    return thread_numbers_in(site, value) || is_call_to(value, "calloc") ||
           is_call_to(value, "malloc");
}

static bool note_number_variable(IrExpr *expr, void *context) {
    Site *site = context;
    IrVar *var = ir_loaded_var(expr);
    if (var && var->type->kind == TYPE_INT && site->survey.asks_thread_number &&
        !ir_contains(site->thread_numbers, var) && is_always(site, var, asks_for_number))
        ir_append(&site->thread_numbers, var);
    return true;
}

static bool find_number_call(IrExpr *expr, void *found) {
    *(bool *)found |= is_call_to(expr, "omp_get_thread_num");
    return true;
}

void find_thread_numbers(Site *site) {
    const IrStmt *scope = team_code(site);
    ir_walk_stmt(
        scope, &(IrVisitor){.expr = find_number_call, .context = &site->survey.asks_thread_number});
    if (!site->survey.asks_thread_number) return;
    IR_EACH(IrVar, var, site->survey.variables) note_number_variable(ir_value(var), site);
    ir_walk_stmt(site->stmt, &(IrVisitor){.expr = note_number_variable, .context = site});
}

// ---- The updates of one array

typedef struct {
    Site *site;
    const IrVar *base;
    bool is_own, is_critical, has_other_use;
    bool is_per_thread; // the threads update different places
    Combiner combiner;
    GPtrArray *updates; // IrStmt
} Gathering;

static bool note_other_use(IrExpr *expr, void *context) {
    Gathering *gathering = context;
    gathering->has_other_use |= expr->kind == EXPR_VAR && expr->var == gathering->base;
    return true;
}

static bool is_critical(const IrStmt *stmt) {
    return stmt->kind == STMT_OMP && !strcmp(stmt->directive->name, "critical");
}

static bool gather_update(IrStmt *stmt, void *context) {
    Gathering *gathering = context;
    if (is_critical(stmt) && !gathering->is_critical) {
        gathering->is_critical = true;
        ir_walk_stmt(stmt->body, &(IrVisitor){gather_update, note_other_use, gathering});
        gathering->is_critical = false;
        return false;
    }
    Update update;
    if (!read_accumulation(stmt, &update) || update.place->kind == EXPR_VAR ||
        base_variable(update.place) != gathering->base ||
        !(gathering->is_own || gathering->is_critical ||
          thread_numbers_in(gathering->site, update.place)))
        return true;
    Combiner combiner = update.op == OP_SUB ? OP_ADD : update.op;
    gathering->has_other_use |= gathering->updates && combiner != gathering->combiner;
    gathering->combiner = combiner;
    gathering->is_per_thread |=
        gathering->is_own || thread_numbers_in(gathering->site, update.place);
    ir_append(&gathering->updates, stmt);
    return false;
}

static bool find_origin(IrExpr *expr, void *context) {
    const IrVar **var = context;
    if (expr->kind == EXPR_ASSIGN && expr->a->var == *var && base_variable(expr->b))
        *var = base_variable(expr->b);
    return true;
}

// A thread's own pointer may lead into an array that holds all threads' slots.
static bool is_merged(const Site *site, const IrVar *var, Combiner combiner) {
    const IrVar *origin = var->init && base_variable(var->init) ? base_variable(var->init) : var;
    if (is_private_in_team(site, var))
        ir_walk_stmt(team_code(site), &(IrVisitor){.expr = find_origin, .context = &origin});
    return is_only_merged(site, is_private_in_team(site, var) ? origin : var, combiner);
}

bool gather_partials(Site *site, const IrVar *var) {
    bool is_own = is_private_in_team(site, var) &&
                  (var->type->kind != TYPE_POINTER || is_always(site, var, is_own_memory));
    Gathering gathering = {.site = site, .base = var, .is_own = is_own};
    ir_walk_stmt(site->stmt->body, &(IrVisitor){gather_update, note_other_use, &gathering});
    if (!gathering.updates || gathering.has_other_use ||
        g_hash_table_contains(site->survey.in_callees, var->canonical) ||
        (gathering.is_per_thread && !is_merged(site, var, gathering.combiner)))
        return false;
    IR_EACH(IrStmt, update, gathering.updates) ir_append(&site->partials, update);
    if (is_own) ir_append(&site->borrowed, var);
    site->needs_original = true;
    return true;
}

// ---- What is left

typedef struct {
    Site *site;
    bool is_critical;
} Check;

static bool is_local(const Site *site, const IrExpr *place) {
    const IrVar *object = ir_named_object(place);
    return object && (site_private(site, object) || !ir_contains(site->survey.variables, object));
}

static bool check_expr(IrExpr *expr, void *context) {
    const Check *check = context;
    Site *site = check->site;
    if (expr->kind == EXPR_ASSIGN && ir_contains(site->thread_numbers, expr->a->var)) return false;
    if (is_thread_number(site, expr))
        site_refuse(site, &expr->span, "thread-identity",
                    "it uses the thread's number other than to choose where to add");
    bool is_user_call = expr->kind == EXPR_CALL && expr->function && expr->function->definition;
    if (check->is_critical &&
        (is_user_call || (expr->kind == EXPR_ASSIGN && !is_local(site, expr->a))))
        site_refuse(site, &expr->span, "critical",
                    "its 'critical' section does more than accumulate");
    return true;
}

void allow_critical(Site *site, const IrStmt *critical) {
    // After "nowait", another thread's own critical section would not exclude our atomics.
    if (site->kind == SITE_TEAM && ir_clause(site->stmt->directive, "nowait"))
        site_refuse(site, &critical->span, "critical", "it has both 'critical' and 'nowait'");
    site->needs_original |= site->kind == SITE_TEAM;
}

static bool check_stmt(IrStmt *stmt, void *context) {
    const Check *check = context;
    Site *site = check->site;
    Update update;
    if (ir_contains(site->partials, stmt) && read_accumulation(stmt, &update)) {
        ir_walk_expr(update.operand, &(IrVisitor){.expr = check_expr, .context = context});
        return false;
    }
    if (ir_count(stmt->vars) == 1 && ir_contains(site->thread_numbers, stmt->vars->pdata[0]))
        return false;
    if (!is_critical(stmt)) return true;
    allow_critical(site, stmt);
    ir_walk_stmt(stmt->body, &(IrVisitor){check_stmt, check_expr, &(Check){site, true}});
    return false;
}

void check_partials(Site *site) {
    ir_walk_stmt(site->stmt->body, &(IrVisitor){check_stmt, check_expr, &(Check){site, false}});
}
