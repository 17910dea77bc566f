// Analyses a kernel's memory, and decides where its own variables live.
#include "rewriters/regions/regions.h"
#include "rewriters/regions/updates.h"

// CUDA reserves a thread's own memory for every thread that the device could hold.
enum { MAX_THREAD_BYTES = 4096, POOL_ALIGN = 16 };

static bool may_overlap(const Access *a, const Access *b) {
    int64_t gap;
    return !poly_is_constant(poly_subtract(b->offset, a->offset), &gap) ||
           !poly_is_invariant(a->offset) || (gap < a->size && -gap < b->size);
}

// A copy that the loop reads before writing the same place holds state, such as a random seed,
// and the program's output depends on which thread runs which iterations.
static bool carries_state(const Accesses *accesses, const Loop *loop, const IrVar *copy) {
    for (guint r = loop->first_access; r < loop->end_access; r++) {
        const Access *read = accesses->accesses->pdata[r];
        if (read->root != copy || !read->is_read) continue;
        for (guint w = loop->first_access; w < loop->end_access; w++) {
            const Access *write = accesses->accesses->pdata[w];
            if (write->root != copy || !write->is_write || !may_overlap(read, write)) continue;
            if (w >= r) return true;
            break;
        }
    }
    return false;
}

static void visit_all(const Kernel *kernel, IrVisitor visitor) {
    ir_walk_stmt(kernel->code, &visitor);
    IR_EACH(IrFunction, callee, kernel->callees) ir_walk_stmt(callee->body, &visitor);
}

// A program may only ever see the host's addresses.
static bool use_host_address(IrExpr *expr, void *context) {
    Site *site = context;
    if (expr->kind != EXPR_CAST || expr->type->kind != TYPE_INT ||
        expr->a->type->kind != TYPE_POINTER)
        return true;
    const PointerClass *class = pointers_of_value(site->kernel.pointers, expr->a);
    // A pointer that was just loaded is the host's already.
    const IrExpr *loaded = ir_strip_casts(expr->a);
    if (moves_pointer(loaded)) {
        *expr = *ir_cast(expr->type, loaded->items->pdata[1]);
        return true;
    }
    if (class->own || ir_count(class->shared) != 1 ||
        class->shared->pdata[0] == site->kernel.segments || ir_expr_has(expr->a, EXPR_ASSIGN) ||
        ir_expr_has(expr->a, EXPR_CALL)) {
        site_refuse(site, &expr->span, "pointer-cast",
                    "it needs the host's address for a pointer of unknown origin");
        return false;
    }
    IrVar *origin = class->shared->pdata[0];
    IrType *bytes = ir_pointer_type(ir_int_type(1, false));
    IrExpr *start = site_derive(site, ir_format("%s_on_host", origin->name),
                                ir_cast(ir_long_type(), ir_value(origin)));
    IrExpr *distance = ir_binary(OP_SUB, ir_cast(bytes, expr->a), ir_cast(bytes, ir_value(origin)));
    *expr =
        *ir_cast(expr->type, ir_select(expr->a, ir_binary(OP_ADD, start, distance), ir_long(0)));
    return false;
}

static GPtrArray *parameters_of(const Kernel *kernel) {
    GPtrArray *parameters = NULL;
    IR_EACH(Capture, capture, kernel->captures) ir_append(&parameters, capture->var);
    return parameters;
}

void analyze_kernel(Site *site) {
    Kernel *kernel = &site->kernel;
    const IrExpr *offender;
    kernel->pointers = analyze_pointers(kernel->code, parameters_of(kernel), &offender);
    if (offender) {
        bool is_cast = offender->kind == EXPR_CAST || offender->kind == EXPR_INT;
        site_refuse(site, &offender->span, is_cast ? "pointer-cast" : "pointer-in-data", "%s",
                    is_cast ? "it makes a pointer from an integer"
                            : "it stores a pointer in memory, or takes the address of one");
        return;
    }
    visit_all(kernel, (IrVisitor){.expr = use_host_address, .context = site});
    kernel->accesses = analyze_accesses(kernel->code, parameters_of(kernel), kernel->pointers,
                                        site->unit->semantics.wraps_signed);
    const IrExpr *call = kernel->accesses->unordered_call;
    if (call)
        site_refuse(site, &call->span, "argument-order",
                    "compilers differ on which argument of '%s' they evaluate first",
                    call->function->name);
    IR_EACH(IrVar, copy, kernel->copies)
        if (carries_state(kernel->accesses, ((IrStmt *)kernel->loops->pdata[0])->loop, copy))
            site_refuse(site, NULL, "thread-state",
                        "each thread carries its own '%s' from one iteration to the next",
                        copy->name);
}

