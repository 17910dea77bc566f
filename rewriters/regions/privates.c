// What the data-sharing clauses mean for a kernel's threads and iterations.
#include "rewriters/regions/lowering.h"
#include "rewriters/regions/updates.h"

static IrExpr *identity(const Lowering *lowering, Combiner combiner, IrType *type) {
    return combiner_identity(combiner, type, lowering->site->unit->semantics.reassociates);
}

static void map(Lowering *lowering, IrVar *var, IrExpr *place) {
    g_hash_table_insert(lowering->variables, var, place);
}

static void refuse_type(Site *site, const IrVar *var) {
    site_refuse(site, NULL, "type", "devices cannot reduce '%s', of type '%s'", var->name,
                var->type->spelling);
}

static void lower_scalar_reduction(Lowering *lowering, const PrivateVariable *private) {
    Kernel *kernel = &lowering->site->kernel;
    IrVar *var = private->var;
    bool is_folded =
        private->declared ||
        (ir_is_complex(var->type) && (private->combiner == OP_ADD || private->combiner == OP_MUL));
    if (!is_folded && !ir_is_arithmetic(var->type)) {
        refuse_type(lowering->site, var);
        return;
    }
    Reduction *reduction = IR_NEW(Reduction);
    *reduction =
        (Reduction){.accumulator = lower_variable(lowering, var), .combiner = private->combiner};
    IrExpr *target = capture_object(lowering, var);
    if (lowering->site->refusal) return;
    reduction->target = ir_loaded_var(ir_strip_casts(target->a));
    reduction->target->name = ir_format("%s_total", var->name);
    IrExpr *start = is_folded            ? lower_folding(lowering, private, reduction)
                    : private->copies_in ? capture_value(lowering, var)
                                         : identity(lowering, private->combiner, var->type);
    ir_add(kernel->accumulators, ir_declare(reduction->accumulator, start));
    if (is_folded) {
        reduction->is_set =
            ir_local(ir_format("%s_is_set", var->name), ir_int_type(sizeof(int), true));
        ir_add(kernel->accumulators,
               ir_declare(reduction->is_set, ir_int(reduction->is_set->type, 1)));
    } else if (private->combiner == OP_NONE) {
        reduction->when = ir_local(ir_format("%s_iteration", var->name), ir_long_type());
        ir_add(kernel->accumulators, ir_declare(reduction->when, ir_long(-1)));
    }
    ir_append(&kernel->reductions, reduction);
    map(lowering, var, ir_ref(reduction->accumulator));
}

// The rows of an array that a reduction names. Sections of inner dimensions count as whole.
typedef struct {
    IrExpr *start; // points to row 0
    IrExpr *first, *count;
    IrType *row;
} Rows;

static Rows lower_section(Lowering *lowering, const PrivateVariable *private) {
    IrVar *var = private->var;
    const IrExpr *outermost = NULL;
    for (const IrExpr *part = private->section; part->kind != EXPR_VAR; part = part->a)
        if (part->kind == EXPR_SECTION || part->kind == EXPR_INDEX) outermost = part;
    Rows rows = {.row = var->type->base, .first = ir_long(0)};
    rows.start = var->type->kind == TYPE_POINTER ? capture_value(lowering, var)
                                                 : array_start(capture_object(lowering, var));
    if (outermost && outermost->b)
        rows.first =
            ir_cast(ir_long_type(), capture_operand(lowering, outermost->b, "section_first"));
    if (outermost && outermost->kind == EXPR_INDEX) {
        rows.count = ir_long(1);
    } else if (outermost && outermost->c) {
        rows.count =
            ir_cast(ir_long_type(), capture_operand(lowering, outermost->c, "section_count"));
    } else {
        IrExpr *all = ir_binary(OP_DIV, size_in_bytes(lowering, var->type),
                                size_in_bytes(lowering, rows.row));
        rows.count = ir_binary(OP_SUB, all, rows.first);
    }
    return rows;
}

