// The part of a launcher that tells OMP2CUDA_VERIFY what the loop writes, and how to compare it.
#include <string.h>

#include "rewriters/print/files.h"
#include "rewriters/print/shapes.h"
#include "rewriters/regions/reach.h"
#include "rewriters/regions/regions.h"
#include "rewriters/regions/updates.h"

enum { MAX_VARIABLE_ROWS = 6 }; // as in omp2cuda_verify.h

// What lets two right runs of a loop end differently.
typedef struct {
    const Site *site;
    bool synchronises, may_round, uses_float;
    bool takes_tickets;       // an iteration sees what others have done atomically
    bool stores_atomically;   // the last of several stores wins
    GPtrArray *updated;       // IrVar: the buffers that atomic operations go to
    GPtrArray *maybe_swapped; // those among them where the operation may not commute
} Freedom;

static bool note_construct(IrStmt *stmt, void *context) {
    Freedom *freedom = context;
    if (stmt->kind != STMT_OMP) return true;
    const IrDirective *directive = stmt->directive;
    freedom->synchronises |=
        ir_directive_has(directive, "atomic") || ir_directive_has(directive, "critical");
    freedom->takes_tickets |= ir_clause(directive, "capture") || ir_clause(directive, "read");
    freedom->stores_atomically |= ir_clause(directive, "write") != NULL;
    freedom->may_round |= stmt != freedom->site->stmt && ir_clause(directive, "reduction");
    return true;
}

static bool note_operation(IrExpr *expr, void *context) {
    Freedom *freedom = context;
    bool computes = expr->kind == EXPR_CALL || expr->kind == EXPR_CAST || expr->op != OP_NONE;
    freedom->uses_float |=
        computes && expr->type->kind == TYPE_FLOAT && expr->type->size == sizeof(float);
    if (expr->kind != EXPR_CALL) return true;
    const char *name = expr->function->name;
    if (!is_atomic_call(expr)) {
        bool is_real = expr->type->kind == TYPE_FLOAT || ir_is_complex(expr->type);
        freedom->may_round |= is_real && !expr->function->body;
        return true;
    }
    const PointerClass *class =
        pointers_of_value(freedom->site->kernel.pointers, expr->items->pdata[0]);
    IR_EACH(IrVar, var, class->shared) {
        ir_append_once(&freedom->updated, var);
        if (strstr(name, "_swap_") || strstr(name, "_cas_"))
            ir_append_once(&freedom->maybe_swapped, var);
    }
    return true;
}

static Freedom find_freedom(const Site *site) {
    IrSemantics semantics = site->unit->semantics;
    Freedom freedom = {site, .may_round = semantics.fuses_multiply_add || semantics.reassociates};
    IrVisitor source = {.stmt = note_construct, .context = &freedom};
    ir_walk_stmt(site->stmt, &source);
    IR_EACH(IrFunction, callee, site->survey.callees) ir_walk_stmt(callee->body, &source);
    IrVisitor kernel = {.expr = note_operation, .context = &freedom};
    ir_walk_stmt(site->kernel.code, &kernel);
    IR_EACH(IrFunction, callee, site->kernel.callees) ir_walk_stmt(callee->body, &kernel);
    return freedom;
}

// ---- How each variable is compared

static const char *combined_by(Combiner combiner) {
    static const char *const names[] = {
        [OP_ADD] = "BY_SUM", [OP_SUB] = "BY_SUM",         [OP_MUL] = "BY_PRODUCT",
        [OP_LT] = "BY_MIN",  [OP_GT] = "BY_MAX",          [OP_AND] = "BY_AND",
        [OP_OR] = "BY_OR",   [OP_LOGICAL_AND] = "BY_ALL", [OP_LOGICAL_OR] = "BY_ANY",
        [OP_XOR] = "BY_XOR"};
    return combiner < G_N_ELEMENTS(names) && names[combiner] ? names[combiner] : "EACH";
}

static bool is_from(const Buffer *buffer, const IrVar *var) {
    const IrVar *base = buffer->capture->source ? base_variable(buffer->capture->source) : NULL;
    return base && base->canonical == var->canonical;
}

// Parts that no buffer holds itself lie behind stored pointers.
static bool holds_parts_of(const Site *site, const Buffer *buffer, const IrVar *var) {
    if (buffer->capture->var != site->kernel.segments) return is_from(buffer, var);
    IR_EACH(Buffer, other, site->kernel.buffers)
        if (is_from(other, var) && other->is_written) return false;
    return true;
}

