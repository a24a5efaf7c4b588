// Registers the plugin with Clang: its options, its attribute and its places in the pipeline.
#include "bridge/entry_points.h"
#include "bridge/host.h"
#include "bridge/profile_use.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/ParsedAttrInfo.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Sema/ParsedAttr.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace clang;

namespace {

// One translation unit. The pass pipeline and the syntax consumer share it.
struct Compilation {
    Host host;
    Unit *unit = unit_create(&host);
    ProfileUse profile_use;
    llvm::Function *vectorizing = nullptr; // the last function that has reached the vectorizer's part of the pipeline

    Compilation() = default;
    Compilation(const Compilation &) = delete;
    Compilation &operator=(const Compilation &) = delete;
    ~Compilation() {
        unit_destroy(unit);
    }
};

constexpr char MarkName[] = "lineprof-mark", PlaceName[] = "lineprof-place", LowerName[] = "lineprof-lower";

template <const char *Name, bool (*Step)(Unit *, LLVMModuleRef, bool)> struct Pass {
    std::shared_ptr<Compilation> compilation;
    llvm::OptimizationLevel level;

    static llvm::StringRef name() {
        return Name;
    }

    void printPipeline(llvm::raw_ostream &out, llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const {
        out << Name;
    }

    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses) const {
        compilation->host.analyses = &analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(module).getManager();
        bool changed = false, optimizing = level != llvm::OptimizationLevel::O0;
        auto step = [&] { changed = Step(compilation->unit, llvm::wrap(&module), optimizing); };
        if (Step == pass_mark)
            compilation->profile_use.apply(module, analyses, level, step);
        else
            step();
        return changed ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
    }

    static bool isRequired() { // also at -O0
        return true;
    }
};

struct NoteFunction : llvm::PassInfoMixin<NoteFunction> {
    std::shared_ptr<Compilation> compilation;

    llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &) const {
        compilation->vectorizing = &function;
        return llvm::PreservedAnalyses::all();
    }
};

class SyntaxConsumer : public ASTConsumer {
public:
    explicit SyntaxConsumer(std::shared_ptr<Compilation> compilation) : compilation(std::move(compilation)) {}

    void HandleTranslationUnit(ASTContext &context) override {
        if (context.getDiagnostics().hasErrorOccurred())
            return;
        compilation->host.sources = &context.getSourceManager();
        compilation->host.read_files();
        compilation->host.read_syntax(context);
    }

private:
    std::shared_ptr<Compilation> compilation;
};

void report_error(DiagnosticsEngine &diagnostics, llvm::StringRef message) {
    diagnostics.Report(diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "lineprof: %0")) << message;
}

bool generates_code(const CompilerInstance &compiler) {
    const LangOptions &language = compiler.getLangOpts();
    if (language.CUDAIsDevice || language.OpenMPIsTargetDevice || language.SYCLIsDevice)
        return false;
    frontend::ActionKind action = compiler.getFrontendOpts().ProgramAction;
    return action == frontend::EmitObj || action == frontend::EmitAssembly || action == frontend::EmitBC ||
           action == frontend::EmitLLVM;
}

const char *reason_to_refuse(const CompilerInstance &compiler, Unit *unit) {
    const llvm::Triple &triple = compiler.getTarget().getTriple();
    bool is_64_bit_linux = triple.isOSLinux() && compiler.getTarget().getPointerWidth(LangAS::Default) == 64;
    std::string processor(is_64_bit_linux ? llvm::Triple::getArchTypeName(triple.getArch()) : "");
    if (const char *error = unit_set_target(unit, processor.c_str()))
        return error;
    if (compiler.getCodeGenOpts().DisableLLVMPasses)
        return "nothing can be counted when Clang generates code in a separate step, as under -save-temps; "
               "compile without that flag";
    return nullptr;
}

// Line tables describe no variables. LLVM would still track where variables live, which takes several
// percent of the compile time.
void skip_variable_tracking() {
    llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup("experimental-debug-variable-locations");
    if (option && option->getNumOccurrences() == 0)
        option->addOccurrence(0, option->ArgStr, "false");
}

void require_line_tables(CodeGenOptions &options) {
    if (options.getDebugInfo() < llvm::codegenoptions::DebugLineTablesOnly) {
        options.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
        skip_variable_tracking();
    }
    options.DebugColumnInfo = true;
    options.SplitDwarfInlining = true; // a run's folder keeps the binary, and not its .dwo files
}

// Returns the callback that adds a pass to the pipeline. Newer versions of LLVM give it one more argument.
template <class Added> auto adder(llvm::PassBuilder &builder, const std::shared_ptr<Compilation> &compilation) {
    if (auto *callbacks = builder.getPassInstrumentationCallbacks()) // for -mllvm -print-after=NAME
        callbacks->addClassToPassName(Added::name(), Added::name());
    return [compilation](llvm::ModulePassManager &passes, llvm::OptimizationLevel level, auto...) {
        passes.addPass(Added{compilation, level});
    };
}

