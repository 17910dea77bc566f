#include "rewriters/data/plan.h"
#include "translator/ir/build.h"

#include "rt/omp2cuda.h"

static GHashTable *new_set(void) {
    return g_hash_table_new(NULL, NULL);
}

static Plan make_plan(const IrProgram *program, const GPtrArray *points, GHashTable *editors) {
    Plan plan = {.program = program,
                 .editors = editors,
                 .effects = {new_set(), new_set(), OMP2CUDA_SMALL_OBJECT},
                 .launch_points = new_set(),
                 .editable = new_set(),
                 .called = new_set(),
                 .fetching = new_set(),
                 .advanced = new_set(),
                 .sealed = new_set()};
    IR_EACH(LaunchPoint, point, points) {
        g_hash_table_insert(plan.launch_points, point->stmt, point);
        IR_EACH(IrVar, var, point->objects) g_hash_table_add(plan.effects.kernel_objects, var);
    }
    find_launching_functions(&plan);
    effects_analyse(&plan.effects, program);
    return plan;
}

static GPtrArray *launching_functions(const Plan *plan) {
    GPtrArray *functions = g_ptr_array_new();
    IR_EACH(IrUnit, unit, plan->program->units)
        IR_EACH(IrFunction, function, unit->functions)
            if (is_launching(plan, function)) g_ptr_array_add(functions, function);
    return functions;
}

// Returning from main is a call to exit.
static bool fetches_on_return(const Plan *plan, const IrFunction *function) {
    if (g_hash_table_contains(plan->fetching, function)) return true;
    return g_str_equal(function->name, "main") && !function->address_escapes
               ? plan->effects.is_exit_observed
               : function->has_unknown_callers;
}

static void plan_residency(Plan *plan, const GPtrArray *functions) {
    IR_EACH(IrFunction, function, functions) {
        register_locals(plan, function);
        place_guards(plan, function);
    }
    IR_EACH(IrFunction, function, functions)
        if (fetches_on_return(plan, function))
            plan_declare_in(plan, function->unit, function->body, " OMP2CUDA_FETCH_ON_EXIT(0);");
}

// With nothing left on a device, no guard is needed; nor is there one to unwind a longjmp.
static void plan_no_residency(Plan *plan, const GPtrArray *functions, const GPtrArray *points) {
    IR_EACH(LaunchPoint, point, points) plan_fetch_after(plan, point);
    if (plan->effects.abandons_frames) return;
    IR_EACH(IrFunction, function, functions) register_locals(plan, function);
}

void insert_guards(const IrProgram *program, const GPtrArray *launch_points, GHashTable *editors) {
    if (!ir_count(launch_points)) return;
    Plan plan = make_plan(program, launch_points, editors);
    g_autoptr(GPtrArray) functions = launching_functions(&plan);
    watch_pointer_arithmetic(&plan);
    if (!plan.effects.has_data_handler) plan_residency(&plan, functions);
    if (plan.effects.has_data_handler || plan.is_unworkable) {
        plan_clear(&plan);
        plan_no_residency(&plan, functions, launch_points);
    }
    plan_apply(&plan);
    IR_EACH(IrUnit, unit, program->units) register_globals(&plan, unit);
}