typedef struct {
    Combiner combiner; // OP_NONE unless the threads gather partial results in the buffer
    bool has_slots;    // a thread's number chooses where
} Parts;

static Parts find_parts(const Site *site, const Buffer *buffer) {
    IR_EACH(IrStmt, stmt, site->partials) {
        Update update;
        read_accumulation(stmt, &update);
        const IrVar *var = base_variable(update.place);
        bool has_slots = thread_numbers_in(site, update.place) > 0;
        if ((has_slots || ir_contains(site->borrowed, var)) && holds_parts_of(site, buffer, var))
            return (Parts){update.op, has_slots};
    }
    return (Parts){OP_NONE, false};
}

// Of a loop that takes tickets, only the counters end alike.
static bool is_loose(const Freedom *freedom, const IrVar *buffer) {
    if (ir_contains(freedom->maybe_swapped, buffer))
        return freedom->takes_tickets || freedom->stores_atomically;
    return freedom->takes_tickets && !ir_contains(freedom->updated, buffer);
}

// ---- The table of variables

typedef struct {
    const char *name, *base, *buffer;
    const IrType *element;
    const char *comparison;
    bool is_scalar, accumulates, has_slots;
} Variable;

typedef struct {
    Printer *printer;
    const Site *site;
    Freedom freedom;
    Shapes shapes;
    GPtrArray *rows;
} Table;

// The size of a type as a launcher can compute it, or NULL.
static const char *size_text(const Table *table, const IrType *type) {
    if (type->size >= 0 || type->kind != TYPE_ARRAY)
        return ir_format("%" G_GINT64_FORMAT, type->size);
    const char *length = type->extent ? NULL : ir_format("%" G_GINT64_FORMAT, type->length);
    IR_EACH(Capture, capture, table->site->kernel.captures)
        if (capture->kind == CAPTURE_LENGTH && capture->source->type->extent == type->extent)
            length = name_of(table->printer, capture->var);
    const char *element = size_text(table, type->base);
    return length && element ? ir_format("%s * %s", length, element) : NULL;
}

static void add_row(Table *table, Variable variable) {
    const char *rows = "";
    int count = 0;
    for (; variable.element->kind == TYPE_ARRAY && variable.element->size < 0;
         variable.element = variable.element->base) {
        const char *bytes = size_text(table, variable.element);
        if (bytes && count < MAX_VARIABLE_ROWS)
            rows = ir_format("%s%s%s", rows, count++ ? ", " : "", bytes);
    }
    ir_append(&table->rows,
              ir_format("{%s, %s, %s, %u, OMP2CUDA_%s, %s%s%s, {%s}}",
                        string_literal(variable.name), variable.base, variable.buffer,
                        shape_number(&table->shapes, variable.element), variable.comparison,
                        variable.is_scalar ? "OMP2CUDA_NO_SUBSCRIPT" : "0",
                        variable.accumulates ? " | OMP2CUDA_ACCUMULATES" : "",
                        variable.has_slots ? " | OMP2CUDA_HAS_SLOTS" : "", count ? rows : "0"));
}

// The type that all stores to a buffer have, or NULL.
static const IrType *stored_type(const Buffer *buffer) {
    const IrType *type = NULL;
    IR_EACH(Access, access, buffer->accesses) {
        const IrType *stored = access->place->type;
        if (!access->is_write) continue;
        if (!ir_is_arithmetic(stored) ||
            (type && (type->kind != stored->kind || type->size != stored->size)))
            return NULL;
        type = stored;
    }
    return type;
}

static bool is_whole_object(const Capture *capture) {
    return capture->kind == CAPTURE_ADDRESS && capture->source->type->kind != TYPE_ARRAY;
}

// Memory that is declared as bytes is taken for what the loop stores in it.
static const IrType *element_type(const Buffer *buffer) {
    const Capture *capture = buffer->capture;
    if (is_whole_object(capture)) return capture->source->type;
    const IrType *type = capture->source ? capture->source->type->base : capture->var->type->base;
    if (type && (type->size > 1 || type->kind == TYPE_ARRAY)) return type;
    return stored_type(buffer) ? stored_type(buffer) : ir_int_type(1, false);
}

static const char *path_name(const IrExpr *path) {
    switch (path->kind) {
    case EXPR_VAR: return path->var->name;
    case EXPR_DEREF: return ir_format("%s[0]", path_name(path->a));
    case EXPR_INDEX: return ir_format("%s[%d]", path_name(path->a), (int)path->b->integer);
    case EXPR_MEMBER:
        return path->a->kind == EXPR_DEREF
                   ? ir_format("%s->%s", path_name(path->a->a), path->field->name)
                   : ir_format("%s.%s", path_name(path->a), path->field->name);
    default: return path_name(path->a);
    }
}

