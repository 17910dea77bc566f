// The part of a launcher that bounds what the loop touches, by interval arithmetic.
#include <string.h>

#include "rewriters/print/files.h"
#include "rewriters/regions/reach.h"

// Operations that stand for a call to libm, and trips for a loop with no bounds.
enum { CALL_WEIGHT = 20, UNKNOWN_TRIPS = 16 };

static const Loop *bounded(const Loop *loop) {
    while (loop && !loop->low) loop = loop->parent;
    return loop;
}

static const char *span_name(const Loop *loop) {
    return ir_format("loop_%s_%d", safe_name(loop->form.counter->name), loop->symbol.id);
}

static const char *runs_text(const Loop *loop) {
    return bounded(loop) ? ir_format("%s.runs", span_name(bounded(loop))) : "1";
}

typedef struct {
    const Polynomial *offset;
    const Loop *loop;
    int64_t size;
    const Limit *limits;
} Piece;

static const char *counter_text(Printer *printer, const Loop *loop, const Limit *limit) {
    if (!limit) return span_name(loop);
    const char *span = counter_text(printer, loop, limit->next);
    const char *test = limit->test == OP_GE   ? "at_least"
                       : limit->test == OP_LE ? "at_most"
                                              : "other_than";
    return limit->loop != loop ? span
                               : ir_format("omp2cuda_%s(%s, %s)", test, span,
                                           expr_text(printer, poly_expr(limit->bound)));
}

static const char *plus_counters(Printer *printer, const char *sum, const Piece *piece,
                                 const Loop *loop) {
    if (!loop) return sum;
    sum = plus_counters(printer, sum, piece, loop->parent);
    if (!poly_uses(piece->offset, loop)) return sum;
    return ir_format("omp2cuda_plus(%s, %s, %s)", sum,
                     expr_text(printer, poly_expr(poly_stride(piece->offset, loop))),
                     counter_text(printer, loop, piece->limits));
}

static const char *piece_text(Printer *printer, const Piece *piece) {
    IrExpr *base = poly_expr(poly_stride(piece->offset, NULL));
    const char *start =
        piece->size == 1
            ? ir_format("omp2cuda_just(%s)", expr_text(printer, base))
            : ir_format("omp2cuda_between(%s, %s)", expr_text(printer, base),
                        expr_text(printer, ir_binary(OP_ADD, base, ir_long(piece->size - 1))));
    return plus_counters(printer, start, piece, piece->loop);
}

static const char *span_text(Printer *printer, const Polynomial *poly, const Loop *loop) {
    return piece_text(printer, &(Piece){poly, loop, 1, NULL});
}

// Neighbouring accesses, as in a stencil, become one.
static void add_piece(GPtrArray **pieces, Piece piece) {
    piece.loop = bounded(piece.loop);
    IR_EACH(Piece, other, *pieces) {
        int64_t gap;
        if (other->loop != piece.loop || other->limits != piece.limits ||
            !poly_is_constant(poly_subtract(piece.offset, other->offset), &gap))
            continue;
        other->size = MAX(other->size, gap + piece.size) - MIN(gap, 0);
        if (gap < 0) other->offset = piece.offset;
        return;
    }
    Piece *added = IR_NEW(Piece);
    *added = piece;
    ir_append(pieces, added);
}

static const char *cover_text(Printer *printer, const char *all, const Piece *piece) {
    return ir_format("omp2cuda_cover(%s, %s, %s)", all, runs_text(piece->loop),
                     piece_text(printer, piece));
}

// A write whose strides are the sizes of the loops inside it leaves no gaps. Returns the condition
// for that and for its covering the whole range, or NULL.
static const char *density_text(Printer *printer, const Access *write, const char *range) {
    const char *condition = "", *covered = ir_format("%" G_GINT64_FORMAT, write->size);
    for (const Loop *loop = write->loop; loop; loop = loop->parent) {
        if (!loop_is_rectangular(loop)) return NULL;
        condition = ir_format("%s%s.runs > 0 && ", condition, span_name(loop));
        if (!poly_uses(write->offset, loop)) continue;
        condition =
            ir_format("%s%s == %s && ", condition,
                      expr_text(printer, poly_expr(poly_stride(write->offset, loop))), covered);
        covered = ir_format("%s * omp2cuda_length(%s)", covered, span_name(loop));
    }
    return ir_format("%somp2cuda_length(%s) == %s", condition, range, covered);
}

static const char *flags_text(Printer *printer, const Site *site, const Buffer *buffer,
                              const char *range) {
    g_autoptr(GString) flags = g_string_new(NULL);
    const struct {
        bool is_set;
        const char *name;
    } rows[] = {{buffer->is_read, "READ"},
                {buffer->is_written, "WRITE"},
                {buffer->is_unbounded, "UNBOUNDED"},
                {buffer->is_exact && !buffer->is_unbounded && buffer->accesses, "INSIDE"},
                {buffer->capture->object_bytes, "NAMED"},
                {holds_followed_pointers(site, buffer), "HOLDS_POINTERS"},
                {buffer->partner, "FOLLOWS"}};
    for (size_t k = 0; k < G_N_ELEMENTS(rows); k++)
        if (rows[k].is_set)
            g_string_append_printf(flags, "%sOMP2CUDA_%s", flags->len ? " | " : "", rows[k].name);
    IR_EACH(Access, access, buffer->accesses) {
        const char *dense = range && access->is_write && access->is_certain
                                ? density_text(printer, access, range)
                                : NULL;
        if (dense)
            return ir_format("%s |\n             (%s ? OMP2CUDA_DENSE : 0)", flags->str, dense);
    }
    return flags->len ? g_intern_string(flags->str) : "0";
}

