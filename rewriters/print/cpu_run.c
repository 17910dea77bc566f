// A site's CPU functions, and the part of its launcher that deals iterations out to them.
#include "rewriters/cpu/plan.h"
#include "rewriters/print/files.h"
#include "rewriters/regions/results.h"

static bool is_user_restricted(const Buffer *buffer) {
    return buffer->capture->kind == CAPTURE_PATH && buffer->capture->source->type->is_restrict;
}

// Without a test, the compiler is told what it knew in the original.
static GPtrArray *restricted_pointers(const Site *site, bool is_tested) {
    GPtrArray *pointers = NULL;
    bool all_are_known = true;
    IR_EACH(Buffer, buffer, site->kernel.buffers)
        all_are_known &= is_user_restricted(buffer) || buffer->capture->kind == CAPTURE_ADDRESS;
    IR_EACH(Buffer, buffer, site->kernel.buffers)
        if (is_alone(site, buffer) && (is_tested || all_are_known || is_user_restricted(buffer)))
            ir_append(&pointers, buffer->capture->var);
    return pointers;
}

static void define_function(Printer *printer, const Site *site, const IrFunction *function) {
    const CpuPlan *plan = site->cpu;
    bool is_tuned = function == plan->tuned, has_widths = is_tuned && plan->vector_bytes;
    FunctionText outside = begin_function(printer);
    const char *name = kernel_name(function->name),
               *result = declaration_text(printer, function->result, "");
    g_hash_table_insert(printer->defined, (void *)function,
                        (void *)(has_widths ? ir_format("OMP2CUDA_WIDEST(%s)", name) : name));
    const char *parameters =
        parameters_text(printer, function->parameters, restricted_pointers(site, is_tuned));
    print_line(printer, "%s%s", place_comment(site_location(site)),
               is_tuned ? ", where written arrays overlap no others" : "");

    guint scope = has_widths
                      ? open_block(printer, "OMP2CUDA_INLINE %s %s_any(const long %s, %s)", result,
                                   name, declare_name(printer, plan->vector_bytes), parameters)
                      : open_block(printer, "%s static %s %s(%s)",
                                   is_tuned && plan->has_vector_loop ? "OMP2CUDA_WIDER_TOO"
                                                                     : "OMP2CUDA_APART",
                                   result, name, parameters);
    const char *arguments = "";
    IR_EACH(IrVar, var, function->parameters)
        arguments = ir_format("%s%s%s", arguments, var_at ? ", " : "", name_of(printer, var));
    print_items(printer, function->body);
    close_block(printer, scope);
    if (has_widths)
        print_line(printer, "OMP2CUDA_EACH_WIDTH(%s, %s, (%s), (%s))", result, name, parameters,
                   arguments);
    g_string_append_printf(printer->out, "\n%s", end_function(printer, outside));
}

void print_cpu_functions(Printer *printer, const Site *site) {
    if (site->cpu->plain) define_function(printer, site, site->cpu->plain);
    if (site->cpu->tuned) define_function(printer, site, site->cpu->tuned);
}

static IrExpr *total_iterations(const Site *site) {
    IrExpr *total = ir_long(1);
    IR_EACH(IrExpr, count, site->kernel.counts) total = ir_binary(OP_MUL, total, count);
    return total;
}

