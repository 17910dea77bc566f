// Values that the host code hands to a kernel.
#include <string.h>

#include "rewriters/regions/lowering.h"
#include "rewriters/regions/updates.h"
#include "translator/analysis/effects.h"
#include "translator/analysis/flow.h"

static bool same_source(const IrExpr *a, const IrExpr *b) {
    if (a->kind == EXPR_VAR && b->kind == EXPR_VAR) return a->var->canonical == b->var->canonical;
    return ir_equal(a, b);
}

// After "#define grid (*grid)", no text can name the variable itself.
static bool is_hidden_by_macro(const Site *site, const IrVar *var) {
    const IrToken *tokens = &g_array_index(site->unit->source.tokens, IrToken, 0);
    for (int at = MAX(site->stmt->span.first, 1); at < site->stmt->span.last; at++) {
        const IrToken *token = &tokens[at];
        size_t length = strlen(var->name);
        if (token->from_macro && tokens[at + 1].begin == token->begin &&
            (size_t)(token->end - token->begin) == length &&
            !strncmp(token->file->text + token->begin, var->name, length))
            return true;
    }
    return false;
}

static Capture *add_capture(Site *site, CaptureKind kind, const IrExpr *source, const char *name,
                            IrType *type) {
    IR_EACH(Capture, capture, site->kernel.captures)
        if (capture->kind == kind && same_source(capture->source, source)) return capture;
    const IrVar *named = kind == CAPTURE_EXPRESSION ? NULL : base_variable(source);
    if (named && is_hidden_by_macro(site, named))
        site_refuse(site, NULL, "macro-name", "'%s' is both a variable and a macro", named->name);
    Capture *capture = IR_NEW(Capture);
    *capture = (Capture){.kind = kind, .var = ir_local(name, type), .source = source};
    IR_EACH(IrVar, var, site->survey.variables)
        capture->is_private |= ir_expr_uses(source, var) && !ir_contains(site->borrowed, var) &&
                               !ir_contains(site->copied_in, var) &&
                               (var->is_thread_local || is_private_in_team(site, var));
    ir_append(&site->kernel.captures, capture);
    return capture;
}

static bool is_named_here(const Site *site, const IrVar *var) {
    return ir_contains(site->survey.variables, var);
}

IrExpr *capture_object(Lowering *lowering, IrVar *var) {
    Site *site = lowering->site;
    if (!is_named_here(site, var) && var->function)
        site_refuse(site, &(IrSpan){.location = var->location}, "static-local",
                    "the static variable '%s' cannot be reached from here", var->name);
    if (var->is_register && !var->register_token)
        site_refuse(site, NULL, "register", "the 'register' variable '%s' has no address",
                    var->name);
    IrType *type = var->type->size < 0 && !var->function ? var->canonical->type : var->type;
    bool is_array = var->type->kind == TYPE_ARRAY;
    IrType *pointer =
        lower_type(lowering, ir_pointer_type(is_array ? var->type->base : var->type), NULL);
    bool is_sized = type->size >= 0 || type->extent || type->length >= 0;
    IrExpr *bytes = is_sized && is_array ? size_in_bytes(lowering, type) : ir_long(type->size);
    Capture *capture = add_capture(site, CAPTURE_ADDRESS, ir_ref(var), var->name, pointer);
    if (is_sized) capture->object_bytes = bytes;
    IrExpr *address = ir_value(capture->var);
    if (var->type->kind == TYPE_POINTER)
        pointer = ir_pointer_type(lower_type(lowering, var->type, NULL));
    // Another unit's declaration of the same variable has types of its own.
    if (address->type->base != pointer->base) address = ir_cast(pointer, address);
    return is_array ? array_at(address, var->type) : ir_deref(address);
}

IrExpr *capture_value(Lowering *lowering, IrVar *var) {
    Site *site = lowering->site;
    IrType *type = lower_type(lowering, var->type, NULL);
    if (!is_named_here(site, var))
        return site_derive(site, var->name, ir_cast(type, ir_load(capture_object(lowering, var))));
    return ir_value(add_capture(site, CAPTURE_PATH, ir_ref(var), var->name, type)->var);
}

static bool is_changeable(const Site *site, const IrVar *var) {
    return g_hash_table_contains(site->survey.changeable, var->canonical);
}

IrExpr *capture_variable(Lowering *lowering, IrVar *var, const IrSpan *place) {
    // The threads of a team pass their own values, and a device is used if those are equal.
    bool is_passed =
        (lowering->site->kind == SITE_TEAM || ir_contains(lowering->site->copied_in, var)) &&
        ir_is_scalar(var->type) && !is_changeable(lowering->site, var);
    if (var->is_thread_local && !is_passed)
        site_refuse(lowering->site, place, "threadprivate", "each thread has its own '%s'",
                    var->name);
    if (ir_is_scalar(var->type) && !is_changeable(lowering->site, var))
        return capture_value(lowering, var)->a;
    return capture_object(lowering, var);
}

