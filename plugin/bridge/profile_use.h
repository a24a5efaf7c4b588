// Lets a build with counts use the profile of a plain build, under -fprofile-use.
//
// LLVM applies such a profile after its first few passes, and only to a function whose blocks are then as they were in
// the training build. Markers keep blocks that those passes would remove. So the passes are run on a copy of the module
// that has no markers, and the counts that the copy gets are carried over to the real module as branch weights.
#ifndef PLUGIN_BRIDGE_PROFILE_USE_H
#define PLUGIN_BRIDGE_PROFILE_USE_H

#include "llvm/Passes/PassBuilder.h"

class ProfileUse {
public:
    // Call this while the pipeline is being built.
    void watch(llvm::PassBuilder &builder);
    // Applies the profile, and calls `add_markers` on the module.
    void apply(llvm::Module &module, llvm::ModuleAnalysisManager &analyses, llvm::OptimizationLevel level,
               llvm::function_ref<void()> add_markers);

private:
    // LLVM's passes do not run at all once a copy has been Tried, and its own reader not once the profile is Applied.
    enum class Stage { Unapplied, Trying, Tried, Applied };
    struct Trial;

    Trial try_on(std::unique_ptr<llvm::Module> copy, llvm::ModuleAnalysisManager &analyses,
                 llvm::OptimizationLevel level);

    llvm::PassBuilder *builder = nullptr;
    Stage stage = Stage::Unapplied;
};

#endif