static const char *print_range(Printer *printer, const Buffer *buffer) {
    if (buffer->is_unbounded || !buffer->accesses) return NULL;
    GPtrArray *pieces = NULL;
    IR_EACH(Access, access, buffer->accesses)
        add_piece(&pieces, (Piece){access->offset, access->loop, access->size, access->limits});
    const char *name = fresh_name(printer, ir_format("%s_bytes", buffer->capture->var->name));
    IR_EACH(Piece, piece, pieces)
        print_line(printer, "%s%s = %s;", piece_at ? "" : "omp2cuda_span ", name,
                   cover_text(printer, piece_at ? name : "OMP2CUDA_NOTHING", piece));
    return name;
}

void print_ranges(Printer *printer, const Site *site) {
    const GPtrArray *buffers = site->kernel.buffers;
    IR_EACH(Loop, loop, site->kernel.accesses->loops)
        if (loop->low)
            print_line(printer,
                       "omp2cuda_span %s = omp2cuda_counter(%s, %s, %s, %" G_GINT64_FORMAT ");",
                       span_name(loop), runs_text(loop->parent),
                       span_text(printer, loop->low, loop->parent),
                       span_text(printer, loop->high, loop->parent), ABS(loop->form.step->integer));
    GPtrArray *ranges = NULL;
    IR_EACH(Buffer, buffer, buffers) ir_append(&ranges, print_range(printer, buffer));
    print_line(printer, "const omp2cuda_buffer buffers[] = {");
    IR_EACH(Buffer, buffer, buffers) {
        if (buffer->capture->var == site->kernel.segments) continue;
        const char *range = ranges->pdata[buffer_at];
        guint partner = 0;
        if (buffer->partner) g_ptr_array_find((GPtrArray *)buffers, buffer->partner, &partner);
        const IrExpr *bytes = buffer->capture->object_bytes;
        print_line(printer, "    {%s, %s, %s, %u, %s},", name_of(printer, buffer->capture->var),
                   range ? ir_format("%s.low, %s.high + 1", range, range) : "0, 0",
                   flags_text(printer, site, buffer, range), partner,
                   bytes ? expr_text(printer, bytes) : "0");
    }
    print_line(printer, "};");
}

static const char *joined(const GPtrArray *conditions) {
    const char *all = conditions ? "" : "1";
    IR_EACH(const char, condition, conditions)
        all = ir_format("%s%s%s", all, condition_at ? " &&\n        " : "", condition);
    return all;
}

const char *row_tests_text(Printer *printer, const GPtrArray *tests) {
    GPtrArray *conditions = NULL;
    IR_EACH(RowTest, test, tests) {
        GPtrArray *pieces = NULL;
        IR_EACH(Subscript, column, test->columns)
            add_piece(&pieces, (Piece){column->offset, column->access->loop, column->access->size,
                                       column->access->limits});
        const char *all = "OMP2CUDA_NOTHING";
        IR_EACH(Piece, piece, pieces) all = cover_text(printer, all, piece);
        ir_append_once(&conditions, ir_format("omp2cuda_length(%s) <= %s", all,
                                              expr_text(printer, poly_expr(test->row_bytes))));
    }
    return joined(conditions);
}

static const char *assumption_text(Printer *printer, const Assumption *assumption) {
    const char *runs = runs_text(assumption->loop);
    const char *span = span_text(printer, assumption->value, assumption->loop);
    return assumption->is_bound
               ? ir_format("(%s == 0 || %s.low >= 0)", runs, span)
               : ir_format("omp2cuda_fits(%s, %s, %d)", runs, span, assumption->is_signed);
}

const char *assumptions_text(Printer *printer, const Site *site) {
    GPtrArray *conditions = NULL;
    IR_EACH(Assumption, assumption, site->kernel.accesses->assumptions)
        ir_append_once(&conditions, assumption_text(printer, assumption));
    return joined(conditions);
}

// ---- The amount of work

static bool skip_loops(IrStmt *stmt, void *weight) {
    (void)weight;
    return !stmt->loop;
}

static bool weigh(IrExpr *expr, void *weight) {
    if (expr->kind == EXPR_CALL && expr->function->body)
        ir_walk_stmt(expr->function->body, &(IrVisitor){skip_loops, weigh, weight});
    else if (expr->kind == EXPR_CALL)
        *(int *)weight += CALL_WEIGHT;
    else if (expr->access || expr->kind == EXPR_BINARY)
        *(int *)weight += 1;
    return true;
}

const char *work_text(const Site *site) {
    const char *sum = "";
    IR_EACH(Loop, loop, site->kernel.accesses->loops) {
        int own = 1;
        ir_walk_stmt(loop->stmt->body, &(IrVisitor){skip_loops, weigh, &own});
        double weight = own;
        for (const Loop *around = loop; around; around = around->parent)
            if (!around->low) weight *= UNKNOWN_TRIPS;
        sum = ir_format("%s%s%.0f.0 * %s", sum, *sum ? " + " : "", weight, runs_text(loop));
    }
    return sum;
}

const char *iterations_text(const Site *site) {
    const char *sum = "";
    IR_EACH(Loop, loop, site->kernel.accesses->loops)
        sum = ir_format("%s%s%s", sum, *sum ? " + " : "", runs_text(loop));
    return sum;
}
