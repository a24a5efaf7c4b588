// The few LLVM passes that the plugin runs itself.
#include "bridge/host.h"
#include "clang/Basic/CodeGenOptions.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/IndVarSimplify.h"
#include "llvm/Transforms/Scalar/LoopDeletion.h"
#include "llvm/Transforms/Scalar/LoopIdiomRecognize.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Scalar/TailRecursionElimination.h"
#include "llvm/Transforms/Utils/InjectTLIMappings.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"

using namespace llvm;

namespace {

// Users must get no optimization remarks about a copy that is thrown away. LLVM drops each remark that is less hot
// than a threshold, whether it would be printed or written to a file.
void run_without_remarks(FunctionPassManager &passes, Function &function, FunctionAnalysisManager &analyses) {
    LLVMContext &context = function.getContext();
    uint64_t threshold = context.getDiagnosticsHotnessThreshold();
    if (threshold == UINT64_MAX) {
        passes.run(function, analyses);
        return;
    }
    context.setDiagnosticsHotnessThreshold(UINT64_MAX);
    passes.run(function, analyses);
    context.setDiagnosticsHotnessThreshold(threshold);
}

template <class... Passes> void run_passes(Host *host, Function &function, Passes... list) {
    FunctionPassManager passes;
    (passes.addPass(std::move(list)), ...);
    if (function.getName().starts_with(TrialName))
        run_without_remarks(passes, function, *host->analyses);
    else
        passes.run(function, *host->analyses);
}

} // namespace

void host_simplify_branches(Host *host, LLVMValueRef function) {
    SimplifyCFGPass simplify(SimplifyCFGOptions().hoistCommonInsts(true).sinkCommonInsts(true));
    run_passes(host, host->with_fresh_analyses(function), simplify, InstCombinePass(), simplify);
}

void host_simplify_loops(Host *host, LLVMValueRef function) {
    LoopPassManager passes;
    passes.addPass(LoopIdiomRecognizePass());
    passes.addPass(IndVarSimplifyPass());
    passes.addPass(LoopIdiomRecognizePass());
    passes.addPass(LoopDeletionPass());
    run_passes(host, host->with_fresh_analyses(function), createFunctionToLoopPassAdaptor(std::move(passes)));
}

void host_vectorize(Host *host, LLVMValueRef function) {
    LoopVectorizeOptions only_when_forced(!host->options->UnrollLoops, !host->options->VectorizeLoop);
    run_passes(host, *unwrap<Function>(function), InjectTLIMappings(), LoopVectorizePass(only_when_forced));
}

bool ir_may_vectorize_searches() {
    return LLVM_VERSION_MAJOR >= 21;
}

bool host_vectorizes_when_linking(Host *host) {
    return host->options->PrepareForThinLTO || (host->options->PrepareForLTO && host->options->UnifiedLTO);
}

void host_eliminate_tail_recursion(Host *host, LLVMValueRef function) {
    run_passes(host, host->with_fresh_analyses(function), TailCallElimPass());
}
