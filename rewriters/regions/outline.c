// Builds the kernel: the shared-out loops, their body, and what each thread does around them.
#include <string.h>

#include "rewriters/regions/lowering.h"
#include "rewriters/regions/updates.h"
#include "translator/analysis/flow.h"

typedef struct {
    Lowering lowering;
    IrStmt *iteration; // what each iteration does before the user's body
    IrExpr *total;     // iterations in all
    GPtrArray *counters, *final_values;
} Outline;

static bool is_rectangular(const Outline *outline, const LoopForm *form) {
    IR_EACH(IrVar, outer, outline->counters)
        if (ir_expr_uses(form->first, outer) || ir_expr_uses(form->limit, outer) ||
            ir_expr_uses(form->step, outer))
            return false;
    return true;
}

static LoopForm lower_form(Lowering *lowering, const LoopForm *source) {
    const char *name = source->counter->name;
    LoopForm form = {.counter = lower_variable(lowering, source->counter), .test = source->test};
    form.first = capture_operand(lowering, source->first, ir_format("%s_first", name));
    form.limit = capture_operand(lowering, source->limit, ir_format("%s_limit", name));
    // GCC compares in the counter's type, so an unsigned limit that has wrapped is negative.
    IrType *type = form.counter->type;
    if (type->kind == TYPE_INT && form.limit->type->size == type->size)
        form.limit = ir_cast(type, form.limit);
    // A step is the user's amount inside arithmetic that the source does not have.
    const IrExpr *amount =
        source->step->op == OP_SUB && !source->step->span.first ? source->step->b : source->step;
    bool is_negated = amount != source->step;
    if (amount->kind == EXPR_CAST && !amount->span.first) amount = amount->a;
    form.step =
        ir_cast(ir_long_type(), capture_operand(lowering, amount, ir_format("%s_step", name)));
    if (is_negated) form.step = ir_binary(OP_SUB, ir_long(0), form.step);
    const IrType *pointee = source->counter->type->base;
    if (pointee && pointee->kind == TYPE_ARRAY)
        form.step = ir_binary(OP_MUL, form.step, part_count(lowering, pointee));
    else if (pointee && pointee->size <= 0)
        site_refuse(lowering->site, NULL, "loop-form", "'%s' points to a type with no size", name);
    return form;
}

// Where it can, the counter keeps its own type: a narrowed long would defeat vectorisation.
static bool counts_itself(const LoopForm *form) {
    const IrType *type = form->counter->type;
    return type->kind == TYPE_INT && type->size >= 4 && form->step->kind == EXPR_INT &&
           (type->is_signed || form->step->integer == 1);
}

static IrStmt *counting_loop(const LoopForm *form, IrExpr *count) {
    IrStmt *loop = ir_for(form->counter, form->first, count, form->step, NULL);
    IrExpr *last = ir_binary(OP_ADD, ir_cast(ir_long_type(), form->first),
                             ir_binary(OP_MUL, ir_binary(OP_SUB, count, ir_long(1)), form->step));
    loop->condition = ir_binary(loop_counts_up(form) ? OP_LE : OP_GE,
                                ir_cast(ir_long_type(), ir_value(form->counter)), last);
    loop->step->computation = ir_long_type();
    return loop;
}

// The original runs unless the condition holds.
static void require(Kernel *kernel, IrExpr *condition) {
    kernel->condition =
        kernel->condition ? ir_binary(OP_LOGICAL_AND, kernel->condition, condition) : condition;
}

// Kernels count in long. A 64-bit counter can overflow that by crossing the middle of the unsigned
// range, or by huge steps.
static void require_long_range(Kernel *kernel, const LoopForm *form) {
    const IrType *type = form->counter->type;
    if (type->kind != TYPE_INT || type->size < (int64_t)sizeof(int64_t)) return;
    IrType *bits = ir_int_type(sizeof(int64_t), false);
    bool is_up = loop_counts_up(form);
    IrExpr *low = ir_cast(bits, is_up ? form->first : form->limit);
    IrExpr *high = ir_cast(bits, is_up ? form->limit : form->first);
    if (!type->is_signed && !counts_itself(form))
        require(kernel, ir_binary(OP_LE, ir_binary(OP_XOR, low, high), ir_int(bits, INT64_MAX)));
    if (form->step->kind == EXPR_INT && form->step->integer == (int16_t)form->step->integer) return;
    require(kernel, ir_binary(OP_LT, ir_binary(OP_SUB, high, low), ir_int(bits, INT64_MAX)));
    require(kernel, ir_binary(is_up ? OP_GT : OP_LT, form->step, ir_long(0)));
}

static void add_loop(Outline *outline, const IrStmt *source, const LoopForm *source_form) {
    Lowering *lowering = &outline->lowering;
    Site *site = lowering->site;
    LoopForm form = lower_form(lowering, source_form);
    if (site->refusal) return;
    require_long_range(&site->kernel, &form);
    const char *name = form.counter->name;
    IrExpr *count = site_derive(site, ir_format("%s_count", name), loop_trip_count(&form));
    IrStmt *loop;
    IrExpr *index;
    if (counts_itself(&form)) {
        loop = counting_loop(&form, count);
        index = ir_binary(OP_DIV,
                          ir_binary(OP_SUB, ir_cast(ir_long_type(), ir_value(form.counter)),
                                    ir_cast(ir_long_type(), form.first)),
                          form.step);
    } else {
        IrVar *number = ir_local(ir_format("%s_index", name), ir_long_type());
        loop = ir_for(number, ir_long(0), count, ir_long(1), NULL);
        index = ir_value(number);
        ir_add(outline->iteration, ir_declare(form.counter, loop_counter_at(&form, index)));
    }
    loop->span.location = source->span.location;
    ir_append(&site->kernel.loops, loop);
    ir_append(&site->kernel.vouched, loop);
    ir_append(&site->kernel.counts, count);
    ir_append(&outline->counters, source_form->counter);
    ir_append(&outline->final_values, loop_counter_at(&form, count));
    lowering->iteration = ir_binary(OP_ADD, ir_binary(OP_MUL, lowering->iteration, count), index);
    outline->total = ir_binary(OP_MUL, outline->total, count);
    g_hash_table_insert(lowering->variables, source_form->counter, ir_ref(form.counter));
}

