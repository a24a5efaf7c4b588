#include "bridge/profile_counts.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"
#include "llvm/Transforms/Utils/SampleProfileInference.h"

using namespace llvm;

template <> inline bool SampleProfileInference<Function>::isExit(const BasicBlock *block) {
    return succ_empty(block);
}

namespace {

using Inference = SampleProfileInference<Function>;

// A profile overrides __builtin_expect. The pass that reads those hints has yet to run, and would undo that.
void drop_hints(Function &function) {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        auto *hint = dyn_cast<IntrinsicInst>(&instruction);
        if (hint && is_contained({Intrinsic::expect, Intrinsic::expect_with_probability}, hint->getIntrinsicID())) {
            hint->replaceAllUsesWith(hint->getArgOperand(0));
            hint->eraseFromParent();
        }
    }
}

void weigh_jumps(BasicBlock &block, const Inference::EdgeWeightMap &edges) {
    Instruction *last = block.getTerminator();
    if (last->getNumSuccessors() < 2 || !isa<BranchInst, SwitchInst, IndirectBrInst, InvokeInst>(last))
        return;
    SmallDenseMap<const BasicBlock *, uint64_t> ways; // several cases may lead to one block
    for (const BasicBlock *next : successors(&block))
        ways[next]++;
    SmallVector<uint64_t> weights;
    uint64_t most = 0;
    for (const BasicBlock *next : successors(&block)) {
        weights.push_back(divideCeil(edges.lookup({&block, next}), ways[next]));
        most = std::max(most, weights.back());
    }
    if (most > 0)
        setProfMetadata(
#if LLVM_VERSION_MAJOR < 22
            block.getModule(),
#endif
            last, weights, most);
}

// The copy gives no count for a block whose code has been removed, or merged with that of another. LLVM's inference
// fills those in.
void weigh_function(Function &function, Inference::BlockWeightMap &known, const ProfileSummaryInfo &summary) {
    Inference::BlockEdgeMap jumps;
    for (const BasicBlock &block : function) {
        SmallPtrSet<const BasicBlock *, 8> seen;
        copy_if(successors(&block), std::back_inserter(jumps[&block]),
                [&](const BasicBlock *next) { return seen.insert(next).second; });
    }
    Inference::BlockWeightMap blocks;
    Inference::EdgeWeightMap edges;
    Inference(function, jumps, known).apply(blocks, edges);
    uint64_t hottest = 0;
    for (BasicBlock &block : function) {
        weigh_jumps(block, edges);
        hottest = std::max(hottest, known.lookup(&block));
    }
    const BasicBlock *entry = &function.getEntryBlock();
    uint64_t entries = std::max<uint64_t>((blocks.contains(entry) ? blocks : known).lookup(entry), hottest > 0);
    function.setEntryCount(entries);
    if (hottest > 0)
        drop_hints(function);
    if (summary.isHotCount(entries))
        function.addFnAttr(Attribute::InlineHint);
    else if (summary.isColdCount(hottest) && !function.hasFnAttribute(Attribute::Hot))
        function.addFnAttr(Attribute::Cold);
}

} // namespace

ProfileCounts::ProfileCounts(Module &module, Module &copy) : module(module) {
    auto described = find_if(module, [](const Function &function) { return function.getSubprogram(); });
    if (described == module.end())
        return;
    StripDebugInfo(copy);
    for (auto [function, copied_function] : zip(module, copy))
        for (auto [instruction, copied] : zip(instructions(function), instructions(copied_function))) {
            originals.emplace_back(&instruction);
            copied.setDebugLoc(DILocation::get(module.getContext(), originals.size(), 0, described->getSubprogram()));
        }
}

Instruction *ProfileCounts::original_of(const Instruction &instruction) const {
    unsigned line = instruction.getDebugLoc() ? instruction.getDebugLoc().getLine() : 0;
    return line > 0 && line <= originals.size() ? cast_or_null<Instruction>(originals[line - 1]) : nullptr;
}

// A pass may move code to where it runs less often, so a block has the highest count among its instructions. The
// counts of its inlined copies are added up.
void ProfileCounts::read_function(Function &function, BlockCounts &counts) const {
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    BranchProbabilityInfo probabilities(function, loops, nullptr, &dominators);
    BlockFrequencyInfo frequencies(function, probabilities, loops);
    DenseMap<std::pair<const BasicBlock *, const DILocation *>, uint64_t> by_inlined_copy;
    for (Instruction &instruction : instructions(function)) {
        Instruction *original = isa<PHINode, AllocaInst>(instruction) ? nullptr : original_of(instruction);
        if (!original)
            continue;
        uint64_t &count = by_inlined_copy[{original->getParent(), instruction.getDebugLoc().getInlinedAt()}];
        count = std::max(count, frequencies.getBlockProfileCount(instruction.getParent()).value_or(0));
        if (isa<CallBase>(instruction) && isa<CallBase>(original) && instruction.getMetadata(LLVMContext::MD_prof) &&
            !instruction.isTerminator())
            original->copyMetadata(instruction, {LLVMContext::MD_prof});
    }
    for (const auto &[place, count] : by_inlined_copy)
        counts[place.first] += count;
}

void ProfileCounts::carry_over(Module &copy, ModuleAnalysisManager &analyses) {
    Metadata *totals = copy.getProfileSummary(false);
    if (!totals)
        return;
    module.setProfileSummary(totals, ProfileSummary::PSK_Instr);
    ProfileSummaryInfo &summary = analyses.getResult<ProfileSummaryAnalysis>(module);
    summary.refresh();
    BlockCounts counts;
    for (Function &function : copy)
        if (function.getEntryCount())
            read_function(function, counts);
    for (Function &function : module) {
        if (any_of(function, [&](const BasicBlock &block) { return counts.contains(&block); }))
            weigh_function(function, counts, summary);
        if (!function.isDeclaration())
            createPGOFuncNameMetadata(function, getIRPGOFuncName(function));
    }
}
