// Jumps that get past text put before a statement.
#include "rewriters/data/plan.h"
#include "translator/ir/build.h"

// The target of a computed goto or an asm statement is not known.
static bool jumps_anywhere(const IrStmt *stmt) {
    return (stmt->kind == STMT_GOTO && !stmt->label) || stmt->kind == STMT_ASM;
}

static bool collect_jumps(IrStmt *stmt, void *jumps) {
    if (stmt->kind == STMT_GOTO || stmt->kind == STMT_ASM) g_hash_table_add(jumps, stmt);
    return true;
}

static bool collect_labels(IrStmt *stmt, void *labels) {
    if (stmt->kind == STMT_LABEL) g_hash_table_add(labels, (void *)stmt->label);
    return true;
}

static bool forget_jumps(IrStmt *stmt, void *jumps) {
    g_hash_table_remove(jumps, stmt);
    return true;
}

static gboolean may_reach(void *key, void *value, void *labels) {
    (void)value;
    const IrStmt *jump = key;
    return jumps_anywhere(jump) || g_hash_table_contains(labels, jump->label);
}

static bool match_outer_case(IrStmt *stmt, void *found) {
    *(bool *)found |= stmt->kind == STMT_CASE;
    return stmt->kind != STMT_SWITCH;
}

bool is_jumped_into(const IrFunction *function, const IrStmt *stmt) {
    bool has_case = false;
    ir_walk_stmt(stmt, &(IrVisitor){.stmt = match_outer_case, .context = &has_case});
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    ir_walk_stmt(stmt, &(IrVisitor){.stmt = collect_labels, .context = labels});
    if (has_case || !g_hash_table_size(labels)) return has_case;

    g_autoptr(GHashTable) jumps = g_hash_table_new(NULL, NULL);
    ir_walk_stmt(function->body, &(IrVisitor){.stmt = collect_jumps, .context = jumps});
    ir_walk_stmt(stmt, &(IrVisitor){.stmt = forget_jumps, .context = jumps});
    return g_hash_table_find(jumps, may_reach, labels) != NULL;
}

static bool match_computed_goto(IrStmt *stmt, void *found) {
    *(bool *)found |= jumps_anywhere(stmt);
    return true;
}

bool has_computed_goto(const IrFunction *function) {
    bool found = false;
    ir_walk_stmt(function->body, &(IrVisitor){.stmt = match_computed_goto, .context = &found});
    return found && ir_stmt_has(function->body, STMT_LABEL);
}
