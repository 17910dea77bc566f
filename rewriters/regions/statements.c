// Lowers statements.
#include <string.h>

#include "rewriters/regions/lowering.h"
#include "translator/analysis/flow.h"

Lowering new_lowering(Site *site, const Lowering *caller, const IrStmt *body) {
    return (Lowering){.site = site,
                      .caller = caller,
                      .variables = g_hash_table_new(NULL, NULL),
                      .lengths = g_hash_table_new(NULL, NULL),
                      .paths = g_hash_table_new(NULL, NULL),
                      .holders = g_hash_table_new(NULL, NULL),
                      .strings = g_hash_table_new(NULL, NULL),
                      .temporaries = ir_block(),
                      .open_loops =
                          (caller ? caller->open_loops : 0) + ir_stmt_has(body, STMT_GOTO),
                      .conditions = caller ? caller->conditions : 0,
                      .has_jumps = ir_stmt_has(body, STMT_LABEL)};
}

// A constant that may be pointed to must outlive its block.
static void declare_static(Lowering *lowering, const IrVar *var, IrVar *copy, IrStmt *block) {
    IrSpan place = {.location = var->location};
    if (!ir_element_type(var->type)->is_const)
        site_refuse(lowering->site, &place, "static-local", "all threads share the static '%s'",
                    var->name);
    if (var->canonical->address_escapes) {
        check_lifetime(lowering, &place);
        block = lowering->temporaries;
    }
    declare_initialised(lowering, copy,
                        var->init ? var->init : ir_expr(EXPR_INIT, var->type, NULL, NULL), block);
}

static void lower_declaration(Lowering *lowering, IrVar *var, IrStmt *block) {
    if (var->storage == STORAGE_EXTERN) return;
    IrSpan place = {.location = var->location};
    if (var->has_cleanup)
        site_refuse(lowering->site, &place, "cleanup", "'%s' has a cleanup function", var->name);
    declare_lengths(lowering, var->type, block);
    if (var->storage == STORAGE_AUTO && declare_holder(lowering, var, var->init, block)) return;
    IrVar *copy = lower_variable(lowering, var);
    g_hash_table_insert(lowering->variables, var, ir_ref(copy));
    if (var->storage == STORAGE_STATIC)
        declare_static(lowering, var, copy, block);
    else
        declare_initialised(lowering, copy, var->init, block);
}

static void lower_typedef_lengths(Lowering *lowering, IrExpr *lengths, IrStmt *block) {
    if (lengths->kind == EXPR_BINARY && lengths->op == OP_COMMA) {
        lower_typedef_lengths(lowering, lengths->a, block);
        lower_typedef_lengths(lowering, lengths->b, block);
    } else {
        declare_lengths(lowering, &(IrType){.extent = lengths}, block);
    }
}

static void lower_into(Lowering *lowering, const IrStmt *stmt, IrStmt *block) {
    if (stmt->kind == STMT_DECLARE) {
        if (stmt->value) lower_typedef_lengths(lowering, stmt->value, block);
        IR_EACH(IrVar, var, stmt->vars) lower_declaration(lowering, var, block);
    } else if (stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE) {
        // A label becomes an item of its own, so that whatever follows it can become several.
        IrStmt *label = ir_stmt(stmt->kind);
        label->label = stmt->label ? ir_format("label_%s", stmt->label) : NULL;
        label->value = lower_expr(lowering, stmt->value);
        label->step = lower_expr(lowering, stmt->step);
        label->body = ir_stmt(STMT_EMPTY);
        ir_add(block, label);
        if (stmt->body) lower_into(lowering, stmt->body, block);
    } else if (stmt->kind != STMT_EMPTY) {
        ir_add(block, lower_stmt(lowering, unwrap_assertion(stmt)));
    }
    if (lowering->may_have_failed) ir_add(block, leave_after_failure(lowering));
    lowering->may_have_failed = false;
}

