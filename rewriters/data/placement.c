// Places guards among statements: inside branches, so that only the one taken moves data, and
// outside loops that do not launch.
#include "rewriters/data/flow.h"
#include "translator/analysis/libc.h"
#include "translator/ir/build.h"

void guard_before(Flow *flow, const IrStmt *stmt, Place place, Code code) {
    g_autoptr(GPtrArray) guards = guard_code(flow, code);
    if (!guards) return;
    const char *text =
        stmt->kind == STMT_DECLARE && !flow->landmarks->mixes_declarations
            ? ir_format("OMP2CUDA_GUARDS(%d, (%s)); ", stmt->span.first, join_guards(guards, ", "))
            : ir_format("%s; ", join_guards(guards, "; "));
    bool is_alone = place == PLACE_ALONE;
    plan_wrap(flow->plan, flow->function->unit, stmt->span,
              is_alone ? ir_format("{ %s", text) : text, is_alone ? " }" : NULL);
}

// The launcher reads these variables, so they have values.
static bool define_loaded(IrExpr *expr, void *knowledge) {
    if (ir_loaded_var(expr)) knowledge_define(knowledge, expr->a->var);
    return true;
}

static void guard_launch(Flow *flow, const LaunchPoint *point, Place place) {
    if (flow->is_sealed) plan_fetch_after(flow->plan, point);
    guard_before(flow, point->stmt, place, (Code){.exprs = point->host_values});
    flow->known = knowledge_after_launch(&flow->known);
    if (flow->is_sealed) flow->known.fetched = USE_WRITE;
    IR_EACH(IrExpr, value, point->host_values)
        ir_walk_expr(value, &(IrVisitor){.expr = define_loaded, .context = &flow->known});
}

static void guard_if(Flow *flow, const IrStmt *stmt, Place place) {
    guard_before(flow, stmt, place, (Code){.expr = stmt->condition});
    Knowledge tested = flow->known;
    guard_stmt(flow, stmt->body, PLACE_ALONE);
    Knowledge then = flow->known;
    flow->known = tested;
    guard_stmt(flow, stmt->otherwise, PLACE_ALONE);
    flow->known = knowledge_meet(&then, &flow->known);
}

static bool is_quiet(const Flow *flow, const IrStmt *stmt) {
    return !holds_launch(flow->landmarks, stmt->span) &&
           !is_jumped_into(flow->landmarks, stmt->span);
}

// What holds all through a loop or a switch.
static Knowledge known_throughout(const Flow *flow, bool is_quiet) {
    Knowledge known = knowledge_after_launch(&flow->known);
    if (is_quiet) known.fetched = flow->known.fetched;
    return known;
}

static bool runs_once(const IrStmt *loop) {
    return loop->kind == STMT_DO && loop->condition->kind == EXPR_INT && !loop->condition->integer;
}

static void guard_loop(Flow *flow, const IrStmt *loop, Place place) {
    bool quiet = is_quiet(flow, loop);
    if (quiet && !runs_once(loop)) {
        guard_before(flow, loop, place, (Code){.stmt = loop});
        return;
    }
    const IrStmt *init = loop->init;
    if (init && init->kind == STMT_EXPR)
        guard_before(flow, loop, place, (Code){.expr = init->value});
    if (init && init->kind == STMT_DECLARE) guard_before(flow, loop, place, (Code){.stmt = init});
    Knowledge throughout = known_throughout(flow, quiet);
    if (!runs_once(loop)) flow->known = throughout;
    if (loop->kind != STMT_DO) guard_operand(flow, loop->condition);
    guard_stmt(flow, loop->body, PLACE_ALONE);
    // A macro in do ... while (0) may well assign a variable.
    if (runs_once(loop) && !ir_stmt_has(loop, STMT_BREAK) && !ir_stmt_has(loop, STMT_CONTINUE))
        return;
    flow->known = throughout;
    guard_operand(flow, loop->kind == STMT_DO ? loop->condition : loop->step);
    flow->known = throughout;
}

static void guard_switch(Flow *flow, const IrStmt *stmt, Place place) {
    guard_before(flow, stmt, place, (Code){.expr = stmt->condition});
    Knowledge tested = flow->known, throughout = known_throughout(flow, is_quiet(flow, stmt));
    const Knowledge *outer = flow->at_switch;
    flow->at_switch = &tested;
    guard_stmt(flow, stmt->body, PLACE_ALONE);
    flow->at_switch = outer;
    flow->known = throughout;
}