// All threads cut the loop alike, but each may choose its own function.
static void print_choice(Printer *printer, const Site *site) {
    const CpuPlan *plan = site->cpu;
    const char *threads =
        site->kind == SITE_TEAM ? "omp_get_num_threads()" : "omp_get_max_threads()";
    const char *rows = expr_text(printer, site->kernel.counts->pdata[0]);
    const char *unit = plan->outer_unit ? expr_text(printer, plan->outer_unit) : "1L";
    bool is_collapsed = plan->outer_unit && site->kernel.counts->len > 1;
    if (plan->rows_per_unit > 1)
        unit = ir_format("%s * (%s >= %d * %s ? %d : 1)", unit, rows, 2 * plan->rows_per_unit,
                         threads, plan->rows_per_unit);
    if (is_collapsed) print_line(printer, "int by_rows = %s >= %s;", rows, threads);
    print_line(printer, "long unit = %s%s%s;", is_collapsed ? "by_rows ? " : "", unit,
               is_collapsed ? " : 1" : "");
    if (!plan->tuned || !plan->plain) return;
    print_line(
        printer, "int is_tuned = %s%s%s%s;", is_collapsed ? "by_rows && " : "",
        buffers_may_overlap(site) ? "omp2cuda_disjoint(buffers, launch.buffer_count) && " : "",
        plan->condition ? ir_format("%s &&\n        ", expr_text(printer, plan->condition)) : "",
        row_tests_text(printer, plan->tests));
}

static void print_pieces(Printer *printer, const Site *site, IrVar *latest) {
    const CpuPlan *plan = site->cpu;
    IrFunction *any = plan->tuned ? plan->tuned : plan->plain;
    IrVar *begin = any->parameters->pdata[any->parameters->len - 2],
          *end = any->parameters->pdata[any->parameters->len - 1];
    IrVar *part = site->result ? ir_local("part", site->result->type) : NULL;
    if (part) print_stmt(printer, ir_declare(part, ir_call(site->result->identity, NULL)));
    print_line(printer, "omp2cuda_cut cut = omp2cuda_cut_loop(%s, unit, %s, %d);",
               expr_text(printer, total_iterations(site)),
               plan->chunk ? expr_text(printer, plan->chunk) : "0", plan->pieces_per_thread);
    print_line(printer, "#pragma omp for schedule(%s) nowait", plan->schedule);
    guint scope = open_block(printer, "for (long piece = 0; piece < cut.pieces; piece++)");
    print_line(printer, "long %s = omp2cuda_piece_start(cut, piece);",
               declare_name(printer, begin));
    print_line(printer, "long %s = omp2cuda_piece_start(cut, piece + 1);",
               declare_name(printer, end));
    print_line(printer, "if (%s == %s) continue;", name_of(printer, begin), name_of(printer, end));
    const char *call = expr_text(printer, ir_call(any, NULL));
    if (plan->tuned && plan->plain)
        call = ir_format("is_tuned ? %s\n                : %s", call,
                         expr_text(printer, ir_call(plan->plain, NULL)));
    if (part)
        call =
            ir_format("%s = %s(%s, %s)", name_of(printer, part),
                      function_name(printer, site->result->combine), name_of(printer, part), call);
    print_line(printer, "%s;", call);
    close_block(printer, scope);
    if (part) print_items(printer, merge_result(site, part, latest));
}

static bool has_guessed_work(const Site *site) {
    IR_EACH(Loop, loop, site->kernel.accesses->loops)
        if (!loop->low) return true;
    return false;
}

void print_cpu_run(Printer *printer, const Site *site, IrVar *latest) {
    const CpuPlan *plan = site->cpu;
    print_choice(printer, site);
    if (site->kind == SITE_TEAM) {
        print_pieces(printer, site, latest);
        return;
    }
    const IrClause *bind = ir_clause(site->stmt->directive, "proc_bind");
    const IrExpr *team_size = site->kernel.team_size;
    // Only a proof lets threads share a "simd" loop.
    const char *proof = site->kind != SITE_SIMD ? ""
                        : !plan->tuned          ? "0 && "
                        : plan->plain           ? "is_tuned && "
                                                : "";
    print_line(printer, "#pragma omp parallel if (%slaunch.work > %s)%s%s", proof,
               has_guessed_work(site) ? "0" : "OMP2CUDA_TEAM_WORK",
               team_size ? ir_format(" num_threads(%s)", expr_text(printer, team_size)) : "",
               bind ? ir_format(" proc_bind(%s)", bind->kind) : "");
    guint scope = open_block(printer, "%s", "");
    print_pieces(printer, site, latest);
    close_block(printer, scope);
}