// ---- The pool

typedef struct {
    Site *site;
    GPtrArray *pooled;
    IrStmt *hoisted; // takes the declarations, in a body with jumps
} Placement;

// OpenCL gives a pointer one address space, so what it may point into moves together.
static void pool_class(Placement *placement, const PointerClass *class) {
    IR_EACH(IrVar, var, class->own) ir_append_once(&placement->pooled, var);
}

static bool pool_atomic_target(IrExpr *expr, void *context) {
    Placement *placement = context;
    if (is_atomic_call(expr))
        pool_class(placement,
                   pointers_of_value(placement->site->kernel.pointers, expr->items->pdata[0]));
    return true;
}

static void choose_pooled(Placement *placement) {
    const Kernel *kernel = &placement->site->kernel;
    int64_t kept = 0;
    IR_EACH(IrVar, var, kernel->accesses->objects) {
        if (var->type->kind == TYPE_POINTER) continue;
        const PointerClass *class = pointers_of_root(kernel->pointers, var);
        bool is_large = var->type->kind == TYPE_ARRAY && kept + var->type->size > MAX_THREAD_BYTES;
        if (class->shared || var->type->size < 0 || is_large) {
            ir_append_once(&placement->pooled, var);
            pool_class(placement, class);
        } else if (var->type->kind == TYPE_ARRAY) {
            kept += var->type->size;
        }
    }
    visit_all(kernel, (IrVisitor){.expr = pool_atomic_target, .context = placement});
}

static IrExpr *rounded_up(IrExpr *bytes, int64_t align) {
    if (bytes->kind == EXPR_INT) return ir_long((bytes->integer + align - 1) / align * align);
    return ir_binary(OP_AND, ir_binary(OP_ADD, bytes, ir_long(align - 1)), ir_long(-align));
}

static IrExpr *reserve(Site *site, const IrVar *var) {
    Kernel *kernel = &site->kernel;
    IrExpr *bytes = ir_long(var->type->size);
    if (var->type->size < 0) {
        IrExpr *length = g_hash_table_lookup(kernel->accesses->lengths, var);
        if (!length)
            site_refuse(site, &(IrSpan){.location = var->location}, "array-length",
                        "the length of '%s' is not known before the loop starts", var->name);
        // The declaration may sit behind a test that the length is positive.
        bytes = ir_binary(OP_MUL, length ? length : ir_long(0), ir_long(var->type->base->size));
        if (bytes->kind != EXPR_INT)
            bytes = ir_select(ir_binary(OP_GT, bytes, ir_long(0)), bytes, ir_long(0));
    }
    if (var->type->align > POOL_ALIGN)
        site_refuse(site, &(IrSpan){.location = var->location}, "alignment",
                    "'%s' is aligned to more than %d bytes", var->name, POOL_ALIGN);
    IrExpr *offset = site_derive(site, ir_format("%s_offset", var->name), kernel->pool_bytes);
    kernel->pool_bytes = ir_binary(OP_ADD, offset, rounded_up(bytes, POOL_ALIGN));
    return ir_intrinsic("omp2cuda_pooled", kernel->pool->type, ir_value(kernel->pool), offset,
                        NULL);
}

static void add_initialiser(IrStmt *block, IrExpr *place, IrExpr *init) {
    if (init->kind != EXPR_INIT)
        ir_add(block, ir_evaluate(ir_assign(place, init)));
    else
        IR_EACH(IrExpr, item, init->items)
            add_initialiser(block, ir_index(ir_copy_expr(place, NULL), ir_long(item_at)), item);
}

