// Paths that print a message and end the program. The first thread to take one records its
// arguments, and leaves its iteration; the launcher then makes the calls on the host.
#include <string.h>

#include "rewriters/regions/lowering.h"
#include "rewriters/regions/updates.h"

static const IrExpr *library_call(const IrStmt *stmt, const char *const *names) {
    const IrExpr *call = stmt->kind == STMT_EXPR ? ir_strip_casts(stmt->value) : NULL;
    return call && call->kind == EXPR_CALL && call->function && !call->function->definition &&
                   !call->function->body && g_strv_contains(names, call->function->name)
               ? call
               : NULL;
}

static const IrExpr *final_call(const IrStmt *stmt) {
    return library_call(
        stmt, (const char *const[]){"exit", "_exit", "_Exit", "abort", "__assert_fail", NULL});
}

static const IrExpr *printing_call(const IrStmt *stmt) {
    return library_call(
        stmt, (const char *const[]){"printf", "fprintf", "puts", "fputs", "fflush", NULL});
}

guint failure_length(const GPtrArray *items, guint first) {
    guint at = first;
    while (at < items->len && printing_call(items->pdata[at])) at++;
    return at < items->len && final_call(items->pdata[at]) ? at + 1 - first : 0;
}

static IrExpr *record_word(Site *site, int64_t at) {
    Kernel *kernel = &site->kernel;
    if (!kernel->failure) {
        IrType *words = ir_pointer_type(ir_long_type());
        Capture *capture = IR_NEW(Capture);
        *capture = (Capture){CAPTURE_DERIVED, ir_local("failure", words),
                             .object_bytes = ir_long(FAILURE_WORDS * 8L)};
        capture->var->init = ir_intrinsic("omp2cuda_failure_record", words, NULL);
        ir_append(&kernel->captures, capture);
        kernel->failure = capture->var;
        site->needs_original = true;
    }
    return ir_index(ir_value(kernel->failure), ir_long(at));
}

// The first word says which path was taken; it is an int so that any device can swap it.
static IrExpr *path_taken(Site *site) {
    return ir_deref(
        ir_cast(ir_pointer_type(ir_int_type(sizeof(int), true)), ir_address(record_word(site, 0))));
}

static IrStmt *leave(Lowering *lowering) {
    if (lowering->caller) return ir_return(unused_result(lowering));
    IrStmt *jump = ir_stmt(lowering->inner_loops ? STMT_GOTO : STMT_CONTINUE);
    jump->label = "failed";
    lowering->jumps_to_end |= lowering->inner_loops > 0;
    return jump;
}

const IrExpr *string_of(const Lowering *lowering, const IrExpr *argument) {
    const IrExpr *bare = ir_strip_casts(argument);
    if (bare->kind == EXPR_DECAY && bare->a->kind == EXPR_STRING && bare->a->type->base->size == 1)
        return bare->a;
    return g_hash_table_lookup(lowering->strings, ir_loaded_var(bare));
}

// Returns what the launcher passes in the argument's place.
static const IrExpr *record_argument(Lowering *lowering, const IrExpr *argument, int *words,
                                     IrStmt *block) {
    const IrExpr *bare = ir_strip_casts(argument);
    const IrVar *var = ir_loaded_var(bare);
    const IrExpr *text = string_of(lowering, argument);
    if (text) return text;
    if (var && !var->function && (!strcmp(var->name, "stderr") || !strcmp(var->name, "stdout")))
        return bare->a;
    if (!ir_is_scalar(argument->type) || *words == FAILURE_WORDS) {
        site_refuse(lowering->site, &argument->span, "error-path",
                    "an error message has a struct or too many numbers as arguments");
        return refused_expr();
    }
    // A pointer goes as the host's address.
    IrType *type = argument->type->kind == TYPE_POINTER
                       ? ir_long_type()
                       : lower_type(lowering, argument->type, &argument->span);
    IrExpr *slot = ir_deref(
        ir_cast(ir_pointer_type(type), ir_address(record_word(lowering->site, (*words)++))));
    ir_add(block, ir_evaluate(ir_assign(slot, ir_cast(type, lower_expr(lowering, argument)))));
    return argument->type->kind == TYPE_POINTER
               ? ir_cast(ir_pointer_type(ir_void_type()), ir_load(slot))
               : ir_load(slot);
}

IrStmt *lower_failure(Lowering *lowering, const GPtrArray *items, guint first, guint count) {
    Site *site = lowering->site;
    IrStmt *block = ir_block(), *stores = ir_block();
    GPtrArray *calls = NULL;
    int words = 1;
    for (guint at = first; at < first + count; at++) {
        const IrExpr *source = ir_strip_casts(((const IrStmt *)items->pdata[at])->value);
        IrExpr *call = ir_intrinsic(source->function->name, ir_void_type(), NULL);
        IR_EACH(IrExpr, argument, source->items)
            ir_append(&call->items, record_argument(lowering, argument, &words, stores));
        ir_append(&calls, call);
    }
    ir_append(&site->kernel.failures, calls);
    IrType *type = path_taken(site)->type;
    IrExpr *earlier = compare_and_swap(path_taken(site), ir_int(type, 0),
                                       ir_int(type, site->kernel.failures->len));
    ir_add(block, stores->items->len ? ir_if(ir_binary(OP_EQ, earlier, ir_int(type, 0)), stores)
                                     : ir_evaluate(earlier));
    ir_add(block, leave(lowering));
    return block;
}

IrStmt *leave_after_failure(Lowering *lowering) {
    IrType *type = path_taken(lowering->site)->type;
    IrStmt *body = ir_block();
    ir_add(body, leave(lowering));
    return ir_if(ir_binary(OP_NE, ir_load(path_taken(lowering->site)), ir_int(type, 0)), body);
}

// The C library spells assert as a statement inside an expression, or as a choice.
const IrStmt *unwrap_assertion(const IrStmt *stmt) {
    if (stmt->kind != STMT_EXPR) return stmt;
    IrExpr *value = ir_strip_casts(stmt->value);
    if (value->op == OP_COMMA && ir_strip_casts(value->a)->kind == EXPR_INT)
        value = ir_strip_casts(value->b);
    if (value->kind == EXPR_STATEMENT) return value->body;
    if (value->kind != EXPR_SELECT || !value->b || !final_call(ir_evaluate(value->c))) return stmt;
    IrStmt *choice = ir_if(value->a, ir_evaluate(value->b));
    choice->otherwise = ir_evaluate(value->c);
    return choice;
}
