/* Words the causes for which a measure is absent. */
#include "profile/absence.h"

#include "profile/labels.h"

#define OF_ALL_THREADS_AND_PHASES ", since a line's peak is that of all threads and phases; use at_peak_bytes"

static const char *why_no_line_peaks(const Profile *profile) {
    if (profile_is_narrowed(profile))
        return profile->processes[0].some_threads ? "under --thread" OF_ALL_THREADS_AND_PHASES
                                                  : "under --phase" OF_ALL_THREADS_AND_PHASES;
    if (profile->is_window)
        return "under --since, because a line may have reached its peak before the snapshot; use at_peak_bytes, which "
               "is known if the heap reached its peak after it";
    if (profile->peaks_excluded)
        return "under --exclude, since the peaks of excluded lines cannot be moved to their callers; use at_peak_bytes";
    return NULL;
}

static bool peak_was_before_window(const Profile *profile) {
    return profile->is_window && profile->totals[MEASURE_PEAK_BYTES] == 0 && profile_has_slices(profile);
}

static const char *why_no_samples(const Profile *profile) {
    if (profile_is_narrowed(profile))
        return profile->processes[0].some_threads
                   ? "under --thread, since what was chosen has no samples; choose more, or give it more work"
                   : "under --phase, since what was chosen has no samples; choose more, or give it more work";
    return profile->is_window ? "under --since, because no sample was taken after the snapshot" : NULL;
}

const char *absence_by_option(const Profile *profile, Measure measure, Origin origin) {
    if (origin == ORIGIN_SAMPLER)
        return profile->sampling ? why_no_samples(profile) : NULL;
    if (!profile_measured(profile, MEASURE_ALLOCS))
        return NULL;
    if (measure == MEASURE_AT_PEAK_BYTES && peak_was_before_window(profile))
        return "under --since, because the heap reached its peak before the snapshot";
    return measure == MEASURE_PEAK_BYTES ? why_no_line_peaks(profile) : NULL;
}

const char *absence_despite_mode(const Profile *profile, Origin origin) {
    if (!profile_measured(profile, MEASURE_COPY_BYTES)) /* which those two modes always record */
        return NULL;
    if (origin == ORIGIN_SAMPLER)
        return "sampling was off or could not start, so run without LINEPROF_TIME=0; 'profmerge summary' has any "
               "warning about it";
    if (origin == ORIGIN_PEAK && profile_measured(profile, MEASURE_ALLOCS))
        return "the process with the highest peak was recorded by an older release, or its runtime ran out of room; "
               "run it again";
    return "the program's allocator could not be followed, as with a sanitizer or a malloc of its own that was "
           "compiled without the plugin";
}
