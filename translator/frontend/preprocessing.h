// What the front end does while Clang preprocesses: it shows the user's files the host compiler's
// macros, and records files, includes and tokens.
#pragma once

#include <clang/Basic/Version.h>
#include <clang/Lex/Preprocessor.h>

#include "translator/frontend/frontend.h"

namespace omp2cuda {

// The first reason why a file cannot be turned into IR.
struct Failure {
    IrLocation location{};
    const char *cause = nullptr;

    void set(IrLocation where, const char *why) {
        if (!cause) *this = {where, why};
    }
};

// Text that lives as long as the IR does.
const char *intern(llvm::StringRef text);
IrLocation locate(const clang::SourceManager &sources, clang::SourceLocation place);

// Keeps the host's predefined macros in force in the user's files, and Clang's in system headers.
void useHostMacros(clang::Preprocessor &preprocessor, llvm::StringRef hostMacros);

// Fills an IrSource. Two things go beyond source.h, for the editor's sake. A loop hint, or any
// other pragma that _Pragma makes, is a begin token that holds all its text, then an end token.
// A token of a macro has an empty spelling if the host compiler would misread it when written out.
class SourceRecorder : public clang::PPCallbacks {
  public:
    SourceRecorder(clang::Preprocessor &preprocessor, const FrontendInput &input, IrSource &source,
                   Failure &failure);

    // Call once the whole file is read.
    void finish();
    bool isUserCode(clang::SourceLocation place) const;
    // The index of the token that starts here, or 0.
    int tokenAt(clang::SourceLocation place) const {
        return indices.lookup(place);
    }
    IrToken &token(int index) const {
        return g_array_index(source.tokens, IrToken, index);
    }
    int tokenCount() const {
        return static_cast<int>(source.tokens->len);
    }

    void LexedFileChanged(clang::FileID id, LexedFileChangeReason reason,
                          clang::SrcMgr::CharacteristicKind kind, clang::FileID previous,
                          clang::SourceLocation place) override;
    void InclusionDirective(clang::SourceLocation hash, const clang::Token &keyword,
                            llvm::StringRef name, bool isAngled, clang::CharSourceRange nameRange,
                            clang::OptionalFileEntryRef target, llvm::StringRef searchPath,
                            llvm::StringRef relativePath, const clang::Module *module,
#if CLANG_VERSION_MAJOR >= 19
                            bool isImported,
#endif
                            clang::SrcMgr::CharacteristicKind kind) override;
    void PragmaDirective(clang::SourceLocation place,
                         clang::PragmaIntroducerKind introducer) override;
    void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                      clang::SourceRange range, const clang::MacroArgs *arguments) override;

  private:
    IrFile *fileAt(clang::SourceLocation place) const;
    const char *absolutePath(llvm::StringRef name) const;
    llvm::StringRef hostName(clang::FileEntryRef entry) const;
    std::pair<int, int> bytesOf(clang::CharSourceRange range) const;
    IrToken *add(IrTokenKind kind, clang::SourceLocation place, const char *spelling);
    bool canBeWrittenOut(const clang::Token &lexed) const;
    void record(const clang::Token &lexed);
    void limitNesting(const clang::Token &lexed);

    clang::Preprocessor &preprocessor;
    clang::SourceManager &sources;
    const FrontendInput &input;
    IrSource &source;
    Failure &failure;
    llvm::DenseMap<clang::FileID, IrFile *> files;
    llvm::DenseMap<const clang::FileEntry *, const char *> paths;
    llvm::DenseMap<clang::SourceLocation, int> indices;
    // Where the macro use that starts at a byte ends. Its expansion may take further arguments.
    llvm::DenseMap<std::pair<IrFile *, int>, int> useEnds;
    std::string nameBesideIncluder;
    bool isIncludePending = false, isCounterPending = false, followsElse = false;
    int unbrokenTokens = 0, chainedElses = 0, pragmaStart = 0;
};

// How deep statements and expressions may nest; a sum or an else-if chain nests once per link.
constexpr int maxNesting = 10000;
constexpr const char *nestingMessage = "statements or expressions nest more than 10000 deep";

} // namespace omp2cuda
