// The C file that holds a unit's launchers and CPU loops.
#include <string.h>

#include "rewriters/cpu/plan.h"
#include "rewriters/gpu/plan.h"
#include "rewriters/loops/sweeps.h"
#include "rewriters/print/files.h"
#include "rewriters/regions/results.h"
#include "rewriters/regions/updates.h"

typedef struct {
    Printer *printer;
    GPtrArray *kernels; // names, in the module's order
} LoopsFile;

// What a launcher declares for itself.
static const char *const OWN_NAMES[] = {
    "site",       "module",      "buffers", "values",    "variants", "launch",
    "placement",  "unit",        "by_rows", "is_tuned",  "cut",      "piece",
    "own_latest", "is_verified", "shapes",  "variables", "outputs"};

const char *launcher_name(const Site *site) {
    return ir_format("omp2cuda_%s_%s", site->unit->name, site->name);
}

static const char *parameter_text(Printer *printer, const Capture *capture, const char *name) {
    return capture->var->type->kind == TYPE_POINTER
               ? ir_format("const void *%s", name)
               : declaration_text(printer, capture->var->type, name);
}

const char *launcher_prototype(const Site *site) {
    const char *parameters = "";
    IR_EACH(Capture, capture, site->kernel.captures)
        if (capture->kind != CAPTURE_DERIVED)
            parameters = ir_format("%s%s%s", parameters, *parameters ? ", " : "",
                                   parameter_text(&(Printer){.dialect = DIALECT_C}, capture, ""));
    return ir_format("__attribute__((__visibility__(\"hidden\"))) int %s(%s)", launcher_name(site),
                     *parameters ? parameters : "void");
}

static const char *flags_text(const Site *site) {
    const char *flags = site->kind == SITE_TEAM ? " | OMP2CUDA_IN_TEAM" : "";
    if (is_sweep(site)) flags = " | OMP2CUDA_SWEEP";
    if (site->partials && site->partials->len) flags = ir_format("%s | OMP2CUDA_CONTENDED", flags);
    if (site->cpu) flags = ir_format("%s | OMP2CUDA_HAS_CPU", flags);
    if (site->cpu && (site->kind == SITE_SIMD || site->kernel.segments))
        flags = ir_format("%s | OMP2CUDA_PREFERS_ORIGINAL", flags);
    return *flags ? flags + strlen(" | ") : "0";
}

static guint print_head(Printer *printer, const Site *site, GHashTable *addresses) {
    for (size_t k = 0; k < G_N_ELEMENTS(OWN_NAMES); k++) fresh_name(printer, OWN_NAMES[k]);
    const char *parameters = "";
    GPtrArray *lines = NULL;
    IR_EACH(Capture, capture, site->kernel.captures) {
        if (capture->kind == CAPTURE_DERIVED) continue;
        const char *name = declare_name(printer, capture->var), *passed = name;
        if (capture->var->type->kind == TYPE_POINTER) {
            passed = fresh_name(printer, ir_format("%s_address", name));
            g_hash_table_insert(addresses, capture->var, (void *)passed);
            ir_append(&lines,
                      ir_format("%s = (void *)%s;",
                                declaration_text(printer, capture->var->type, name), passed));
        }
        parameters = ir_format("%s%s%s", parameters, *parameters ? ", " : "",
                               parameter_text(printer, capture, passed));
    }
    print_line(printer, "%s. Returns 0 if the original loop is to run.",
               place_comment(site_location(site)));
    guint scope = open_block(printer, "__attribute__((visibility(\"hidden\")))\nint %s(%s)",
                             launcher_name(site), *parameters ? parameters : "void");
    const char *flags = flags_text(site);
    print_line(printer, "static omp2cuda_site site = {%s, %d, %s, %s, 0};",
               string_literal(site_location(site).file), site_location(site).line, flags,
               site->device ? "&module" : "0");
    print_line(printer, "const int is_verified = omp2cuda_verifies_loop();");
    IR_EACH(const char, line, lines) print_line(printer, "%s", line);
    IR_EACH(Capture, capture, site->kernel.captures)
        if (capture->kind == CAPTURE_DERIVED)
            print_stmt(printer, ir_declare(capture->var, capture->var->init));
    return scope;
}

void print_decline(Printer *printer, const char *condition) {
    print_line(printer, "if (%s) return omp2cuda_decline(&site), 0;", condition);
}

// A loop that the user keeps on one thread may count on its order.
static void print_early_exits(Printer *printer, const Site *site) {
    const Kernel *kernel = &site->kernel;
    if (is_sweep(site))
        print_line(
            printer,
            "if (!omp2cuda_resident() && !(is_verified && omp2cuda_verifies_sweeps())) return 0;");
    IR_EACH(IrExpr, count, kernel->counts)
        if (count->kind != EXPR_INT || !count->integer)
            print_line(printer, "if (%s == 0) return 0;", expr_text(printer, count));
    if (kernel->condition)
        print_decline(printer, ir_format("!(%s)", expr_text(printer, kernel->condition)));
    if (kernel->team_size)
        print_decline(printer, ir_format("(%s) <= 1", expr_text(printer, kernel->team_size)));
    IR_EACH(Watch, watch, kernel->watches)
        print_decline(printer,
                      ir_format("(void *)%s == (void *)%s", name_of(printer, watch->pointer),
                                name_of(printer, watch->address)));
}