// Shares out the collapsed loops up to the first whose bounds vary, and returns what they repeat.
static const IrStmt *add_loops(Outline *outline) {
    const IrStmt *body = NULL;
    IR_EACH(IrStmt, source, outline->lowering.site->nest) {
        LoopForm form;
        loop_form(source, &form);
        if (!is_rectangular(outline, &form)) break;
        add_loop(outline, source, &form);
        body = source->body;
    }
    return body;
}

static IrExpr *track_last_iteration(Outline *outline) {
    Site *site = outline->lowering.site;
    bool is_needed = false, is_numbered = false;
    IR_EACH(PrivateVariable, private, site->privates) {
        is_needed |= private->copies_out;
        is_numbered |= private->linear_step != NULL;
    }
    if (is_numbered && ir_count(site->kernel.loops) < ir_count(site->nest))
        site_refuse(site, NULL, "clause", "'linear' is not supported where collapsed bounds vary");
    if (!is_needed) return NULL;
    IrVar *ran_last = ir_local("ran_last", ir_int_type(sizeof(int), true));
    ir_add(site->kernel.begin, ir_declare(ran_last, ir_int(ran_last->type, 0)));
    IrExpr *is_last = ir_binary(OP_EQ, ir_copy_expr(outline->lowering.iteration, NULL),
                                ir_binary(OP_SUB, outline->total, ir_long(1)));
    ir_add(outline->iteration, ir_evaluate(ir_assign(ir_ref(ran_last), is_last)));
    return ir_value(ran_last);
}

static void add_privates(Outline *outline) {
    Lowering *lowering = &outline->lowering;
    Site *site = lowering->site;
    IrExpr *ran_last = track_last_iteration(outline);
    bool bounds_vary = ir_count(site->kernel.loops) < ir_count(site->nest);
    IR_EACH(PrivateVariable, private, site->privates) {
        guint at;
        PrivateVariable own = *private;
        if (!g_ptr_array_find(outline->counters, private->var, &at)) {
            // The last row may be empty, so the last value is the latest that was assigned.
            if (bounds_vary && own.copies_out && ir_is_arithmetic(own.var->type))
                own = (PrivateVariable){
                    .var = own.var, .copies_in = own.copies_in, .is_reduction = true};
            lower_private(lowering, &own, outline->iteration, ran_last);
        } else if (private->copies_out) {
            IrVar *last = lower_variable(lowering, private->var);
            ir_add(site->kernel.end, ir_declare(last, outline->final_values->pdata[at]));
            ir_add(site->kernel.end,
                   ir_if(ran_last, copy_back(lowering, private->var, ir_ref(last))));
        }
    }
}

static void capture_clauses(Lowering *lowering) {
    Kernel *kernel = &lowering->site->kernel;
    IR_EACH(IrClause, clause, lowering->site->stmt->directive->clauses) {
        if (!clause->value) continue;
        if (!strcmp(clause->name, "num_threads")) {
            kernel->team_size = capture_operand(lowering, clause->value, "team_size");
        } else if (!strcmp(clause->name, "schedule")) {
            kernel->chunk = capture_operand(lowering, clause->value, "chunk_size");
        } else if (!strcmp(clause->name, "if")) {
            require(kernel, capture_operand(lowering, clause->value, "condition"));
        }
    }
}

static void assemble(Kernel *kernel) {
    IrStmt *inner = kernel->body;
    for (guint k = kernel->loops->len; k-- > 0; inner = kernel->loops->pdata[k])
        ((IrStmt *)kernel->loops->pdata[k])->body = inner;
    kernel->code = ir_block();
    IrStmt *const parts[] = {kernel->accumulators, kernel->begin, inner, kernel->end};
    for (size_t k = 0; k < G_N_ELEMENTS(parts); k++) ir_add(kernel->code, parts[k]);
    IR_EACH(Reduction, reduction, kernel->reductions)
        reduction->is_order_free =
            !reduction->when && !reduction->fold &&
            only_accumulates(kernel->body, reduction->accumulator, reduction->combiner);
}

void outline_kernel(Site *site) {
    Kernel *kernel = &site->kernel;
    kernel->accumulators = ir_block();
    kernel->begin = ir_block();
    kernel->end = ir_block();
    Outline outline = {new_lowering(site, NULL, site->stmt), ir_block(), .total = ir_long(1)};
    Lowering *lowering = &outline.lowering;
    lowering->function = site->function;
    lowering->iteration = ir_long(0);
    capture_clauses(lowering);
    const IrStmt *body = add_loops(&outline);
    if (!site->refusal) add_privates(&outline);
    if (lowering->may_have_failed)
        site_refuse(site, NULL, "declared-reduction", "an initialiser may end the program");
    if (site->refusal) return;
    IrStmt *lowered = lower_body(lowering, body);
    kernel->body = outline.iteration;
    if (lowering->jumps_to_end) {
        IrStmt *label = ir_stmt(STMT_LABEL);
        label->label = "failed";
        label->body = ir_stmt(STMT_EMPTY);
        ir_add(kernel->body, lowered);
        ir_add(kernel->body, label);
    } else {
        IR_EACH(IrStmt, item, lowered->items) ir_add(kernel->body, item);
    }
    if (!site->refusal) assemble(kernel);
}
