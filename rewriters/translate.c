// The passes, in order.
#include "rewriters/translate.h"

#include <stdio.h>
#include <string.h>

#include "rewriters/cpu/plan.h"
#include "rewriters/explain.h"
#include "rewriters/gpu/plan.h"
#include "rewriters/host/editor.h"
#include "rewriters/host/launches.h"
#include "rewriters/loops/schedule.h"
#include "rewriters/loops/sweeps.h"
#include "rewriters/print/files.h"
#include "rewriters/regions/reach.h"
#include "rewriters/regions/regions.h"
#include "rewriters/regions/results.h"

enum { DEVICE_BACKENDS = BACKEND_CUDA | BACKEND_OPENCL };

typedef struct {
    Translation *translation;
    IrProgram program;
    GPtrArray *outputs;  // TranslationUnit, beside program.units
    GHashTable *editors; // IrUnit to Editor
    GPtrArray *sites;
    GPtrArray *launch_points;
} State;

static void parse(State *state) {
    IR_EACH(TranslationUnit, output, state->translation->units) {
        output->remarks = g_ptr_array_new();
        output->edited_files = g_ptr_array_new();
        IrLocation location;
        const char *error;
        IrUnit *unit = frontend_parse(&output->input, &location, &error);
        if (!unit) {
            Remark *remark = IR_NEW(Remark);
            *remark = (Remark){REMARK_LEFT_BEHIND, location, NULL, "not-parsed",
                               ir_format("this file stays ordinary OpenMP: %s", error)};
            ir_append(&output->remarks, remark);
            state->program.is_closed = false;
            continue;
        }
        unit->name = output->name;
        unit->semantics = output->semantics;
        ir_append(&state->program.units, unit);
        ir_append(&state->outputs, output);
        g_hash_table_insert(state->editors, unit, editor_new(unit));
    }
}

static void link_units(State *state) {
    ir_link(&state->program);
}

static void find_loops(State *state) {
    IR_EACH(IrUnit, unit, state->program.units)
        find_sites(&state->program, unit, &state->sites,
                   &((TranslationUnit *)state->outputs->pdata[unit_at])->remarks);
    if (state->translation->options->backends & DEVICE_BACKENDS)
        find_sweeps(&state->program, &state->sites);
    refuse_inner_simd(&state->program, state->sites);
    IR_EACH(Site, site, state->sites)
        if (!editor_can_edit(g_hash_table_lookup(state->editors, site->unit), site->stmt->span))
            site_refuse(site, NULL, "not-editable", "its text is in a file that cannot be edited");
}

static void plan(State *state) {
    unsigned backends = state->translation->options->backends;
    IR_EACH(Site, site, state->sites) {
        if (site->refusal) continue;
        if (backends & DEVICE_BACKENDS) plan_device(site);
        if (backends & BACKEND_CPU && !site->needs_original && !is_sweep(site)) plan_cpu(site);
        if (!site->device && !site->cpu)
            site_refuse(site, NULL, "schedule", "on the CPU, only the loop as written will do");
    }
}

static void edit_host(State *state) {
    IR_EACH(Site, site, state->sites) {
        repair_sharing(site, state->editors);
        if (site->refusal && is_sweep(site)) restore_sweep(site);
        if (site->refusal) continue;
        LaunchPoint *point = insert_launch(site, state->editors);
        if (site->device) ir_append(&state->launch_points, point);
    }
}

static void guard(State *state) {
    if (state->launch_points) insert_guards(&state->program, state->launch_points, state->editors);
}

static void print(State *state) {
    unsigned backends = state->translation->options->backends;

    IR_EACH(IrUnit, unit, state->program.units) {
        TranslationUnit *output = state->outputs->pdata[unit_at];
        GPtrArray *sites = NULL;
        IR_EACH(Site, site, state->sites) {
            if (site->unit != unit) continue;
            explain_site(site, &output->remarks);
            if (!site->refusal) ir_append(&sites, site);
        }
        output->edited_files = editor_finish(g_hash_table_lookup(state->editors, unit));
        if (!sites) continue;
        if (backends & BACKEND_CUDA) output->cuda = print_device_file(unit, sites, DIALECT_CUDA);
        if (backends & BACKEND_OPENCL)
            output->opencl = print_device_file(unit, sites, DIALECT_OPENCL);
        output->loops = print_loops_file(unit, sites, output->cuda, output->opencl);
    }
}