static int kernel_number(LoopsFile *file, const char *name) {
    guint at;
    if (file->kernels && g_ptr_array_find(file->kernels, name, &at)) return (int)at;
    ir_append(&file->kernels, name);
    return (int)file->kernels->len - 1;
}

static void print_variant(LoopsFile *file, const Site *site, const DeviceVariant *variant) {
    Printer *printer = file->printer;
    const char *count = ir_format("%u", variant->kernels->len);
    if (variant->tests)
        count = ir_format("%s ? %s : 0", row_tests_text(printer, variant->tests), count);
    print_line(printer, "    {%s%s, %s, (const omp2cuda_step[]){",
               variant->needs_disjoint ? "OMP2CUDA_NEEDS_DISJOINT" : "0",
               variant->needs_witness ? " | OMP2CUDA_NEEDS_WITNESS" : "", count);
    IR_EACH(DeviceKernel, kernel, variant->kernels) {
        int number = kernel_number(file, kernel_name(kernel->name));
        print_line(
            printer, "        {%d, {%s, %s, %s}, %s, %d}, // %s", number,
            expr_text(printer, kernel->extents[0]), expr_text(printer, kernel->extents[1]),
            expr_text(printer, kernel->extents[2]), expr_text(printer, site->kernel.pool_bytes),
            kernel->result ? kernel_number(file, kernel_name(ir_format("%s_finish", site->name)))
                           : -1,
            kernel_name(kernel->name));
    }
    print_line(printer, "    }},");
}

static const char *reach_text(const Site *site) {
    const Kernel *kernel = &site->kernel;
    if (!kernel->segments) return "0, 0, 0";
    bool writes = site_buffer(site, kernel->segments)->is_written;
    return ir_format("%s, %d, %#x", writes ? "OMP2CUDA_UPDATE" : "OMP2CUDA_READ",
                     kernel->reach_depth, kernel->reach_written_depths);
}

// A device uses one thread's copy, whichever comes first.
static void print_borrowing(Printer *printer, const Site *site) {
    const char *names = "";
    IR_EACH(Buffer, buffer, site->kernel.buffers)
        if (buffer->capture->source &&
            ir_contains(site->borrowed, base_variable(buffer->capture->source)))
            names = ir_format("%s%s%s", names, *names ? ", " : "",
                              name_of(printer, buffer->capture->var));
    if (!*names || site->kind != SITE_TEAM) return;
    print_line(printer, "#pragma omp single copyprivate(%s)", names);
    print_line(printer, "{}");
}

static void print_launch(LoopsFile *file, const Site *site, const IrVar *result) {
    Printer *printer = file->printer;
    const GPtrArray *values = site->device ? site->device->values : NULL;
    const GPtrArray *variants = site->device ? site->device->variants : NULL;
    const char *list = "";
    IR_EACH(IrVar, var, values)
        list = ir_format("%s%s{&%s, sizeof %s}", list, var_at ? ", " : "", name_of(printer, var),
                         name_of(printer, var));
    print_line(printer, "const omp2cuda_value values[] = {%s};", list);
    print_line(printer, "const omp2cuda_variant variants[] = {");
    IR_EACH(DeviceVariant, variant, variants) print_variant(file, site, variant);
    print_line(printer, "};");
    print_line(printer, "const omp2cuda_launch launch = {&site, %s,", work_text(site));
    print_line(printer, "    %u, %u, %u, buffers, values, variants, %s, %s};",
               ir_count(site->kernel.buffers) - (site->kernel.segments != NULL), ir_count(values),
               ir_count(variants),
               result
                   ? ir_format("&%s, sizeof %s", name_of(printer, result), name_of(printer, result))
                   : "0, 0",
               reach_text(site));
}

static void print_placing(Printer *printer, const Site *site) {
    print_line(printer, "omp2cuda_placement placement = omp2cuda_place(&launch);");
    // The original then uses other threads' copies and slots too, or runs exit handlers.
    if (site->borrowed || site->partials || site->kernel.failure)
        print_line(printer,
                   "if (placement == OMP2CUDA_RUN_ORIGINAL) omp2cuda_host_all(OMP2CUDA_UPDATE);");
    print_line(printer, "if (placement == OMP2CUDA_RUN_ORIGINAL) return 0;");
}

