// Lowers calls. Each call gets its own copy of its callee, so that analyses can follow it in.
#include <string.h>

#include "rewriters/regions/lowering.h"
#include "rewriters/regions/math.h"

enum { MAX_CALLEE_COPIES = 2000 };

static IrExpr *refuse_call(Lowering *lowering, const IrExpr *call, const char *id,
                           const char *reason) {
    site_refuse(lowering->site, &call->span, id, "it calls '%s', %s", call->function->name, reason);
    return refused_expr();
}

// Host compilers do this too; it is exact, and a device's pow is slow.
static IrExpr *square(Lowering *lowering, IrExpr *value) {
    if (ir_loaded_var(value)) return ir_binary(OP_MUL, value, ir_copy_expr(value, NULL));
    IrVar *base = new_temporary(lowering, "base", value->type)->var;
    return ir_binary(OP_COMMA, ir_assign(ir_ref(base), value),
                     ir_binary(OP_MUL, ir_value(base), ir_value(base)));
}

static IrExpr *lower_libm(Lowering *lowering, const IrExpr *call, const MathFunction *function,
                          bool is_float) {
    if (ir_count(call->items) != strlen(function->parameters))
        return refuse_call(lowering, call, "call-mismatch", "with the wrong arguments");
    const char *name = function->same_as ? ir_format("%s%s", function->same_as, is_float ? "f" : "")
                                         : call->function->name;
    IrType *real = ir_real_type(is_float ? sizeof(float) : sizeof(double));
    IrExpr *lowered = ir_intrinsic(name, function->same_as ? real : call->type, NULL);
    IR_EACH(IrExpr, argument, call->items) {
        char kind = function->parameters[argument_at];
        IrExpr *value = lower_expr(lowering, argument);
        ir_append(&lowered->items, kind == 'p'   ? value
                                   : kind == 'i' ? ir_cast(ir_int_type(sizeof(int), true), value)
                                                 : ir_cast(real, value));
    }
    const IrExpr *last = ir_strip_casts(lowered->items->pdata[lowered->items->len - 1]);
    if (!strcmp(function->name, "pow") &&
        (last->kind == EXPR_INT ? last->integer == 2 : last->kind == EXPR_FLOAT && last->real == 2))
        return square(lowering, lowered->items->pdata[0]);
    return ir_cast(call->type, lowered);
}

static IrExpr *lower_library_call(Lowering *lowering, const IrExpr *call) {
    const char *name = call->function->name;
    bool is_float;
    const MathFunction *libm = math_function(name, &is_float);
    if (libm) return lower_libm(lowering, call, libm, is_float);
    if (complex_function(name)) return lower_complex_call(lowering, call, complex_function(name));
    if (ir_count(call->items) != 1)
        return refuse_call(lowering, call, "call-mismatch", "with the wrong arguments");
    IrType *type;
    name = prelude_function(name, &type);
    IrExpr *argument = lower_expr(lowering, call->items->pdata[0]);
    return ir_intrinsic(name, call->type, type ? ir_cast(type, argument) : argument, NULL);
}

bool is_byte_function(const IrExpr *call) {
    const IrFunction *function = call->function;
    return function->is_library && !function->definition && ir_count(call->items) == 3 &&
           (!strcmp(function->name, "memset") || !strcmp(function->name, "memcpy"));
}

// memset and memcpy become loops over bytes, which the analyses follow like the user's own.
static IrExpr *lower_byte_function(Lowering *lowering, const IrExpr *call) {
    IrType *byte = ir_int_type(1, false);
    bool copies = !strcmp(call->function->name, "memcpy");
    IrVar *to = ir_local("to", ir_pointer_type(byte)), *count = ir_local("count", ir_long_type());
    IrVar *from = ir_local("from", copies ? ir_pointer_type(byte) : byte);
    IrVar *at = ir_local("at", ir_long_type());
    IrFunction *function = IR_NEW(IrFunction);
    *function = (IrFunction){.name = call->function->name, .result = to->type, .body = ir_block()};
    IrVar *const parameters[] = {to, from, count};
    GPtrArray *arguments = NULL;
    IR_EACH(IrExpr, argument, call->items) {
        IrVar *parameter = parameters[argument_at];
        ir_append(&function->parameters, parameter);
        ir_append(&arguments, ir_cast(parameter->type, lower_expr(lowering, argument)));
    }
    IrExpr *value = copies ? ir_load(ir_index(ir_value(from), ir_value(at))) : ir_value(from);
    IrStmt *store = ir_evaluate(ir_assign(ir_index(ir_value(to), ir_value(at)), value));
    ir_add(function->body, ir_for(at, ir_long(0), ir_value(count), ir_long(1), store));
    ir_add(function->body, ir_return(ir_value(to)));
    ir_append(&lowering->site->kernel.callees, function);
    return ir_cast(ir_pointer_type(ir_void_type()), ir_call(function, arguments));
}

