// Pointers that a kernel loads from memory. They hold the host's addresses, and are translated on
// load through a table, which the analyses treat as the pointer that they all come from.
#include "rewriters/regions/reach.h"

#include <string.h>

static const char REACH[] = "omp2cuda_reach";
static const unsigned DEEPEST = 1U << 31;

static IrType *stored_pointer_type(void) {
    static IrType type = {TYPE_INT, sizeof(void *), sizeof(void *), .spelling = "a pointer"};
    return &type;
}

IrExpr *load_stored_pointer(Site *site, IrExpr *place, IrType *type) {
    Kernel *kernel = &site->kernel;
    IrType *bytes = ir_pointer_type(ir_int_type(1, false));
    if (!kernel->segments) {
        Capture *capture = IR_NEW(Capture);
        *capture = (Capture){.kind = CAPTURE_DERIVED, .var = ir_local("segments", bytes)};
        capture->var->init = ir_int(bytes, 0);
        ir_append(&kernel->captures, capture);
        kernel->segments = capture->var;
    }
    if (place->kind == EXPR_DEREF)
        place = ir_deref(ir_cast(ir_pointer_type(stored_pointer_type()), place->a));
    place->type = stored_pointer_type();
    return ir_cast(type,
                   ir_intrinsic(REACH, bytes, ir_value(kernel->segments), ir_load(place), NULL));
}

static bool has_pointers(const IrType *type) {
    if (type->kind == TYPE_ARRAY) return has_pointers(type->base);
    if (type->kind == TYPE_RECORD)
        IR_EACH(IrField, field, type->record->fields)
            if (has_pointers(field->type)) return true;
    return type->kind == TYPE_POINTER || type == stored_pointer_type();
}

// ---- How many loads lead to each access, as sets of bits

typedef struct {
    Site *site;
    GHashTable *depths; // a pointer variable, or a function for its result, to its set
    const IrFunction *function;
    unsigned copied; // where the records in the thread's own memory come from
    unsigned all, written;
    bool has_changed;
} Depths;

static unsigned depths_of(const Depths *state, const IrExpr *expr) {
    switch (expr->kind) {
    case EXPR_VAR:
        if (expr->type->kind != TYPE_POINTER) return state->copied;
        return site_capture(state->site, expr->var)
                   ? 1
                   : GPOINTER_TO_UINT(g_hash_table_lookup(state->depths, expr->var));
    case EXPR_CALL:
        if (expr->type->kind != TYPE_POINTER) return state->copied;
        if (!strcmp(expr->function->name, REACH)) {
            unsigned holder = depths_of(state, expr->items->pdata[1]);
            return holder << 1 | (holder & DEEPEST);
        }
        return GPOINTER_TO_UINT(g_hash_table_lookup(state->depths, expr->function));
    case EXPR_SELECT: return depths_of(state, expr->b) | depths_of(state, expr->c);
    case EXPR_STATEMENT: return ~0U;
    default:
        return expr->op == OP_COMMA ? depths_of(state, expr->b)
               : expr->a            ? depths_of(state, expr->a)
                                    : 0;
    }
}

static void widen(Depths *state, unsigned *set, unsigned more) {
    state->has_changed |= (*set | more) != *set;
    *set |= more;
}

static void flow_into(Depths *state, const void *holder, const IrExpr *value) {
    if (!value || value->type->kind != TYPE_POINTER) return;
    unsigned set = GPOINTER_TO_UINT(g_hash_table_lookup(state->depths, holder));
    widen(state, &set, depths_of(state, value));
    g_hash_table_insert(state->depths, (void *)holder,
                        GUINT_TO_POINTER(set)); // NOLINT(performance-no-int-to-ptr)
}

static bool visit_stmt(IrStmt *stmt, void *context) {
    Depths *state = context;
    IR_EACH(IrVar, var, stmt->vars) flow_into(state, var, var->init);
    if (stmt->kind == STMT_RETURN) flow_into(state, state->function, stmt->value);
    return true;
}

static void note_write(Depths *state, const IrExpr *place) {
    const Kernel *kernel = &state->site->kernel;
    if (ir_contains(pointers_of_place(kernel->pointers, place)->shared, kernel->segments))
        state->written |= depths_of(state, place);
}

static bool visit_expr(IrExpr *expr, void *context) {
    Depths *state = context;
    if (expr->kind == EXPR_ASSIGN && expr->a->kind == EXPR_VAR)
        flow_into(state, expr->a->var, expr->b);
    if (expr->kind == EXPR_ASSIGN && expr->a->kind != EXPR_VAR) note_write(state, expr->a);
    if (expr->kind == EXPR_LOAD && expr->type->kind == TYPE_RECORD && has_pointers(expr->type))
        widen(state, &state->copied, depths_of(state, expr->a));
    if (expr->kind != EXPR_CALL) return true;
    bool is_reach = !strcmp(expr->function->name, REACH);
    if (is_reach) state->all |= depths_of(state, expr);
    IR_EACH(IrExpr, argument, expr->items) {
        if (expr->function->body)
            flow_into(state, expr->function->parameters->pdata[argument_at], argument);
        else if (!is_reach && argument->type->kind == TYPE_POINTER)
            note_write(state, ir_deref(argument));
    }
    return true;
}

static void measure_depths(Site *site) {
    Kernel *kernel = &site->kernel;
    g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
    Depths state = {.site = site, .depths = depths, .has_changed = true};
    while (state.has_changed) {
        state.has_changed = false;
        ir_walk_stmt(kernel->code, &(IrVisitor){visit_stmt, visit_expr, &state});
        IR_EACH(IrFunction, callee, kernel->callees) {
            state.function = callee;
            ir_walk_stmt(callee->body, &(IrVisitor){visit_stmt, visit_expr, &state});
        }
    }
    kernel->reach_depth = state.all & DEEPEST ? 0 : MAX(g_bit_nth_msf(state.all, -1), 1);
    kernel->reach_written_depths = state.written & ~1U;
}

void measure_reach(Site *site) {
    if (!site->kernel.segments) return;
    IR_EACH(Access, access, site->kernel.accesses->accesses)
        if (site->survey.stores_bytes ||
            (access->is_shared && access->is_write && has_pointers(access->place->type)))
            site_refuse(site, &access->place->span, "pointer-in-data",
                        "it both follows stored pointers and may move them");
    measure_depths(site);
}

bool holds_followed_pointers(const Site *site, const Buffer *buffer) {
    IR_EACH(Access, access, buffer->accesses)
        if (site->kernel.segments && has_pointers(access->place->type)) return true;
    return false;
}
