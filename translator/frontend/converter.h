// Turns Clang's AST into IR, on demand: what the user's code never names is left alone.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/AST/TypeOrdering.h>

#include "translator/frontend/preprocessing.h"
#include "translator/ir/build.h"

namespace clang {
class OMPClause;
class OMPDeclareReductionDecl;
class OMPExecutableDirective;
} // namespace clang

namespace omp2cuda {

class Converter {
  public:
    Converter(clang::ASTContext &context, const SourceRecorder &recorder, IrUnit &unit,
              Failure &failure, bool hostIsClang)
        : context(context), recorder(recorder), unit(unit), failure(failure),
          hostIsClang(hostIsClang) {}

    void convertUnit();

  private:
    IrLocation locate(clang::SourceLocation place) const {
        return omp2cuda::locate(context.getSourceManager(), place);
    }
    IrSpan span(clang::SourceLocation first, clang::SourceLocation last) const;
    // Counts one more level of nesting. False, with the failure set, if that is one too many.
    bool descend(const clang::Stmt *node);

    // declarations.cpp
    IrType *type(clang::QualType written);
    void describeType(IrType &result, clang::QualType canonical);
    void describeArray(IrType &result, const clang::ArrayType *array);
    IrRecord *record(const clang::RecordDecl *declaration);
    IrField *field(const clang::FieldDecl *declaration);
    IrVar *variable(clang::VarDecl *declaration);
    IrFunction *function(const clang::FunctionDecl *declaration);
    const char *functionName(const clang::FunctionDecl *declaration);
    void defineFunction(clang::FunctionDecl *definition);
    int registerToken(const clang::VarDecl *declaration) const;
    IrVar *reductionVariable(clang::Expr *name);
    IrReduction *declaredReduction(clang::OMPDeclareReductionDecl *declaration);
    void noteHiddenUses(const clang::Decl *declaration);
    void markCalledImplicitly(const clang::Stmt *code);

    // expressions.cpp
    IrExpr *expr(clang::Expr *written);
    IrExpr *unfolded(clang::Expr *source);
    IrExpr *node(IrExprKind kind, const clang::Expr *source, IrExpr *a = nullptr,
                 IrExpr *b = nullptr);
    clang::SourceLocation beginOf(const clang::Expr *source);
    IrExpr *constant(clang::Expr *source);
    IrExpr *other(clang::Expr *source, llvm::StringRef what);
    IrExpr *reference(clang::DeclRefExpr *source);
    IrExpr *string(const clang::StringLiteral *source);
    IrExpr *predefinedName(clang::PredefinedExpr *source);
    IrExpr *conversion(clang::CastExpr *source);
    IrExpr *unary(clang::UnaryOperator *source);
    IrExpr *complexValue(clang::Expr *source, clang::Expr *real, clang::Expr *imaginary);
    IrExpr *increment(clang::UnaryOperator *source);
    IrExpr *binary(clang::BinaryOperator *source);
    IrExpr *select(clang::AbstractConditionalOperator *source);
    IrExpr *member(clang::MemberExpr *source);
    IrExpr *call(clang::CallExpr *source);
    IrExpr *initialiser(clang::InitListExpr *source);
    IrExpr *sizeOf(clang::UnaryExprOrTypeTraitExpr *source);
    IrExpr *section(clang::Expr *source);

    // statements.cpp
    IrStmt *stmt(clang::Stmt *source);
    IrStmt *unplaced(clang::Stmt *source);
    IrStmt *control(clang::Stmt *source);
    IrStmt *jump(clang::Stmt *source);
    IrStmt *declaration(clang::DeclStmt *source);
    IrExpr *caseValue(clang::Expr *source);
    void place(IrStmt &result, const clang::Stmt *source);
    int findToken(int from, llvm::StringRef spelling) const;
    int withLeadingTokens(int first, bool isLoop) const;
    IrStmt *directive(clang::OMPExecutableDirective *source);
    IrClause *clause(clang::OMPClause *source);

    clang::ASTContext &context;
    const SourceRecorder &recorder;
    IrUnit &unit;
    Failure &failure;
    bool hostIsClang;
    IrFunction *currentFunction = nullptr;
    int depth = 0;
    llvm::DenseMap<clang::QualType, IrType *> types;
    llvm::DenseMap<const clang::Expr *, IrExpr *> extents;
    llvm::DenseMap<const clang::Decl *, IrRecord *> records;
    llvm::DenseMap<const clang::Decl *, IrField *> fields;
    llvm::DenseMap<const clang::Decl *, IrVar *> variables;
    llvm::DenseMap<const clang::Decl *, IrFunction *> functions;
    llvm::DenseMap<const clang::Decl *, IrReduction *> reductions;
    llvm::DenseMap<const clang::Expr *, clang::APValue> constants;
    llvm::DenseMap<const clang::Expr *, clang::SourceLocation> begins;
};

} // namespace omp2cuda