static bool is_convertible(const IrType *from, const IrType *to) {
    return ir_is_arithmetic(from) ? ir_is_arithmetic(to)
                                  : from->kind == to->kind && from->size == to->size;
}

// A call without a prototype may disagree with the definition.
static bool matches(const IrExpr *call, const IrFunction *callee) {
    if (callee->is_variadic || ir_count(call->items) != ir_count(callee->parameters)) return false;
    IR_EACH(IrVar, parameter, callee->parameters)
        if (!is_convertible(((IrExpr *)call->items->pdata[parameter_at])->type, parameter->type))
            return false;
    return callee->result->kind == TYPE_VOID ||
           (call->type->kind == callee->result->kind && call->type->size == callee->result->size);
}

// A callee that may name threadprivate scratch is given the address of the thread's copy.
static void pass_scratch(Lowering *inner, IrExpr *call) {
    const Site *site = inner->site;
    IR_EACH(IrVar, var, site->borrowed) {
        IrExpr *copy = g_hash_table_lookup(inner->caller->variables, var);
        if (!copy || !g_hash_table_contains(site->survey.in_callees, var->canonical)) continue;
        copy = ir_copy_expr(copy, NULL);
        bool is_array = var->type->kind == TYPE_ARRAY;
        IrExpr *address = is_array ? array_start(copy) : ir_address(copy);
        IrVar *parameter = ir_local(var->name, address->type);
        ir_append(&call->items, address);
        ir_append(&call->function->parameters, parameter);
        IrExpr *place =
            is_array ? array_at(ir_value(parameter), var->type) : ir_deref(ir_value(parameter));
        g_hash_table_insert(inner->variables, var, place);
        g_hash_table_insert(inner->variables, var->canonical, place);
    }
}

static IrExpr *lower_user_call(Lowering *lowering, const IrExpr *call, const IrFunction *callee) {
    Lowering inner = new_lowering(lowering->site, lowering, callee->body);
    inner.function = callee;
    IrFunction *copy = IR_NEW(IrFunction);
    *copy = (IrFunction){.name = callee->name,
                         .result = lower_type(lowering, callee->result, &call->span),
                         .location = callee->location};
    IrExpr *lowered = ir_expr(EXPR_CALL, copy->result, NULL, NULL);
    lowered->function = copy;
    IrStmt *lengths = ir_block();
    IR_EACH(IrVar, parameter, callee->parameters) {
        const IrExpr *argument = call->items->pdata[parameter_at];
        IrVar *own = lower_variable(&inner, parameter);
        IrExpr *value = lower_expr(lowering, argument);
        bool is_alike = own->type->kind == TYPE_RECORD ||
                        (own->type->kind == TYPE_POINTER && value->type->base == own->type->base);
        ir_append(&lowered->items, is_alike ? value : ir_cast(own->type, value));
        ir_append(&copy->parameters, own);
        g_hash_table_insert(inner.variables, parameter, ir_ref(own));
        bind_path(&inner, parameter, argument);
    }
    pass_scratch(&inner, lowered);
    IR_EACH(IrVar, parameter, callee->parameters) declare_lengths(&inner, parameter->type, lengths);
    IR_EACH(IrStmt, length, lengths->items) ir_add(inner.temporaries, length);
    guint failures = ir_count(lowering->site->kernel.failures);
    copy->body = lower_body(&inner, callee->body);
    lowering->may_have_failed |= ir_count(lowering->site->kernel.failures) > failures;
    ir_append(&lowering->site->kernel.callees, copy);
    return lowered;
}

static bool is_inside(const Lowering *lowering, const IrFunction *function) {
    return lowering->function == function ||
           (lowering->caller && is_inside(lowering->caller, function));
}

