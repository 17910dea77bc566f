// Finds the loop constructs, and checks what the directives alone can tell.
#include <string.h>

#include "rewriters/regions/regions.h"

enum { MAX_COLLAPSE = 16 };

typedef struct {
    const IrProgram *program;
    IrUnit *unit;
    IrFunction *function;
    IrStmt *region;         // the one "parallel" around this point
    const IrStmt *obstacle; // a construct around this point that rules a launch out
    GPtrArray **sites, **remarks;
    GHashTable *names;
} Finder;

static bool is_among(const char *word, const char *const *words) {
    return g_strv_contains(words, word);
}

static bool is_loop_construct(const IrDirective *directive) {
    static const char *const words[] = {"for", "simd", "distribute", "loop", "taskloop"};
    for (size_t k = 0; k < G_N_ELEMENTS(words); k++)
        if (ir_directive_has(directive, words[k])) return !ir_directive_has(directive, "ordered");
    return false;
}

static bool starts_team(const IrDirective *directive) {
    return ir_directive_has(directive, "parallel") || ir_directive_has(directive, "teams");
}

bool is_inner_loop_construct(const IrDirective *directive) {
    static const char *const names[] = {"simd", "parallel for", "parallel for simd", NULL};
    static const char *const clauses[] = {"private",     "shared",   "default",  "reduction",
                                          "lastprivate", "schedule", "collapse", "aligned",
                                          "safelen",     "simdlen",  "order",    "nontemporal",
                                          "proc_bind",   "linear",   NULL};
    IR_EACH(IrClause, clause, directive->clauses)
        if (!is_among(clause->name, clauses) || clause->is_user_defined ||
            !g_strcmp0(clause->modifier, "inscan"))
            return false;
    return is_among(directive->name, names);
}

static void check_clauses(Site *site) {
    static const char *const known[] = {"private",
                                        "firstprivate",
                                        "lastprivate",
                                        "shared",
                                        "default",
                                        "reduction",
                                        "linear",
                                        "schedule",
                                        "collapse",
                                        "nowait",
                                        "if",
                                        "num_threads",
                                        "order",
                                        "proc_bind",
                                        "safelen",
                                        "simdlen",
                                        "aligned",
                                        "nontemporal",
                                        "map",
                                        "num_teams",
                                        "thread_limit",
                                        "dist_schedule",
                                        "defaultmap",
                                        "bind",
                                        "is_device_ptr",
                                        "has_device_addr",
                                        "device",
                                        "copyin",
                                        NULL};
    const IrDirective *directive = site->stmt->directive;
    const IrClause *schedule = ir_clause(directive, "schedule");
    IR_EACH(IrClause, clause, directive->clauses) {
        if (!is_among(clause->name, known) ||
            (!strcmp(clause->name, "nowait") && site->kind != SITE_TEAM))
            site_refuse(site, NULL, "clause", "the '%s' clause is not supported", clause->name);
        else if (!strcmp(clause->name, "copyin") &&
                 (ir_clause(directive, "num_threads") || ir_clause(directive, "if")))
            site_refuse(site, NULL, "clause",
                        "'copyin' is supported only for a team of the default size");
        else if (!g_strcmp0(clause->modifier, "inscan"))
            site_refuse(site, NULL, "clause", "'%s' reductions are not supported",
                        clause->modifier);
        else if (!strcmp(clause->name, "default") && strstr(clause->kind, "private") &&
                 !g_str_has_prefix(directive->name, "parallel"))
            site_refuse(site, NULL, "clause", "default(%s) is not supported on '%s'", clause->kind,
                        directive->name);
        else if (!strcmp(clause->name, "order") && site->kind == SITE_TEAM && schedule &&
                 strcmp(schedule->kind, "static") != 0)
            site_refuse(site, NULL, "clause", "'order' makes its schedule match other loops'");
    }
}

