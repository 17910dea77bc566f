#include "rewriters/regions/results.h"

#include "rewriters/regions/updates.h"

enum { RESULT_ALIGN = 8 };

static void add_field(IrType *type, const IrVar *var) {
    IrField *field = IR_NEW(IrField);
    int64_t offset = (type->size + var->type->align - 1) / var->type->align * var->type->align;
    *field = (IrField){.name = var->name, .type = var->type, .bit_offset = 8 * offset};
    type->size = offset + var->type->size;
    ir_append(&type->record->fields, field);
}

// The fields follow the accumulators' declarations.
static IrExpr *member(const Site *site, IrVar *record, const IrVar *var) {
    IrExpr *place = ir_expr(EXPR_MEMBER, var->type, ir_ref(record), NULL);
    IR_EACH(IrStmt, declaration, site->kernel.accumulators->items)
        if (declaration->vars->pdata[0] == var)
            place->field = record->type->record->fields->pdata[declaration_at];
    return place;
}

static IrVar *declare_record(const Site *site, IrStmt *block) {
    IrVar *record = ir_local("result", site->result->type);
    ir_add(block, ir_declare(record, ir_expr(EXPR_INIT, record->type, NULL, NULL)));
    return record;
}

static void set(const Site *site, IrStmt *block, IrVar *record, const IrVar *var, IrExpr *value) {
    ir_add(block, ir_evaluate(ir_assign(member(site, record, var), value)));
}

IrVar *collect_result(const Site *site, IrStmt *block) {
    IrVar *record = declare_record(site, block);
    IR_EACH(IrStmt, declaration, site->kernel.accumulators->items)
        set(site, block, record, declaration->vars->pdata[0],
            ir_value(declaration->vars->pdata[0]));
    return record;
}

static IrFunction *new_function(const Site *site, const char *job) {
    IrFunction *function = IR_NEW(IrFunction);
    *function = (IrFunction){.name = ir_format("%s_%s", site->name, job),
                             .result = site->result->type,
                             .body = ir_block()};
    return function;
}

static IrFunction *build_identity(const Site *site) {
    IrFunction *function = new_function(site, "identity");
    IrVar *record = declare_record(site, function->body);
    IR_EACH(Reduction, reduction, site->kernel.reductions) {
        if (reduction->when)
            set(site, function->body, record, reduction->when, ir_long(-1));
        else if (!reduction->fold)
            set(site, function->body, record, reduction->accumulator, reduction->accumulator->init);
    }
    ir_add(function->body, ir_return(ir_value(record)));
    return function;
}

static IrExpr *fold_into(const Reduction *reduction, IrExpr *total, IrExpr *part) {
    GPtrArray *operands = NULL;
    ir_append(&operands, ir_load(ir_copy_expr(total, NULL)));
    ir_append(&operands, ir_load(part));
    return ir_assign(total, ir_call(reduction->fold, operands));
}

static IrStmt *combine_folded(const Site *site, const Reduction *reduction, IrVar *total,
                              IrVar *part) {
    const IrVar *var = reduction->accumulator, *is_set = reduction->is_set;
    IrStmt *both =
        ir_if(ir_load(member(site, part, is_set)),
              ir_evaluate(fold_into(reduction, member(site, total, var), member(site, part, var))));
    IrStmt *choice = ir_if(ir_load(member(site, total, is_set)), both);
    choice->otherwise = ir_block();
    set(site, choice->otherwise, total, var, ir_load(member(site, part, var)));
    set(site, choice->otherwise, total, is_set, ir_load(member(site, part, is_set)));
    return choice;
}

static IrFunction *build_combine(const Site *site) {
    IrFunction *function = new_function(site, "combine");
    IrVar *total = ir_local("total", function->result), *part = ir_local("part", function->result);
    ir_append(&function->parameters, total);
    ir_append(&function->parameters, part);
    IR_EACH(Reduction, reduction, site->kernel.reductions) {
        if (reduction->fold) {
            ir_add(function->body, combine_folded(site, reduction, total, part));
            continue;
        }
        const IrVar *var = reduction->accumulator, *when = reduction->when;
        IrStmt *block = when ? ir_block() : function->body;
        Update update = combining_update(member(site, total, var), reduction->combiner,
                                         ir_load(member(site, part, var)));
        set(site, block, total, var, update_result(&update, ir_load(update.place)));
        if (!when) continue;
        set(site, block, total, when, ir_load(member(site, part, when)));
        ir_add(function->body, ir_if(ir_binary(OP_GT, ir_load(member(site, part, when)),
                                               ir_load(member(site, total, when))),
                                     block));
    }
    ir_add(function->body, ir_return(ir_value(total)));
    return function;
}

void build_result(Site *site) {
    if (!site->kernel.reductions) return;
    IrType *type = IR_NEW(IrType);
    *type = (IrType){.kind = TYPE_RECORD, .align = RESULT_ALIGN, .record = IR_NEW(IrRecord)};
    type->record->name = ir_format("%s_result", site->name);
    IR_EACH(IrStmt, declaration, site->kernel.accumulators->items)
        add_field(type, declaration->vars->pdata[0]);
    type->size = (type->size + RESULT_ALIGN - 1) / RESULT_ALIGN * RESULT_ALIGN;
    site->result = IR_NEW(Result);
    site->result->type = type;
    site->result->identity = build_identity(site);
    site->result->combine = build_combine(site);
}

static IrStmt *exclusively(IrExpr *condition, IrStmt *work) {
    IrStmt *critical = ir_block();
    ir_add(critical, ir_if(condition, work));
    critical->directive = ir_directive("omp critical(omp2cuda_merge)");
    return critical;
}

static IrStmt *keep_latest(IrExpr *target, IrExpr *value, IrExpr *latest, IrExpr *when) {
    IrStmt *keep = ir_block();
    ir_add(keep, ir_evaluate(ir_assign(latest, when)));
    ir_add(keep, ir_evaluate(ir_assign(target, value)));
    return exclusively(ir_binary(OP_GT, when, ir_load(latest)), keep);
}

IrStmt *merge_result(const Site *site, IrVar *record, IrVar *latest) {
    IrStmt *all = ir_block();
    IR_EACH(Reduction, reduction, site->kernel.reductions) {
        IrExpr *target = ir_deref(ir_value(reduction->target));
        IrExpr *value = ir_load(member(site, record, reduction->accumulator));
        IrStmt *one = ir_block();
        if (reduction->fold)
            one = exclusively(ir_load(member(site, record, reduction->is_set)),
                              ir_evaluate(fold_into(reduction, target, value->a)));
        else if (reduction->when)
            one = keep_latest(target, value, ir_index(ir_value(latest), ir_long(reduction_at)),
                              ir_load(member(site, record, reduction->when)));
        else
            add_atomic_update(one, combining_update(target, reduction->combiner, value), NULL,
                              NULL);
        ir_add(all, one->directive ? one : sole_statement(one));
    }
    return all;
}