// The uses still name the variable as an object; redirect_use mends them afterwards.
static void declare_pooled(const Placement *placement, IrVar *var, IrStmt *block) {
    IrExpr *init = var->init, *object = ir_ref(var), *memory = reserve(placement->site, var);
    int64_t size = var->type->size;
    var->type = ir_pointer_type(var->type->kind == TYPE_ARRAY ? var->type->base : var->type);
    ir_add(placement->hoisted ? placement->hoisted : block,
           ir_declare(var, ir_cast(var->type, memory)));
    if (init && init->kind == EXPR_INIT) {
        IrVar *at = ir_local("at", ir_long_type());
        IrExpr *byte = ir_index(ir_copy_expr(memory, NULL), ir_value(at));
        ir_add(block, ir_for(at, ir_long(0), ir_long(size), ir_long(1),
                             ir_evaluate(ir_assign(byte, ir_int(byte->type, 0)))));
    }
    if (init) add_initialiser(block, object, init);
}

static bool pool_declarations(IrStmt *stmt, void *context) {
    Placement *placement = context;
    if (stmt->init && stmt->init->vars &&
        ir_contains(placement->pooled, stmt->init->vars->pdata[0]))
        site_refuse(placement->site, &stmt->span, "pointer-mix",
                    "a pointer may point to this loop's counter or to shared data");
    if (stmt->kind != STMT_BLOCK) return true;
    GPtrArray *items = stmt->items;
    stmt->items = g_ptr_array_new();
    IR_EACH(IrStmt, item, items) {
        IrVar *var = item->vars ? item->vars->pdata[0] : NULL;
        if (var && var->type->kind != TYPE_POINTER && ir_contains(placement->pooled, var))
            declare_pooled(placement, var, stmt);
        else
            ir_add(stmt, item);
    }
    return true;
}

// A jump may pass an array's declaration, but not that of the pointer which replaces it.
static void pool_before_jumps(Placement placement, IrStmt *body) {
    if (!ir_stmt_has(body, STMT_LABEL) && !ir_stmt_has(body, STMT_CASE)) return;
    placement.hoisted = ir_block();
    ir_walk_stmt(body, &(IrVisitor){.stmt = pool_declarations, .context = &placement});
    g_ptr_array_extend_and_steal(placement.hoisted->items, body->items);
    body->items = placement.hoisted->items;
}

static bool redirect_use(IrExpr *expr, void *context) {
    const Placement *placement = context;
    bool is_start = expr->kind == EXPR_DECAY && expr->a->kind == EXPR_VAR;
    const IrExpr *name = is_start ? expr->a : expr;
    if (name->kind != EXPR_VAR || name->type->kind == TYPE_POINTER ||
        !ir_contains(placement->pooled, name->var))
        return true;
    IrExpr *pointer = ir_value(name->var);
    Access *access = expr->access;
    *expr = *(is_start ? pointer : ir_deref(ir_cast(ir_pointer_type(expr->type), pointer)));
    expr->access = access;
    return false;
}

// A parameter is copied to a variable that can be pooled.
static void pool_parameters(Placement *placement, IrFunction *callee) {
    IR_EACH(IrVar, parameter, callee->parameters) {
        if (!ir_contains(placement->pooled, parameter)) continue;
        IrVar *passed = ir_local(parameter->name, parameter->type);
        callee->parameters->pdata[parameter_at] = passed;
        g_ptr_array_insert(callee->body->items, 0, ir_declare(parameter, ir_value(passed)));
    }
}

void place_variables(Site *site) {
    Kernel *kernel = &site->kernel;
    Placement placement = {.site = site};
    choose_pooled(&placement);
    pointers_mark_thread_memory(kernel->pointers, placement.pooled);
    kernel->pool_bytes = ir_long(0);
    if (!placement.pooled) return;
    IR_EACH(Reduction, reduction, kernel->reductions)
        if (ir_contains(placement.pooled, reduction->accumulator))
            site_refuse(site, NULL, "pointer-mix", "a pointer may point to '%s' or to shared data",
                        reduction->accumulator->name);
    kernel->pool = ir_local("pool", ir_pointer_type(ir_int_type(1, false)));
    IR_EACH(IrFunction, callee, kernel->callees) {
        pool_parameters(&placement, callee);
        pool_before_jumps(placement, callee->body);
    }
    pool_before_jumps(placement, kernel->body);
    visit_all(kernel, (IrVisitor){.stmt = pool_declarations, .context = &placement});
    visit_all(kernel, (IrVisitor){.expr = redirect_use, .context = &placement});
    kernel->pool_bytes = site_derive(site, "pool_bytes", kernel->pool_bytes);
}