// ---- Members and pointees that stay the same throughout the loop

static bool may_be_stored(const Site *site, const IrType *type) {
    if (site->survey.stores_bytes && ir_is_arithmetic(type)) return true;
    IR_EACH(IrType, stored, site->survey.stored_types) {
        bool is_alike = ir_is_integer(stored) ? ir_is_integer(type) : stored->kind == type->kind;
        if (is_alike && stored->size == type->size) return true;
    }
    return false;
}

static IrExpr *place_path(const Lowering *lowering, const IrExpr *lvalue);

static IrExpr *pointer_path(const Lowering *lowering, const IrExpr *pointer) {
    if (pointer->kind == EXPR_CAST && pointer->is_implicit &&
        pointer->a->type->kind == TYPE_POINTER && pointer->type->base->record &&
        pointer->type->base->record == pointer->a->type->base->record)
        return pointer_path(lowering, pointer->a);
    if (pointer->kind != EXPR_LOAD && pointer->kind != EXPR_ADDRESS) return NULL;
    IrExpr *place = place_path(lowering, pointer->a);
    if (!place) return NULL;
    if (pointer->kind == EXPR_ADDRESS) return ir_address(place);
    return place->kind == EXPR_DEREF && place->a->kind == EXPR_ADDRESS ? place->a : ir_load(place);
}

static IrExpr *variable_path(const Lowering *lowering, IrVar *var) {
    const Site *site = lowering->site;
    if (g_hash_table_contains(lowering->paths, var))
        return g_hash_table_lookup(lowering->paths, var);
    bool is_fixed = !g_hash_table_contains(lowering->variables, var) &&
                    !g_hash_table_contains(lowering->holders, var) && is_named_here(site, var) &&
                    !site_private(site, var) && !var->is_thread_local &&
                    !(ir_is_scalar(var->type) && is_changeable(site, var));
    return is_fixed ? ir_ref(var) : NULL;
}

typedef struct {
    const IrVar *pointer;
    bool is_followed;
} Following;

static bool find_certain_load(IrExpr *expr, void *context) {
    Following *search = context;
    const IrExpr *place = expr->kind == EXPR_LOAD || expr->kind == EXPR_ASSIGN ? expr->a : NULL;
    while (place && place->kind == EXPR_MEMBER) place = place->a;
    search->is_followed |=
        place && place->kind == EXPR_DEREF && ir_loaded_var(place->a) == search->pointer;
    return expr->kind != EXPR_SELECT && expr->kind != EXPR_STATEMENT &&
           expr->op != OP_LOGICAL_AND && expr->op != OP_LOGICAL_OR;
}

// As in "int n = grid->n;" at the top of the function.
static bool is_followed_before_loop(const Site *site, const IrVar *pointer) {
    const IrStmt *body = site->function->body;
    if (!pointer || pointer->storage != STORAGE_PARAMETER || pointer->address_escapes ||
        flow_of(body, pointer).is_written || ir_stmt_has(body, STMT_GOTO))
        return false;
    Following search = {.pointer = pointer};
    IR_EACH(IrStmt, item, body->items)
        if (item->span.last < site->stmt->span.first &&
            (item->kind == STMT_DECLARE || item->kind == STMT_EXPR))
            ir_walk_stmt(item, &(IrVisitor){.expr = find_certain_load, .context = &search});
    return search.is_followed;
}

// A pointer that is followed only behind a test may never have been set.
static bool is_safe_to_follow(const Lowering *lowering, const IrExpr *pointer) {
    if (pointer->kind != EXPR_LOAD ||
        is_followed_before_loop(lowering->site, ir_loaded_var(pointer)))
        return true;
    Kernel *kernel = &lowering->site->kernel;
    IR_EACH(IrExpr, followed, kernel->followed)
        if (ir_equal(followed, pointer)) return true;
    if (!lowering->conditions) ir_append(&kernel->followed, pointer);
    return !lowering->conditions;
}

