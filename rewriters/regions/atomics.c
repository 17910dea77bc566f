// Atomic constructs as calls to the preludes' atomic operations.
#include <string.h>

#include "rewriters/regions/lowering.h"
#include "rewriters/regions/updates.h"

static IrExpr *add_local(IrStmt *block, const char *name, IrType *type, IrExpr *init) {
    IrVar *var = ir_local(name, type);
    ir_add(block, ir_declare(var, init));
    return ir_value(var);
}

// Integers are passed as unsigned, so that each size needs one function.
static IrExpr *atomic_call(const char *operation, IrExpr *at, IrExpr *first, IrExpr *second) {
    IrType *type = at->type->base, *stored = type;
    const char *suffix = type->size == sizeof(float) ? "float" : "double";
    if (type->kind != TYPE_FLOAT) {
        stored = ir_int_type((int)type->size, false);
        suffix = ir_format("u%d", 8 * (int)type->size);
        at = ir_cast(ir_pointer_type(stored), at);
    }
    return ir_cast(type, ir_intrinsic(ir_format("omp2cuda_%s_%s", operation, suffix), stored, at,
                                      ir_cast(stored, first),
                                      second ? ir_cast(stored, second) : NULL, NULL));
}

IrExpr *compare_and_swap(IrExpr *place, IrExpr *expected, IrExpr *value) {
    return atomic_call("cas", ir_address(place), expected, value);
}

bool is_atomic_call(const IrExpr *expr) {
    return expr->kind == EXPR_CALL && !expr->function->body &&
           g_str_has_prefix(expr->function->name, "omp2cuda_") &&
           expr->type->kind != TYPE_POINTER && ir_count(expr->items) > 1 &&
           ((IrExpr *)expr->items->pdata[0])->type->kind == TYPE_POINTER;
}

// Returns NULL where hardware has no such operation.
static IrExpr *native_update(const Update *update, IrExpr *at) {
    IrType *type = at->type->base;
    bool is_float = type->kind == TYPE_FLOAT;
    if (type->size < 4) return NULL;
    if (update->op == OP_NONE)
        return is_float ? NULL : atomic_call("swap", at, update->operand, NULL);
    if (is_float ? !ir_same_arithmetic(type, update->computation)
                 : !ir_is_integer(update->computation))
        return NULL;
    if (update->op == OP_SUB && !update->is_swapped) {
        IrType *wrapping = is_float ? type : ir_int_type((int)type->size, false);
        IrExpr *negated = ir_expr(EXPR_UNARY, wrapping, ir_cast(wrapping, update->operand), NULL);
        negated->op = OP_NEGATE;
        return atomic_call("add", at, negated, NULL);
    }
    static const char *const names[] = {
        [OP_ADD] = "add", [OP_AND] = "and", [OP_OR] = "or", [OP_XOR] = "xor"};
    const char *name = update->op < G_N_ELEMENTS(names) ? names[update->op] : NULL;
    return name ? atomic_call(name, at, update->operand, NULL) : NULL;
}

static IrExpr *add_retry_loop(IrStmt *block, const Update *update, IrExpr *at) {
    IrType *type = at->type->base;
    IrExpr *seen = add_local(block, "seen", type, ir_cast(type, ir_long(0)));
    IrExpr *old = add_local(block, "expected", type, NULL);
    IrStmt *retry = ir_stmt(STMT_DO);
    retry->body = ir_block();
    ir_add(retry->body, ir_evaluate(ir_assign(old->a, seen)));
    ir_add(retry->body, ir_evaluate(ir_assign(
                            seen->a, atomic_call("cas", at, old, update_result(update, old)))));
    // A NaN differs from itself, so floating values are compared by their bits.
    const char *bits = type->size == sizeof(float) ? "omp2cuda_float_bits" : "omp2cuda_double_bits";
    IrType *word = ir_int_type((int)type->size, false);
    retry->condition = type->kind != TYPE_FLOAT
                           ? ir_binary(OP_NE, seen, old)
                           : ir_binary(OP_NE, ir_intrinsic(bits, word, seen, NULL),
                                       ir_intrinsic(bits, word, old, NULL));
    ir_add(block, retry);
    return old;
}

void add_atomic_update(IrStmt *block, Update update, IrExpr **old, IrExpr **new) {
    IrExpr *at = ir_address(update.place);
    IrExpr *native = old ? NULL : native_update(&update, at);
    if (native) {
        ir_add(block, ir_evaluate(ir_strip_casts(native)));
        return;
    }
    update.operand = add_local(block, "operand", update.operand->type, update.operand);
    at = add_local(block, "target", at->type, at);
    native = native_update(&update, at);
    IrExpr *before = native ? add_local(block, "before", native->type, native)
                            : add_retry_loop(block, &update, at);
    if (!old) return;
    *old = before;
    *new = update_result(&update, before);
}

// ---- The forms of the construct

typedef struct {
    Update update;          // in the source's terms
    const IrExpr *captured; // the variable that gets a value, or NULL
    bool captures_old;
} Atomic;

static const IrExpr *as_assignment(const IrStmt *stmt) {
    return stmt->kind == STMT_EXPR && stmt->value->kind == EXPR_ASSIGN ? stmt->value : NULL;
}