void run_around_vectorizer(Compilation &compilation, bool (*step)(Unit *, LLVMValueRef)) {
    if (!step(compilation.unit, llvm::wrap(compilation.vectorizing)))
        return;
    llvm::PreservedAnalyses preserved;
    preserved.preserveSet<llvm::CFGAnalyses>();
    preserved.preserve<llvm::ScalarEvolutionAnalysis>();
    compilation.host.analyses->invalidate(*compilation.vectorizing, preserved);
}

// The pipeline has no place for a pass directly before or after the vectorizer, but it tells observers when it gets
// there.
void watch_vectorizer(llvm::PassBuilder &builder, const std::shared_ptr<Compilation> &compilation) {
    llvm::PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks();
    if (!callbacks)
        return;
    builder.registerVectorizerStartEPCallback(
        [compilation](llvm::FunctionPassManager &passes, llvm::OptimizationLevel) {
            passes.addPass(NoteFunction{{}, compilation});
        });
    auto is_due = [compilation](llvm::StringRef pass) {
        return compilation->vectorizing && (pass == "LoopVectorizePass" || pass == "LoopLoadEliminationPass");
    };
    callbacks->registerBeforeNonSkippedPassCallback([=](llvm::StringRef pass, const llvm::Any &) {
        if (is_due(pass))
            run_around_vectorizer(*compilation, before_vectorizer);
    });
    callbacks->registerAfterPassCallback([=](llvm::StringRef pass, const llvm::Any &, const llvm::PreservedAnalyses &) {
        if (is_due(pass))
            run_around_vectorizer(*compilation, after_vectorizer);
    });
}

// At -O0 LLVM has read the profile before the first pass runs.
bool needs_help_with_profile(const Compilation &compilation) {
    const CodeGenOptions &options = *compilation.host.options;
    return (options.hasProfileIRUse() || options.hasProfileCSIRUse()) && options.OptimizationLevel > 0 &&
           unit_marks_early(compilation.unit);
}

void add_passes(llvm::PassBuilder &builder, const std::shared_ptr<Compilation> &compilation) {
    builder.registerPipelineStartEPCallback(adder<Pass<MarkName, pass_mark>>(builder, compilation));
    builder.registerOptimizerEarlyEPCallback(adder<Pass<PlaceName, pass_place>>(builder, compilation));
    builder.registerOptimizerLastEPCallback(adder<Pass<LowerName, pass_lower>>(builder, compilation));
    watch_vectorizer(builder, compilation);
    if (needs_help_with_profile(*compilation))
        compilation->profile_use.watch(builder);
}

class LineprofAction : public PluginASTAction {
public:
    ActionType getActionType() override {
        return AddBeforeMainAction;
    }

    bool ParseArgs(const CompilerInstance &compiler, const std::vector<std::string> &arguments) override {
        for (const std::string &argument : arguments)
            if (const char *error = unit_set_option(compilation->unit, argument.c_str())) {
                report_error(compiler.getDiagnostics(), error);
                return false;
            }
        return true;
    }

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, llvm::StringRef) override {
        if (!generates_code(compiler))
            return std::make_unique<ASTConsumer>();
        if (const char *reason = reason_to_refuse(compiler, compilation->unit)) {
            report_error(compiler.getDiagnostics(), reason);
            return std::make_unique<ASTConsumer>();
        }
        compilation->host.read_flags(compiler);
        CodeGenOptions &options = compiler.getCodeGenOpts();
        require_line_tables(options);
        options.ClearASTBeforeBackend = false;
        compilation->host.options = &options;
        // When one command compiles several files, this callback outlives the file that it was added for.
        std::weak_ptr<Compilation> current = compilation;
        options.PassBuilderCallbacks.emplace_back([current](llvm::PassBuilder &builder) {
            if (auto alive = current.lock())
                add_passes(builder, alive);
        });
        return std::make_unique<SyntaxConsumer>(compilation);
    }

private:
    std::shared_ptr<Compilation> compilation = std::make_shared<Compilation>();
};

// __attribute__((lineprof_skip)). Source can also test for it, to learn that the plugin is loaded.
struct SkipAttribute : ParsedAttrInfo {
    SkipAttribute() {
        static constexpr Spelling spellings[] = {{ParsedAttr::AS_GNU, "lineprof_skip"},
                                                 {ParsedAttr::AS_CXX11, "lineprof::skip"},
                                                 {ParsedAttr::AS_C23, "lineprof::skip"}};
        Spellings = spellings;
    }

    AttrHandling handleDeclAttribute(Sema &, Decl *declaration, const ParsedAttr &attribute) const override {
        ASTContext &context = declaration->getASTContext();
        if (!isa<FunctionDecl>(declaration)) {
            DiagnosticsEngine &diagnostics = context.getDiagnostics();
            diagnostics.Report(attribute.getLoc(), diagnostics.getCustomDiagID(DiagnosticsEngine::Error,
                                                                               "lineprof_skip applies to functions"));
            return AttributeNotApplied;
        }
        declaration->addAttr(NoProfileFunctionAttr::CreateImplicit(context));
        return AttributeApplied;
    }
};

const FrontendPluginRegistry::Add<LineprofAction> action("lineprof", "count lines, allocations and time");
const ParsedAttrInfoRegistry::Add<SkipAttribute> attribute("lineprof_skip", "leave a function out of the profile");

} // namespace