// A pass works on the whole program, or on each site that no earlier one has refused.
static const struct {
    const char *name;
    void (*on_program)(State *state);
    void (*on_site)(Site *site);
} passes[] = {
    {"parse", parse, NULL},
    {"link", link_units, NULL},
    {"find-loops", find_loops, NULL},
    {"survey", NULL, survey_site},
    {"sharing", NULL, classify_variables},
    {"outline", NULL, outline_kernel},
    {"localize", NULL, localize_scalars},
    {"accesses", NULL, analyze_kernel},
    {"reach", NULL, measure_reach},
    {"pool", NULL, place_variables},
    {"captures", NULL, pass_captures},
    {"buffers", NULL, find_buffers},
    {"results", NULL, build_result},
    {"schedule", NULL, schedule_loops},
    {"plan", plan, NULL},
    {"launches", edit_host, NULL},
    {"guards", guard, NULL},
    {"print", print, NULL},
};

const char *const *translate_pass_names(void) {
    static const char *names[G_N_ELEMENTS(passes) + 1];
    for (size_t k = 0; k < G_N_ELEMENTS(passes); k++) names[k] = passes[k].name;
    return names;
}

// The trees that stand for a site now.
static GPtrArray *trees_of(const Site *site) {
    GPtrArray *trees = g_ptr_array_new();
    if (site->refusal) return trees;
    IR_EACH(IrFunction, callee, site->kernel.callees) ir_append(&trees, callee->body);
    if (!site->device && !site->cpu)
        ir_append(&trees, site->kernel.code ? site->kernel.code : site->stmt);
    if (site->device)
        IR_EACH(DeviceVariant, variant, site->device->variants)
            IR_EACH(DeviceKernel, kernel, variant->kernels) ir_append(&trees, kernel->body);
    if (site->cpu && site->cpu->plain) ir_append(&trees, site->cpu->plain->body);
    if (site->cpu && site->cpu->tuned) ir_append(&trees, site->cpu->tuned->body);
    return trees;
}

static void dump(const State *state, const char *pass) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "=== after %s\n", pass);
    if (!state->sites)
        IR_EACH(IrUnit, unit, state->program.units) ir_dump_unit(text, unit);
    IR_EACH(Site, site, state->sites) {
        g_autoptr(GPtrArray) trees = trees_of(site);
        g_string_append_printf(text, "site %s%s%s\n", site->name, site->refusal ? ": " : "",
                               site->refusal ? site->refusal->message : "");
        IR_EACH(IrStmt, tree, trees) ir_dump_stmt(text, tree, 1);
    }
    fputs(text->str, stderr);
}

static void verify(const State *state, const char *pass) {
    const char *fault = NULL;
    if (!state->sites)
        IR_EACH(IrUnit, unit, state->program.units) fault = fault ? fault : ir_verify_unit(unit);
    IR_EACH(Site, site, state->sites) {
        g_autoptr(GPtrArray) trees = trees_of(site);
        IR_EACH(IrStmt, tree, trees) fault = fault ? fault : ir_verify_stmt(tree);
    }
    if (fault) g_error("the IR is broken after the pass '%s': %s", pass, fault);
}

void translate_program(Translation *translation) {
    const Options *options = translation->options;
    State state = {
        .translation = translation,
        .program = {g_ptr_array_new(), translation->is_closed, translation->foreign_symbols},
        .editors = g_hash_table_new(NULL, NULL)};
    for (size_t k = 0; k < G_N_ELEMENTS(passes); k++) {
        const char *name = passes[k].name;
        gint64 start = g_get_monotonic_time();
        if (passes[k].on_program) passes[k].on_program(&state);
        IR_EACH(Site, site, state.sites)
            if (passes[k].on_site && !site->refusal) passes[k].on_site(site);
        if (options->time_passes)
            fprintf(stderr, "%-12s %8.2f ms\n", name,
                    (double)(g_get_monotonic_time() - start) / 1000);
        if (!g_strcmp0(options->dump, name) || !g_strcmp0(options->dump, "all")) dump(&state, name);
        if (options->verify_passes) verify(&state, name);
    }
}
