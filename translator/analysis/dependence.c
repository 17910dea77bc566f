#include "translator/analysis/dependence.h"

#include <isl/ctx.h>
#include <isl/options.h>
#include <isl/set.h>

// Past these limits a loop is taken to carry a dependence.
enum { MAX_OPERATIONS = 200000, MAX_SOLVED_PAIRS = 300, MAX_FLAT_ACCESSES = 4, MAX_DIMENSIONS = 8 };

// An access's offset, split along strides. Each part is affine, and counted in its stride.
typedef struct {
    const Access *access;
    const Polynomial *parts[MAX_DIMENSIONS];
} Split;

typedef struct {
    const Loop *scope, *loop;
    GPtrArray *accesses; // to one root, without repeats
    // Ascending. The first is one byte, so that accesses of different sizes can be compared.
    Term strides[MAX_DIMENSIONS];
    int dimensions;
    GPtrArray *common; // outer loops that move all of them alike
    GPtrArray *splits;
    int solved_pairs;
} Query;

// ---- The conflict between two accesses, as an isl set

typedef struct {
    GString *constraints;
    GPtrArray *parameters, *variables; // interned names
    const Loop *scope;
} Problem;

static const char *counter_name(Problem *problem, const Loop *loop, char side) {
    const char *name =
        ir_format("%c%d", loop_encloses(problem->scope, loop) ? side : 'o', loop->symbol.id);
    ir_append_once(&problem->variables, name);
    return name;
}

// A product of symbols becomes a parameter of its own, which only widens the set.
static void add_polynomial(Problem *problem, const Polynomial *poly, char side) {
    g_string_append_c(problem->constraints, '0');
    for (int k = 0; k < poly->count; k++) {
        const Term *term = &poly->terms[k];
        const char *name = "";
        if (term_loop(term) && term->count == 1) {
            name = counter_name(problem, term_loop(term), side);
        } else if (term->count) {
            name = "p";
            if (term_loop(term)) name = ir_format("p%c", side);
            for (int f = 0; f < term->count; f++)
                name = ir_format("%s_%d", name, term->factors[f]->id);
            ir_append_once(&problem->parameters, name);
        }
        g_string_append_printf(problem->constraints, " %c %" G_GINT64_FORMAT "%s",
                               term->coefficient < 0 ? '-' : '+', ABS(term->coefficient), name);
    }
}

static void add_relation(Problem *problem, const Polynomial *left, char left_side,
                         const char *relation, const Polynomial *right, char right_side) {
    g_string_append(problem->constraints, " and ");
    add_polynomial(problem, left, left_side);
    g_string_append_printf(problem->constraints, " %s ", relation);
    add_polynomial(problem, right, right_side);
}

static void add_domain(Problem *problem, const Loop *innermost, char side) {
    for (const Loop *loop = innermost; loop; loop = loop->parent) {
        if (!loop->low) continue;
        const Polynomial *counter = poly_symbol(&loop->symbol);
        add_relation(problem, loop->low, side, "<=", counter, side);
        add_relation(problem, counter, side, "<=", loop->high, side);
        int64_t step = loop->form.step->integer;
        const Polynomial *moved = poly_subtract(counter, step > 0 ? loop->low : loop->high);
        if (ABS(step) == 1 || !moved) continue;
        g_string_append(problem->constraints, " and (");
        add_polynomial(problem, moved, side);
        g_string_append_printf(problem->constraints, ") mod %" G_GINT64_FORMAT " = 0", ABS(step));
    }
}

static char *joined(const GPtrArray *names) {
    GString *text = g_string_new(NULL);
    IR_EACH(const char, name, names) g_string_append_printf(text, "%s%s", name_at ? "," : "", name);
    return g_string_free(text, false);
}

static bool is_empty(const Problem *problem) {
    static isl_ctx *context;
    if (!context) {
        context = isl_ctx_alloc();
        isl_options_set_on_error(context, ISL_ON_ERROR_CONTINUE);
        isl_ctx_set_max_operations(context, MAX_OPERATIONS);
    }
    isl_ctx_reset_operations(context);
    isl_ctx_reset_error(context);
    g_autofree char *parameters = joined(problem->parameters);
    g_autofree char *variables = joined(problem->variables);
    g_autofree char *text =
        g_strdup_printf("[%s] -> { [%s] : %s }", parameters, variables, problem->constraints->str);
    isl_set *set = isl_set_read_from_str(context, text);
    bool empty = isl_set_is_empty(set) == isl_bool_true;
    isl_set_free(set);
    return empty;
}

