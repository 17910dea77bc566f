#include "rewriters/loops/sweeps.h"

#include "rewriters/regions/math.h"
#include "rewriters/regions/updates.h"
#include "translator/analysis/flow.h"

// Fewer iterations than this touch little enough to fetch.
enum { MIN_TRIPS = 64 };

typedef struct {
    const IrProgram *program;
    GPtrArray **sites;
    GHashTable *launch_points; // IrStmt
    GHashTable *launching;     // IrFunction: it reaches one
    GHashTable *between;       // IrFunction: it is called from a loop that reaches one
    IrUnit *unit;
    IrFunction *function;
    bool is_between, found;
} Finder;

static bool find_point(IrStmt *stmt, void *context) {
    Finder *finder = context;
    finder->found |= g_hash_table_contains(finder->launch_points, stmt);
    return !finder->found;
}

static bool find_launching_call(IrExpr *expr, void *context) {
    Finder *finder = context;
    finder->found |=
        expr->function && g_hash_table_contains(finder->launching, expr->function->definition);
    return !finder->found;
}

static bool launches(const Finder *finder, const IrStmt *code) {
    Finder search = *finder;
    search.found = false;
    ir_walk_stmt(code, &(IrVisitor){find_point, find_launching_call, &search});
    return search.found;
}

// ---- Loops that mean the same as an OpenMP loop

typedef struct {
    const IrStmt *body;
    bool may_change, stores_integers, calls;
} Bounds;

static bool note_store(IrExpr *expr, void *context) {
    Bounds *bounds = context;
    bounds->calls |=
        expr->kind == EXPR_CALL && !(expr->function && is_math_function(expr->function));
    bounds->stores_integers |=
        bounds->calls ||
        (expr->kind == EXPR_ASSIGN && expr->a->kind != EXPR_VAR && expr->type->kind != TYPE_FLOAT);
    return true;
}

static bool check_bound(IrExpr *expr, void *context) {
    Bounds *bounds = context;
    const IrVar *var = ir_loaded_var(expr);
    if (var) {
        VarUse use = flow_of(bounds->body, var);
        bool is_reachable = var->storage != STORAGE_AUTO && var->storage != STORAGE_PARAMETER;
        bounds->may_change |=
            use.is_written || use.is_address_taken || (is_reachable && bounds->calls);
    } else if (expr->kind == EXPR_LOAD) {
        bounds->may_change |= bounds->stores_integers || expr->type->kind == TYPE_FLOAT;
    }
    bounds->may_change |= expr->kind == EXPR_CALL;
    return true;
}

static bool is_plain_count(const IrStmt *loop, const LoopForm *form) {
    const IrType *type = form->counter->type;
    const IrExpr *count = loop_trip_count(form);
    if (type->kind != TYPE_INT || type->size < 4 || form->step->kind != EXPR_INT ||
        !loop->span.first || (count->kind == EXPR_INT && count->integer < MIN_TRIPS) ||
        loop_body_jumps(loop->body, false) || ir_stmt_has(loop->body, STMT_OMP) ||
        ir_stmt_has(loop->body, STMT_CASE))
        return false;
    bool is_signed = type->is_signed && form->limit->type->is_signed;
    if (!is_signed &&
        !(form->first->kind == EXPR_INT && form->first->integer >= 0 && form->test == OP_LT))
        return false;
    Bounds bounds = {.body = loop->body};
    ir_walk_stmt(loop->body, &(IrVisitor){.expr = note_store, .context = &bounds});
    ir_walk_expr(form->limit, &(IrVisitor){.expr = check_bound, .context = &bounds});
    VarUse counter = flow_of(loop->body, form->counter);
    return !bounds.may_change && !counter.is_written && !counter.is_address_taken;
}

