// Makes Clang take the host compiler's #if branches in the user's files.
#include <llvm/ADT/StringExtras.h>

#include "translator/frontend/preprocessing.h"

using namespace clang;

namespace omp2cuda {
namespace {

// Clang reads the host's definitions under these names, ahead of its own.
constexpr StringRef hostPrefix = "__omp2cuda_host_";

// Macros from the command line, and those that the macros of Clang's own headers expand to.
bool staysInUserFiles(StringRef name) {
    return !name.starts_with("_") || name.starts_with("__CLANG_ATOMIC_") ||
           name == "__BOOL_WIDTH__" || name == "__LLONG_WIDTH__";
}

// <math.h> passes these on to the user under other names.
bool reachesSystemHeaders(StringRef name) {
    return name.starts_with("__FP_FAST_FMA") || name == "__FAST_MATH__" ||
           name == "__NO_MATH_ERRNO__";
}

class MacroSwapper : public PPCallbacks {
  public:
    explicit MacroSwapper(Preprocessor &preprocessor) : preprocessor(preprocessor) {}

    void LexedFileChanged(FileID id, LexedFileChangeReason /*reason*/,
                          SrcMgr::CharacteristicKind kind, FileID previous,
                          SourceLocation /*place*/) override {
        // The main file is opened before the predefined macros are read.
        if (previous.isInvalid() || id == preprocessor.getPredefinesFileID()) return;
        now = preprocessor.getSourceManager().getLocForStartOfFile(id);
        if (pairs.empty()) collect();
        if (showsHost != (kind == SrcMgr::C_User)) swap();
    }

  private:
    struct Pair {
        IdentifierInfo *name;
        MacroInfo *shown, *hidden; // null where undefined
    };

    MacroInfo *hostMacro(StringRef name) {
        return preprocessor.getMacroInfo(preprocessor.getIdentifierInfo((hostPrefix + name).str()));
    }

    // Operators such as __has_feature are not among the macros that a compiler lists.
    bool hostHasOperator(StringRef name) {
        if (hostMacro("__clang__")) return true;
        if (name == "__has_feature" || name == "__has_extension") {
            const MacroInfo *version = hostMacro("__GNUC__");
            return version && std::stoi(preprocessor.getSpelling(version->tokens()[0])) >= 14;
        }
        return !name.starts_with("__is_") && name != "__has_warning" && name != "__has_embed" &&
               name != "__has_declspec_attribute" && name != "__has_constexpr_builtin" &&
               name != "__building_module";
    }

    void collect() {
        std::vector<StringRef> names;
        for (const auto &macro : preprocessor.macros()) {
            StringRef name = macro.first->getName();
            if (name.consume_front(hostPrefix) || !hostMacro(name)) names.push_back(name);
        }
        for (StringRef name : names) {
            IdentifierInfo *identifier = preprocessor.getIdentifierInfo(name);
            MacroInfo *own = preprocessor.getMacroInfo(identifier);
            MacroInfo *host = hostMacro(name);
            bool isBuiltIn = own && own->isBuiltinMacro();
            if (!host && (staysInUserFiles(name) || (isBuiltIn && hostHasOperator(name)))) continue;
            if (reachesSystemHeaders(name))
                define(identifier, host);
            else
                pairs.push_back({identifier, own, host});
        }
    }

    void define(IdentifierInfo *name, MacroInfo *macro) {
        if (macro)
            preprocessor.appendDefMacroDirective(name, macro, now);
        else if (name->hasMacroDefinition())
            preprocessor.appendMacroDirective(name, new (preprocessor.getPreprocessorAllocator())
                                                        UndefMacroDirective(now));
    }

    void swap() {
        showsHost = !showsHost;
        for (Pair &pair : pairs) {
            // What a #define or #undef has changed holds everywhere from then on.
            if (pair.name && preprocessor.getMacroInfo(pair.name) != pair.shown)
                pair.name = nullptr;
            if (!pair.name) continue;
            std::swap(pair.shown, pair.hidden);
            define(pair.name, pair.shown);
        }
    }

    Preprocessor &preprocessor;
    std::vector<Pair> pairs;
    SourceLocation now;
    bool showsHost = false;
};

} // namespace

void useHostMacros(Preprocessor &preprocessor, StringRef hostMacros) {
    std::string renamed;
    for (StringRef line : llvm::split(hostMacros, '\n'))
        if (line.consume_front("#define "))
            renamed += ("#define " + hostPrefix + line + "\n").str();
    preprocessor.setPredefines(renamed + preprocessor.getPredefines());
    preprocessor.addPPCallbacks(std::make_unique<MacroSwapper>(preprocessor));
}

} // namespace omp2cuda
