// Enters static and stack objects in the allocation table, so that kernels know their extents and
// no device copy outlives its object.
#include "rewriters/data/landmarks.h"
#include "translator/analysis/libc.h"
#include "translator/ir/build.h"

typedef struct {
    Plan *plan;
    IrFunction *function;
    const Landmarks *landmarks;
    GHashTable *block_items; // declarations that have been dealt with
} Registration;

static bool is_registrable(const Plan *plan, const IrVar *var) {
    bool is_variable_length = var_is_automatic(var) && var->type->kind == TYPE_ARRAY;
    return effects_may_reach_kernel(&plan->effects, var) && !var->is_thread_local &&
           (effects_object_size(var) > 0 || is_variable_length);
}

static const char *allowed_use(const Plan *plan, const IrVar *var) {
    const char *use = ir_element_type(var->type)->is_const ? "OMP2CUDA_READ" : "OMP2CUDA_UPDATE";
    return may_have_end_pointer(plan, var) ? use : ir_format("%s | OMP2CUDA_NO_END_POINTER", use);
}

// Whether the end of the variable's scope must be seen.
static bool needs_cleanup(const Plan *plan, const IrVar *var) {
    return var_is_automatic(var) &&
           (var->has_cleanup || effects_may_stay_on_device(&plan->effects, var));
}

static void seal_if_needed(Registration *registration, const IrStmt *declaration) {
    Plan *plan = registration->plan;
    IR_EACH(IrVar, var, declaration->vars)
        if (needs_cleanup(plan, var)) g_hash_table_add(plan->sealed, registration->function);
}

static void append_stack_object(GString *text, const IrVar *var) {
    g_string_append_printf(text, " OMP2CUDA_STACK_OBJECT(%s);", var->name);
}

static void append_stack_objects(GString *text, const Plan *plan, const GPtrArray *vars) {
    IR_EACH(IrVar, var, vars)
        if (var_is_automatic(var) && is_registrable(plan, var)) append_stack_object(text, var);
}

// What must follow a declaration for as long as launches happen in its scope.
static char *scoped_text(const Plan *plan, const IrStmt *declaration) {
    GString *text = g_string_new(NULL);
    append_stack_objects(text, plan, declaration->vars);
    bool needs_fetch = false;
    IR_EACH(IrVar, var, declaration->vars)
        needs_fetch |= var->has_cleanup || (needs_cleanup(plan, var) && !is_registrable(plan, var));
    if (needs_fetch)
        g_string_append_printf(text, " OMP2CUDA_FETCH_ON_EXIT(%d);", declaration->span.first);
    return g_string_free(text, false);
}

static void add_after(Registration *registration, const IrStmt *declaration, const char *text) {
    plan_wrap(registration->plan, registration->function->unit, declaration->span, NULL, text);
}

static void register_declared(Registration *registration, const IrStmt *block,
                              const IrStmt *declaration) {
    const Plan *plan = registration->plan;

    g_hash_table_add(registration->block_items, (void *)declaration);
    IR_EACH(IrVar, var, declaration->vars)
        if (var->storage == STORAGE_STATIC && is_registrable(plan, var))
            add_after(
                registration, declaration,
                ir_format(" OMP2CUDA_STATIC_OBJECT(%s, %s);", var->name, allowed_use(plan, var)));

    g_autofree char *text = scoped_text(plan, declaration);
    const Landmarks *landmarks = registration->landmarks;
    IrSpan scope = {.first = declaration->span.first, .last = block->span.last};
    if (!*text || !holds_launch(landmarks, scope)) return;
    // No jump may enter a cleanup variable's scope, and a computed one may not leave it either.
    if (landmarks->has_computed_goto || is_jumped_into(landmarks, scope))
        seal_if_needed(registration, declaration);
    else
        add_after(registration, declaration, g_intern_string(text));
}

static bool visit_stmt(IrStmt *stmt, void *context) {
    Registration *registration = context;
    if (g_hash_table_contains(registration->plan->launch_points, stmt)) return false;
    if (stmt->kind == STMT_DECLARE && !g_hash_table_contains(registration->block_items, stmt))
        seal_if_needed(registration, stmt);
    IR_EACH(IrStmt, item, stmt->items)
        if (item->kind == STMT_DECLARE) register_declared(registration, stmt, item);
    return true;
}

