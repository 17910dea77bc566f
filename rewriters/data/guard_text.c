#include "rewriters/data/guard_text.h"

#include "translator/ir/build.h"

typedef struct {
    const Plan *plan;
    const IrUnit *unit;
} Printer;

static bool is_printable(const Formula *node, const void *context) {
    const Plan *plan = context;
    if (node->kind == FORMULA_CONSTANT) return node->constant != INT64_MIN;
    if (node->kind == FORMULA_EITHER || (node->kind == FORMULA_SHIFT && !node->b)) return false;
    if (!node->var) return true;
    // Each thread of a team that starts after the guard has a variable of its own.
    if (node->var->is_thread_local) return false;
    if (!node->is_remote) return true;
    return !node->var->function && g_hash_table_contains(plan->editable, node->var->unit) &&
           (node->kind == FORMULA_ADDRESS ||
            (node->kind == FORMULA_VALUE && node->var->type->size >= (int64_t)sizeof(int)));
}

bool guard_can_print(const Plan *plan, const Formula *formula) {
    return formula_all(formula, is_printable, plan);
}

bool guard_is_for_unregistered(const Plan *plan, const Formula *base) {
    const IrVar *var = base->kind == FORMULA_ADDRESS && base->is_remote ? base->var : NULL;
    return var && var->storage == STORAGE_STATIC && var->function &&
           !is_launching(plan, var->function) &&
           !g_hash_table_contains(plan->effects.kernel_objects, var);
}

static const char *print(const Printer *printer, const Formula *formula, int precedence);

