// Carries the counts of a profile from a copy of a module, which passes have changed, back to the module.
#ifndef PLUGIN_BRIDGE_PROFILE_COUNTS_H
#define PLUGIN_BRIDGE_PROFILE_COUNTS_H

#include "llvm/IR/PassManager.h"
#include "llvm/IR/ValueHandle.h"

class ProfileCounts {
public:
    // Gives each instruction of the fresh copy a line number of its own, by which it is known afterwards.
    ProfileCounts(llvm::Module &module, llvm::Module &copy);
    // Gives the module its summary, entry counts, branch weights and the targets of its indirect calls.
    void carry_over(llvm::Module &copy, llvm::ModuleAnalysisManager &analyses);

private:
    using BlockCounts = llvm::DenseMap<const llvm::BasicBlock *, uint64_t>;

    llvm::Instruction *original_of(const llvm::Instruction &instruction) const;
    void read_function(llvm::Function &function, BlockCounts &counts) const;

    llvm::Module &module;
    std::vector<llvm::WeakVH> originals; // by line number, less 1
};

#endif