// Rebuilds an lvalue from the loop's own variables, or returns NULL if it may change.
static IrExpr *place_path(const Lowering *lowering, const IrExpr *lvalue) {
    const Site *site = lowering->site;
    IrExpr *base = NULL;
    if (lvalue->type->is_volatile || lvalue->type->is_atomic) return NULL;
    switch (lvalue->kind) {
    case EXPR_VAR: return variable_path(lowering, lvalue->var);
    case EXPR_DEREF:
        base = may_be_stored(site, lvalue->type) ? NULL : pointer_path(lowering, lvalue->a);
        if (!base || !is_safe_to_follow(lowering, base)) return NULL;
        return base->kind == EXPR_ADDRESS ? base->a : ir_deref(base);
    case EXPR_INDEX:
        if (lvalue->a->kind == EXPR_DECAY && lvalue->b->kind == EXPR_INT &&
            lvalue->b->integer >= 0 && lvalue->b->integer < lvalue->a->a->type->length &&
            !may_be_stored(site, lvalue->type))
            base = place_path(lowering, lvalue->a->a);
        return base ? ir_index(base, ir_long(lvalue->b->integer)) : NULL;
    case EXPR_MEMBER:
        if (!lvalue->a->type->record->is_union && !ir_is_complex(lvalue->a->type) &&
            !lvalue->field->names_macro && !may_be_stored(site, lvalue->a->type) &&
            lvalue->field->name && !g_hash_table_contains(site->survey.fields, lvalue->field->name))
            base = place_path(lowering, lvalue->a);
        if (!base) return NULL;
        base = ir_expr(EXPR_MEMBER, lvalue->type, base, NULL);
        base->field = lvalue->field;
        return base;
    default: return NULL;
    }
}

static const char *path_name(const IrExpr *path) {
    if (path->kind == EXPR_VAR) return path->var->name;
    if (path->kind == EXPR_MEMBER) return ir_format("%s_%s", path_name(path->a), path->field->name);
    if (path->kind == EXPR_INDEX)
        return ir_format("%s_%d", path_name(path->a), (int)path->b->integer);
    return path_name(path->a);
}

IrExpr *capture_path(Lowering *lowering, const IrExpr *lvalue) {
    if (lvalue->kind == EXPR_VAR || !ir_is_scalar(lvalue->type)) return NULL;
    IrExpr *path = place_path(lowering, lvalue);
    if (!path) return NULL;
    IrType *type = lower_type(lowering, lvalue->type, &lvalue->span);
    return ir_value(add_capture(lowering->site, CAPTURE_PATH, path, path_name(path), type)->var);
}

void bind_path(Lowering *callee, const IrVar *parameter, const IrExpr *argument) {
    IrExpr *path = NULL;
    if (parameter->type->kind == TYPE_RECORD && argument->kind == EXPR_LOAD) {
        path = place_path(callee->caller, argument->a);
    } else if (parameter->type->kind == TYPE_POINTER) {
        // The parameter is a place that holds the pointer, which pointer_path sees through.
        IrExpr *pointer = pointer_path(callee->caller, argument);
        path = !pointer                     ? NULL
               : pointer->kind == EXPR_LOAD ? pointer->a
                                            : ir_expr(EXPR_DEREF, parameter->type, pointer, NULL);
    }
    if (is_changeable(callee->site, parameter)) return;
    if (path) g_hash_table_insert(callee->paths, (void *)parameter, path);
    g_hash_table_insert(callee->strings, (void *)parameter,
                        (void *)string_of(callee->caller, argument));
}

IrExpr *capture_length(Lowering *lowering, const IrExpr *extent) {
    IR_EACH(IrVar, var, lowering->site->survey.variables) {
        IrExpr *place = ir_ref(var);
        for (; place->type->base && place->type->extent != extent; place = ir_deref(ir_load(place)))
            continue;
        if (place->type->extent == extent)
            return ir_value(add_capture(lowering->site, CAPTURE_LENGTH, place,
                                        ir_format("%s_length", var->name), ir_long_type())
                                ->var);
    }
    return NULL;
}

// Lowered, "a ?: b" would need a temporary, which a launcher has no place for.
static bool find_memory_use(IrExpr *expr, void *found) {
    *(bool *)found |= expr->kind == EXPR_CALL || expr->kind == EXPR_STATEMENT ||
                      (expr->kind == EXPR_SELECT && !expr->b) ||
                      (expr->kind == EXPR_LOAD && expr->a->kind != EXPR_VAR);
    return true;
}

IrExpr *capture_operand(Lowering *lowering, const IrExpr *operand, const char *name) {
    Site *site = lowering->site;
    if (!effects_is_repeatable(operand)) {
        site_refuse(site, &operand->span, "side-effect", "a bound or clause may have side effects");
        return refused_expr();
    }
    const IrExpr *bare = ir_strip_casts(operand);
    IrExpr *path = bare->kind == EXPR_LOAD ? capture_path(lowering, bare->a) : NULL;
    bool uses_memory = false;
    ir_walk_expr(operand, &(IrVisitor){.expr = find_memory_use, .context = &uses_memory});
    if (path || !uses_memory) return lower_expr(lowering, operand);
    IrType *type = lower_type(lowering, operand->type, &operand->span);
    return ir_value(add_capture(site, CAPTURE_EXPRESSION, operand, name, type)->var);
}
