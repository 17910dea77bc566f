// Reductions that a function folds: those that the user declares, and those of complex numbers.
#include "rewriters/regions/lowering.h"
#include "rt/omp2cuda.h"

static IrFunction *complex_combiner(IrType *type, Combiner combiner) {
    IrVar *total = ir_local("total", type), *part = ir_local("part", type);
    IrFunction *function = IR_NEW(IrFunction);
    *function = (IrFunction){.name = combiner == OP_MUL ? "complex_product" : "complex_sum",
                             .result = type,
                             .body = ir_block(),
                             .definition = function};
    ir_append(&function->parameters, total);
    ir_append(&function->parameters, part);
    ir_add(function->body, ir_return(ir_binary(combiner, ir_value(total), ir_value(part))));
    return function;
}

// Launchers and finishing kernels call it too, so it has to do without captures and the pool.
static IrFunction *lower_combiner(Site *site, const IrVar *var, IrFunction *source) {
    Site apart = *site;
    apart.kernel = (Kernel){.code = ir_block()};
    source->unit = site->unit;
    Lowering lowering = new_lowering(&apart, NULL, source->body);
    IrVar *operand = ir_local(var->name, var->type);
    g_hash_table_insert(lowering.variables, operand, ir_ref(operand));
    GPtrArray *arguments = NULL;
    for (guint k = 0; k < source->parameters->len; k++) ir_append(&arguments, ir_value(operand));
    IrExpr *call = lower_call(&lowering, ir_call(source, arguments));
    ir_add(apart.kernel.code, ir_declare(operand, NULL));
    ir_add(apart.kernel.code, ir_evaluate(call));
    if (!apart.refusal) analyze_kernel(&apart);
    if (!apart.refusal) place_variables(&apart);
    if (apart.kernel.captures || apart.kernel.pool)
        site_refuse(&apart, NULL, "declared-reduction",
                    "the combiner for '%s' needs more than its two operands", var->name);
    site->refusal = apart.refusal;
    return call->function;
}

static IrExpr *lower_initialiser(Lowering *lowering, const PrivateVariable *private) {
    IrFunction *initialiser = private->declared->initialiser;
    GPtrArray *arguments = g_ptr_array_new();
    if (initialiser->parameters) {
        ir_append(&arguments, ir_value(private->var));
        // CPU threads would read the variable while others merge into it.
        lowering->site->needs_original = true;
    }
    return lower_call(lowering, ir_call(initialiser, arguments));
}

IrExpr *lower_folding(Lowering *lowering, const PrivateVariable *private, Reduction *reduction) {
    Site *site = lowering->site;
    IrVar *var = private->var;
    int64_t bytes = var->type->size;
    IR_EACH(Reduction, other, site->kernel.reductions)
        bytes += other->fold ? other->accumulator->type->size : 0;
    // So small a variable is never left on a device, and a launcher may store to it.
    if (bytes > OMP2CUDA_SMALL_OBJECT || var->type->align > (int64_t)sizeof(double))
        site_refuse(site, NULL, "declared-reduction",
                    "reduced structs may have %d bytes in all, and no extra alignment",
                    OMP2CUDA_SMALL_OBJECT);
    reduction->fold =
        lower_combiner(site, var,
                       private->declared ? private->declared->combiner
                                         : complex_combiner(var->type, private->combiner));
    return private->declared ? lower_initialiser(lowering, private)
                             : make_complex(var->type, ir_long(private->combiner == OP_MUL), NULL);
}