static bool find_inner_team(IrStmt *stmt, void *found) {
    *(bool *)found |= stmt->kind == STMT_OMP && ir_directive_has(stmt->directive, "parallel");
    return true;
}

// Whether a launcher gets the answer that the loop's body would.
static bool is_known_at_launch(const Site *site, const char *name) {
    const IrDirective *directive = site->stmt->directive;
    if (ir_directive_has(directive, "target") || ir_directive_has(directive, "teams")) return false;
    if (!strcmp(name, "omp_get_num_teams") || !strcmp(name, "omp_get_team_num")) return true;
    bool starts_team = false;
    ir_walk_stmt(site->stmt, &(IrVisitor){.stmt = find_inner_team, .context = &starts_team});
    return !starts_team &&
           (!strcmp(name, "omp_get_num_threads") || !strcmp(name, "omp_get_max_threads"));
}

static IrExpr *lower_query(Lowering *lowering, const IrExpr *call) {
    Site *site = lowering->site;
    const char *name = call->function->name;
    if (!is_known_at_launch(site, name))
        return refuse_call(lowering, call, "thread-identity",
                           "which depends on the team of threads");
    IrExpr *answer =
        site_derive(site, name + strlen("omp_get_"), ir_intrinsic(name, call->type, NULL));
    site_capture(site, ir_loaded_var(answer))->is_private =
        site->kind == SITE_TEAM && !strcmp(name, "omp_get_max_threads");
    return answer;
}

IrExpr *lower_call(Lowering *lowering, const IrExpr *call) {
    if (!call->function) {
        site_refuse(lowering->site, &call->span, "indirect-call", "it calls through a pointer");
        return refused_expr();
    }
    const IrFunction *callee = call->function->definition;
    if (!callee && is_math_function(call->function)) return lower_library_call(lowering, call);
    if (is_byte_function(call)) return lower_byte_function(lowering, call);
    // The ordinary build runs target regions on the host.
    if (!callee && !strcmp(call->function->name, "omp_is_initial_device"))
        return ir_int(call->type, 1);
    if (!lowering->caller && is_thread_number(lowering->site, call)) return ir_int(call->type, 0);
    if (!callee && g_str_has_prefix(call->function->name, "omp_"))
        return lower_query(lowering, call);
    if (!callee)
        return refuse_call(lowering, call, "unknown-callee",
                           call->function->is_library ? "which devices do not have"
                           : call->function->body     ? "which may be replaced at link time"
                                                      : "whose definition is not in sight");
    if (is_inside(lowering, callee))
        return refuse_call(lowering, call, "recursion", "which is recursive");
    if (!matches(call, callee))
        return refuse_call(lowering, call, "call-mismatch",
                           "whose parameters do not match the call");
    if (callee->unit->semantics.wraps_signed && !lowering->site->unit->semantics.wraps_signed)
        return refuse_call(lowering, call, "call-mismatch", "which is compiled with -fwrapv");
    if (ir_count(lowering->site->kernel.callees) > MAX_CALLEE_COPIES)
        return refuse_call(lowering, call, "too-large", "past the limit on calls in one kernel");
    return lower_user_call(lowering, call, callee);
}

// ---- Captures that callees use

typedef struct {
    GPtrArray *outside; // IrVar: what a callee may use without declaring it
    GPtrArray *used;
} Needs;

static bool complete_call(IrExpr *expr, void *context) {
    Needs *needs = context;
    if (expr->kind == EXPR_VAR && ir_contains(needs->outside, expr->var))
        ir_append_once(&needs->used, expr->var);
    if (expr->kind == EXPR_CALL)
        IR_EACH(IrVar, parameter, expr->function->parameters)
            if (parameter_at >= ir_count(expr->items)) ir_append(&expr->items, ir_value(parameter));
    return true;
}

void pass_captures(Site *site) {
    Kernel *kernel = &site->kernel;
    Needs needs = {0};
    IR_EACH(Capture, capture, kernel->captures) ir_append(&needs.outside, capture->var);
    ir_append(&needs.outside, kernel->pool);
    IrVisitor visitor = {.expr = complete_call, .context = &needs};
    IR_EACH(IrFunction, callee, kernel->callees) {
        needs.used = NULL;
        ir_walk_stmt(callee->body, &visitor);
        IR_EACH(IrVar, var, needs.used) ir_append(&callee->parameters, var);
    }
    ir_walk_stmt(kernel->code, &visitor);
}
