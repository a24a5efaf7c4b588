// Dominators, cycles, frequencies and loops, and the few LLVM passes that the plugin runs itself.
#include "bridge/host.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Scalar/IndVarSimplify.h"
#include "llvm/Transforms/Scalar/LoopDeletion.h"
#include "llvm/Transforms/Scalar/LoopIdiomRecognize.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/TailRecursionElimination.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;

namespace {

struct Frequencies {
    LoopInfo loops;
    BranchProbabilityInfo probabilities;
    BlockFrequencyInfo blocks;

    Frequencies(Function &function, DominatorTree &dominators)
        : loops(dominators), probabilities(function, loops, nullptr, &dominators),
          blocks(function, probabilities, loops) {}
};

const Cycle *as_cycle(CycleRef cycle) {
    return reinterpret_cast<const Cycle *>(cycle);
}

// Our passes change functions without telling the analysis manager, so what it has cached may be stale.
Function &with_fresh_analyses(Host *host, LLVMValueRef value) {
    Function &function = *unwrap<Function>(value);
    host->analyses->invalidate(function, PreservedAnalyses::none());
    return function;
}

template <class Pass> void run_pass(Host *host, LLVMValueRef value, Pass pass) {
    FunctionPassManager passes;
    passes.addPass(std::move(pass));
    passes.run(with_fresh_analyses(host, value), *host->analyses);
}

template <class Blocks> std::vector<LLVMBasicBlockRef> wrap_all(const Blocks &blocks) {
    std::vector<LLVMBasicBlockRef> wrapped;
    wrapped.reserve(blocks.size());
    for (BasicBlock *block : blocks)
        wrapped.push_back(wrap(block));
    return wrapped;
}

} // namespace

struct Shape {
    Function &function;
    DominatorTree dominators;
    std::unique_ptr<CycleInfo> cycles;
    std::unique_ptr<Frequencies> frequencies;

    explicit Shape(Function &function) : function(function), dominators(function) {}

    Frequencies &estimates() {
        if (!frequencies)
            frequencies = std::make_unique<Frequencies>(function, dominators);
        return *frequencies;
    }
};

Shape *shape_of(LLVMValueRef function) {
    return new Shape(*unwrap<Function>(function));
}

void shape_free(Shape *shape) {
    delete shape;
}

bool shape_reaches(Shape *shape, LLVMBasicBlockRef block) {
    return shape->dominators.isReachableFromEntry(unwrap(block));
}

bool shape_dominates(Shape *shape, LLVMBasicBlockRef above, LLVMBasicBlockRef below) {
    return shape->dominators.dominates(unwrap(above), unwrap(below));
}

LLVMBasicBlockRef shape_dominator(Shape *shape, LLVMBasicBlockRef block) {
    DomTreeNode *node = shape->dominators.getNode(unwrap(block));
    return node && node->getIDom() ? wrap(node->getIDom()->getBlock()) : nullptr;
}

CycleRef shape_cycle(Shape *shape, LLVMBasicBlockRef block) {
    if (!shape->cycles) {
        shape->cycles = std::make_unique<CycleInfo>();
        shape->cycles->compute(shape->function);
    }
    return reinterpret_cast<CycleRef>(shape->cycles->getCycle(unwrap(block)));
}

LLVMBasicBlockRef cycle_header(CycleRef cycle) {
    return as_cycle(cycle)->isReducible() ? wrap(as_cycle(cycle)->getHeader()) : nullptr;
}

bool cycle_contains(CycleRef cycle, LLVMBasicBlockRef block) {
    return as_cycle(cycle)->contains(unwrap(block));
}

double shape_block_frequency(Shape *shape, LLVMBasicBlockRef block) {
    const BlockFrequencyInfo &blocks = shape->estimates().blocks;
    return static_cast<double>(blocks.getBlockFreq(unwrap(block)).getFrequency()) /
           static_cast<double>(blocks.getEntryFreq().getFrequency());
}

double shape_edge_frequency(Shape *shape, LLVMBasicBlockRef from, unsigned successor) {
    BranchProbability share = shape->estimates().probabilities.getEdgeProbability(unwrap(from), successor);
    return shape_block_frequency(shape, from) * share.getNumerator() / BranchProbability::getDenominator();
}

void host_visit_bounded_loops(Host *host, LLVMValueRef function, bool (*wanted)(void *, const InnerLoop *),
                              void (*visit)(void *, const InnerLoop *), void *context) {
    Function &fresh = with_fresh_analyses(host, function);
    LoopInfo &loops = host->analyses->getResult<LoopAnalysis>(fresh);
    for (Loop *loop : loops.getLoopsInPreorder()) {
        std::vector<LLVMBasicBlockRef> blocks = wrap_all(loop->getBlocks());
        InnerLoop inner = {blocks.data(), nullptr, blocks.size(), 0, nullptr};
        if (!loop->isInnermost() || !wanted(context, &inner))
            continue;
        ScalarEvolution &evolution = host->analyses->getResult<ScalarEvolutionAnalysis>(fresh);
        simplifyLoop(loop, &host->analyses->getResult<DominatorTreeAnalysis>(fresh), &loops, &evolution,
                     &host->analyses->getResult<AssumptionAnalysis>(fresh), nullptr, false);
        if (!loop->isLoopSimplifyForm() || isa<SCEVCouldNotCompute>(evolution.getSymbolicMaxBackedgeTakenCount(loop)))
            continue;
        SmallVector<BasicBlock *> exit_blocks;
        loop->getUniqueExitBlocks(exit_blocks);
        std::vector<LLVMBasicBlockRef> exits = wrap_all(exit_blocks);
        blocks = wrap_all(loop->getBlocks());
        inner = {blocks.data(), exits.data(), blocks.size(), exits.size(), wrap(loop->getLoopPreheader())};
        visit(context, &inner);
    }
}

void host_simplify_loops(Host *host, LLVMValueRef function) {
    LoopPassManager passes;
    passes.addPass(LoopIdiomRecognizePass());
    passes.addPass(IndVarSimplifyPass());
    passes.addPass(LoopIdiomRecognizePass());
    passes.addPass(LoopDeletionPass());
    run_pass(host, function, createFunctionToLoopPassAdaptor(std::move(passes)));
}

void host_eliminate_tail_recursion(Host *host, LLVMValueRef function) {
    run_pass(host, function, TailCallElimPass());
}

bool host_is_library_function(Host *host, LLVMValueRef function) {
    Function &callee = *unwrap<Function>(function);
    LibFunc known = NotLibFunc;
    return host->analyses->getResult<TargetLibraryAnalysis>(callee).getLibFunc(callee, known);
}