static void find_nest(Site *site) {
    int64_t count = MIN(collapse_count(site->stmt->directive), MAX_COLLAPSE);
    LoopForm form;
    for (IrStmt *loop = sole_statement(site->stmt->body); count-- > 0 && loop_form(loop, &form);
         loop = sole_statement(loop->body))
        ir_append(&site->nest, loop);
    if (!site->nest || (count >= 0 && ir_clause(site->stmt->directive, "lastprivate")))
        site_refuse(site, NULL, "loop-form", "the loop's header is not in a form that is known");
}

// A launch waits for the whole team, which these can keep from arriving.
static bool may_hold_back(IrStmt *stmt, void *found) {
    if (stmt->kind == STMT_OMP &&
        (!strcmp(stmt->directive->name, "flush") || ir_directive_has(stmt->directive, "cancel")))
        *(IrStmt **)found = stmt;
    return true;
}

// "loop" shares its iterations only among the team that it stands in.
static bool is_team_loop(const Site *site) {
    const IrDirective *directive = site->stmt->directive;
    if (ir_directive_has(directive, "for")) return true;
    const IrClause *bind = ir_clause(directive, "bind");
    return !strcmp(directive->name, "loop") &&
           (bind ? !g_strcmp0(bind->kind, "parallel") : site->region != NULL);
}

static void check_context(Site *site, const Finder *finder) {
    const IrDirective *directive = site->stmt->directive;
    const IrStmt *around = finder->obstacle;
    if (!around && site->kind != SITE_TEAM) around = finder->region;
    IrStmt *holder = NULL;
    if (site->kind == SITE_TEAM)
        ir_walk_stmt(site->region ? site->region : site->function->body,
                     &(IrVisitor){.stmt = may_hold_back, .context = &holder});
    if (around)
        site_refuse(site, NULL, "nested", "it is inside the '%s' construct at line %d",
                    around->directive->name, around->span.location.line);
    else if (ir_directive_has(directive, "taskloop") ||
             (site->kind == SITE_TEAM && !is_team_loop(site)))
        site_refuse(site, NULL, "construct", "'%s' is not supported", directive->name);
    else if (holder && ir_directive_has(holder->directive, "cancel"))
        site_refuse(site, &holder->span, "cancel", "threads may leave the region with 'cancel'");
    else if (holder)
        site_refuse(site, &holder->span, "flush", "threads may wait for each other with 'flush'");
}