// Each thread folds into a copy of the section, and at its end folds that into the original.
static void lower_array_reduction(Lowering *lowering, const PrivateVariable *private) {
    Site *site = lowering->site;
    IrVar *var = private->var;
    IrType *element = ir_element_type(var->type->base);
    // Complex numbers add up part by part.
    if (ir_is_complex(element) && private->combiner == OP_ADD)
        element = ir_real_type((int)element->size / 2);
    if (!ir_is_arithmetic(element)) refuse_type(site, var);
    if (site->refusal) return;
    Rows rows = lower_section(lowering, private);
    if (site->refusal) return;
    IrExpr *per_row = ir_binary(OP_DIV, size_in_bytes(lowering, rows.row), ir_long(element->size));
    IrExpr *first = ir_binary(OP_MUL, rows.first, per_row);
    IrExpr *count =
        site_derive(site, ir_format("%s_count", var->name), ir_binary(OP_MUL, rows.count, per_row));
    IrVar *copy = ir_local(ir_format("%s_copy", var->name), ir_array_type(element, 1));
    copy->type->size = copy->type->length = -1;
    copy->type->extent = count;
    IrVar *view = ir_local(var->name, rows.start->type), *at = ir_local("at", ir_long_type());
    IrExpr *nothing = identity(lowering, private->combiner, element);
    ir_add(site->kernel.begin, ir_declare(copy, NULL));
    ir_add(site->kernel.begin,
           ir_for(at, ir_long(0), count, ir_long(1),
                  ir_evaluate(ir_assign(ir_index(ir_ref(copy), ir_value(at)), nothing))));
    ir_add(site->kernel.begin,
           ir_declare(view, ir_cast(view->type, ir_binary(OP_SUB, ir_value(copy), first))));

    at = ir_local("at", ir_long_type());
    IrExpr *part = ir_load(ir_index(ir_ref(copy), ir_value(at)));
    IrExpr *whole = ir_index(ir_cast(ir_pointer_type(element), rows.start),
                             ir_binary(OP_ADD, first, ir_value(at)));
    IrStmt *merge = ir_block();
    add_atomic_update(merge, combining_update(whole, private->combiner, part), NULL, NULL);
    bool normalises = private->combiner == OP_LOGICAL_AND || private->combiner == OP_LOGICAL_OR;
    if (!normalises) merge = ir_if(ir_binary(OP_NE, ir_copy_expr(part, NULL), nothing), merge);
    ir_add(site->kernel.end, ir_for(at, ir_long(0), count, ir_long(1), merge));
    map(lowering, var,
        var->type->kind == TYPE_POINTER ? ir_ref(view) : array_at(ir_value(view), var->type));
}

static IrExpr *linear_value(Lowering *lowering, const PrivateVariable *private) {
    LoopForm form = {.first = capture_value(lowering, private->var),
                     .step = ir_cast(ir_long_type(), capture_operand(lowering, private->linear_step,
                                                                     "linear_step"))};
    form.counter = ir_loaded_var(form.first);
    return lowering->site->refusal
               ? refused_expr()
               : loop_counter_at(&form, ir_copy_expr(lowering->iteration, NULL));
}

void lower_private(Lowering *lowering, const PrivateVariable *private, IrStmt *iteration,
                   IrExpr *ran_last) {
    Site *site = lowering->site;
    Kernel *kernel = &site->kernel;
    IrVar *var = private->var;
    if (private->is_reduction) {
        (private->section ? lower_array_reduction : lower_scalar_reduction)(lowering, private);
        return;
    }
    bool is_plain = !private->copies_in && !private->copies_out;
    if (is_plain && declare_holder(lowering, var, NULL, iteration)) return;
    IrVar *copy = lower_variable(lowering, var);
    bool is_scalar = ir_is_scalar(var->type);
    if (private->copies_in && private->copies_out && !is_scalar)
        site_refuse(site, NULL, "clause", "'%s' is both firstprivate and lastprivate", var->name);
    IrExpr *start = private->copies_in && is_scalar ? capture_value(lowering, var) : NULL;
    ir_add(is_plain ? iteration : kernel->begin, ir_declare(copy, start));
    if (private->linear_step)
        ir_add(iteration, ir_evaluate(ir_assign(ir_ref(copy), linear_value(lowering, private))));
    if (private->copies_in) ir_append(&kernel->copies, copy);
    if (private->copies_in && !is_scalar)
        ir_add(kernel->begin,
               copy_object(lowering, ir_ref(copy), capture_object(lowering, var), var->type));
    if (private->copies_out)
        ir_add(kernel->end, ir_if(ran_last, copy_back(lowering, var, ir_ref(copy))));
    map(lowering, var, ir_ref(copy));
}

IrStmt *copy_back(Lowering *lowering, IrVar *var, IrExpr *copy) {
    IrExpr *original = capture_object(lowering, var);
    if (var->type->kind != TYPE_POINTER) return copy_object(lowering, original, copy, var->type);
    // A pointer that is converted to an integer gives the host's address.
    IrExpr *word = ir_deref(ir_strip_casts(ir_address(original)));
    return ir_evaluate(ir_assign(word, ir_cast(ir_long_type(), ir_load(copy))));
}