// Floating sums and products keep their order, and so stay on the host.
static void add_reductions(const Finder *finder, const IrStmt *loop, IrDirective *directive) {
    IR_EACH(IrVar, var, assigned_in(loop->body)) {
        Combiner combiner;
        if (!ir_is_arithmetic(var->type) || var->address_escapes ||
            !find_combiner(loop->body, var, false, &combiner) ||
            (var->type->kind == TYPE_FLOAT && combiner != OP_LT && combiner != OP_GT &&
             !finder->unit->semantics.reassociates))
            continue;
        IrClause *clause = IR_NEW(IrClause);
        *clause = (IrClause){.name = "reduction", .kind = accumulation_name(loop->body, var)};
        ir_append(&clause->items, ir_ref(var));
        ir_append(&clause->declared, NULL);
        ir_append(&directive->clauses, clause);
    }
}

static void add_sweep(const Finder *finder, IrStmt *stmt) {
    IrStmt *loop = ir_stmt(STMT_FOR);
    *loop = *stmt;
    *stmt = (IrStmt){
        .kind = STMT_OMP, .span = loop->span, .body = loop, .directive = ir_directive("simd")};
    add_reductions(finder, loop, stmt->directive);
    Site *site = IR_NEW(Site);
    *site = (Site){.program = finder->program,
                   .unit = finder->unit,
                   .function = finder->function,
                   .stmt = stmt,
                   .kind = SITE_SIMD,
                   .name = ir_format("sweep_%d_%d", loop->span.location.line, loop->span.first)};
    ir_append(&site->nest, loop);
    ir_append(finder->sites, site);
}

// ---- Where they stand

static bool note_between(IrExpr *expr, void *context) {
    Finder *finder = context;
    IrFunction *callee =
        expr->kind == EXPR_CALL && expr->function ? expr->function->definition : NULL;
    if (callee && finder->is_between) finder->found |= g_hash_table_add(finder->between, callee);
    return true;
}

// Without a list of sites to add to, only notes the functions that run between kernels.
static bool visit(IrStmt *stmt, void *context) {
    Finder *finder = context;
    if (stmt->kind == STMT_OMP) return false;
    if (stmt->kind != STMT_FOR && stmt->kind != STMT_WHILE && stmt->kind != STMT_DO) return true;
    LoopForm form;
    if (!launches(finder, stmt)) {
        if (finder->sites && finder->is_between && loop_form(stmt, &form) &&
            is_plain_count(stmt, &form))
            add_sweep(finder, stmt);
        return false;
    }
    bool was_between = finder->is_between;
    finder->is_between = true;
    ir_walk_stmt(stmt->body, &(IrVisitor){visit, note_between, finder});
    finder->is_between = was_between;
    return false;
}

static void visit_functions(Finder *finder) {
    IR_EACH(IrUnit, unit, finder->program->units)
        IR_EACH(IrFunction, function, unit->functions) {
            finder->unit = unit;
            finder->function = function;
            finder->is_between = g_hash_table_contains(finder->between, function);
            ir_walk_stmt(function->body, &(IrVisitor){visit, note_between, finder});
        }
}

void find_sweeps(const IrProgram *program, GPtrArray **sites) {
    g_autoptr(GHashTable) launch_points = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) launching = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) between = g_hash_table_new(NULL, NULL);
    Finder finder = {program, NULL, launch_points, launching, between, .found = true};
    IR_EACH(Site, site, *sites)
        if (!site->refusal) g_hash_table_add(launch_points, site->stmt);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        IR_EACH(IrUnit, unit, program->units)
            IR_EACH(IrFunction, function, unit->functions)
                if (!g_hash_table_contains(launching, function) &&
                    launches(&finder, function->body))
                    has_grown |= g_hash_table_add(launching, function);
    }
    while (finder.found) {
        finder.found = false;
        visit_functions(&finder);
    }
    finder.sites = sites;
    visit_functions(&finder);
}

// No pragma of the user's ends at token 0.
bool is_sweep(const Site *site) {
    return site->stmt->kind != STMT_OMP || !site->stmt->directive->end_token;
}

void restore_sweep(const Site *site) {
    *site->stmt = *site->stmt->body;
}
