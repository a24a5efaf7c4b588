#include "bridge/profile_use.h"

#include "bridge/module_copy.h"
#include "bridge/no_remarks.h"
#include "bridge/profile_counts.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace {

constexpr char ReaderName[] = "PGOInstrumentationUse";

using Complaints = std::vector<std::pair<std::string, DiagnosticSeverity>>;

// Keeps what LLVM says about the profile, and drops all else that it says about a copy.
struct Listener : DiagnosticHandler {
    Complaints &complaints;
    std::string &file;

    Listener(Complaints &complaints, std::string &file) : complaints(complaints), file(file) {}

    bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
        if (const auto *about_profile = dyn_cast<DiagnosticInfoPGOProfile>(&diagnostic)) {
            complaints.emplace_back(about_profile->getMsg().str(), diagnostic.getSeverity());
            file = about_profile->getFileName() ? about_profile->getFileName() : "";
        }
        return true;
    }
};

// LLVM annotates each function that does not match its record in the profile.
size_t count_mismatches(const Module &module) {
    return count_if(module, [](const Function &function) {
        MDNode *notes = function.getMetadata(LLVMContext::MD_annotation);
        return notes && any_of(notes->operands(),
                               [](const MDOperand &note) { return note.equalsStr("instr_prof_hash_mismatch"); });
    });
}

} // namespace

struct ProfileUse::Trial {
    std::unique_ptr<Module> copy;
    Complaints complaints = {};
    std::string file = {};
};

void ProfileUse::watch(PassBuilder &pass_builder) {
    PassInstrumentationCallbacks *callbacks = pass_builder.getPassInstrumentationCallbacks();
    if (!callbacks)
        return;
    builder = &pass_builder;
    callbacks->registerShouldRunOptionalPassCallback([this](StringRef pass, const Any &) {
        if (stage == Stage::Trying && pass == ReaderName) {
            stage = Stage::Tried;
            return true;
        }
        return stage != Stage::Tried && !(stage == Stage::Applied && pass == ReaderName);
    });
}

ProfileUse::Trial ProfileUse::try_on(std::unique_ptr<Module> copy, ModuleAnalysisManager &analyses,
                                     OptimizationLevel level) {
    Trial trial = {std::move(copy)};
    LLVMContext &context = trial.copy->getContext();
    NoRemarks no_remarks(context);
    std::unique_ptr<DiagnosticHandler> before = context.getDiagnosticHandler();
    context.setDiagnosticHandler(std::make_unique<Listener>(trial.complaints, trial.file));
    stage = Stage::Trying;
    builder->buildModuleSimplificationPipeline(level, ThinOrFullLTOPhase::None).run(*trial.copy, analyses);
    stage = Stage::Unapplied;
    analyses.clear(*trial.copy, trial.copy->getName());
    context.setDiagnosticHandler(std::move(before));
    return trial;
}

// The profile of a training build that had the plugin matches the module with its markers, and is left to LLVM.
void ProfileUse::apply(Module &module, ModuleAnalysisManager &analyses, OptimizationLevel level,
                       function_ref<void()> add_markers) {
    if (!builder)
        return add_markers();
    Origins origins;
    std::unique_ptr<Module> copy = copy_module(module, origins);
    ProfileCounts counts(module, *copy);
    Trial plain = try_on(std::move(copy), analyses, level);
    size_t mismatches = count_mismatches(*plain.copy);
    add_markers();
    if (mismatches > 0 && count_mismatches(*try_on(copy_module(module, origins), analyses, level).copy) < mismatches)
        return;
    counts.carry_over(*plain.copy, analyses);
    for (const auto &[message, severity] : plain.complaints)
        module.getContext().diagnose(DiagnosticInfoPGOProfile(plain.file.c_str(), message, severity));
    stage = Stage::Applied;
}
