#include "rewriters/site.h"

#include <stdarg.h>

IrLocation site_location(const Site *site) {
    return site->stmt->span.location;
}

static Remark *new_remark(const Site *site, RemarkKind kind, const IrSpan *place, const char *id,
                          const char *message) {
    Remark *remark = IR_NEW(Remark);
    *remark = (Remark){kind, place && place->location.file ? place->location : site_location(site),
                       site->function->name, id, message};
    return remark;
}

void site_remark(Site *site, RemarkKind kind, const IrSpan *place, const char *id,
                 const char *message) {
    ir_append(&site->remarks, new_remark(site, kind, place, id, message));
}

void site_refuse(Site *site, const IrSpan *place, const char *id, const char *format, ...) {
    if (site->refusal) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    site->refusal = new_remark(site, REMARK_LEFT_BEHIND, place, id, g_intern_string(reason));
}

PrivateVariable *site_private(const Site *site, const IrVar *var) {
    IR_EACH(PrivateVariable, private, site->privates)
        if (private->var == var) return private;
    return NULL;
}

Capture *site_capture(const Site *site, const IrVar *kernel_var) {
    IR_EACH(Capture, capture, site->kernel.captures)
        if (capture->var == kernel_var) return capture;
    return NULL;
}

Buffer *site_buffer(const Site *site, const IrVar *kernel_var) {
    IR_EACH(Buffer, buffer, site->kernel.buffers)
        if (buffer->capture->var == kernel_var) return buffer;
    return NULL;
}

static bool note_variable(IrExpr *expr, void *used) {
    if (expr->kind == EXPR_VAR) g_hash_table_add(used, expr->var);
    return true;
}

GPtrArray *site_captures_in(const Site *site, const IrStmt *code) {
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    ir_walk_stmt(code, &(IrVisitor){.expr = note_variable, .context = used});
    GPtrArray *vars = g_ptr_array_new();
    IR_EACH(Capture, capture, site->kernel.captures)
        if (g_hash_table_contains(used, capture->var)) ir_append(&vars, capture->var);
    return vars;
}

IrExpr *site_derive(Site *site, const char *name, IrExpr *value) {
    const IrVar *plain = ir_loaded_var(ir_strip_casts(value));
    if (value->kind == EXPR_INT || (plain && plain->type->kind == value->type->kind)) return value;
    IR_EACH(Capture, capture, site->kernel.captures)
        if (capture->kind == CAPTURE_DERIVED && ir_equal(capture->var->init, value))
            return ir_value(capture->var);
    Capture *capture = IR_NEW(Capture);
    *capture = (Capture){.kind = CAPTURE_DERIVED, .var = ir_local(name, value->type)};
    capture->var->init = value;
    IR_EACH(Capture, other, site->kernel.captures)
        capture->is_private |= other->is_private && ir_expr_uses(value, other->var);
    ir_append(&site->kernel.captures, capture);
    return ir_value(capture->var);
}

bool buffers_may_overlap(const Site *site) {
    IR_EACH(Buffer, written, site->kernel.buffers)
        IR_EACH(Buffer, other, site->kernel.buffers)
            if (written->is_written && other != written && other->accesses &&
                (written->capture->kind != CAPTURE_ADDRESS ||
                 other->capture->kind != CAPTURE_ADDRESS))
                return true;
    return false;
}

bool is_alone(const Site *site, const Buffer *buffer) {
    return ir_count(pointers_of_root(site->kernel.pointers, buffer->capture->var)->shared) == 1;
}

bool site_has_thread_state(const Site *site) {
    IR_EACH(Reduction, reduction, site->kernel.reductions)
        if (!reduction->is_order_free) return true;
    return ir_count(site->kernel.begin->items) > 0;
}
