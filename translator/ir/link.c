// Joins the units of a program: which declarations are one variable or function, and what code
// that the analyses cannot see may reach.
#include <string.h>

#include "translator/ir/build.h"

static bool is_named_outside(const IrProgram *program, const char *name) {
    return !program->is_closed ||
           (program->foreign_symbols && g_hash_table_contains(program->foreign_symbols, name));
}

// ---- Variables

// How well a declaration can stand for the others.
static int merit(const IrVar *var) {
    return 8 * (var->init != NULL) + 4 * var->is_definition + 2 * (var->function == NULL) +
           (var->type->size >= 0);
}

static void join_variables(const IrProgram *program) {
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    IR_EACH(IrUnit, unit, program->units)
        IR_EACH(IrVar, var, unit->globals) {
            const IrVar *rival = g_hash_table_lookup(chosen, var->name);
            if (var->storage == STORAGE_EXTERN && (!rival || merit(var) > merit(rival)))
                g_hash_table_insert(chosen, (void *)var->name, var);
        }
    IR_EACH(IrUnit, unit, program->units)
        IR_EACH(IrVar, var, unit->globals) {
            bool is_exported = var->storage == STORAGE_EXTERN;
            IrVar *canonical = is_exported ? g_hash_table_lookup(chosen, var->name) : var;
            var->canonical = canonical;
            canonical->is_thread_local |= var->is_thread_local;
            canonical->address_escapes |=
                var->address_escapes || (is_exported && (!canonical->is_definition ||
                                                         is_named_outside(program, var->name)));
        }
}

static IrVar *canonical_of(IrVar *var) {
    if (!var->canonical) var->canonical = var;
    return var->canonical;
}

static void let_escape(const IrExpr *lvalue) {
    IrVar *var = lvalue ? ir_named_object(lvalue) : NULL;
    if (var) canonical_of(var)->address_escapes = true;
}

// ---- Addresses

static bool visit_stmt(IrStmt *stmt, void *context) {
    (void)context;
    IR_EACH(IrVar, var, stmt->vars) canonical_of(var);
    return true;
}

static bool visit_expr(IrExpr *expr, void *context) {
    const IrVisitor *visitor = context;
    switch (expr->kind) {
    case EXPR_VAR: canonical_of(expr->var); break;
    case EXPR_FUNCTION: expr->function->address_escapes = true; break;
    case EXPR_ADDRESS:
    case EXPR_DECAY: let_escape(expr->a); break;
    case EXPR_OTHER:
        IR_EACH(IrExpr, operand, expr->items) let_escape(operand);
        break;
    case EXPR_INDEX:
    case EXPR_DEREF:
    case EXPR_SECTION:
        if (expr->a->kind != EXPR_DECAY) break;
        ir_walk_expr(expr->a->a, visitor);
        ir_walk_expr(expr->b, visitor);
        ir_walk_expr(expr->c, visitor);
        return false;
    default: break;
    }
    return true;
}

static void find_escapes(const IrUnit *unit) {
    IrVisitor visitor = {visit_stmt, visit_expr, &visitor};
    IR_EACH(IrVar, var, unit->globals) ir_walk_expr(var->init, &visitor);
    IR_EACH(IrFunction, function, unit->functions) {
        ir_walk_stmt(&(IrStmt){.kind = STMT_DECLARE, .vars = function->parameters}, &visitor);
        ir_walk_stmt(function->body, &visitor);
    }
}

// ---- Functions

// What the program holds under one function name.
typedef struct {
    IrFunction *strong; // an exported definition that is not weak
    int strong_count;
    bool is_defined;
    bool has_stray_calls; // some call may reach a definition that ir_link does not name
    bool address_escapes;
} Symbol;

static Symbol *symbol_of(GHashTable *symbols, const IrFunction *function) {
    Symbol *symbol = g_hash_table_lookup(symbols, function->name);
    if (!symbol) g_hash_table_insert(symbols, (void *)function->name, symbol = g_new0(Symbol, 1));
    return symbol;
}

static void enter_function(Symbol *symbol, IrFunction *function) {
    if (function->is_static) {
        // This may be an inline definition, and the compiler may call the exported one instead.
        symbol->has_stray_calls = true;
        return;
    }
    symbol->address_escapes |= function->address_escapes;
    symbol->is_defined |= function->body != NULL;
    if (function->body && !function->is_weak) {
        symbol->strong = function;
        symbol->strong_count++;
    }
}

static IrFunction *resolve(const IrProgram *program, const Symbol *symbol, IrFunction *function) {
    if (function->is_weak) return NULL;
    if (function->body) {
        bool may_be_replaced = !function->is_static && !function->is_hidden &&
                               function->unit->semantics.is_interposable && !program->is_closed;
        return may_be_replaced ? NULL : function;
    }
    bool is_certain = !function->is_static && program->is_closed && symbol->strong_count == 1;
    return is_certain ? symbol->strong : NULL;
}

static void mark_callers(const IrProgram *program, const Symbol *symbol, IrFunction *definition) {
    bool is_exported = !definition->is_static;
    definition->address_escapes |= is_exported && symbol->address_escapes;
    definition->has_unknown_callers =
        definition->address_escapes || definition->is_called_implicitly || definition->is_weak ||
        (is_exported && (symbol->has_stray_calls || !strcmp(definition->name, "main") ||
                         is_named_outside(program, definition->name)));
}

static void join_functions(const IrProgram *program) {
    g_autoptr(GHashTable) symbols = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    IR_EACH(IrUnit, unit, program->units) g_ptr_array_extend(all, unit->functions, NULL, NULL);
    IR_EACH(IrFunction, function, all) enter_function(symbol_of(symbols, function), function);
    IR_EACH(IrFunction, function, all) {
        Symbol *symbol = symbol_of(symbols, function);
        function->definition = resolve(program, symbol, function);
        if (function->is_static) continue;
        symbol->has_stray_calls |= !function->definition || function->is_called_implicitly;
        // The program's own function need not do what the library's of that name does.
        if (symbol->is_defined) function->is_library = false;
    }
    IR_EACH(IrFunction, function, all)
        if (function->body) mark_callers(program, symbol_of(symbols, function), function);
}

void ir_link(IrProgram *program) {
    join_variables(program);
    IR_EACH(IrUnit, unit, program->units) find_escapes(unit);
    join_functions(program);
}