static GSList *defined_at_label(const Flow *flow, const char *label) {
    void *defined;
    if (!g_hash_table_lookup_extended(flow->at_labels, label, NULL, &defined))
        return flow->known.defined;
    return flow->known.is_unreachable ? defined : var_list_common(defined, flow->known.defined);
}

// The runtime reads pointers on the host, so a copy that may hold some is never left to a device.
static bool is_numeric_move(const IrExpr *call) {
    static const char *const names[] = {"memcpy", "memmove", "memset", NULL};
    if (call->kind != EXPR_CALL || !libc_lookup(call->function) || ir_count(call->items) != 3 ||
        !g_strv_contains(names, call->function->name))
        return false;
    const IrType *target = ir_strip_casts(call->items->pdata[0])->type;
    if (target->kind != TYPE_POINTER) return false;
    const IrType *element = ir_element_type(target->base);
    return element->kind == TYPE_FLOAT || element->kind == TYPE_COMPLEX || ir_is_complex(element) ||
           (ir_is_integer(element) && element->size > 1);
}

// Renames the call to the runtime's version, which is a launch of a kind.
static bool place_move(Flow *flow, const IrStmt *stmt, Place place) {
    const IrExpr *call = stmt->value;
    if (flow->is_sealed || flow->known.fetched != USE_NONE || !is_numeric_move(call)) return false;
    const IrUnit *unit = flow->function->unit;
    const Editor *editor = plan_editor(flow->plan, unit);
    IrSpan name = {.first = call->span.first, .last = call->span.first};
    if (!editor_can_edit(editor, name) ||
        !g_str_equal(editor_text(editor, name), call->function->name))
        return false;
    IR_EACH(IrExpr, item, call->items)
        if (!effects_is_repeatable(item)) return false;
    plan_wrap(flow->plan, unit, name, "OMP2CUDA_PLACED(", ")");
    guard_before(flow, stmt, place, (Code){.exprs = call->items});
    flow->known = knowledge_after_launch(&flow->known);
    return true;
}

static void guard_simple(Flow *flow, const IrStmt *stmt, Place place) {
    const IrExpr *value = stmt->value;
    if (stmt->kind == STMT_EXPR && place_move(flow, stmt, place)) return;
    if (stmt->kind == STMT_EXPR) flow->discarded = value;
    if (value) guard_before(flow, stmt, place, (Code){.expr = value});
    if (stmt->kind == STMT_GOTO && stmt->label)
        g_hash_table_insert(flow->at_labels, (void *)stmt->label,
                            defined_at_label(flow, stmt->label));
    bool never_returns =
        value && value->kind == EXPR_CALL && value->function && value->function->is_noreturn;
    flow->known.is_unreachable |= stmt->kind != STMT_EXPR || never_returns;
}

void guard_stmt(Flow *flow, const IrStmt *stmt, Place place) {
    if (!stmt) return;
    const LaunchPoint *point = g_hash_table_lookup(flow->plan->launch_points, stmt);
    if (point) {
        guard_launch(flow, point, place);
        return;
    }
    switch (stmt->kind) {
    case STMT_EMPTY: break;
    case STMT_DECLARE:
    case STMT_ASM: guard_before(flow, stmt, place, (Code){.stmt = stmt}); break;
    case STMT_BLOCK:
        IR_EACH(IrStmt, item, stmt->items) guard_stmt(flow, item, PLACE_IN_BLOCK);
        break;
    case STMT_IF: guard_if(flow, stmt, place); break;
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_DO: guard_loop(flow, stmt, place); break;
    case STMT_SWITCH: guard_switch(flow, stmt, place); break;
    case STMT_CASE:
        flow->known = knowledge_meet(&flow->known, flow->at_switch);
        guard_stmt(flow, stmt->body, place);
        break;
    case STMT_LABEL:
        flow->known = (Knowledge){.defined = defined_at_label(flow, stmt->label)};
        guard_stmt(flow, stmt->body, place);
        break;
    case STMT_OMP: guard_construct(flow, stmt, place); break;
    default: guard_simple(flow, stmt, place); break;
    }
}

void place_guards(Plan *plan, IrFunction *function) {
    g_autoptr(GHashTable) at_labels = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Landmarks) landmarks = landmarks_new(plan, function);
    Flow flow = {.plan = plan,
                 .landmarks = landmarks,
                 .function = function,
                 .at_labels = at_labels,
                 .is_sealed = g_hash_table_contains(plan->sealed, function)};
    // Unknown code runs only once everything has been fetched.
    if (!g_hash_table_contains(plan->called, function)) flow.known.fetched = USE_WRITE;
    guard_stmt(&flow, function->body, PLACE_ALONE);
}
