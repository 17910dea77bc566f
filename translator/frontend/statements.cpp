// Statements and OpenMP directives, and the tokens that each covers.
#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/StmtOpenMP.h>

#include "translator/frontend/converter.h"

using namespace clang;

namespace omp2cuda {
namespace {

bool isLoop(IrStmtKind kind) {
    return kind == STMT_FOR || kind == STMT_WHILE || kind == STMT_DO;
}

// Clauses whose operand is one value, and not a list.
bool takesValue(StringRef name) {
    return llvm::is_contained<StringRef>(
        {"if",        "final",        "num_threads", "safelen",       "simdlen",
         "collapse",  "ordered",      "schedule",    "dist_schedule", "device",
         "num_teams", "thread_limit", "priority",    "grainsize",     "num_tasks",
         "hint",      "filter",       "partial",     "novariants",    "nocontext"},
        name);
}

const char *keyword(const OMPClause *clause, unsigned value) {
    StringRef word = getOpenMPSimpleClauseTypeName(clause->getClauseKind(), value);
    return word == "unknown" ? nullptr : intern(word);
}

template <typename Clause> void describeReduction(IrClause &result, OMPClause *source) {
    auto *reduction = dyn_cast<Clause>(source);
    if (!reduction) return;
    DeclarationName name = reduction->getNameInfo().getName();
    result.kind = name.isIdentifier() ? intern(name.getAsString())
                                      : getOperatorSpelling(name.getCXXOverloadedOperator());
    result.is_user_defined = llvm::any_of(reduction->reduction_ops(), [](const Expr *combiner) {
        return isa_and_nonnull<CallExpr>(combiner);
    });
}

// Clang spells a declared combiner as a call through an opaque name of its declaration.
OMPDeclareReductionDecl *declarationOf(Expr *combiner) {
    auto *call = dyn_cast_or_null<CallExpr>(combiner);
    auto *callee = call ? dyn_cast<OpaqueValueExpr>(call->getCallee()->IgnoreImpCasts()) : nullptr;
    auto *name =
        callee ? dyn_cast<DeclRefExpr>(callee->getSourceExpr()->IgnoreImpCasts()) : nullptr;
    return name ? dyn_cast<OMPDeclareReductionDecl>(name->getDecl()) : nullptr;
}

void describeKeywords(IrClause &result, OMPClause *source) {
    describeReduction<OMPReductionClause>(result, source);
    describeReduction<OMPTaskReductionClause>(result, source);
    describeReduction<OMPInReductionClause>(result, source);
    if (auto *reduction = dyn_cast<OMPReductionClause>(source)) {
        if (reduction->getModifier() != OMPC_REDUCTION_default)
            result.modifier = keyword(source, reduction->getModifier());
    } else if (auto *schedule = dyn_cast<OMPScheduleClause>(source)) {
        result.kind = keyword(source, schedule->getScheduleKind());
        result.modifier = keyword(source, schedule->getFirstScheduleModifier());
    } else if (auto *last = dyn_cast<OMPLastprivateClause>(source)) {
        result.modifier = keyword(source, last->getKind());
    } else if (auto *sharing = dyn_cast<OMPDefaultClause>(source)) {
        result.kind = keyword(source, static_cast<unsigned>(sharing->getDefaultKind()));
    } else if (auto *binding = dyn_cast<OMPProcBindClause>(source)) {
        result.kind = keyword(source, static_cast<unsigned>(binding->getProcBindKind()));
    } else if (auto *map = dyn_cast<OMPMapClause>(source)) {
        result.kind = keyword(source, map->getMapType());
    } else if (auto *depend = dyn_cast<OMPDependClause>(source)) {
        result.kind = keyword(source, depend->getDependencyKind());
    } else if (auto *condition = dyn_cast<OMPIfClause>(source)) {
        if (condition->getNameModifier() != llvm::omp::OMPD_unknown)
            result.modifier =
                intern(llvm::omp::getOpenMPDirectiveName(condition->getNameModifier()));
    }
}

} // namespace

IrStmt *Converter::stmt(Stmt *source) {
    if (!source) return nullptr;
    if (!descend(source)) return ir_stmt(STMT_EMPTY);
    IrStmt *result = nullptr;
    if (auto *attributed = dyn_cast<AttributedStmt>(source)) {
        result = stmt(attributed->getSubStmt());
        int first = recorder.tokenAt(source->getBeginLoc());
        if (first) result->span.first = std::min(first, result->span.first);
    } else {
        result = unplaced(source);
        place(*result, source);
    }
    depth--;
    return result;
}

IrStmt *Converter::unplaced(Stmt *source) {
    if (auto *value = dyn_cast<Expr>(source)) return ir_evaluate(expr(value));
    if (auto *declared = dyn_cast<DeclStmt>(source)) return declaration(declared);
    if (auto *pragma = dyn_cast<OMPExecutableDirective>(source)) return directive(pragma);
    if (isa<NullStmt>(source)) return ir_stmt(STMT_EMPTY);
    if (isa<CompoundStmt>(source)) {
        IrStmt *block = ir_block();
        for (Stmt *item : source->children()) ir_add(block, stmt(item));
        return block;
    }
    if (auto *assembly = dyn_cast<AsmStmt>(source)) {
        IrStmt *result = ir_stmt(STMT_ASM);
        result->value = ir_expr(EXPR_OTHER, ir_void_type(), nullptr, nullptr);
        result->value->text = "asm";
        result->value->span.location = locate(assembly->getAsmLoc());
        for (Stmt *operand : assembly->children())
            ir_append(&result->value->items, expr(cast<Expr>(operand)));
        return result;
    }
    return isa<IfStmt, ForStmt, WhileStmt, DoStmt, SwitchStmt>(source) ? control(source)
                                                                       : jump(source);
}

IrStmt *Converter::control(Stmt *source) {
    auto guarded = [this](IrStmtKind kind, auto *written, Stmt *body) {
        IrStmt *result = ir_stmt(kind);
        result->condition = expr(written->getCond());
        result->body = stmt(body);
        return result;
    };
    if (auto *branch = dyn_cast<IfStmt>(source)) {
        IrStmt *result = guarded(STMT_IF, branch, branch->getThen());
        result->otherwise = stmt(branch->getElse());
        return result;
    }
    if (auto *loop = dyn_cast<ForStmt>(source)) {
        IrStmt *init = stmt(loop->getInit());
        IrStmt *result = guarded(STMT_FOR, loop, loop->getBody());
        result->init = init;
        result->step = expr(loop->getInc());
        return result;
    }
    if (auto *loop = dyn_cast<WhileStmt>(source)) return guarded(STMT_WHILE, loop, loop->getBody());
    if (auto *loop = dyn_cast<DoStmt>(source)) return guarded(STMT_DO, loop, loop->getBody());
    auto *choice = cast<SwitchStmt>(source);
    return guarded(STMT_SWITCH, choice, choice->getBody());
}

IrExpr *Converter::caseValue(Expr *source) {
    IrExpr *folded = source ? constant(source) : nullptr;
    return folded ? folded : expr(source);
}

// Jumps, and the labels that they go to.
IrStmt *Converter::jump(Stmt *source) {
    IrStmt *result = ir_stmt(STMT_GOTO);
    if (auto *label = dyn_cast<SwitchCase>(source)) {
        result->kind = STMT_CASE;
        if (auto *valued = dyn_cast<CaseStmt>(source)) {
            result->value = caseValue(valued->getLHS());
            result->step = caseValue(valued->getRHS());
        }
        result->body = stmt(label->getSubStmt());
    } else if (auto *named = dyn_cast<LabelStmt>(source)) {
        result->kind = STMT_LABEL;
        result->label = intern(named->getName());
        result->body = stmt(named->getSubStmt());
    } else if (auto *direct = dyn_cast<GotoStmt>(source)) {
        result->label = intern(direct->getLabel()->getName());
    } else if (auto *computed = dyn_cast<IndirectGotoStmt>(source)) {
        result->value = expr(computed->getTarget());
    } else if (auto *exit = dyn_cast<ReturnStmt>(source)) {
        result->kind = STMT_RETURN;
        result->value = expr(exit->getRetValue());
    } else if (isa<BreakStmt, ContinueStmt>(source)) {
        result->kind = isa<BreakStmt>(source) ? STMT_BREAK : STMT_CONTINUE;
    } else {
        failure.set(locate(source->getBeginLoc()), "this kind of statement is not supported");
    }
    return result;
}

IrStmt *Converter::declaration(DeclStmt *source) {
    IrStmt *result = ir_stmt(STMT_DECLARE);
    for (Decl *each : source->decls()) {
        noteHiddenUses(each);
        // An extern declaration makes no object here.
        if (auto *var = dyn_cast<VarDecl>(each); var && !var->hasExternalStorage())
            ir_append(&result->vars, variable(var));
        auto *alias = dyn_cast<TypedefNameDecl>(each);
        if (!alias || !alias->getUnderlyingType()->isVariablyModifiedType()) continue;
        for (IrType *part = type(alias->getUnderlyingType()); part; part = part->base) {
            // A length that another declarator wrote was evaluated there.
            if (!part->extent || part->extent->span.first < recorder.tokenAt(source->getBeginLoc()))
                continue;
            result->value =
                result->value ? ir_binary(OP_COMMA, result->value, part->extent) : part->extent;
        }
    }
    return result;
}

// ---- Spans

int Converter::findToken(int from, StringRef spelling) const {
    for (int index = from; index && index < recorder.tokenCount(); index++)
        if (recorder.token(index).spelling == spelling) return index;
    return 0;
}

// Clang's statements leave out __extension__, and the pragmas that give hints for a loop.
int Converter::withLeadingTokens(int first, bool isLoop) const {
    while (first > 1 && StringRef(recorder.token(first - 1).spelling) == "__extension__") first--;
    while (isLoop && first > 2 && recorder.token(first - 1).kind == TOKEN_PRAGMA_END &&
           recorder.token(first - 2).kind == TOKEN_PRAGMA_BEGIN)
        first -= 2;
    return first;
}

void Converter::place(IrStmt &result, const Stmt *source) {
    int first = withLeadingTokens(recorder.tokenAt(source->getBeginLoc()), isLoop(result.kind));
    const IrStmt *tail = result.otherwise ? result.otherwise : result.body;
    int last = 0;
    if (tail && result.kind != STMT_DO)
        last = tail->span.last;
    else if (result.directive)
        last = result.directive->end_token;
    else if (result.kind == STMT_BLOCK || result.kind == STMT_DECLARE || result.kind == STMT_EMPTY)
        last = recorder.tokenAt(source->getEndLoc());
    else
        last = findToken(recorder.tokenAt(source->getEndLoc()), ";");
    result.span = {locate(source->getBeginLoc()), last ? first : 0, first ? last : 0};
    // Clang supplies an empty statement for a label that ends a block.
    if (result.kind == STMT_EMPTY && last && StringRef(recorder.token(last).spelling) != ";")
        result.span.first = result.span.last = 0;
}

// ---- OpenMP

IrStmt *Converter::directive(OMPExecutableDirective *source) {
    IrStmt *result = ir_stmt(STMT_OMP);
    IrDirective *pragma = result->directive = IR_NEW(IrDirective);
    int first = recorder.tokenAt(source->getBeginLoc());
    // Clang turns "loop" into the directive that it will compile it as.
    bool isGeneric = first && StringRef(recorder.token(first + 1).spelling) == "loop";
    pragma->name =
        isGeneric ? "loop" : intern(llvm::omp::getOpenMPDirectiveName(source->getDirectiveKind()));
    pragma->clauses = g_ptr_array_new();
    pragma->end_token = findToken(first, "\n");
    for (OMPClause *each : source->clauses())
        if (each && !each->isImplicit()) ir_append(&pragma->clauses, clause(each));
    if (!source->isStandaloneDirective()) result->body = stmt(source->getRawStmt());
    return result;
}

IrClause *Converter::clause(OMPClause *source) {
    IrClause *result = IR_NEW(IrClause);
    result->name = intern(llvm::omp::getOpenMPClauseName(source->getClauseKind()));
    describeKeywords(*result, source);
    for (Stmt *child : source->children()) {
        IrExpr *operand = expr(cast_or_null<Expr>(child));
        if (operand && takesValue(result->name))
            result->value = operand;
        else if (operand)
            ir_append(&result->items, operand);
    }
    if (auto *reduction = dyn_cast<OMPReductionClause>(source))
        for (Expr *combiner : reduction->reduction_ops()) {
            OMPDeclareReductionDecl *declaration = declarationOf(combiner);
            ir_append(&result->declared, declaration ? declaredReduction(declaration) : nullptr);
        }
    if (auto *linear = dyn_cast<OMPLinearClause>(source)) result->value = expr(linear->getStep());
    if (auto *aligned = dyn_cast<OMPAlignedClause>(source))
        result->value = expr(aligned->getAlignment());
    return result;
}

} // namespace omp2cuda
