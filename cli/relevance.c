#include "cli/relevance.h"

#include "translator/ir/build.h"

enum { MAX_NEIGHBOURS = 16 };

typedef struct {
    const GPtrArray *candidates;
    GHashTable *definers; // a global name to its Candidate
    GPtrArray *chosen;    // Candidate
    GHashTable *units;    // the set of their units
    GHashTable *parsed;   // Candidate to its IrUnit, or to NULL
    GHashTable *entered;  // the set of IrFunction that run inside constructs
} Search;

static void choose(Search *search, const Candidate *candidate) {
    if (candidate && g_hash_table_add(search->units, candidate->unit))
        g_ptr_array_add(search->chosen, (void *)candidate);
}

static const GPtrArray *functions_of(Search *search, const Candidate *candidate) {
    if (!g_hash_table_contains(search->parsed, candidate))
        g_hash_table_insert(search->parsed, (void *)candidate, unit_parse(candidate->unit));
    const IrUnit *unit = g_hash_table_lookup(search->parsed, candidate);
    return unit ? unit->functions : NULL;
}

// The global functions that a source's object would define and use.
static const Object *sketch_object(Search *search, const Candidate *candidate) {
    Object *object = g_new0(Object, 1);
    object->definitions = g_hash_table_new(g_str_hash, g_str_equal);
    object->symbols = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *functions = functions_of(search, candidate);
    IR_EACH(IrFunction, function, functions) {
        if (function->is_static) continue;
        g_hash_table_add(object->symbols, (char *)function->name);
        if (function->body) g_hash_table_add(object->definitions, (char *)function->name);
    }
    return object;
}

static void index_definitions(Search *search, Candidate *candidate) {
    if (!candidate->object) candidate->object = sketch_object(search, candidate);
    g_autoptr(GList) names = g_hash_table_get_keys(candidate->object->definitions);
    for (const GList *name = names; name; name = name->next)
        g_hash_table_insert(search->definers, name->data, candidate);
}

// ---- Code inside constructs, which kernels need

static void choose_used_by(Search *search, const IrStmt *code);

static void enter_function(Search *search, IrFunction *function) {
    if (!g_hash_table_add(search->entered, function)) return;
    if (function->body) choose_used_by(search, function->body);
    const Candidate *definer = g_hash_table_lookup(search->definers, function->name);
    if (!definer || function->is_static) return;
    choose(search, definer);
    const GPtrArray *functions = functions_of(search, definer);
    IR_EACH(IrFunction, namesake, functions)
        if (g_str_equal(namesake->name, function->name)) enter_function(search, namesake);
}

static bool choose_definer(IrExpr *expr, void *context) {
    Search *search = context;
    if (expr->function) enter_function(search, expr->function);
    if (expr->kind == EXPR_VAR && expr->var->storage == STORAGE_EXTERN)
        choose(search, g_hash_table_lookup(search->definers, expr->var->name));
    return true;
}

static void choose_used_by(Search *search, const IrStmt *code) {
    ir_walk_stmt(code, &(IrVisitor){.expr = choose_definer, .context = search});
}

static bool find_construct(IrStmt *stmt, void *search) {
    if (stmt->kind == STMT_OMP) choose_used_by(search, stmt);
    return stmt->kind != STMT_OMP;
}

static void choose_for_constructs(Search *search, const Candidate *candidate) {
    const GPtrArray *functions = functions_of(search, candidate);
    IR_EACH(IrFunction, function, functions)
        if (function->body)
            ir_walk_stmt(function->body, &(IrVisitor){.stmt = find_construct, .context = search});
}

// ---- Neighbours, which help data to stay on the device

static bool uses(const Candidate *user, const Candidate *definer) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, definer->object->definitions);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
        if (g_hash_table_contains(user->object->symbols, name)) return true;
    return false;
}

// Breadth first, towards the users of what is chosen or towards what it uses.
static void choose_neighbours(Search *search, guint limit, bool wants_users) {
    EACH(const Candidate *, near, search->chosen)
        EACH(const Candidate *, other, search->candidates) {
            if (search->chosen->len == limit) return;
            if (!g_hash_table_contains(search->units, other->unit) &&
                (wants_users ? uses(other, near) : uses(near, other)))
                choose(search, other);
        }
}

// Callers go first, since time loops are among them.
static void choose_nearest(Search *search) {
    EACH(Candidate *, candidate, search->candidates) index_definitions(search, candidate);
    EACH(const Candidate *, candidate, search->candidates)
        if (candidate->unit->snapshot->has_openmp) choose_for_constructs(search, candidate);
    guint limit = search->chosen->len + MAX_NEIGHBOURS;
    choose_neighbours(search, limit, true);
    choose_neighbours(search, limit, false);
}

GHashTable *choose_relevant_units(const GPtrArray *candidates) {
    g_autoptr(GHashTable) definers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) parsed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    Search search = {candidates, definers, chosen, g_hash_table_new(NULL, NULL), parsed, entered};
    EACH(const Candidate *, candidate, candidates)
        if (candidate->unit->snapshot->has_openmp) choose(&search, candidate);
    if (candidates->len - chosen->len > MAX_NEIGHBOURS)
        choose_nearest(&search);
    else
        EACH(const Candidate *, candidate, candidates) choose(&search, candidate);
    return search.units;
}
