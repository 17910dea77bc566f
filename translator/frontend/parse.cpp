// Runs Clang on one file.
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "translator/frontend/converter.h"
#include "translator/frontend/flags.h"

using namespace clang;

namespace omp2cuda {
namespace {

// GCC's omp.h does not parse in Clang, and Clang's comes in a package that we must not need.
constexpr const char *ownHeaders = "/omp2cuda-built-in";
constexpr const char *ompHeader =
#include "omp_header.inc"
    ;

class FirstError : public DiagnosticConsumer {
  public:
    explicit FirstError(Failure &failure) : failure(failure) {}

    void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
        if (level < DiagnosticsEngine::Error) return;
        SmallString<128> text;
        diagnostic.FormatDiagnostic(text);
        IrLocation location{};
        if (diagnostic.hasSourceManager())
            location = locate(diagnostic.getSourceManager(), diagnostic.getLocation());
        failure.set(location, intern(text));
    }

  private:
    Failure &failure;
};

class Consumer : public ASTConsumer {
  public:
    Consumer(const FrontendInput &input, SourceRecorder &recorder, IrUnit &unit, Failure &failure)
        : input(input), recorder(recorder), unit(unit), failure(failure) {}

    void HandleTranslationUnit(ASTContext &context) override {
        if (failure.cause) return;
        recorder.finish();
        bool hostIsClang = StringRef(input.host_macros).contains("#define __clang__ ");
        Converter(context, recorder, unit, failure, hostIsClang).convertUnit();
    }

  private:
    const FrontendInput &input;
    SourceRecorder &recorder;
    IrUnit &unit;
    Failure &failure;
};

class Action : public ASTFrontendAction {
  public:
    Action(const FrontendInput &input, IrUnit &unit, Failure &failure)
        : input(input), unit(unit), failure(failure) {}

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                   StringRef /*file*/) override {
        Preprocessor &preprocessor = compiler.getPreprocessor();
        if (input.host_macros) useHostMacros(preprocessor, input.host_macros);
        auto recorder = std::make_unique<SourceRecorder>(preprocessor, input, unit.source, failure);
        auto consumer = std::make_unique<Consumer>(input, *recorder, unit, failure);
        preprocessor.addPPCallbacks(std::move(recorder));
        return consumer;
    }

  private:
    const FrontendInput &input;
    IrUnit &unit;
    Failure &failure;
};

std::vector<std::string> commandLine(const FrontendInput &input, const GPtrArray *flags) {
    bool isC23 = StringRef(input.host_macros).contains("#define __STDC_VERSION__ 202");
    // -Wno-everything also lifts the errors that Clang makes of old C.
    std::vector<std::string> words = {"clang",
                                      "-fsyntax-only",
                                      "-xc",
                                      "-fopenmp=libomp",
                                      isC23 ? "-std=gnu2x" : "-std=gnu17",
                                      "-Wno-everything",
                                      "-w",
                                      "-fno-caret-diagnostics",
                                      "-fno-spell-checking",
                                      "-fbracket-depth=" + std::to_string(maxNesting),
                                      "-resource-dir",
                                      CLANG_RESOURCES,
                                      "-isystem",
                                      ownHeaders};
    IR_EACH(const char, flag, flags) words.emplace_back(flag);
    words.emplace_back(input.path);
    return words;
}

IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystem(const char *directory) {
    auto own = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    own->addFile(Twine(ownHeaders) + "/omp.h", 0, llvm::MemoryBuffer::getMemBuffer(ompHeader));
    auto all = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
        llvm::vfs::createPhysicalFileSystem());
    all->pushOverlay(own);
    return all->setCurrentWorkingDirectory(directory) ? nullptr : all;
}

Failure parse(const FrontendInput &input, IrUnit &unit) {
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    if (const char *refused = frontend_select_flags(input.flags, flags))
        return {{}, ir_format("the flag %s is not supported", refused)};
    auto system = fileSystem(input.directory);
    if (!system) return {{}, ir_format("cannot enter the folder %s", input.directory)};

    Failure failure;
    FirstError errors(failure);
    auto files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), system);
    tooling::ToolInvocation invocation(commandLine(input, flags),
                                       std::make_unique<Action>(input, unit, failure), files.get());
    invocation.setDiagnosticConsumer(&errors);
    if (!invocation.run()) failure.set({}, "Clang could not read the file");
    return failure;
}

} // namespace
} // namespace omp2cuda

IrUnit *frontend_parse(const FrontendInput *input, IrLocation *error_location, const char **error) {
    IrUnit *unit = IR_NEW(IrUnit);
    unit->globals = g_ptr_array_new();
    unit->functions = g_ptr_array_new();
    omp2cuda::Failure failure = omp2cuda::parse(*input, *unit);
    if (!failure.cause) return unit;
    *error_location = failure.location.file ? failure.location : IrLocation{input->path, 1, 1};
    *error = failure.cause;
    return nullptr;
}
