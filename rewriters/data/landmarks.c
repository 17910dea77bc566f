#include "rewriters/data/landmarks.h"

#include "translator/ir/build.h"

// A launch, or a jump's target.
typedef struct {
    int token;
    int first_source, last_source; // the outermost tokens that jump here
} Mark;

typedef struct {
    const Plan *plan;
    Landmarks *landmarks;
    GHashTable *gotos; // label name to Mark
    GPtrArray *labels;
    bool may_jump_anywhere;
} Survey;

static void add_mark(GArray *marks, Mark mark) {
    g_array_append_val(marks, mark);
}

typedef struct {
    GArray *jumps;
    int token;
} Switch;

static bool mark_case(IrStmt *stmt, void *context) {
    const Switch *owner = context;
    if (stmt->kind == STMT_CASE)
        add_mark(owner->jumps, (Mark){stmt->span.first, owner->token, owner->token});
    return stmt->kind != STMT_SWITCH;
}

static void note_goto(Survey *survey, const IrStmt *stmt) {
    int token = stmt->span.first;
    Mark *sources = g_hash_table_lookup(survey->gotos, stmt->label);
    if (!sources) {
        sources = g_memdup2(&(Mark){0, token, token}, sizeof *sources);
        g_hash_table_insert(survey->gotos, (void *)stmt->label, sources);
    }
    sources->first_source = MIN(sources->first_source, token);
    sources->last_source = MAX(sources->last_source, token);
}

static bool survey_stmt(IrStmt *stmt, void *context) {
    Survey *survey = context;
    Landmarks *landmarks = survey->landmarks;
    if (g_hash_table_contains(survey->plan->launch_points, stmt))
        add_mark(landmarks->launches, (Mark){.token = stmt->span.first});
    landmarks->mixes_declarations |= stmt->init && stmt->init->kind == STMT_DECLARE;
    bool has_code = false;
    IR_EACH(IrStmt, item, stmt->items) {
        landmarks->mixes_declarations |= has_code && item->kind == STMT_DECLARE;
        has_code |= item->kind != STMT_DECLARE;
    }
    if (stmt->kind == STMT_LABEL) g_ptr_array_add(survey->labels, stmt);
    if (stmt->kind == STMT_GOTO && stmt->label) note_goto(survey, stmt);
    if ((stmt->kind == STMT_GOTO && !stmt->label) || stmt->kind == STMT_ASM)
        survey->may_jump_anywhere = true;
    if (stmt->kind == STMT_SWITCH) {
        Switch owner = {landmarks->jumps, stmt->condition->span.first};
        ir_walk_stmt(stmt->body, &(IrVisitor){.stmt = mark_case, .context = &owner});
    }
    return true;
}

static bool survey_expr(IrExpr *expr, void *context) {
    Survey *survey = context;
    if (is_launching_call(survey->plan, expr))
        add_mark(survey->landmarks->launches, (Mark){.token = expr->span.first});
    return true;
}

static int by_token(const void *a, const void *b) {
    return ((const Mark *)a)->token - ((const Mark *)b)->token;
}

Landmarks *landmarks_new(const Plan *plan, const IrFunction *function) {
    Landmarks *landmarks = g_new0(Landmarks, 1);
    landmarks->launches = g_array_new(false, false, sizeof(Mark));
    landmarks->jumps = g_array_new(false, false, sizeof(Mark));
    g_autoptr(GHashTable) gotos = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    Survey survey = {.plan = plan, .landmarks = landmarks, .gotos = gotos, .labels = labels};
    ir_walk_stmt(function->body, &(IrVisitor){survey_stmt, survey_expr, &survey});
    landmarks->has_computed_goto = survey.may_jump_anywhere && labels->len;
    IR_EACH(IrStmt, label, labels) {
        const Mark *sources =
            survey.may_jump_anywhere ? &(Mark){0} : g_hash_table_lookup(gotos, label->label);
        if (sources)
            add_mark(landmarks->jumps,
                     (Mark){label->span.first, sources->first_source, sources->last_source});
    }
    g_array_sort(landmarks->launches, by_token);
    g_array_sort(landmarks->jumps, by_token);
    return landmarks;
}

void landmarks_free(Landmarks *landmarks) {
    g_array_unref(landmarks->launches);
    g_array_unref(landmarks->jumps);
    g_free(landmarks);
}

static guint count_before(const GArray *marks, int token) {
    guint low = 0, high = marks->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(marks, Mark, middle).token < token)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool holds_launch(const Landmarks *landmarks, IrSpan span) {
    const GArray *launches = landmarks->launches;
    return count_before(launches, span.first) < count_before(launches, span.last + 1);
}

bool is_jumped_into(const Landmarks *landmarks, IrSpan span) {
    const GArray *jumps = landmarks->jumps;
    guint end = count_before(jumps, span.last + 1);
    for (guint i = count_before(jumps, span.first); i < end; i++) {
        const Mark *target = &g_array_index(jumps, Mark, i);
        if (target->first_source < span.first || target->last_source > span.last) return true;
    }
    return false;
}