// Conditional lastprivate variables need a place where the threads compare their iterations.
static IrVar *print_latest(Printer *printer, const Site *site) {
    const char *starts = "";
    bool is_needed = false;
    IR_EACH(Reduction, reduction, site->kernel.reductions) {
        is_needed |= reduction->when != NULL;
        starts = ir_format("%s%s-1", starts, reduction_at ? ", " : "");
    }
    if (!is_needed) return NULL;
    IrVar *latest = ir_local("latest", ir_pointer_type(ir_long_type()));
    const char *name = declare_name(printer, latest);
    print_line(printer, "long own_latest[] = {%s}, *%s;", starts, name);
    if (site->kind == SITE_TEAM) print_line(printer, "#pragma omp single copyprivate(%s)", name);
    print_line(printer, "%s = own_latest;", name);
    return latest;
}

static bool reads_what_it_hands_back(const Site *site) {
    IR_EACH(PrivateVariable, private, site->privates)
        if (private->linear_step || (private->copies_in && private->copies_out)) return true;
    return false;
}

static void print_rewinding(Printer *printer) {
    print_line(printer, "if (is_verified) return omp2cuda_rewind(placement), 0;");
}

// Under verification, error paths are the original's to take.
static void print_unverified_failures(Printer *printer, const Site *site) {
    guint scope = open_block(printer, "if (!is_verified)");
    print_failures(printer, site);
    close_block(printer, scope);
}

static void print_run(Printer *printer, const Site *site, IrVar *result) {
    bool is_team = site->kind == SITE_TEAM;
    IrVar *latest = print_latest(printer, site);
    const char *barrier =
        is_team && (latest || !ir_clause(site->stmt->directive, "nowait")) ? "omp barrier" : NULL;
    guint scope = open_block(printer, "if (placement == OMP2CUDA_RAN_ON_DEVICE)");
    if (site->kernel.failure) print_unverified_failures(printer, site);
    if (result) print_items(printer, merge_result(site, result, latest));
    if (result && barrier) print_line(printer, "#pragma %s", barrier);
    print_rewinding(printer);
    print_line(printer, "return 1;");
    close_block(printer, scope);
    if (is_team && reads_what_it_hands_back(site)) print_line(printer, "#pragma omp barrier");
    if (site->cpu) print_cpu_run(printer, site, latest);
    if (barrier) print_line(printer, "#pragma %s", barrier);
    print_rewinding(printer);
    print_line(printer, "omp2cuda_loop_done();");
    print_line(printer, "return 1;");
}

static void print_launcher(LoopsFile *file, const Site *site) {
    Printer *printer = file->printer;
    if (site->cpu) print_cpu_functions(printer, site);
    FunctionText outside = begin_function(printer);
    g_autoptr(GHashTable) addresses = g_hash_table_new(NULL, NULL);
    guint scope = print_head(printer, site, addresses);
    print_early_exits(printer, site);
    print_borrowing(printer, site);
    print_ranges(printer, site);
    if (site->kernel.accesses->assumptions)
        print_decline(printer, ir_format("!(%s)", assumptions_text(printer, site)));
    IrVar *result = site->result ? ir_local("result", site->result->type) : NULL;
    if (result) print_stmt(printer, ir_declare(result, ir_call(site->result->identity, NULL)));
    print_launch(file, site, result);
    print_saving(printer, site, addresses);
    print_placing(printer, site);
    print_run(printer, site, result);
    close_block(printer, scope);
    g_string_append_printf(printer->out, "\n%s", end_function(printer, outside));
}

static void add_module(GString *out, const IrUnit *unit, const GPtrArray *kernels, bool has_cuda,
                       bool has_opencl) {
    if (has_cuda)
        g_string_append_printf(
            out,
            "\n#ifdef OMP2CUDA_HAVE_CUDA\n"
            "static const unsigned char cuda_image[] __attribute__((aligned(16))) = {\n"
            "#include \"%s.cuda.inc\"\n};\n#else\n#define cuda_image 0\n#endif\n",
            unit->name);
    if (has_opencl)
        g_string_append_printf(
            out, "\nstatic const char cl_source[] = {\n#include \"%s.opencl.inc\"\n0};\n",
            unit->name);
    g_string_append(out, "\nstatic const char *const loop_kernels[] = {\n");
    IR_EACH(const char, name, kernels) g_string_append_printf(out, "    \"%s\",\n", name);
    g_string_append_printf(
        out, "};\n\nstatic omp2cuda_module module = {%s, %s, %u, loop_kernels, 0};\n",
        has_cuda ? "cuda_image" : "0", has_opencl ? "cl_source" : "0", ir_count(kernels));
}

const char *print_loops_file(const IrUnit *unit, const GPtrArray *sites, bool has_cuda,
                             bool has_opencl) {
    LoopsFile file = {printer_new(DIALECT_C), NULL};
    IR_EACH(Site, site, sites) print_launcher(&file, site);
    GString *out = g_string_new(file_heading(unit, "Launchers and CPU code"));
    g_string_append(out, "#include \"omp2cuda_loops.h\"\n#include \"omp2cuda_verify.h\"\n");
    if (file.kernels) add_module(out, unit, file.kernels, has_cuda, has_opencl);
    g_string_append(out, file.printer->out->str);
    return out->str;
}