static bool may_conflict(const Query *query, const Split *a, const Split *b) {
    g_autoptr(GString) constraints = g_string_new(NULL);
    Problem problem = {.constraints = constraints, .scope = query->scope};
    const char *source = counter_name(&problem, query->loop, 'a');
    g_string_printf(constraints, "%s != %s", source, counter_name(&problem, query->loop, 'b'));
    add_domain(&problem, a->access->loop, 'a');
    add_domain(&problem, b->access->loop, 'b');
    const Polynomial *a_end = poly_add(a->parts[0], poly_constant(a->access->size));
    const Polynomial *b_end = poly_add(b->parts[0], poly_constant(b->access->size));
    if (!a_end || !b_end) return true;
    add_relation(&problem, a->parts[0], 'a', "<", b_end, 'b');
    add_relation(&problem, b->parts[0], 'b', "<", a_end, 'a');
    for (int d = 1; d < query->dimensions; d++)
        add_relation(&problem, a->parts[d], 'a', "=", b->parts[d], 'b');
    return !is_empty(&problem);
}

// Most pairs need no solver: a subscript that is the same in both tells the iterations apart.
static bool is_plainly_apart(const Query *query, const Split *a, const Split *b) {
    for (int d = 1; d < query->dimensions; d++) {
        const Polynomial *part = a->parts[d];
        bool tells = poly_uses(part, query->loop) && poly_equal(part, b->parts[d]);
        for (int k = 0; tells && k < part->count; k++) {
            const Loop *loop = term_loop(&part->terms[k]);
            tells = !loop || loop == query->loop || !loop_encloses(query->scope, loop);
        }
        if (tells) return true;
    }
    return false;
}

static bool any_conflict(Query *query) {
    query->solved_pairs = 0;
    IR_EACH(Split, a, query->splits) {
        if (!a->access->is_write) continue;
        IR_EACH(Split, b, query->splits) {
            if ((b->access->is_write && b_at < a_at) || is_plainly_apart(query, a, b)) continue;
            if (++query->solved_pairs > MAX_SOLVED_PAIRS || may_conflict(query, a, b)) return true;
        }
    }
    return false;
}

// ---- Reading flat offsets as subscripts

static bool divides(const Term *stride, const Term *term, Term *quotient) {
    if (!term_divide_symbols(term, stride, quotient) || term->coefficient % stride->coefficient)
        return false;
    quotient->coefficient /= stride->coefficient;
    return true;
}

static void add_stride(Query *query, const Term *term) {
    Term stride = term_without_counter(term), ignored;
    stride.coefficient = ABS(stride.coefficient);
    int at = 1;
    for (; at < query->dimensions; at++) {
        const Term *other = &query->strides[at];
        if (other->count == stride.count && other->coefficient == stride.coefficient &&
            term_divide_symbols(other, &stride, &ignored))
            return;
        if (other->count > stride.count ||
            (other->count == stride.count && other->coefficient > stride.coefficient))
            break;
    }
    if (query->dimensions == MAX_DIMENSIONS || (!stride.count && stride.coefficient == 1)) return;
    for (int d = query->dimensions++; d > at; d--) query->strides[d] = query->strides[d - 1];
    query->strides[at] = stride;
}

// What every access adds alike, and the scope does not change, cannot cause a conflict.
static bool is_common(const Query *query, const Term *term) {
    return ir_contains(query->common, term_loop(term));
}

static void find_common_loops(Query *query) {
    const Access *first = query->accesses->pdata[0];
    for (const Loop *loop = query->scope->parent; loop; loop = loop->parent) {
        const Polynomial *stride = poly_stride(first->offset, loop);
        bool is_alike = true;
        IR_EACH(Access, access, query->accesses)
            is_alike &= poly_equal(poly_stride(access->offset, loop), stride);
        if (is_alike) ir_append(&query->common, loop);
    }
}

static void place_term(const Query *query, Split *split, Term term) {
    for (int d = query->dimensions - 1; d >= 0 && term.coefficient; d--) {
        const Term *stride = &query->strides[d];
        Term quotient;
        if (!term.count && !stride->count && d > 0) {
            // A constant goes to the nearest row, so that a[i][j - 1] stays in row i.
            int64_t size = stride->coefficient, half = d > 1 ? size / 2 : 0;
            int64_t shifted = term.coefficient + half;
            int64_t rows = shifted / size - (shifted % size < 0);
            split->parts[d] = poly_add(split->parts[d], poly_constant(rows));
            term.coefficient -= rows * size;
        } else if (divides(stride, &term, &quotient)) {
            split->parts[d] = poly_add(split->parts[d], poly_term(&quotient));
            return;
        }
    }
}

static bool is_affine(const Polynomial *poly) {
    for (int k = 0; poly && k < poly->count; k++)
        if (term_loop(&poly->terms[k]) && poly->terms[k].count > 1) return false;
    return poly != NULL;
}

