// Runs LLVM's back end on a copy of the module, as far as the finished machine code, and writes nothing.
#include "bridge/host.h"
#include "bridge/machine_blocks.h"
#include "bridge/module_copy.h"
#include "bridge/no_remarks.h"
#include "clang/Basic/CodeGenOptions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetLoweringObjectFile.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace {

#if LLVM_VERSION_MAJOR >= 20
using BackEnd = TargetMachine;
#else
using BackEnd = LLVMTargetMachine;
#endif

// Sets one of LLVM's -mllvm options for as long as it lives.
class Setting {
public:
    Setting(StringRef name, bool value)
        : option(static_cast<cl::opt<bool> *>(cl::getRegisteredOptions().lookup(name))),
          before(option && option->getValue()) {
        if (option)
            option->setValue(value);
    }
    Setting(const Setting &) = delete;
    Setting &operator=(const Setting &) = delete;
    ~Setting() {
        if (option)
            option->setValue(before);
    }

private:
    cl::opt<bool> *option;
    bool before;
};

// The real compilation gives the user every warning and error, so the copy's are dropped while this lives.
class NoDiagnostics {
public:
    explicit NoDiagnostics(LLVMContext &context) : context(context), before(context.getDiagnosticHandler()) {
        context.setDiagnosticHandler(std::make_unique<Deaf>());
    }
    NoDiagnostics(const NoDiagnostics &) = delete;
    NoDiagnostics &operator=(const NoDiagnostics &) = delete;
    ~NoDiagnostics() {
        context.setDiagnosticHandler(std::move(before));
    }

private:
    struct Deaf : DiagnosticHandler {
        bool handleDiagnostics(const DiagnosticInfo &) override {
            return true;
        }
    };

    LLVMContext &context;
    std::unique_ptr<DiagnosticHandler> before;
};

class Reader : public MachineFunctionPass {
public:
    static inline char ID = 0;

    explicit Reader(function_ref<void(const MachineFunction &)> read) : MachineFunctionPass(ID), read(read) {}

    StringRef getPassName() const override {
        return "lineprof-read-machine-code";
    }

    bool runOnMachineFunction(MachineFunction &function) override {
        read(function);
        return false;
    }

private:
    function_ref<void(const MachineFunction &)> read;
};

// Each function names its own processor and features, so the back end needs none.
std::unique_ptr<BackEnd> create_back_end(const clang::CodeGenOptions &options, const Module &module) {
    std::string error;
    const llvm::Target *target = TargetRegistry::lookupTarget(module.getTargetTriple(), error);
    if (!target)
        return nullptr;
    TargetOptions target_options;
    target_options.EmulatedTLS = options.EmulatedTLS;
    CodeGenOptLevel level = CodeGenOpt::getLevel(options.OptimizationLevel).value_or(CodeGenOptLevel::Default);
    return std::unique_ptr<BackEnd>(static_cast<BackEnd *>(target->createTargetMachine(
        module.getTargetTriple(), "", "", target_options, options.RelocationModel, module.getCodeModel(), level)));
}

// A block that is copied into its predecessors, or merged with a like one, no longer runs as often as its block of the
// IR. Those passes change little but the number of jumps, so they are left out.
bool run_back_end(BackEnd &back_end, Module &module, function_ref<void(const MachineFunction &)> read) {
    Setting early("disable-early-taildup", true), late("disable-tail-duplicate", true),
        in_layout("tail-dup-placement", false);
    legacy::PassManager passes;
    passes.add(createTargetTransformInfoWrapperPass(back_end.getTargetIRAnalysis()));
    passes.add(new TargetLibraryInfoWrapperPass(Triple(module.getTargetTriple())));
    TargetPassConfig *config = back_end.createPassConfig(passes);
    config->setDisableVerify(true);
    config->setEnableTailMerge(false);
    config->disablePass(&LiveDebugValuesID);
    passes.add(config);
    auto *machine_code = new MachineModuleInfoWrapperPass(&back_end);
    passes.add(machine_code);
    if (config->addISelPasses())
        return false;
    config->addMachinePasses();
    config->setInitialized();
    passes.add(new Reader(read));
    passes.add(createFreeMachineFunctionPass());
    back_end.getObjFileLowering()->Initialize(machine_code->getMMI().getContext(), back_end);
    passes.run(module);
    return true;
}

} // namespace

bool host_visit_machine_code(Host *host, LLVMModuleRef module, void (*visit)(void *, const MachineCode *),
                             void *context) {
    if (host_optimizes_when_linking(host))
        return false;
    Module &original = *unwrap(module);
    std::unique_ptr<BackEnd> back_end = create_back_end(*host->options, original);
    if (!back_end)
        return false;
    NoDiagnostics no_diagnostics(original.getContext());
    NoRemarks no_remarks(original.getContext());
    Origins origins;
    std::unique_ptr<Module> copy = copy_module(original, origins);
    return run_back_end(*back_end, *copy, [&](const MachineFunction &function) {
        visit_machine_blocks(function, origins, visit, context);
    });
}