static IrStmt *lower_block(Lowering *lowering, const IrStmt *stmt) {
    IrStmt *block = ir_block();
    GPtrArray *items = stmt->items;
    if (stmt->kind != STMT_BLOCK) ir_append(&items, stmt);
    for (guint at = 0, count; at < ir_count(items); at += MAX(count, 1U)) {
        count = failure_length(items, at);
        if (count)
            ir_add(block, lower_failure(lowering, items, at, count));
        else
            lower_into(lowering, items->pdata[at], block);
    }
    return block;
}

// C lets a function return no value if none is used, but C++ does not.
IrExpr *unused_result(Lowering *lowering) {
    IrType *type = lower_type(lowering, lowering->function->result, NULL);
    if (type->kind == TYPE_VOID) return NULL;
    if (type->kind == TYPE_RECORD) return ir_load(new_temporary(lowering, "nothing", type));
    return type->kind == TYPE_FLOAT ? ir_expr(EXPR_FLOAT, type, NULL, NULL) : ir_int(type, 0);
}

static bool ends_with_return(const IrStmt *stmt) {
    if (stmt && stmt->kind == STMT_IF)
        return ends_with_return(stmt->body) && ends_with_return(stmt->otherwise);
    if (stmt && ir_count(stmt->items))
        return ends_with_return(stmt->items->pdata[stmt->items->len - 1]);
    return stmt && stmt->kind == STMT_RETURN;
}

IrStmt *lower_body(Lowering *lowering, const IrStmt *body) {
    IrStmt *block = lower_block(lowering, body), *whole = lowering->temporaries;
    IrExpr *result = lowering->caller && !ends_with_return(block) ? unused_result(lowering) : NULL;
    if (result) ir_add(block, ir_return(result));
    IR_EACH(IrStmt, item, block->items) ir_add(whole, item);
    lowering->temporaries = ir_block();
    return whole;
}

static IrStmt *lower_control(Lowering *lowering, const IrStmt *stmt) {
    IrStmt *copy = ir_stmt(stmt->kind), *outer = ir_block();
    if (stmt->init) lower_into(lowering, stmt->init, outer);
    bool is_loop = stmt->kind == STMT_FOR || stmt->kind == STMT_WHILE || stmt->kind == STMT_DO;
    lowering->inner_loops += is_loop;
    if (ir_count(outer->items) == 1) {
        copy->init = outer->items->pdata[0];
        outer = ir_block();
    }
    LoopForm form;
    bool is_open = stmt->kind == STMT_WHILE || stmt->kind == STMT_DO ||
                   (stmt->kind == STMT_FOR && !loop_form(stmt, &form));
    bool had_jumps = lowering->has_jumps;
    lowering->open_loops += is_open;
    lowering->has_jumps |= stmt->kind == STMT_SWITCH;
    copy->span.location = stmt->span.location;
    copy->label = stmt->label ? ir_format("label_%s", stmt->label) : NULL;
    copy->value = lower_expr(lowering, stmt->value);
    if (stmt->kind == STMT_RETURN && !stmt->value) copy->value = unused_result(lowering);
    copy->condition = as_test(lowering, lower_expr(lowering, stmt->condition));
    copy->step = lower_expr(lowering, stmt->step);
    bool may_have_failed = lowering->may_have_failed;
    bool chooses = stmt->kind == STMT_IF || stmt->kind == STMT_SWITCH;
    lowering->conditions += chooses;
    if (stmt->body) copy->body = lower_block(lowering, stmt->body);
    if (stmt->otherwise) copy->otherwise = lower_block(lowering, stmt->otherwise);
    if (chooses && !loop_body_jumps(stmt, true)) lowering->conditions--;
    lowering->may_have_failed |= may_have_failed;
    lowering->open_loops -= is_open;
    lowering->inner_loops -= is_loop;
    lowering->has_jumps = had_jumps;
    if (ir_contains(lowering->site->nest, stmt)) ir_append(&lowering->site->kernel.vouched, copy);
    ir_add(outer, copy);
    return sole_statement(outer);
}