static void add_buffer(Table *table, const Buffer *buffer, guint number, const char *base) {
    const Site *site = table->site;
    const Capture *capture = buffer->capture;
    Parts parts = find_parts(site, buffer);
    bool is_path = capture->kind == CAPTURE_PATH || capture->kind == CAPTURE_ADDRESS;
    Variable variable = {is_path ? path_name(capture->source) : capture->var->name,
                         base,
                         ir_format("%u", number),
                         element_type(buffer),
                         is_loose(&table->freedom, capture->var) ? "LOOSE"
                                                                 : combined_by(parts.combiner),
                         is_whole_object(capture),
                         ir_contains(table->freedom.updated, capture->var),
                         parts.has_slots};
    bool is_reached = capture->var == site->kernel.segments;
    // Such parts are added up without regard to where they lie, so they must be of one type.
    if (buffer->is_written && parts.combiner != OP_NONE && (parts.has_slots || is_reached)) {
        if (stored_type(buffer))
            variable.element = stored_type(buffer);
        else
            variable.comparison = "LOOSE";
    }
    if (is_reached) {
        variable.name = "(memory behind stored pointers)";
        variable.buffer = "OMP2CUDA_REACHED";
    }
    add_row(table, variable);
}

// The runtime combines threads' parts member by member, which for a struct only sums allow.
static void add_reduction(Table *table, const Reduction *reduction) {
    const IrVar *var = site_capture(table->site, reduction->target)->source->var;
    Combiner combiner = reduction->combiner;
    const char *comparison =
        ir_is_arithmetic(var->type) || combiner == OP_ADD ? combined_by(combiner) : "EACH";
    add_row(table,
            (Variable){var->name, name_of(table->printer, reduction->target), "OMP2CUDA_NO_BUFFER",
                       var->type, table->freedom.takes_tickets ? "LOOSE" : comparison, true,
                       !reduction->when && combiner != OP_LT && combiner != OP_GT, false});
}

// What is reached comes last, once all the pointers that lead there are known.
static void add_variables(Table *table, GHashTable *addresses) {
    const Kernel *kernel = &table->site->kernel;
    if (kernel->failure)
        add_row(table, (Variable){"the number of the error path taken",
                                  name_of(table->printer, kernel->failure), "OMP2CUDA_NO_BUFFER",
                                  ir_int_type(sizeof(int), true), "EACH", true, false, false});
    IR_EACH(Reduction, reduction, kernel->reductions) add_reduction(table, reduction);
    IR_EACH(Buffer, buffer, kernel->buffers) {
        const IrVar *var = buffer->capture->var;
        bool leads_to_writes = table->shapes.has_pointees && var != kernel->segments &&
                               holds_followed_pointers(table->site, buffer);
        const char *own = g_hash_table_lookup(addresses, var);
        if (var != kernel->failure && (buffer->is_written || leads_to_writes))
            add_buffer(table, buffer, buffer_at, own ? own : name_of(table->printer, var));
    }
}

void print_saving(Printer *printer, const Site *site, GHashTable *addresses) {
    const IrVar *segments = site->kernel.segments;
    g_autoptr(GPtrArray) shape_rows = g_ptr_array_new();
    g_autoptr(GHashTable) shape_parts = g_hash_table_new(NULL, NULL);
    Table table = {printer,
                   site,
                   find_freedom(site),
                   {shape_rows, shape_parts, segments && site_buffer(site, segments)->is_written},
                   NULL};
    add_variables(&table, addresses);
    guint scope = open_block(printer, "if (is_verified)");
    print_shapes(printer, &table.shapes);
    print_line(printer, "const omp2cuda_variable variables[] = {");
    IR_EACH(const char, row, table.rows) print_line(printer, "    %s,", row);
    print_line(printer, "};");
    print_line(printer, "const omp2cuda_outputs outputs = {%s%s%s, %s, shapes, %u, variables};",
               table.freedom.may_round ? "OMP2CUDA_MAY_ROUND" : "0",
               table.freedom.synchronises ? " | OMP2CUDA_SYNCHRONISES" : "",
               table.freedom.uses_float ? " | OMP2CUDA_USES_FLOAT" : "", iterations_text(site),
               ir_count(table.rows));
    print_decline(printer, "!omp2cuda_save_outputs(&launch, &outputs)");
    close_block(printer, scope);
}
