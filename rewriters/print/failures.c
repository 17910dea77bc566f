// The part of a launcher that ends the program as a kernel's error path would have.
#include "rewriters/print/files.h"

static const char *argument_text(Printer *printer, const IrExpr *argument) {
    if (argument->kind == EXPR_STRING)
        return string_literal(ir_format("%.*s", (int)argument->type->size, argument->text));
    if (argument->kind == EXPR_VAR) return ir_format("omp2cuda_libc_%s", argument->var->name);
    return expr_text(printer, argument);
}

// One thread makes the calls, and the others of its team wait behind it for the end.
void print_failures(Printer *printer, const Site *site) {
    const char *taken = ir_format("*(int *)%s", name_of(printer, site->kernel.failure));
    guint failed = open_block(printer, "if (%s)", taken);
    print_line(printer, "omp2cuda_host_all(OMP2CUDA_UPDATE);");
    print_line(printer, "#pragma omp critical(omp2cuda_failure)");
    guint paths = open_block(printer, "switch (%s)", taken);
    IR_EACH(GPtrArray, calls, site->kernel.failures) {
        print_line(printer, "case %u:", calls_at + 1);
        IR_EACH(IrExpr, call, calls) {
            const char *arguments = "";
            IR_EACH(IrExpr, argument, call->items)
                arguments = ir_format("%s%s%s", arguments, argument_at ? ", " : "",
                                      argument_text(printer, argument));
            print_line(printer, "    omp2cuda_libc_%s(%s);", call->function->name, arguments);
        }
    }
    close_block(printer, paths);
    close_block(printer, failed);
}