// Run in order, the loop gives a linear variable its values only if it steps the variable itself.
static void check_linear(Lowering *lowering, const IrStmt *stmt, const IrClause *clause) {
    IR_EACH(IrExpr, item, clause->items)
        if (!flow_of(stmt->body, item->var).is_written)
            site_refuse(lowering->site, &stmt->span, "clause",
                        "an inner loop does not step its linear '%s'", item->var->name);
}

// Inside a kernel the construct's loop is sequential; only its private copies remain to be made.
static IrStmt *lower_inner_loop(Lowering *lowering, const IrStmt *stmt) {
    IrStmt *block = ir_block();
    GPtrArray *hidden = private_counters(stmt), *outer = NULL;
    IR_EACH(IrClause, clause, stmt->directive->clauses) {
        if (!strcmp(clause->name, "linear")) check_linear(lowering, stmt, clause);
        if (!strcmp(clause->name, "private"))
            IR_EACH(IrExpr, item, clause->items) ir_append_once(&hidden, item->var);
    }
    IR_EACH(IrVar, var, hidden) {
        IrVar *copy = lower_variable(lowering, var);
        ir_append(&outer, g_hash_table_lookup(lowering->variables, var));
        g_hash_table_insert(lowering->variables, var, ir_ref(copy));
        ir_add(block, ir_declare(copy, NULL));
    }
    IrStmt *loop = sole_statement(lower_stmt(lowering, stmt->body));
    if (ir_directive_has(stmt->directive, "simd") && !ir_clause(stmt->directive, "safelen"))
        ir_append(&lowering->site->kernel.simd_loops, loop);
    ir_add(block, loop);
    IR_EACH(IrVar, var, hidden) {
        if (outer->pdata[var_at])
            g_hash_table_insert(lowering->variables, var, outer->pdata[var_at]);
        else
            g_hash_table_remove(lowering->variables, var);
    }
    return sole_statement(block);
}

static IrStmt *lower_construct(Lowering *lowering, const IrStmt *stmt) {
    const char *name = stmt->directive->name;
    if (!strcmp(name, "atomic")) return lower_atomic(lowering, stmt);
    // check_partials has seen that it only accumulates.
    if (!strcmp(name, "critical") && !lowering->caller) return lower_block(lowering, stmt->body);
    if (!strcmp(name, "critical")) return lower_callee_critical(lowering, stmt);
    if (is_inner_loop_construct(stmt->directive) && (!lowering->caller || !strcmp(name, "simd")))
        return lower_inner_loop(lowering, stmt);
    site_refuse(lowering->site, &stmt->span, "construct", "it holds %s '%s' construct",
                strchr("aeiou", name[0]) ? "an" : "a", name);
    return ir_block();
}

IrStmt *lower_stmt(Lowering *lowering, const IrStmt *stmt) {
    if (stmt->kind == STMT_ASM || (stmt->kind == STMT_GOTO && stmt->value))
        site_refuse(lowering->site, &stmt->span, "statement", "%s is not supported",
                    stmt->kind == STMT_ASM ? "inline assembly" : "a computed goto");
    if (lowering->site->refusal) return ir_block();
    if (ir_contains(lowering->site->partials, stmt)) return lower_partial(lowering, stmt);
    // Timers and traces are often switched off by a constant.
    if (stmt->kind == STMT_IF && stmt->condition->kind == EXPR_INT &&
        !ir_stmt_has(stmt, STMT_LABEL) && !ir_stmt_has(stmt, STMT_CASE)) {
        const IrStmt *taken = stmt->condition->integer ? stmt->body : stmt->otherwise;
        return taken ? lower_block(lowering, taken) : ir_block();
    }
    switch (stmt->kind) {
    case STMT_OMP: return lower_construct(lowering, stmt);
    case STMT_EMPTY:
    case STMT_DECLARE:
    case STMT_BLOCK:
    case STMT_CASE:
    case STMT_LABEL: return lower_block(lowering, stmt);
    default: return lower_control(lowering, stmt);
    }
}
