// Dominators, cycles, frequencies and sizes.
#include "bridge/host.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"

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

Function &Host::with_fresh_analyses(LLVMValueRef function) const {
    analyses->invalidate(*unwrap<Function>(function), PreservedAnalyses::none());
    return *unwrap<Function>(function);
}

void host_forget_analyses(Host *host, LLVMValueRef function) {
    host->with_fresh_analyses(function);
}

size_t ir_loop_blocks(LLVMValueRef function) {
    size_t count = 0;
    for (Loop *loop : LoopInfo(DominatorTree(*unwrap<Function>(function))))
        count += loop->getNumBlocks();
    return count;
}

uint32_t host_code_size(Host *host, LLVMValueRef instruction) {
    auto *code = unwrap<Instruction>(instruction);
    InstructionCost size = host->analyses->getResult<TargetIRAnalysis>(*code->getFunction())
                               .getInstructionCost(code, TargetTransformInfo::TCK_CodeSize);
    if (!size.isValid())
        return 1;
#if LLVM_VERSION_MAJOR >= 21
    return static_cast<uint32_t>(size.getValue());
#else
    return static_cast<uint32_t>(size.getValue().value_or(1));
#endif
}

bool host_is_library_function(Host *host, LLVMValueRef function) {
    Function &callee = *unwrap<Function>(function);
    LibFunc known = NotLibFunc;
    return host->analyses->getResult<TargetLibraryAnalysis>(callee).getLibFunc(callee, known);
}