static bool copies_from(const IrExpr *copy, const IrExpr *update) {
    const IrExpr *value = ir_strip_casts(copy->b);
    return copy->op == OP_NONE && value->kind == EXPR_LOAD && ir_equal(value->a, update->a);
}

static bool read_atomic(const IrStmt *stmt, Atomic *atomic) {
    const IrStmt *body = sole_statement(stmt->body);
    const IrExpr *first = as_assignment(body);
    if (body->kind == STMT_BLOCK && ir_count(body->items) == 2) {
        first = as_assignment(body->items->pdata[0]);
        const IrExpr *second = as_assignment(body->items->pdata[1]);
        if (!first || !second) return false;
        bool is_old = copies_from(first, second);
        *atomic =
            (Atomic){read_update(is_old ? second : first), (is_old ? first : second)->a, is_old};
        return true;
    }
    if (!first || ir_clause(stmt->directive, "compare")) return false;
    const IrExpr *inner = ir_strip_casts(first->b);
    if (ir_clause(stmt->directive, "read") && inner->kind == EXPR_LOAD) {
        Update unchanged = combining_update(inner->a, OP_MUL, ir_long(1));
        *atomic = (Atomic){unchanged, first->a, true};
    } else if (ir_clause(stmt->directive, "capture") && inner->kind == EXPR_ASSIGN) {
        *atomic = (Atomic){read_update(inner), first->a, inner->yields_old};
    } else if (ir_clause(stmt->directive, "write")) {
        *atomic = (Atomic){.update = {first->a, first->b}};
    } else {
        *atomic = (Atomic){.update = read_update(first)};
    }
    return true;
}

IrStmt *lower_partial(Lowering *lowering, const IrStmt *stmt) {
    Update update;
    read_accumulation(stmt, &update);
    update.place = lower_expr(lowering, update.place);
    update.operand = lower_expr(lowering, update.operand);
    IrStmt *block = ir_block();
    if (!lowering->site->refusal) add_atomic_update(block, update, NULL, NULL);
    return sole_statement(block);
}

typedef struct {
    const IrExpr *place;
    bool is_private;
} Reads;

// No other critical section can change what an update reads from the callee's own variables.
static bool check_read(IrExpr *expr, void *context) {
    Reads *reads = context;
    const IrVar *var = expr->kind == EXPR_LOAD ? ir_named_object(expr->a) : NULL;
    bool is_own = var && (var->storage == STORAGE_AUTO || var->storage == STORAGE_PARAMETER);
    bool is_base = var && var == base_variable(reads->place) && var->type->kind == TYPE_POINTER;
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_ASSIGN ||
        (expr->kind == EXPR_LOAD && !is_own && !is_base))
        reads->is_private = false;
    return true;
}

IrStmt *lower_callee_critical(Lowering *lowering, const IrStmt *stmt) {
    allow_critical(lowering->site, stmt);
    GPtrArray *items = stmt->body->items;
    if (stmt->body->kind != STMT_BLOCK) ir_append(&items, stmt->body);
    IrStmt *block = ir_block();
    IR_EACH(IrStmt, item, items) {
        Update update = {0};
        bool accumulates = read_accumulation(item, &update);
        Reads reads = {update.place, accumulates};
        IrVisitor visitor = {.expr = check_read, .context = &reads};
        ir_walk_expr(update.place, &visitor);
        ir_walk_expr(update.operand, &visitor);
        if (reads.is_private)
            ir_add(block, lower_partial(lowering, item));
        else
            site_refuse(lowering->site, &item->span, "critical",
                        "the 'critical' section in '%s' does more than accumulate",
                        lowering->function->name);
    }
    return block;
}

IrStmt *lower_atomic(Lowering *lowering, const IrStmt *stmt) {
    Site *site = lowering->site;
    Atomic atomic;
    if (!read_atomic(stmt, &atomic) || ir_clause(stmt->directive, "compare") ||
        !ir_is_arithmetic(atomic.update.place->type) || is_bit_field(atomic.update.place)) {
        site_refuse(site, &stmt->span, "atomic-form", "this form of 'atomic' is not supported");
        return ir_block();
    }
    Update update = atomic.update;
    update.place = lower_expr(lowering, update.place);
    if (atomic.captured && lowering->open_loops > 0)
        site_refuse(site, &stmt->span, "spin-wait",
                    "an atomic read in an open-ended loop may wait for another thread");
    // Only a value that is read can tell a thread that others' writes are done.
    if (atomic.captured &&
        (ir_clause(stmt->directive, "seq_cst") || ir_clause(stmt->directive, "acq_rel") ||
         ir_clause(stmt->directive, "acquire")))
        site_refuse(site, &stmt->span, "atomic-order", "this 'atomic' orders other accesses too");
    if (ir_named_object(update.place)) return lower_stmt(lowering, stmt->body);
    update.operand = lower_expr(lowering, update.operand);
    IrStmt *block = ir_block();
    if (site->refusal) return block;
    IrExpr *old = NULL, *new = NULL;
    add_atomic_update(block, update, atomic.captured ? &old : NULL, &new);
    if (atomic.captured)
        ir_add(block, ir_evaluate(
                          lower_store(lowering, atomic.captured, atomic.captures_old ? old : new)));
    return sole_statement(block);
}
