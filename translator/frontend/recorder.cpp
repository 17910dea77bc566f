// Records the user's files, their includes and the tokens that the parser is given.
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include "translator/frontend/preprocessing.h"
#include "translator/ir/build.h"

using namespace clang;

namespace omp2cuda {
namespace {

// Clang recurses over a chain of operators before its depth can be measured.
constexpr int maxUnbrokenTokens = 4 * maxNesting;

// The rest of a directive's line, with its continuations joined.
std::string restOfLine(const char *&text) {
    std::string line;
    for (; *text && *text != '\n' && *text != '\r'; text++) {
        if (*text == '\\' && (text[1] == '\n' || text[1] == '\r'))
            text += text[1] == '\r' && text[2] == '\n' ? 2 : 1;
        else
            line += *text;
    }
    return line;
}

} // namespace

const char *intern(StringRef text) {
    return g_intern_string(text.str().c_str());
}

IrLocation locate(const SourceManager &sources, SourceLocation place) {
    PresumedLoc presumed = sources.getPresumedLoc(place);
    if (presumed.isInvalid()) return {};
    return {g_intern_string(presumed.getFilename()), static_cast<int>(presumed.getLine()),
            static_cast<int>(presumed.getColumn())};
}

SourceRecorder::SourceRecorder(Preprocessor &preprocessor, const FrontendInput &input,
                               IrSource &source, Failure &failure)
    : preprocessor(preprocessor), sources(preprocessor.getSourceManager()), input(input),
      source(source), failure(failure) {
    source.files = g_ptr_array_new();
    source.includes = g_array_new(false, true, sizeof(IrInclude));
    source.tokens = g_array_set_size(g_array_new(false, true, sizeof(IrToken)), 1);
    preprocessor.setTokenWatcher([this](const Token &lexed) {
        limitNesting(lexed);
        record(lexed);
    });
}

IrFile *SourceRecorder::fileAt(SourceLocation place) const {
    if (place.isInvalid()) return nullptr;
    return files.lookup(sources.getFileID(sources.getExpansionLoc(place)));
}

bool SourceRecorder::isUserCode(SourceLocation place) const {
    return fileAt(place) != nullptr;
}

std::pair<int, int> SourceRecorder::bytesOf(CharSourceRange range) const {
    range = sources.getExpansionRange(range);
    unsigned end = sources.getFileOffset(range.getEnd());
    if (range.isTokenRange())
        end += Lexer::MeasureTokenLength(range.getEnd(), sources, preprocessor.getLangOpts());
    return {sources.getFileOffset(range.getBegin()), end};
}

// ---- Files

// A header that is included by its absolute path is read outside the mirror, but has a copy in it.
const char *SourceRecorder::absolutePath(StringRef name) const {
    const char *path = g_canonicalize_filename(name.str().c_str(), input.directory);
    if (!input.mirror_root || g_str_has_prefix(path, input.mirror_root)) return path;
    return g_build_filename(input.mirror_root, path, nullptr);
}

StringRef SourceRecorder::hostName(FileEntryRef entry) const {
    StringRef name = entry.getName();
    if (isIncludePending && !nameBesideIncluder.empty()) return nameBesideIncluder;
    if (input.mirror_root) name.consume_front(StringRef(input.mirror_root).rtrim('/'));
    return name;
}

void SourceRecorder::LexedFileChanged(FileID id, LexedFileChangeReason reason,
                                      SrcMgr::CharacteristicKind kind, FileID /*previous*/,
                                      SourceLocation /*place*/) {
    OptionalFileEntryRef entry = sources.getFileEntryRefForID(id);
    if (reason == LexedFileChangeReason::EnterFile && kind == SrcMgr::C_User && entry) {
        StringRef text = sources.getBufferData(id);
        IrFile *file = IR_NEW(IrFile);
        *file = {absolutePath(entry->getName()), intern(hostName(*entry)),
                 static_cast<char *>(g_memdup2(text.data(), text.size() + 1)),
                 static_cast<int>(text.size())};
        files[id] = file;
        paths.try_emplace(&entry->getFileEntry(), file->path);
        g_ptr_array_add(source.files, file);
        // As if the first line were a #line: __FILE__ and all locations then give the host's name.
        sources.AddLineNote(sources.getLocForStartOfFile(id), 2,
                            static_cast<int>(sources.getLineTableFilenameID(file->name)), false,
                            false, kind);
        if (isIncludePending)
            g_array_index(source.includes, IrInclude, source.includes->len - 1).entered = file;
    }
    isIncludePending = false;
}

void SourceRecorder::InclusionDirective(SourceLocation hash, const Token & /*keyword*/,
                                        StringRef name, bool isAngled, CharSourceRange nameRange,
                                        OptionalFileEntryRef target, StringRef /*searchPath*/,
                                        StringRef /*relativePath*/, const Module * /*module*/,
#if CLANG_VERSION_MAJOR >= 19
                                        bool /*isImported*/,
#endif
                                        SrcMgr::CharacteristicKind kind) {
    IrFile *includer = fileAt(hash);
    isIncludePending = includer && target && kind == SrcMgr::C_User;
    if (!isIncludePending) return;
    const char *path = paths.lookup(&target->getFileEntry());
    auto [begin, end] = bytesOf(nameRange);
    IrInclude include = {includer, begin, end, path ? path : absolutePath(target->getName()),
                         nullptr};
    g_array_append_val(source.includes, include);

    // GCC names a file found beside its includer after the includer; Clang may put "./" first.
    auto beside = [name](StringRef file) {
        return (file.take_front(file.rfind('/') + 1) + name).str();
    };
    bool isBeside = !isAngled && !llvm::sys::path::is_absolute(name) &&
                    sources.getFileManager().getOptionalFileRef(beside(includer->path)) == target;
    nameBesideIncluder = isBeside ? beside(includer->name) : "";
}

// ---- Tokens

IrToken *SourceRecorder::add(IrTokenKind kind, SourceLocation place, const char *spelling) {
    auto [begin, end] = bytesOf(CharSourceRange::getTokenRange(place));
    IrToken added = {kind,     fileAt(place),         begin, end, place.isMacroID(),
                     spelling, locate(sources, place)};
    indices.try_emplace(place, tokenCount());
    g_array_append_val(source.tokens, added);
    return &token(tokenCount() - 1);
}

// Not if it is special to Clang's headers, or a macro's own name that would be expanded again.
bool SourceRecorder::canBeWrittenOut(const Token &lexed) const {
    static const llvm::Regex clangOnly(
        "^__(c11_|tg_|builtin_(ia32_|shufflevector|convertvector|flt_rounds))");
    const IdentifierInfo *name = lexed.getIdentifierInfo();
    if (!name) return true;
    if (name->getName().starts_with("__") && clangOnly.match(name->getName())) return false;
    const MacroInfo *macro = preprocessor.getMacroInfo(name);
    return !macro || !lexed.isExpandDisabled() ||
           (macro->isObjectLike() && macro->getNumTokens() == 1 &&
            macro->tokens()[0].getIdentifierInfo() == name);
}

void SourceRecorder::record(const Token &lexed) {
    SourceLocation place = lexed.getLocation();
    bool holdsCounter = std::exchange(isCounterPending, false);
    if (lexed.is(tok::eof) || !isUserCode(place)) return;
    if (lexed.is(tok::annot_pragma_openmp)) {
        pragmaStart = tokenCount();
        add(TOKEN_PRAGMA_BEGIN, place, "#pragma omp");
    } else if (lexed.is(tok::annot_pragma_openmp_end)) {
        IrToken *end = add(TOKEN_PRAGMA_END, place, "\n");
        // _Pragma("...") counts as a macro use, from its keyword on.
        token(pragmaStart).from_macro = end->from_macro;
        if (end->from_macro)
            token(pragmaStart).end = end->end;
        else
            end->end = end->begin;
    } else if (!lexed.isAnnotation()) {
        bool isWritable = place.isFileID() || (!holdsCounter && canBeWrittenOut(lexed));
        add(TOKEN_PLAIN, place, isWritable ? intern(preprocessor.getSpelling(lexed)) : "");
    }
}

void SourceRecorder::PragmaDirective(SourceLocation place, PragmaIntroducerKind introducer) {
    static const llvm::Regex openMp("^[[:space:]]*omp([^[:alnum:]_]|$)");
    static const llvm::Regex loopHint(
        "^[[:space:]]*(GCC[[:space:]]+(ivdep|unroll|novector)|clang[[:space:]]+loop|(no)?unroll)");
    if (introducer == PIK___pragma || !isUserCode(place)) return;
    auto *lexer = static_cast<Lexer *>(preprocessor.getCurrentLexer());
    const char *cursor = lexer->getBufferLocation();
    std::string text = restOfLine(cursor);
    if (introducer == PIK_HashPragma ? !loopHint.match(text) : openMp.match(text)) return;
    SourceLocation end = lexer->getSourceLocation(cursor);
    add(TOKEN_PRAGMA_BEGIN, end.isMacroID() ? end : place,
        intern("#pragma " + StringRef(text).trim().str()));
    add(TOKEN_PRAGMA_END, end, "\n");
}

void SourceRecorder::MacroExpands(const Token &name, const MacroDefinition & /*definition*/,
                                  SourceRange range, const MacroArgs * /*arguments*/) {
    IrFile *file = fileAt(range.getBegin());
    if (!file) return;
    auto [begin, end] = bytesOf(CharSourceRange::getTokenRange(range));
    int &known = useEnds[{file, begin}];
    known = std::max(known, end);
    isCounterPending |= name.getIdentifierInfo()->isStr("__COUNTER__");
}

void SourceRecorder::finish() {
    for (int index = 1; index < tokenCount(); index++) {
        IrToken &made = token(index);
        if (made.from_macro) made.end = std::max(made.end, useEnds.lookup({made.file, made.begin}));
    }
}

void SourceRecorder::limitNesting(const Token &lexed) {
    bool isBreak = lexed.isOneOf(tok::semi, tok::comma, tok::l_brace, tok::r_brace);
    unbrokenTokens = isBreak ? 0 : unbrokenTokens + 1;
    if (lexed.is(tok::kw_if)) chainedElses = followsElse ? chainedElses + 1 : 0;
    followsElse = lexed.is(tok::kw_else);
    if (unbrokenTokens > maxUnbrokenTokens || chainedElses > maxNesting)
        failure.set(locate(sources, lexed.getLocation()), nestingMessage);
    // Clang has no other way to stop its parser from outside.
    if (failure.cause && !lexed.isAnnotation()) const_cast<Token &>(lexed).setKind(tok::eof);
}

} // namespace omp2cuda
