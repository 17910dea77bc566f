// Sums up, for each pointer that a kernel takes, how the memory behind it is used.
#include "rewriters/regions/regions.h"

static bool is_exact(const Access *access) {
    for (const Loop *loop = access->loop; loop; loop = loop->parent)
        if (!loop_is_rectangular(loop)) return false;
    return access->is_certain;
}

static Buffer *new_buffer(const Site *site, const IrVar *var) {
    Buffer *buffer = IR_NEW(Buffer);
    *buffer = (Buffer){.capture = site_capture(site, var), .is_exact = true};
    IR_EACH(Access, access, site->kernel.accesses->accesses) {
        if (access->root != var) continue;
        ir_append(&buffer->accesses, access);
        buffer->is_read |= access->is_read;
        buffer->is_written |= access->is_write;
        buffer->is_unbounded |= !access->offset;
        buffer->is_exact &= access->offset && is_exact(access);
    }
    return buffer;
}

// Pointers that are compared must keep their distance on the device: those that are accessed by
// sharing their whole object, and the others by following one of them.
static void keep_distances(const Site *site, Buffer *buffer) {
    const PointerClass *class = pointers_of_root(site->kernel.pointers, buffer->capture->var);
    const Buffer *leader = NULL;
    int accessed = 0;
    IR_EACH(IrVar, var, class->shared) {
        const Buffer *other = site_buffer(site, var);
        if (other && other->accesses) accessed++;
        if (other && (!leader || (other->accesses && !leader->accesses))) leader = other;
    }
    if (!class->is_compared) return;
    if (ir_contains(class->shared, site->kernel.segments)) {
        buffer->is_unbounded = buffer->is_read = true;
        return;
    }
    if (!buffer->accesses && leader != buffer) buffer->partner = leader;
    if (buffer->accesses && accessed > 1) buffer->is_unbounded = true;
}

static bool may_store_to(const Buffer *buffer, const IrType *scalar) {
    IR_EACH(Access, access, buffer->accesses)
        if (access->is_write && access->size <= scalar->size &&
            (access->place->type->kind == scalar->kind || access->size == 1))
            return buffer->capture->kind != CAPTURE_ADDRESS;
    return false;
}

// An iteration may write a scalar through a pointer, and then read it by name.
static void watch_scalar(Site *site, const Capture *value) {
    IrVar *var = value->kind == CAPTURE_PATH ? value->source->var : NULL;
    if (!var || value->is_private || !var->canonical->address_escapes || var->type->is_const ||
        !ir_is_arithmetic(var->type) || !ir_stmt_uses(site->kernel.body, value->var))
        return;
    Capture *address = NULL;
    IR_EACH(Buffer, buffer, site->kernel.buffers) {
        if (!may_store_to(buffer, var->type)) continue;
        if (!address) {
            address = IR_NEW(Capture);
            *address =
                (Capture){CAPTURE_ADDRESS,
                          ir_local(ir_format("%s_home", var->name), ir_pointer_type(var->type)),
                          .source = ir_ref(var)};
            ir_append(&site->kernel.captures, address);
        }
        Watch *watch = IR_NEW(Watch);
        *watch = (Watch){address->var, buffer->capture->var};
        ir_append(&site->kernel.watches, watch);
    }
}

void find_buffers(Site *site) {
    const IrVar *segments = site->kernel.segments;
    IR_EACH(IrVar, var, site_captures_in(site, site->kernel.code))
        if (var->type->kind == TYPE_POINTER && var != segments)
            ir_append(&site->kernel.buffers, new_buffer(site, var));
    if (segments) ir_append(&site->kernel.buffers, new_buffer(site, segments));
    IR_EACH(Buffer, buffer, site->kernel.buffers) keep_distances(site, buffer);
    IR_EACH(Capture, capture, site->kernel.captures) watch_scalar(site, capture);
}