static bool split_accesses(Query *query) {
    query->splits = NULL;
    IR_EACH(Access, access, query->accesses) {
        Split *split = IR_NEW(Split);
        split->access = access;
        for (int d = 0; d < query->dimensions; d++) split->parts[d] = poly_constant(0);
        for (int k = 0; k < access->offset->count; k++)
            if (!is_common(query, &access->offset->terms[k]))
                place_term(query, split, access->offset->terms[k]);
        for (int d = 0; d < query->dimensions; d++)
            if (!is_affine(split->parts[d])) return false;
        ir_append(&query->splits, split);
    }
    return true;
}

// Returns false if the test is already known to fail.
static bool add_row_test(const Query *query, int dimension, GPtrArray **tests) {
    RowTest *test = IR_NEW(RowTest);
    test->row_bytes = poly_term(&query->strides[dimension]);
    int64_t low = INT64_MAX, high = INT64_MIN, value;
    bool is_known = true;
    IR_EACH(Split, split, query->splits) {
        Subscript *column = IR_NEW(Subscript);
        *column = (Subscript){split->access, poly_constant(0)};
        for (int d = 0; d < dimension; d++)
            column->offset = poly_add(
                column->offset, poly_multiply(split->parts[d], poly_term(&query->strides[d])));
        if (!column->offset) return false;
        ir_append(&test->columns, column);
        if (poly_is_constant(column->offset, &value)) {
            low = MIN(low, value);
            high = MAX(high, value + split->access->size);
        } else {
            is_known = false;
        }
    }
    if (is_known && poly_is_constant(test->row_bytes, &value)) return high - low <= value;
    ir_append(tests, test);
    return true;
}

static bool is_independent_by_rows(Query *query, GPtrArray **tests) {
    IR_EACH(Access, access, query->accesses)
        for (int k = 0; k < access->offset->count; k++) {
            const Term *term = &access->offset->terms[k];
            if (term_loop(term) && !is_common(query, term)) add_stride(query, term);
        }
    if (query->dimensions == 1 || !split_accesses(query) || any_conflict(query)) return false;
    for (int d = 1; d < query->dimensions; d++)
        if (!add_row_test(query, d, tests)) return false;
    return true;
}

// Reading offsets as rows is quicker, but a proof on flat offsets needs no test at run time.
static bool root_is_independent(Query *query, GPtrArray **tests) {
    GPtrArray *row_tests = NULL;
    find_common_loops(query);
    query->strides[0] = (Term){.coefficient = 1};
    query->dimensions = 1;
    bool holds_by_rows = is_independent_by_rows(query, &row_tests);
    if (holds_by_rows && !row_tests) return true;
    query->dimensions = 1;
    bool is_worth_trying = !holds_by_rows || query->accesses->len <= MAX_FLAT_ACCESSES;
    if (is_worth_trying && split_accesses(query) && !any_conflict(query)) return true;
    if (holds_by_rows)
        IR_EACH(RowTest, test, row_tests) ir_append(tests, test);
    return holds_by_rows;
}

static bool repeats(const GPtrArray *accesses, const Access *access) {
    IR_EACH(Access, other, accesses)
        if (other->loop == access->loop && other->size == access->size &&
            other->is_write >= access->is_write && poly_equal(other->offset, access->offset))
            return true;
    return false;
}

static bool prove_root(const Accesses *accesses, Query *query, const IrVar *root,
                       GPtrArray **tests) {
    bool all_commute = true, all_known = true;
    for (guint k = query->scope->first_access; k < query->scope->end_access; k++) {
        const Access *access = accesses->accesses->pdata[k];
        if (access->root != root) continue;
        all_commute &= access->commutes;
        all_known &= access->offset && loop_encloses(query->loop, access->loop);
        if (!repeats(query->accesses, access)) ir_append(&query->accesses, access);
    }
    return all_commute || (all_known && root_is_independent(query, tests));
}

Independence prove_independent(const Accesses *accesses, const Loop *scope, const Loop *loop) {
    Independence result = {0};
    GPtrArray *written = NULL;
    for (guint k = scope->first_access; k < scope->end_access; k++) {
        const Access *access = accesses->accesses->pdata[k];
        if (!access->is_write || ir_contains(written, access->root) ||
            (!access->is_shared && access->scope && loop_encloses(loop, access->scope)))
            continue;
        ir_append(&written, access->root);
        Query query = {.scope = scope, .loop = loop};
        if (!access->is_shared || !prove_root(accesses, &query, access->root, &result.tests))
            return (Independence){.reason = access->root};
    }
    result.is_independent = true;
    return result;
}
