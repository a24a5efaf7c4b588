/* Drops the counts and instructions that only some copies of a function recorded. */
#include "profile/build/partial.h"

#include "profile/build/builder.h"

static bool is_uncounted(const Profile *profile, const Call *call) {
    return profile->functions[call->caller].no_counts;
}

static void drop_counts(Profile *profile) {
    Function *functions = profile->functions;
    for (size_t i = 0; i < profile->function_count; i++) {
        if (functions[i].no_counts) {
            functions[i].has_calls = false;
            functions[i].calls = 0;
        }
    }
    for (size_t i = 0; i < profile->piece_count; i++)
        if (functions[profile->pieces[i].function].no_counts)
            profile->pieces[i].count = 0;
    for (size_t i = 0; i < profile->loop_count; i++)
        if (functions[profile->loops[i].function].no_counts)
            profile->loops[i].entries = profile->loops[i].passes = 0;
    profile_remove_calls(profile, is_uncounted);
}

static void drop_instructions(Profile *profile) {
    for (size_t i = 0; i < profile->fact_count; i++)
        if (profile->functions[profile->facts[i].function].no_instructions)
            profile->facts[i].values[MEASURE_INSTRUCTIONS] = 0;
}

void profile_drop_partial_figures(Profile *profile) {
    drop_counts(profile);
    drop_instructions(profile);
    MeasureSet lacked_by_all = profile->function_count > 0 ? ALL_MEASURES : 0;
    for (size_t i = 0; i < profile->function_count && lacked_by_all; i++)
        lacked_by_all &= function_lacks(&profile->functions[i]);
    profile->measured &= ~lacked_by_all;
}