static const char *integer_type_name(const IrType *type) {
    static const char *const names[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    return ir_format("%s %s", type->is_signed ? "signed" : "unsigned", names[type->size]);
}

static const char *print_address(const Printer *printer, const Formula *formula) {
    const IrVar *var = formula->var;
    if (formula->is_remote)
        return editor_global_address(plan_editor(printer->plan, printer->unit),
                                     plan_editor(printer->plan, var->unit), var);
    return var->type->kind == TYPE_ARRAY ? var->name : ir_format("&%s", var->name);
}

static const char *print_load(const IrType *type, bool is_doubtful, const char *base,
                              const char *offset) {
    bool is_wide = type->size == sizeof(int64_t);
    const char *name = type->kind == TYPE_POINTER ? "pointer" : is_wide ? "long" : "int";
    const char *cast = is_wide ? "" : type->is_signed ? "(long)" : "(long)(unsigned)";
    return ir_format(is_doubtful ? "%somp2cuda_peek_%s(%s, %s)" : "%somp2cuda_%s_at(%s, %s)", cast,
                     name, base, offset);
}

static const char *print_value(const Printer *printer, const Formula *formula) {
    const IrVar *var = formula->var;
    if (formula->is_remote)
        return print_load(var->type, false, print_address(printer, formula), "0");
    bool is_long = var->type->size == sizeof(int64_t) && var->type->is_signed;
    return var->type->kind == TYPE_POINTER || is_long ? var->name
                                                      : ir_format("(long)%s", var->name);
}

static const char *print_row_size(const Formula *formula) {
    g_autoptr(GString) row = g_string_new(formula->var->name);
    for (int i = 0; i < formula->constant; i++) g_string_append(row, "[0]");
    return ir_format("(long)sizeof %s", row->str);
}

static const char *print_division(const Printer *printer, const Formula *formula) {
    int unary = ir_op_precedence(OP_NEGATE);
    const char *a = print(printer, formula->a, unary), *b = print(printer, formula->b, unary);
    const char *op = ir_op_spelling(formula->op);
    const char *text = formula->type->is_signed
                           ? ir_format("%s %s %s", a, op, b)
                           : ir_format("(long)((unsigned long)%s %s (unsigned long)%s)", a, op, b);
    if (formula->b->kind == FORMULA_CONSTANT) return ir_format("(%s)", text);
    return ir_format("(%s != 0 ? %s : 0)", b, text);
}

static const char *print_operation(const Printer *printer, const Formula *formula, int outside) {
    if (formula_is_division(formula)) return print_division(printer, formula);
    IrOp op = formula->kind == FORMULA_BOTH ? OP_LOGICAL_AND : formula->op;
    const Formula *right = formula->b;
    if (op == OP_ADD && right->kind == FORMULA_CONSTANT && right->constant < 0) {
        op = OP_SUB;
        right = formula_constant(-right->constant);
    }
    int precedence = ir_op_precedence(op);
    // Compilers warn where operators other than arithmetic ones are mixed without parentheses.
    int inside =
        op == OP_AND ? ir_op_precedence(OP_NEGATE) : MAX(precedence, ir_op_precedence(OP_ADD));
    const char *text = ir_format("%s %s %s", print(printer, formula->a, inside), ir_op_spelling(op),
                                 print(printer, right, MAX(inside, precedence + 1)));
    return precedence < outside ? ir_format("(%s)", text) : text;
}

static const char *print(const Printer *printer, const Formula *formula, int precedence) {
    const Formula *a = formula->a;
    switch (formula->kind) {
    case FORMULA_CONSTANT: return ir_format("%" G_GINT64_FORMAT, formula->constant);
    case FORMULA_VALUE: return print_value(printer, formula);
    case FORMULA_ADDRESS: return print_address(printer, formula);
    case FORMULA_ROW_SIZE: return print_row_size(formula);
    case FORMULA_BOTH:
    case FORMULA_OPERATION: return print_operation(printer, formula, precedence);
    case FORMULA_LOAD:
        return print_load(formula->type, formula->is_doubtful, print(printer, formula_base(a), 0),
                          print(printer, formula_offset(a), 0));
    case FORMULA_CONVERT:
        return ir_format("(long)(%s)%s", integer_type_name(formula->type),
                         print(printer, a, ir_op_precedence(OP_NEGATE)));
    case FORMULA_SHIFT:
        return ir_format("((const volatile char *)%s + %s)", print(printer, a, 0),
                         print(printer, formula->b, ir_op_precedence(OP_MUL)));
    default: return "0";
    }
}

static const char *use_text(Use use) {
    return use == USE_WRITE ? "OMP2CUDA_UPDATE" : "OMP2CUDA_READ";
}

// NULL if only the runtime knows. An external array's type may still be incomplete at the guard.
static const char *object_size_text(const Formula *base) {
    if (base->kind != FORMULA_ADDRESS) return NULL;
    const IrVar *var = base->var;
    int64_t size = effects_object_size(var);
    bool is_local = var->function && var->storage != STORAGE_EXTERN && !base->is_remote;
    if (is_local && (size >= 0 || var->type->kind == TYPE_ARRAY))
        return ir_format("sizeof %s", var->name);
    return size >= 0 ? ir_format("%" G_GINT64_FORMAT, size) : NULL;
}

static const char *print_guard(const Printer *printer, const HostAccess *access) {
    const char *use = use_text(access->use);
    if (guard_is_for_unregistered(printer->plan, access->base))
        return ir_format("omp2cuda_host_unregistered(%s)", use);
    int depth;
    const Formula *root = formula_root(access->base, &depth);
    const char *base = print(printer, root, 0), *size = object_size_text(root);
    if (depth)
        return ir_format("omp2cuda_host_reach(%s, %s, %d, %s)", base, size ? size : "0", depth,
                         use);
    if (access->is_freed) return ir_format("omp2cuda_host_frees(%s)", base);
    if (access->begin)
        return ir_format("omp2cuda_host_part(%s, %s, %s, %s)", base,
                         print(printer, access->begin, 0), print(printer, access->end, 0), use);
    if (size) return ir_format("omp2cuda_host_range(%s, %s, %s)", base, size, use);
    return ir_format("omp2cuda_host_object(%s, %s)", base, use);
}

const char *guard_access_text(const Plan *plan, const IrUnit *unit, const HostAccess *access) {
    Printer printer = {plan, unit};
    const char *guard = print_guard(&printer, access);
    if (!access->when) return guard;
    return ir_format("OMP2CUDA_WHEN(%s, %s)", print(&printer, access->when, 0), guard);
}

const char *guard_all_text(Use use) {
    return ir_format("omp2cuda_host_all(%s)", use_text(use));
}
