// The CUDA and OpenCL files.
#include "rewriters/gpu/plan.h"
#include "rewriters/print/files.h"
#include "rewriters/regions/results.h"

static const char CUDA_PRELUDE[] = {
#include "prelude.cu.inc"
    0};
static const char OPENCL_PRELUDE[] = {
#include "prelude.cl.inc"
    0};
static const char MEMORY_PRELUDE[] = {
#include "memory.prelude.inc"
    0};

const char *file_heading(const IrUnit *unit, const char *contents) {
    const IrFile *main_file = unit->source.files->pdata[0];
    g_autofree char *name = g_path_get_basename(main_file->name);
    return ir_format("// %s for the OpenMP loops of %s, written by omp2cuda.\n", contents,
                     string_literal(name));
}

const char *kernel_name(const char *name) {
    return ir_format("loop_%s", name);
}

static const char *kernel_head(const Printer *printer, const char *name) {
    return ir_format(printer->dialect == DIALECT_CUDA
                         ? "extern \"C\" __global__ void __launch_bounds__(256) %s"
                         : "__kernel void %s",
                     kernel_name(name));
}

// OpenCL passes a memory object and an offset; the pointer is made from them in the body.
static const char *buffer_parameter(Printer *printer, const IrVar *var, bool is_restricted,
                                    GPtrArray **lines) {
    const char *name = declare_name(printer, var);
    const char *pointer =
        (is_restricted ? restricted_text : declaration_text)(printer, var->type, name);
    if (printer->dialect == DIALECT_CUDA) return pointer;
    const char *memory = fresh_name(printer, ir_format("%s_memory", name));
    const char *offset = fresh_name(printer, ir_format("%s_offset", name));
    ir_append(lines, ir_format("%s = (%s)(%s + %s);", pointer,
                               declaration_text(printer, var->type, ""), memory, offset));
    return ir_format("__global char *%s, long %s", memory, offset);
}

static void print_kernel(Printer *printer, const Site *site, const DeviceVariant *variant,
                         const DeviceKernel *kernel) {
    FunctionText outside = begin_function(printer);
    GPtrArray *lines = NULL, *others = NULL;
    g_autoptr(GString) parameters = g_string_new(NULL);
    IR_EACH(Buffer, buffer, site->kernel.buffers)
        g_string_append_printf(parameters, "\n    %s,",
                               buffer_parameter(printer, buffer->capture->var,
                                                variant->needs_disjoint && is_alone(site, buffer),
                                                &lines));
    IrType *bytes = ir_pointer_type(ir_int_type(1, false));
    IrVar *partials =
        ir_local("partials", kernel->result ? ir_pointer_type(kernel->result->type) : bytes);
    IR_EACH(IrVar, var, site->device->values) ir_append(&others, var);
    ir_append(&others, partials);
    ir_append(&others, site->kernel.pool ? site->kernel.pool : ir_local("pool", bytes));
    print_line(printer, "%s, in %s", place_comment(site_location(site)),
               safe_name(site->function->name));
    guint scope = open_block(printer, "%s(%s\n    %s)", kernel_head(printer, kernel->name),
                             parameters->str, parameters_text(printer, others, NULL));
    IR_EACH(const char, line, lines) print_line(printer, "%s", line);
    print_items(printer, kernel->body);
    if (kernel->result)
        print_line(printer, "OMP2CUDA_REDUCE_GROUP(%s, %s, %s, %s);",
                   declaration_text(printer, kernel->result->type, ""),
                   function_name(printer, site->result->combine), name_of(printer, kernel->result),
                   name_of(printer, partials));
    close_block(printer, scope);
    g_string_append_printf(printer->out, "\n%s", end_function(printer, outside));
}

static void print_finish(Printer *printer, const Site *site) {
    FunctionText outside = begin_function(printer);
    const char *type = declaration_text(printer, site->result->type, "");
    const char *combine = function_name(printer, site->result->combine);
    guint scope = open_block(
        printer, "%s(%s, int groups)", kernel_head(printer, ir_format("%s_finish", site->name)),
        declaration_text(printer, ir_pointer_type(site->result->type), "partials"));
    print_line(printer, "%s result = %s();", type, function_name(printer, site->result->identity));
    print_line(printer,
               "for (long at = omp2cuda_thread_x(); at < groups; at += omp2cuda_threads_x())");
    print_line(printer, "    result = %s(result, partials[at]);", combine);
    print_line(printer, "OMP2CUDA_REDUCE_GROUP(%s, %s, result, partials);", type, combine);
    close_block(printer, scope);
    g_string_append_printf(printer->out, "\n%s", end_function(printer, outside));
}

const char *print_device_file(const IrUnit *unit, const GPtrArray *sites, Dialect dialect) {
    Printer *printer = printer_new(dialect);
    bool is_cuda = dialect == DIALECT_CUDA;
    g_string_append(printer->out, file_heading(unit, is_cuda ? "CUDA kernels" : "OpenCL kernels"));
    if (!is_cuda)
        g_string_append_printf(printer->out, "#pragma OPENCL FP_CONTRACT %s\n",
                               unit->semantics.fuses_multiply_add ? "ON" : "OFF");
    g_string_append_printf(printer->out, "\n%s\n%s", is_cuda ? CUDA_PRELUDE : OPENCL_PRELUDE,
                           MEMORY_PRELUDE);
    IR_EACH(Site, site, sites) {
        IR_EACH(DeviceVariant, variant, site->device->variants)
            IR_EACH(DeviceKernel, kernel, variant->kernels)
                print_kernel(printer, site, variant, kernel);
        if (site->result) print_finish(printer, site);
    }
    return printer->out->str;
}