static const char *unique_name(const Finder *finder, const IrStmt *stmt) {
    g_autofree char *function = g_str_to_ascii(finder->function->name, "C");
    g_strcanon(function, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    const char *name = ir_format("%s_%d", function, stmt->span.location.line), *unique = name;
    int earlier = GPOINTER_TO_INT(g_hash_table_lookup(finder->names, name));
    if (earlier) unique = ir_format("%s_again%d", name, earlier);
    g_hash_table_insert(finder->names, (void *)name, GINT_TO_POINTER(earlier + 1));
    return unique;
}

static void add_site(const Finder *finder, IrStmt *stmt) {
    Site *site = IR_NEW(Site);
    bool is_simd =
        !strcmp(stmt->directive->name, "simd") || !strcmp(stmt->directive->name, "target simd");
    *site = (Site){.program = finder->program,
                   .unit = finder->unit,
                   .function = finder->function,
                   .stmt = stmt,
                   .kind = starts_team(stmt->directive) ? SITE_COMBINED
                           : is_simd                    ? SITE_SIMD
                                                        : SITE_TEAM,
                   .name = unique_name(finder, stmt)};
    if (site->kind == SITE_TEAM) site->region = finder->region;
    find_nest(site);
    check_context(site, finder);
    check_clauses(site);
    ir_append(finder->sites, site);
}

// Directives that hold nothing but the next mean what their combined form does.
static void combine_directives(IrStmt *stmt) {
    static const char *const outer[] = {"target", "teams", "target teams", NULL};
    IrStmt *inner = sole_statement(stmt->body);
    if (!is_among(stmt->directive->name, outer) || inner->kind != STMT_OMP || !inner->body) return;
    combine_directives(inner);
    bool has_teams = ir_directive_has(stmt->directive, "teams");
    if (!is_loop_construct(inner->directive) || !(has_teams || starts_team(inner->directive)))
        return;
    IrDirective *both = IR_NEW(IrDirective);
    *both = (IrDirective){ir_format("%s %s", stmt->directive->name, inner->directive->name),
                          .end_token = inner->directive->end_token};
    IR_EACH(IrClause, clause, stmt->directive->clauses) ir_append(&both->clauses, clause);
    IR_EACH(IrClause, clause, inner->directive->clauses) ir_append(&both->clauses, clause);
    stmt->directive = both;
    stmt->body = inner->body;
}

// In the ordinary build these run their block where they stand.
static bool is_transparent(const IrDirective *directive) {
    return !strcmp(directive->name, "target data") ||
           (!strcmp(directive->name, "target") && !ir_clause(directive, "nowait"));
}

static bool visit(IrStmt *stmt, void *context) {
    if (stmt->kind != STMT_OMP || !stmt->body) return true;
    combine_directives(stmt);
    const Finder *finder = context;
    const IrDirective *directive = stmt->directive;
    Finder inner = *finder;
    guint sites_before = ir_count(*finder->sites);
    if (is_loop_construct(directive)) {
        // A loop inside another is part of its body, whatever becomes of that.
        bool is_part = finder->obstacle && is_loop_construct(finder->obstacle->directive);
        if (!is_part) add_site(finder, stmt);
        inner.obstacle = is_part ? finder->obstacle : stmt;
    } else if (is_among(directive->name,
                        (const char *const[]){"parallel", "target parallel", NULL}) &&
               !finder->region && !finder->obstacle) {
        inner.region = stmt;
    } else if (!is_transparent(directive) && !finder->obstacle) {
        inner.obstacle = stmt;
    }
    ir_walk_stmt(stmt->body, &(IrVisitor){.stmt = visit, .context = &inner});
    if (starts_team(directive) && !finder->region && !finder->obstacle &&
        ir_count(*finder->sites) == sites_before) {
        Remark *remark = IR_NEW(Remark);
        *remark =
            (Remark){REMARK_NOTE, stmt->span.location, finder->function->name, "no-loop",
                     "this region holds no work-sharing loop, so its team runs it as written"};
        ir_append(finder->remarks, remark);
    }
    return false;
}

void find_sites(const IrProgram *program, IrUnit *unit, GPtrArray **sites, GPtrArray **remarks) {
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    IR_EACH(IrFunction, function, unit->functions) {
        Finder finder = {program,       unit, function, .sites = sites, .remarks = remarks,
                         .names = names};
        ir_walk_stmt(function->body, &(IrVisitor){.stmt = visit, .context = &finder});
    }
}

static bool add_callee(IrExpr *expr, void *reached) {
    IrFunction *callee = expr->function ? expr->function->definition : NULL;
    if (callee && g_hash_table_add(reached, callee))
        ir_walk_stmt(callee->body, &(IrVisitor){.expr = add_callee, .context = reached});
    return true;
}

static bool add_parallel_callees(IrStmt *stmt, void *reached) {
    if (stmt->kind != STMT_OMP || is_transparent(stmt->directive)) return true;
    ir_walk_stmt(stmt->body, &(IrVisitor){.expr = add_callee, .context = reached});
    return false;
}

void refuse_inner_simd(const IrProgram *program, const GPtrArray *sites) {
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    IR_EACH(IrUnit, unit, program->units)
        IR_EACH(IrFunction, function, unit->functions)
            ir_walk_stmt(function->body,
                         &(IrVisitor){.stmt = add_parallel_callees, .context = reached});
    IR_EACH(Site, site, sites)
        if (site->kind == SITE_SIMD && g_hash_table_contains(reached, site->function))
            site_refuse(site, NULL, "inner-simd", "it runs as a part of the regions that call '%s'",
                        site->function->name);
}
