// Places guards in and around OpenMP constructs that are not launch points.
#include "rewriters/data/flow.h"
#include "translator/ir/build.h"

// The thread that runs such a body may be changing the variables that a guard outside would read.
static bool is_for_one_thread(const IrDirective *directive) {
    static const char *const names[] = {"single", "master", "masked", "critical", "section", NULL};
    return g_strv_contains(names, directive->name);
}

static bool is_loop_construct(const IrDirective *directive) {
    static const char *const words[] = {"for",  "simd", "distribute", "taskloop",
                                        "loop", "tile", "unroll"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (ir_directive_has(directive, words[i])) return true;
    return false;
}

// A construct that makes copies of variables without naming them, or whose body may run later.
static bool is_detached(const IrDirective *directive) {
    const IrClause *sharing = ir_clause(directive, "default");
    return ir_directive_has(directive, "task") || ir_directive_has(directive, "taskloop") ||
           (ir_directive_has(directive, "target") && ir_clause(directive, "nowait")) ||
           (sharing && sharing->kind && g_str_has_suffix(sharing->kind, "private"));
}

static int64_t associated_loops(const IrDirective *directive) {
    int64_t count = is_loop_construct(directive);
    IR_EACH(IrClause, clause, directive->clauses)
        if ((g_str_equal(clause->name, "collapse") || g_str_equal(clause->name, "ordered")) &&
            clause->value)
            count = MAX(count, clause->value->integer);
    return count;
}

static const IrStmt *strip_braces(const IrStmt *stmt) {
    while (stmt->kind == STMT_BLOCK && ir_count(stmt->items) == 1) stmt = stmt->items->pdata[0];
    return stmt;
}

// OpenMP allows nothing in an atomic construct but its update, and nothing beside a teams
// construct.
static bool takes_guards(const IrStmt *construct) {
    if (!construct->body || ir_directive_has(construct->directive, "atomic")) return false;
    const IrDirective *inner = strip_braces(construct->body)->directive;
    return !inner || !g_str_has_prefix(inner->name, "teams");
}

// Copies a nest of loops down to the given depth, and finds the body that is left out.
static IrStmt *copy_headers(const IrStmt *nest, int64_t depth, const IrStmt **body) {
    *body = nest;
    if (!depth) return NULL;
    nest = strip_braces(nest);
    if (nest->kind != STMT_FOR) {
        *body = NULL;
        return (IrStmt *)nest;
    }
    IrStmt *copy = IR_NEW(IrStmt);
    *copy = *nest;
    copy->body = copy_headers(nest->body, depth - 1, body);
    return copy;
}

static bool is_uninitialised_by(const IrDirective *directive, const IrVar *var) {
    IR_EACH(IrClause, clause, directive->clauses)
        if (g_str_equal(clause->name, "private") || g_str_equal(clause->name, "lastprivate"))
            IR_EACH(IrExpr, item, clause->items)
                if (item->var == var) return true;
    return false;
}

static void define_shared(Knowledge *knowledge, const IrDirective *directive, GSList *vars) {
    for (; vars; vars = vars->next)
        if (!is_uninitialised_by(directive, vars->data)) knowledge_define(knowledge, vars->data);
}

static void guard_sections(Flow *flow, const IrStmt *block) {
    Knowledge start = knowledge_after_launch(&flow->known);
    IR_EACH(IrStmt, item, block->items) {
        if (item->directive && g_str_equal(item->directive->name, "section")) flow->known = start;
        guard_stmt(flow, item, PLACE_ALONE);
    }
}

// Names may stand for other variables inside, and other threads may change shared ones.
static void guard_body(Flow *flow, const IrDirective *directive, const IrStmt *body,
                       bool launches) {
    Knowledge outside = flow->known;
    bool runs_once = is_for_one_thread(directive) || g_str_equal(directive->name, "parallel");
    Use fetched = launches && !runs_once ? USE_NONE : outside.fetched;
    flow->known = (Knowledge){.fetched = fetched};
    define_shared(&flow->known, directive, outside.defined);
    if (ir_directive_has(directive, "sections"))
        guard_sections(flow, body);
    else
        guard_stmt(flow, body, PLACE_ALONE);
    GSList *inside = flow->known.defined;
    flow->known = (Knowledge){.fetched = launches ? USE_NONE : fetched, .defined = outside.defined};
    if (runs_once) define_shared(&flow->known, directive, inside);
}

void guard_construct(Flow *flow, const IrStmt *stmt, Place place) {
    const IrDirective *directive = stmt->directive;
    bool launches = holds_launch(flow->landmarks, stmt->span);
    IrStmt outer = *stmt;
    const IrStmt *body = NULL;
    if (is_for_one_thread(directive) || (launches && takes_guards(stmt)))
        outer.body = copy_headers(stmt->body, associated_loops(directive), &body);
    bool is_opaque = body && is_detached(directive);
    guard_before(flow, stmt, place, (Code){.stmt = &outer, .is_boundary = is_opaque});
    // Any directive may be where this thread sees what the others have done.
    flow->known.guarded_count = 0;
    if (!body) return;

    bool was_sealed = flow->is_sealed;
    flow->is_sealed |= is_opaque || !can_register_private_copies(flow->plan, directive);
    guard_body(flow, directive, body, launches);
    if (launches && !flow->is_sealed)
        register_private_copies(flow->plan, flow->function->unit, stmt);
    flow->is_sealed = was_sealed;
}