// Storage without a name cannot be registered.
static bool visit_expr(IrExpr *expr, void *context) {
    Registration *registration = context;
    Plan *plan = registration->plan;
    if (expr->kind == EXPR_CALL && libc_has(expr->function, LIBC_ALLOCA))
        g_hash_table_add(plan->fetching, registration->function);
    bool is_address = expr->kind == EXPR_ADDRESS || expr->kind == EXPR_DECAY;
    const IrExpr *object = expr->a;
    while (is_address && object->kind == EXPR_MEMBER) object = object->a;
    if (is_address && object->kind == EXPR_LITERAL &&
        object->type->size > plan->effects.small_object)
        g_hash_table_add(plan->sealed, registration->function);
    return true;
}

void register_locals(Plan *plan, IrFunction *function) {
    g_autoptr(GHashTable) block_items = g_hash_table_new(NULL, NULL);
    g_autoptr(Landmarks) landmarks = landmarks_new(plan, function);
    Registration registration = {plan, function, landmarks, block_items};
    ir_walk_stmt(function->body, &(IrVisitor){visit_stmt, visit_expr, &registration});
    g_autoptr(GString) text = g_string_new(NULL);
    append_stack_objects(text, plan, function->parameters);
    plan_declare_in(plan, function->unit, function->body, text->str);
}

// ---- Private copies

static bool is_discarded_copy(const IrClause *clause) {
    return g_str_equal(clause->name, "private") || g_str_equal(clause->name, "firstprivate");
}

static bool is_large_copy(const Plan *plan, const IrClause *clause, const IrExpr *item) {
    bool is_copy = is_discarded_copy(clause) || g_str_equal(clause->name, "lastprivate") ||
                   g_str_has_suffix(clause->name, "reduction");
    return is_copy &&
           (item->kind != EXPR_VAR || effects_may_stay_on_device(&plan->effects, item->var));
}

bool can_register_private_copies(const Plan *plan, const IrDirective *directive) {
    IR_EACH(IrClause, clause, directive->clauses) {
        bool is_registered = g_str_equal(directive->name, "parallel") && is_discarded_copy(clause);
        IR_EACH(IrExpr, item, clause->items)
            if (is_large_copy(plan, clause, item) &&
                !(is_registered && is_registrable(plan, item->var)))
                return false;
    }
    return true;
}

void register_private_copies(Plan *plan, const IrUnit *unit, const IrStmt *construct) {
    g_autoptr(GString) text = g_string_new(NULL);
    IR_EACH(IrClause, clause, construct->directive->clauses)
        IR_EACH(IrExpr, item, clause->items)
            if (is_large_copy(plan, clause, item)) append_stack_object(text, item->var);
    plan_declare_in(plan, unit, construct->body, text->str);
}

// ---- File scope

static bool has_launching_function(const Plan *plan, const IrUnit *unit) {
    IR_EACH(IrFunction, function, unit->functions)
        if (is_launching(plan, function)) return true;
    return false;
}

void register_globals(const Plan *plan, const IrUnit *unit) {
    if (!g_hash_table_contains(plan->editable, unit)) return;
    g_autoptr(GString) calls = g_string_new(NULL);
    bool is_worth_editing = has_launching_function(plan, unit);
    if (is_worth_editing && plan->effects.may_get_handler && plan->program->is_closed)
        g_string_append(calls, "    omp2cuda_watch_handlers();\n");
    IR_EACH(IrVar, var, unit->globals) {
        if (!var->is_definition || !is_registrable(plan, var)) continue;
        is_worth_editing |= !ir_is_scalar(var->type);
        g_string_append_printf(calls,
                               "    omp2cuda_register_static(&%s, %" G_GINT64_FORMAT ", %s);\n",
                               var->name, effects_object_size(var), allowed_use(plan, var));
    }
    if (!calls->len || !is_worth_editing) return;
    editor_add_epilogue(plan_editor(plan, unit),
                        ir_format("static void __attribute__((__constructor__)) "
                                  "omp2cuda_register_%s(void) {\n%s}\n",
                                  unit->name, calls->str));
}
