// The few LLVM passes that the plugin runs itself.
#include "bridge/host.h"
#include "bridge/no_remarks.h"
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

template <class... Passes> void run_passes(Host *host, Function &function, Passes... list) {
    FunctionPassManager passes;
    (passes.addPass(std::move(list)), ...);
    std::optional<NoRemarks> no_remarks;
    if (function.getName().starts_with(TrialName))
        no_remarks.emplace(function.getContext());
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

bool host_optimizes_when_linking(Host *host) {
    return host->options->PrepareForLTO || host->options->PrepareForThinLTO;
}

void host_eliminate_tail_recursion(Host *host, LLVMValueRef function) {
    run_passes(host, host->with_fresh_analyses(function), TailCallElimPass());
}

void host_find_tail_calls(Host *host, LLVMValueRef function) {
    if (host_vectorizes_when_linking(host) && host->options->OptimizationLevel == 1)
        host_eliminate_tail_recursion(host, function);
}
