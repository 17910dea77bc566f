// Expressions, and the folding of constants.
#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/ExprOpenMP.h>
#include <clang/Basic/Builtins.h>

#include "translator/frontend/converter.h"

using namespace clang;

namespace omp2cuda {
namespace {

#if CLANG_VERSION_MAJOR < 19
using ArraySectionExpr = OMPArraySectionExpr;
#endif

IrOp binaryOp(BinaryOperatorKind kind) {
    StringRef spelling = BinaryOperator::getOpcodeStr(kind);
    for (int op = OP_COMMA; op <= OP_REM; op++)
        if (spelling == ir_op_spelling(static_cast<IrOp>(op))) return static_cast<IrOp>(op);
    return OP_NONE;
}

bool isNumber(const IrExpr *operand) {
    return operand->kind == EXPR_FLOAT ||
           (operand->kind == EXPR_INT && ir_is_integer(operand->type));
}

bool isFoldable(const IrExpr *node) {
    if (node->kind != EXPR_CAST && node->kind != EXPR_UNARY && node->kind != EXPR_BINARY &&
        node->kind != EXPR_SELECT)
        return false;
    for (const IrExpr *operand : {node->a, node->b, node->c})
        if (operand && !isNumber(operand)) return false;
    return node->op != OP_DIV || node->b->kind != EXPR_FLOAT || node->b->real != 0;
}

bool isConstantBuiltin(StringRef name) {
    return name.consume_front("__builtin_") &&
           (name.starts_with("inf") || name.starts_with("huge_val") || name.starts_with("nan") ||
            name == "constant_p" || name == "classify_type");
}

// The user's expression, where Clang has put it in a variable of its own for an OpenMP region.
Expr *capturedValue(Expr *source) {
    auto *name = dyn_cast<DeclRefExpr>(source->IgnoreParens());
    auto *captured = name ? dyn_cast<OMPCapturedExprDecl>(name->getDecl()) : nullptr;
    return captured ? captured->getInit() : nullptr;
}

} // namespace

IrSpan Converter::span(SourceLocation first, SourceLocation last) const {
    int from = recorder.tokenAt(first);
    int to = recorder.tokenAt(last);
    if (!from || !to) return {locate(first), 0, 0};
    return {recorder.token(from).location, from, to};
}

bool Converter::descend(const Stmt *node) {
    if (depth == maxNesting && !failure.cause)
        failure.set(locate(node->getBeginLoc()), nestingMessage);
    if (!failure.cause) depth++;
    return !failure.cause;
}

// Clang would walk down a long sum afresh for each of its operators.
SourceLocation Converter::beginOf(const Expr *source) {
    source = source->IgnoreImpCasts();
    const auto *operation = dyn_cast<BinaryOperator>(source);
    if (!operation) return source->getBeginLoc();
    SourceLocation known = begins.lookup(source);
    if (known.isInvalid()) known = beginOf(operation->getLHS());
    return begins[source] = known;
}

IrExpr *Converter::node(IrExprKind kind, const Expr *source, IrExpr *a, IrExpr *b) {
    IrExpr *result = ir_expr(kind, type(source->getType()), a, b);
    result->span = span(beginOf(source), source->getEndLoc());
    return result;
}

IrExpr *Converter::expr(Expr *written) {
    if (!written) return nullptr;
    // After a failure the tree is thrown away; it only has to stay safe to build on.
    if (!descend(written)) return ir_expr(EXPR_OTHER, type(written->getType()), nullptr, nullptr);
    Expr *source = written->IgnoreParens();
    IrExpr *result = unfolded(source);
    IrExpr *folded = isFoldable(result) ? constant(source) : nullptr;
    depth--;
    return folded ? folded : result;
}

// Returns null if the value is unknown or undefined, or does not fit a node.
IrExpr *Converter::constant(Expr *source) {
    if (!ir_is_arithmetic(type(source->getType()))) return nullptr;
    // Operands are given their known values, so that nothing is evaluated twice.
    for (Stmt *&child : source->children()) {
        auto *operand = dyn_cast_or_null<Expr>(child);
        auto known = constants.find(operand ? operand->IgnoreParens() : nullptr);
        if (known != constants.end() && isa<BinaryOperator, UnaryOperator, CastExpr>(source))
            child = ConstantExpr::Create(context, operand, known->second);
    }
    Expr::EvalResult evaluated;
    if (!source->EvaluateAsRValue(evaluated, context, true) || evaluated.HasUndefinedBehavior)
        return nullptr;
    const APValue &value = evaluated.Val;
    IrExpr *result = node(value.isFloat() ? EXPR_FLOAT : EXPR_INT, source);
    if (value.isFloat()) {
        llvm::APFloat real = value.getFloat();
        bool isInexact = false;
        real.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
        result->real = real.convertToDouble();
    } else if (value.isInt() &&
               (value.getInt().getBitWidth() <= 64 || value.getInt().isRepresentableByInt64())) {
        result->integer = static_cast<int64_t>(value.getInt().extOrTrunc(64).getZExtValue());
    } else {
        return nullptr;
    }
    constants[source] = value;
    return result;
}

IrExpr *Converter::unfolded(Expr *source) {
    if (auto *wrapper = dyn_cast<FullExpr>(source)) return expr(wrapper->getSubExpr());
    if (auto *name = dyn_cast<DeclRefExpr>(source)) return reference(name);
    if (auto *converted = dyn_cast<CastExpr>(source)) return conversion(converted);
    if (auto *operation = dyn_cast<BinaryOperator>(source)) return binary(operation);
    if (auto *operation = dyn_cast<UnaryOperator>(source)) return unary(operation);
    if (auto *choice = dyn_cast<AbstractConditionalOperator>(source)) return select(choice);
    if (auto *access = dyn_cast<MemberExpr>(source)) return member(access);
    if (auto *invocation = dyn_cast<CallExpr>(source)) return call(invocation);
    if (auto *list = dyn_cast<InitListExpr>(source)) return initialiser(list);
    if (auto *query = dyn_cast<UnaryExprOrTypeTraitExpr>(source)) return sizeOf(query);
    if (auto *literal = dyn_cast<StringLiteral>(source)) return string(literal);
    if (auto *name = dyn_cast<PredefinedExpr>(source)) return predefinedName(name);
    if (auto *literal = dyn_cast<ImaginaryLiteral>(source))
        return complexValue(source, nullptr, literal->getSubExpr());
    if (isa<ArraySectionExpr>(source)) return section(source);
    if (auto *literal = dyn_cast<CompoundLiteralExpr>(source))
        return node(EXPR_LITERAL, source, expr(literal->getInitializer()));
    if (auto *element = dyn_cast<ArraySubscriptExpr>(source)) {
        if (!element->getBase()->getType()->isPointerType())
            return other(source, "a vector subscript");
        IrExpr *base = expr(element->getBase());
        return node(EXPR_INDEX, source, base, expr(element->getIdx()));
    }
    if (auto *block = dyn_cast<StmtExpr>(source)) {
        IrExpr *result = node(EXPR_STATEMENT, source);
        result->body = stmt(block->getSubStmt());
        return result;
    }
    if (auto *shared = dyn_cast<OpaqueValueExpr>(source); shared && shared->getSourceExpr())
        return expr(shared->getSourceExpr());
    if (auto *atomic = dyn_cast<AtomicExpr>(source)) return other(source, atomic->getOpAsString());
    if (isa<VAArgExpr>(source)) return other(source, "va_arg");
    if (isa<AddrLabelExpr>(source)) return other(source, "the address of a label");
    if (source->getType()->isNullPtrType()) return node(EXPR_INT, source);
    bool isLeaf = source->children().empty() || isa<OffsetOfExpr>(source);
    IrExpr *literal = isLeaf ? constant(source) : nullptr;
    return literal ? literal : other(source, source->getStmtClassName());
}

IrExpr *Converter::other(Expr *source, StringRef what) {
    IrExpr *result = node(EXPR_OTHER, source);
    result->text = intern(what);
    for (Stmt *child : source->children())
        if (auto *operand = dyn_cast_or_null<Expr>(child)) ir_append(&result->items, expr(operand));
    return result;
}

IrExpr *Converter::reference(DeclRefExpr *source) {
    if (Expr *value = capturedValue(source)) return expr(value);
    if (auto *declared = dyn_cast<VarDecl>(source->getDecl())) {
        IrExpr *result = node(EXPR_VAR, source);
        result->var = variable(declared);
        result->type = result->var->type;
        return result;
    }
    if (auto *declared = dyn_cast<FunctionDecl>(source->getDecl())) {
        IrExpr *result = node(EXPR_FUNCTION, source);
        result->function = function(declared);
        result->type = type(context.getPointerType(declared->getType()));
        return result;
    }
    IrExpr *enumerator = constant(source);
    return enumerator ? enumerator : other(source, source->getDecl()->getNameAsString());
}

IrExpr *Converter::string(const StringLiteral *source) {
    IrExpr *result = node(EXPR_STRING, source);
    auto size = static_cast<size_t>(std::max<int64_t>(result->type->size, 0));
    auto *text = static_cast<char *>(ir_allocate(size));
    llvm::copy(source->getBytes().take_front(size), text);
    result->text = text;
    return result;
}

// In C, GCC's __PRETTY_FUNCTION__ is the bare name, and assert prints it.
IrExpr *Converter::predefinedName(PredefinedExpr *source) {
    IrExpr *result = string(source->getFunctionName());
    if (hostIsClang || !currentFunction) return result;
    result->text = currentFunction->name;
    result->type =
        ir_array_type(result->type->base, static_cast<int64_t>(strlen(result->text)) + 1);
    return result;
}

IrExpr *Converter::conversion(CastExpr *source) {
    IrExpr *operand = expr(source->getSubExpr());
    IrType *target = type(source->getType());
    switch (source->getCastKind()) {
    case CK_LValueToRValue:
        return capturedValue(source->getSubExpr()) ? operand : node(EXPR_LOAD, source, operand);
    case CK_ArrayToPointerDecay: return node(EXPR_DECAY, source, operand);
    case CK_FunctionToPointerDecay:
    case CK_BuiltinFnToFnPtr:
    case CK_AtomicToNonAtomic:
    case CK_NonAtomicToAtomic: return operand;
    case CK_NullToPointer: return node(EXPR_INT, source);
    case CK_ToUnion: return other(source, "a cast to a union");
    case CK_NoOp:
        if (!source->getType()->isVariablyModifiedType() && !isNumber(operand)) return operand;
        break;
    case CK_IntegralCast:
        if (ir_same_arithmetic(target, operand->type) && !isNumber(operand)) return operand;
        break;
    case CK_BitCast:
        if (operand->kind == EXPR_INT && operand->type->kind == TYPE_POINTER)
            return node(EXPR_INT, source);
        break;
    default: break;
    }
    IrExpr *result = node(EXPR_CAST, source, operand);
    result->is_implicit = isa<ImplicitCastExpr>(source);
    return result;
}

IrExpr *Converter::unary(UnaryOperator *source) {
    if (source->isIncrementDecrementOp()) return increment(source);
    UnaryOperatorKind kind = source->getOpcode();
    if (kind == UO_Real || kind == UO_Imag) {
        if (!ir_is_complex(type(source->getSubExpr()->getType())))
            return other(source, kind == UO_Real ? "__real__" : "__imag__");
        IrExpr *part = node(EXPR_MEMBER, source, expr(source->getSubExpr()));
        part->field = ir_complex_part(part->a, kind == UO_Imag)->field;
        return part;
    }
    IrExpr *operand = expr(source->getSubExpr());
    // A function always stands for its address.
    if (kind == UO_Plus || source->getType()->isFunctionType() ||
        source->getSubExpr()->getType()->isFunctionType())
        return operand;
    if (kind == UO_Deref) return node(EXPR_DEREF, source, operand);
    if (kind == UO_AddrOf) return node(EXPR_ADDRESS, source, operand);
    IrExpr *result = node(EXPR_UNARY, source, operand);
    result->op = kind == UO_Minus ? OP_NEGATE : kind == UO_LNot ? OP_NOT : OP_COMPLEMENT;
    return result;
}

IrExpr *Converter::complexValue(Expr *source, Expr *real, Expr *imaginary) {
    if (!ir_is_complex(type(source->getType()))) return other(source, "this complex type");
    IrExpr *result = node(EXPR_INIT, source);
    for (Expr *part : {real, imaginary}) ir_append(&result->items, expr(part));
    return result;
}

IrExpr *Converter::increment(UnaryOperator *source) {
    QualType operand = source->getType().getAtomicUnqualifiedType();
    if (!ir_is_scalar(type(operand)))
        return other(source, UnaryOperator::getOpcodeStr(source->getOpcode()));
    IrType *computation =
        type(context.isPromotableIntegerType(operand) ? context.getPromotedIntegerType(operand)
                                                      : operand);
    IrExpr *one = node(computation->kind == TYPE_FLOAT ? EXPR_FLOAT : EXPR_INT, source);
    one->span.first = one->span.last = 0;
    one->type = computation->kind == TYPE_POINTER ? type(context.IntTy) : computation;
    if (one->kind == EXPR_FLOAT)
        one->real = 1;
    else
        one->integer = 1;
    IrExpr *result = node(EXPR_ASSIGN, source, expr(source->getSubExpr()), one);
    result->op = source->isIncrementOp() ? OP_ADD : OP_SUB;
    result->computation = computation;
    result->yields_old = source->isPostfix();
    return result;
}

IrExpr *Converter::binary(BinaryOperator *source) {
    IrExpr *left = expr(source->getLHS());
    IrExpr *right = expr(source->getRHS());
    IrExpr *result =
        node(source->isAssignmentOp() ? EXPR_ASSIGN : EXPR_BINARY, source, left, right);
    if (auto *compound = dyn_cast<CompoundAssignOperator>(source)) {
        result->op = binaryOp(BinaryOperator::getOpForCompoundAssignment(source->getOpcode()));
        result->computation = type(compound->getComputationResultType());
        return result;
    }
    result->op = binaryOp(source->getOpcode());
    if (result->op == OP_ADD && right->type->kind == TYPE_POINTER) std::swap(result->a, result->b);
    return result;
}

IrExpr *Converter::select(AbstractConditionalOperator *source) {
    auto *shortened = dyn_cast<BinaryConditionalOperator>(source);
    IrExpr *condition = expr(shortened ? shortened->getCommon() : source->getCond());
    IrExpr *result = node(EXPR_SELECT, source, condition);
    if (!shortened) result->b = expr(source->getTrueExpr());
    result->c = expr(source->getFalseExpr());
    return result;
}

IrExpr *Converter::member(MemberExpr *source) {
    IrExpr *base = expr(source->getBase());
    if (source->isArrow()) base = ir_deref(base);
    IrExpr *result = node(EXPR_MEMBER, source, base);
    result->field = field(cast<FieldDecl>(source->getMemberDecl()));
    return result;
}

IrExpr *Converter::call(CallExpr *source) {
    unsigned builtin = source->getBuiltinCallee();
    StringRef name = builtin ? source->getDirectCallee()->getName() : "";
    if (name.starts_with("__builtin_expect") && !source->getArg(1)->HasSideEffects(context))
        return expr(source->getArg(0));
    if (name == "__builtin_complex")
        return complexValue(source, source->getArg(0), source->getArg(1));
    if (IrExpr *folded = isConstantBuiltin(name) ? constant(source) : nullptr) return folded;

    IrExpr *result = node(EXPR_CALL, source, expr(source->getCallee()));
    if (result->a->kind == EXPR_FUNCTION) result->function = std::exchange(result->a, {})->function;
    result->items = g_ptr_array_new();
    for (Expr *argument : source->arguments()) ir_append(&result->items, expr(argument));
    // Only a builtin such as va_start takes an object instead of its value.
    if (builtin && llvm::any_of(source->arguments(), std::mem_fn(&Expr::isLValue))) {
        result->kind = EXPR_OTHER;
        result->text = std::exchange(result->function, {})->name;
    }
    return result;
}

IrExpr *Converter::initialiser(InitListExpr *source) {
    bool isScalar = ir_is_scalar(type(source->getType()));
    if (isScalar && source->getNumInits() == 0)
        return node(source->getType()->isRealFloatingType() ? EXPR_FLOAT : EXPR_INT, source);
    bool isWhole = source->getType()->isAnyComplexType() && source->getNumInits() == 1;
    if (isScalar || isWhole || source->isStringLiteralInit() || source->isTransparent())
        return expr(source->getInit(0));
    IrExpr *result = node(EXPR_INIT, source);
    result->items = g_ptr_array_new();
    if (const FieldDecl *chosen = source->getInitializedFieldInUnion())
        result->field = field(chosen);
    const Expr *previous = nullptr;
    for (Expr *item : source->inits()) {
        bool isZero = !item || isa<ImplicitValueInitExpr>(item);
        if (!isZero && previous && item->IgnoreImpCasts() == previous &&
            item->HasSideEffects(context))
            failure.set(result->span.location,
                        "a range of elements has an initialiser with effects");
        ir_append(&result->items, isZero ? nullptr : expr(item));
        previous = isZero ? nullptr : item->IgnoreImpCasts();
    }
    return result;
}

IrExpr *Converter::sizeOf(UnaryExprOrTypeTraitExpr *source) {
    if (IrExpr *fixed = constant(source)) return fixed;
    if (!source->isArgumentType() && source->getArgumentExpr()->HasSideEffects(context))
        return other(source, "sizeof with side effects");
    IrExpr *result = node(EXPR_SIZEOF, source);
    result->computation = type(source->getTypeOfArgument());
    return result;
}

IrExpr *Converter::section(Expr *source) {
    auto *range = cast<ArraySectionExpr>(source);
    IrExpr *base = expr(range->getBase());
    if (base->type->kind == TYPE_ARRAY && base->kind != EXPR_SECTION) base = ir_load(base);
    IrExpr *result = node(EXPR_SECTION, source, base, expr(range->getLowerBound()));
    // Clang makes a section of a plain subscript that follows one.
    result->c = range->getColonLocFirst().isValid() ? expr(range->getLength()) : ir_long(1);
    if (base->type->base) result->type = base->type->base;
    return result;
}

} // namespace omp2cuda
