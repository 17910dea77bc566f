// Types, variables and functions.
#include <clang/AST/Attr.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/Basic/Builtins.h>

#include "translator/frontend/converter.h"

using namespace clang;

namespace omp2cuda {
namespace {

IrTypeKind kindOf(QualType type) {
    if (type->isVoidType()) return TYPE_VOID;
    if (type->isBooleanType()) return TYPE_BOOL;
    if (type->isBitIntType() || type->isBFloat16Type()) return TYPE_OTHER;
    if (type->isIntegerType()) return TYPE_INT;
    if (type->isRealFloatingType()) return TYPE_FLOAT;
    if (type->isPointerType() || type->isNullPtrType()) return TYPE_POINTER;
    if (type->isArrayType()) return TYPE_ARRAY;
    if (type->isRecordType()) return TYPE_RECORD;
    if (type->isFunctionType()) return TYPE_FUNCTION;
    return type->isAnyComplexType() ? TYPE_COMPLEX : TYPE_OTHER;
}

IrStorage storageOf(const VarDecl *declaration) {
    if (isa<ParmVarDecl>(declaration)) return STORAGE_PARAMETER;
    if (declaration->hasLocalStorage()) return STORAGE_AUTO;
    return declaration->hasExternalFormalLinkage() ? STORAGE_EXTERN : STORAGE_STATIC;
}

template <typename... Attributes> bool hasAny(const Decl *declaration) {
    return llvm::any_of(declaration->redecls(),
                        [](const Decl *each) { return (each->hasAttr<Attributes>() || ...); });
}

QualType mostCompleteType(const VarDecl *declaration) {
    for (const VarDecl *each : declaration->redecls())
        if (!each->getType()->isIncompleteType()) return each->getType();
    return declaration->getType();
}

// The function of <complex.h> that a name of <tgmath.h> stands for.
const char *complexName(StringRef name) {
    if (llvm::is_contained<StringRef>({"creal", "cimag", "conj", "carg", "cproj"}, name))
        return intern(name);
    return name == "fabs" ? "cabs" : intern("c" + name.str());
}

} // namespace

// ---- Types

IrType *Converter::type(QualType written) {
    QualType canonical = written.getCanonicalType();
    if (IrType *known = types.lookup(canonical)) return known;
    IrType *result = types[canonical] = IR_NEW(IrType);
    result->spelling = intern(canonical.getAsString(context.getPrintingPolicy()));
    result->is_const = canonical.isConstQualified();
    result->is_volatile = canonical.isVolatileQualified();
    result->is_restrict = canonical.isRestrictQualified();
    result->is_atomic = canonical->isAtomicType();
    bool isObject = !canonical->isPlaceholderType() && !canonical->isFunctionType();
    bool isComplete = isObject && !canonical->isIncompleteType();
    result->size = isComplete && canonical->isConstantSizeType()
                       ? context.getTypeSizeInChars(canonical).getQuantity()
                       : -1;
    result->align = isComplete ? context.getTypeAlignInChars(canonical).getQuantity() : 1;
    describeType(*result,
                 result->is_atomic ? canonical->castAs<AtomicType>()->getValueType() : canonical);
    return result;
}

void Converter::describeType(IrType &result, QualType canonical) {
    result.kind = kindOf(canonical);
    result.is_signed = canonical->isSignedIntegerOrEnumerationType();
    switch (result.kind) {
    case TYPE_POINTER:
        result.base =
            type(canonical->isNullPtrType() ? context.VoidTy : canonical->getPointeeType());
        break;
    case TYPE_ARRAY: describeArray(result, context.getAsArrayType(canonical)); break;
    case TYPE_RECORD: result.record = record(canonical->getAsRecordDecl()); break;
    case TYPE_FUNCTION:
        result.base = type(canonical->castAs<FunctionType>()->getReturnType());
        break;
    case TYPE_COMPLEX:
        result.base = type(canonical->castAs<ComplexType>()->getElementType());
        if (result.base->kind != TYPE_FLOAT ||
            (result.base->size != sizeof(float) && result.base->size != sizeof(double)))
            break;
        result.kind = TYPE_RECORD;
        result.record = ir_complex_type(static_cast<int>(result.base->size))->record;
        result.base = nullptr;
        break;
    default: break;
    }
}

void Converter::describeArray(IrType &result, const ArrayType *array) {
    result.base = type(array->getElementType());
    result.align = result.base->align;
    const auto *fixed = dyn_cast<ConstantArrayType>(array);
    result.length = fixed ? static_cast<int64_t>(fixed->getSize().getZExtValue()) : -1;
    const auto *variable = dyn_cast<VariableArrayType>(array);
    Expr *length = variable ? variable->getSizeExpr() : nullptr;
    if (!length) return;
    result.extent = extents.lookup(length);
    if (!result.extent) result.extent = expr(length);
    extents[length] = result.extent;
}

IrRecord *Converter::record(const RecordDecl *declaration) {
    const Decl *key = declaration->getCanonicalDecl();
    if (IrRecord *known = records.lookup(key)) return known;
    IrRecord *result = records[key] = IR_NEW(IrRecord);
    const NamedDecl *named = declaration;
    if (!named->getIdentifier()) named = declaration->getTypedefNameForAnonDecl();
    *result = {named ? intern(named->getName()) : nullptr, declaration->isUnion(),
               g_ptr_array_new(), false};
    const RecordDecl *definition = declaration->getDefinition();
    if (!definition) return result;
    for (const FieldDecl *each : definition->fields())
        if (each->getIdentifier() || !each->isBitField()) ir_append(&result->fields, field(each));
    return result;
}

IrField *Converter::field(const FieldDecl *declaration) {
    if (IrField *known = fields.lookup(declaration)) return known;
    IrField *result = fields[declaration] = IR_NEW(IrField);
    if (declaration->getIdentifier()) result->name = intern(declaration->getName());
    result->names_macro = result->name && declaration->getIdentifier()->hadMacroDefinition();
    result->type = type(declaration->getType());
    result->bit_offset = static_cast<int64_t>(context.getFieldOffset(declaration));
    if (const Expr *width = declaration->getBitWidth())
        result->bit_width = static_cast<int>(width->EvaluateKnownConstInt(context).getZExtValue());
    return result;
}

// ---- Variables

// In "register i;" the keyword is all that makes a declaration.
int Converter::registerToken(const VarDecl *declaration) const {
    if (declaration->getTypeSpecStartLoc().isInvalid() || declaration->hasAttr<AsmLabelAttr>())
        return 0;
    int token = findToken(recorder.tokenAt(declaration->getBeginLoc()), "register");
    return token < recorder.tokenAt(declaration->getLocation()) ? token : 0;
}

IrVar *Converter::variable(VarDecl *declaration) {
    const Decl *key = declaration->getCanonicalDecl();
    if (IrVar *known = variables.lookup(key)) return known;
    IrVar *var = variables[key] = IR_NEW(IrVar);
    VarDecl *definition = declaration->getDefinition();
    bool isAtFileScope = llvm::any_of(
        declaration->redecls(), [](const VarDecl *each) { return !each->isLocalVarDeclOrParm(); });
    var->name = intern(declaration->getName());
    var->type = type(mostCompleteType(declaration));
    var->storage = storageOf(declaration);
    var->location = locate((definition ? definition : declaration)->getLocation());
    var->unit = &unit;
    var->function = isAtFileScope ? nullptr : currentFunction;
    var->is_definition = declaration->hasDefinition() != VarDecl::DeclarationOnly;
    var->is_register = declaration->getStorageClass() == SC_Register;
    if (var->is_register) var->register_token = registerToken(declaration);
    var->is_thread_local = declaration->getTLSKind() != VarDecl::TLS_None ||
                           hasAny<OMPThreadPrivateDeclAttr>(declaration);
    var->has_cleanup = declaration->hasAttr<CleanupAttr>();
    var->address_escapes = hasAny<CleanupAttr, UsedAttr, SectionAttr>(declaration);
    if (isAtFileScope || var->storage == STORAGE_EXTERN) ir_append(&unit.globals, var);
    if (definition) var->init = expr(definition->getInit());
    return var;
}

// ---- Functions

const char *Converter::functionName(const FunctionDecl *declaration) {
    StringRef name = declaration->getName();
    unsigned builtin = declaration->getBuiltinID();
    if (builtin && context.BuiltinInfo.isLibFunction(builtin)) name.consume_front("__builtin_");
    // Clang's <tgmath.h> picks among overloads that each call one function of <math.h>.
    if (name.starts_with("__tg_") && declaration->getNumParams() > 0) {
        QualType operand = declaration->getParamDecl(0)->getType();
        StringRef plain = name.drop_front(strlen("__tg_"));
        if (const auto *complex = operand->getAs<ComplexType>()) {
            operand = complex->getElementType();
            plain = complexName(plain);
        }
        if (operand == context.DoubleTy) return intern(plain);
        if (operand == context.FloatTy) return intern(plain.str() + "f");
    }
    return intern(name);
}

IrFunction *Converter::function(const FunctionDecl *declaration) {
    const Decl *key = declaration->getCanonicalDecl();
    if (IrFunction *known = functions.lookup(key)) return known;
    IrFunction *result = functions[key] = IR_NEW(IrFunction);
    const FunctionDecl *latest = declaration->getMostRecentDecl();
    const FunctionDecl *definition = declaration->getDefinition();
    bool hasBody = definition && definition->doesThisDeclarationHaveABody();
    bool isUsers = hasBody && recorder.isUserCode(definition->getLocation());
    bool isExternal = latest->hasExternalFormalLinkage();
    bool isLibrarys = (isExternal && latest->getIdentifier()->getBuiltinID()) ||
                      llvm::any_of(latest->redecls(), [this](const FunctionDecl *each) {
                          return !recorder.isUserCode(each->getLocation());
                      });
    result->name = functionName(latest);
    result->result = type(latest->getReturnType());
    result->location = locate((definition ? definition : declaration)->getLocation());
    result->unit = &unit;
    result->is_static = !isExternal || (isUsers && definition->isInlined() &&
                                        !definition->isInlineDefinitionExternallyVisible());
    result->is_variadic = latest->isVariadic();
    // A call to a function with variants, like one to a weak function, may go elsewhere.
    result->is_weak = hasAny<WeakAttr, WeakRefAttr, OMPDeclareVariantAttr>(latest);
    result->is_noreturn = latest->isNoReturn();
    result->is_library = isLibrarys && !isUsers;
    result->is_hidden = latest->getVisibility() != DefaultVisibility;
    // The library may call the user's replacement for one of its functions.
    result->is_called_implicitly = hasAny<ConstructorAttr, DestructorAttr, UsedAttr>(latest) ||
                                   (isLibrarys && isUsers && !result->is_static);
    ir_append(&unit.functions, result);
    return result;
}

void Converter::defineFunction(FunctionDecl *definition) {
    currentFunction = function(definition);
    currentFunction->parameters = g_ptr_array_new();
    for (ParmVarDecl *parameter : definition->parameters())
        ir_append(&currentFunction->parameters, variable(parameter));
    currentFunction->body = stmt(definition->getBody());
    currentFunction = nullptr;
}

// ir_link never sees these variables.
IrVar *Converter::reductionVariable(Expr *name) {
    IrVar *var = variable(cast<VarDecl>(cast<DeclRefExpr>(name)->getDecl()));
    var->canonical = var;
    var->storage = STORAGE_AUTO;
    return var;
}

IrReduction *Converter::declaredReduction(OMPDeclareReductionDecl *declaration) {
    if (IrReduction *known = reductions.lookup(declaration)) return known;
    auto define = [&](const char *job, IrStmt *first, Expr *effect, IrVar *result) {
        IrFunction *made = IR_NEW(IrFunction);
        made->name = intern(declaration->getNameAsString() + job);
        made->result = result->type;
        made->location = locate(declaration->getLocation());
        made->unit = &unit;
        made->definition = made;
        made->body = ir_block();
        ir_add(made->body, first);
        if (effect) ir_add(made->body, ir_evaluate(expr(effect)));
        ir_add(made->body, ir_return(ir_value(result)));
        return made;
    };
    IrReduction *result = reductions[declaration] = IR_NEW(IrReduction);
    IrVar *out = reductionVariable(declaration->getCombinerOut());
    result->combiner = define("_combiner", nullptr, declaration->getCombiner(), out);
    ir_append(&result->combiner->parameters, out);
    ir_append(&result->combiner->parameters, reductionVariable(declaration->getCombinerIn()));

    Expr *written = declaration->getInitializer();
    IrVar *own =
        written ? reductionVariable(declaration->getInitPriv()) : ir_local("omp_priv", out->type);
    IrExpr *zero = ir_is_scalar(own->type) ? ir_cast(own->type, ir_long(0))
                                           : ir_expr(EXPR_INIT, own->type, nullptr, nullptr);
    Expr *call = own->init ? nullptr : written;
    result->initialiser =
        define("_initializer", ir_declare(own, own->init ? own->init : zero), call, own);
    IrVar *original = written ? reductionVariable(declaration->getInitOrig()) : nullptr;
    if (original && ir_stmt_uses(result->initialiser->body, original))
        ir_append(&result->initialiser->parameters, original);
    return result;
}

void Converter::markCalledImplicitly(const Stmt *code) {
    if (!code) return;
    if (const auto *name = dyn_cast<DeclRefExpr>(code))
        if (const auto *callee = dyn_cast<FunctionDecl>(name->getDecl()))
            function(callee)->is_called_implicitly = true;
    for (const Stmt *child : code->children()) markCalledImplicitly(child);
}

// Finds the calls and the second names that a declaration brings and no expression shows.
void Converter::noteHiddenUses(const Decl *declaration) {
    if (const auto *reduction = dyn_cast<OMPDeclareReductionDecl>(declaration)) {
        markCalledImplicitly(reduction->getCombiner());
        markCalledImplicitly(reduction->getInitializer());
        if (const auto *own = cast_or_null<DeclRefExpr>(reduction->getInitPriv()))
            markCalledImplicitly(cast<VarDecl>(own->getDecl())->getInit());
    }
    for (const auto *variant : declaration->specific_attrs<OMPDeclareVariantAttr>())
        markCalledImplicitly(variant->getVariantFuncRef());
    if (const auto *cleanup = declaration->getAttr<CleanupAttr>())
        function(cleanup->getFunctionDecl())->is_called_implicitly = true;

    StringRef target;
    if (const auto *alias = declaration->getAttr<AliasAttr>()) target = alias->getAliasee();
    if (const auto *chosen = declaration->getAttr<IFuncAttr>()) target = chosen->getResolver();
    if (!target.empty())
        for (const Decl *found :
             context.getTranslationUnitDecl()->lookup(&context.Idents.get(target)))
            if (const auto *callee = dyn_cast<FunctionDecl>(found))
                function(callee)->is_called_implicitly = true;

    const auto *var = dyn_cast<VarDecl>(declaration);
    const auto *label = declaration->getAttr<AsmLabelAttr>();
    bool isRenamed = label && !label->isInherited() && !(var && var->hasLocalStorage());
    if (isRenamed || (var && !target.empty()))
        failure.set(locate(declaration->getLocation()),
                    "assembler names and aliases of variables are not supported");
}

void Converter::convertUnit() {
    // Looking a name up may add declarations.
    const std::vector<Decl *> all(context.getTranslationUnitDecl()->decls_begin(),
                                  context.getTranslationUnitDecl()->decls_end());
    for (Decl *each : all) {
        if (!recorder.isUserCode(each->getLocation())) continue;
        noteHiddenUses(each);
        if (auto *var = dyn_cast<VarDecl>(each)) variable(var);
        auto *definition = dyn_cast<FunctionDecl>(each);
        if (definition && definition->doesThisDeclarationHaveABody()) defineFunction(definition);
    }
}

} // namespace omp2cuda
